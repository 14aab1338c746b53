//! What lies between two squares.
//!
//! [`FloorPlan::edge`] says what is there. [`Footing::joins_freely`] says when there is no need to
//! ask, so that a search can take many squares at once. The two must agree, and nothing else
//! decides either: whatever comes to stand on an edge is added to both, here.

use super::{Crossing, FloorPlan, crossing};
use crate::sheet::{Cell, Direction, Square, Thing};

/// What a body meets between a square and its neighbour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// One of the two squares is rock, or both are.
    Rock,
    /// Only the heights of the two squares can stop it.
    Open(Crossing),
}

/// What a square is like, for the question of whether it joins its neighbours freely.
///
/// A square is *plain* if it is open and flat, and has nothing in the way on it or on its edges.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Footing {
    Plain(Cell),
    NotPlain,
}

impl Edge {
    /// The same edge, as met from the other side.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Rock => Self::Rock,
            Self::Open(crossing) => Self::Open(crossing.reversed()),
        }
    }

    /// Whether light and air get through it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }
}

impl Footing {
    /// The footing of a square with this cell, if nothing [is in the way](is_in_the_way) there.
    #[inline]
    pub(super) fn of(cell: Cell) -> Self {
        if cell.terrain.is_open() && cell.terrain.uphill().is_none() {
            Self::Plain(cell)
        } else {
            Self::NotPlain
        }
    }

    /// Whether two neighbours are as good as one square. Their edge is open and level, under one
    /// ceiling, so that any body which can stand on one can step to the other and back.
    #[inline]
    pub(crate) fn joins_freely(self, other: Self) -> bool {
        match (self, other) {
            (Self::Plain(one), Self::Plain(other)) => one == other,
            _ => false,
        }
    }
}

/// Whether a thing may stop a body, on the squares that it covers or on their edges.
pub(super) fn is_in_the_way(thing: &Thing) -> bool {
    thing.kind.is_gate() || thing.kind.is_obstacle()
}

impl FloorPlan<'_> {
    /// What lies on one side of a square.
    #[inline]
    pub fn edge(self, square: Square, side: Direction) -> Edge {
        match crossing(self.floor, self.plan.rules(), square, side) {
            Some(crossing) => Edge::Open(crossing),
            None => Edge::Rock,
        }
    }

    /// The heights at one side of a square, if that edge is open.
    #[inline]
    pub fn crossing(self, square: Square, side: Direction) -> Option<Crossing> {
        let Edge::Open(crossing) = self.edge(square, side) else { return None };
        Some(crossing)
    }

    /// Whether a square [joins freely](Footing::joins_freely) with the one on this side of it.
    #[inline]
    pub fn joins_freely(self, square: Square, side: Direction) -> bool {
        self.footing(square).joins_freely(self.footing(square.toward(side)))
    }

    #[inline]
    fn footing(self, square: Square) -> Footing {
        if self.is_clear(square) { Footing::of(self.grid.get(square)) } else { Footing::NotPlain }
    }
}

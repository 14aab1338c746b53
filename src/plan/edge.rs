//! What lies between two squares.
//!
//! [`FloorPlan::edge`] says what is there. [`Footing::joins_freely`] says when there is no need to
//! ask, so that a search can take many squares at once. The two must agree, and nothing else
//! decides either: whatever comes to stand on an edge is added to both, here.

use super::{Crossing, FloorPlan, crossing};
use crate::sheet::{Cell, Direction, Kind, Side, Square, Thing, ThingKey, Walls};

/// What a body meets between a square and its neighbour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// One of the two squares is rock, or both are.
    Rock,
    /// A thin wall.
    Wall,
    /// A door, glass or bars stands in it, in place of any thin wall.
    Filled(Crossing),
    /// Only the heights of the two squares can stop it.
    Open(Crossing),
}

/// What a square is like, for the question of whether it joins its neighbours freely.
///
/// A square is *plain* if it is open and flat, and has no thing in the way on it or on its edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    Plain(Cell),
    NotPlain,
}

impl Edge {
    /// Whether nothing at all stands in it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// Whether a thin wall stands in it, or a thing in place of one.
    pub fn is_built(self) -> bool {
        matches!(self, Self::Wall | Self::Filled(_))
    }

    /// Whether it is rock or a thin wall.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Rock | Self::Wall)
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

    /// Whether this square and the one on a side of it are as good as one. Their edge is open and
    /// level, under one ceiling, so that any body which can stand on both can step between them.
    #[inline]
    pub(crate) fn joins_freely(self, side: Direction, other: Self) -> bool {
        let (Self::Plain(one), Self::Plain(other)) = (self, other) else { return false };
        let has_wall = match side {
            Direction::West => one.walls.west,
            Direction::South => one.walls.south,
            Direction::East => other.walls.west,
            Direction::North => other.walls.south,
        };
        !has_wall && one == Cell { walls: one.walls, ..other }
    }

    /// The thin walls on the west and the south of a plain square.
    #[inline]
    pub(crate) fn walls(self) -> Walls {
        match self {
            Self::Plain(cell) => cell.walls,
            Self::NotPlain => Walls::NONE,
        }
    }
}

/// Whether a thing may stop a body, on the squares that it covers or on their edges.
pub(super) fn is_in_the_way(thing: &Thing) -> bool {
    thing.kind.is_gate() || thing.kind.is_obstacle()
}

impl<'a> FloorPlan<'a> {
    /// What lies on one side of a square.
    #[inline]
    pub fn edge(self, square: Square, direction: Direction) -> Edge {
        let side = square.side(direction);
        let is_filled = self.is_filled(side);
        if !is_filled && self.grid.may_have_walls() && self.has_wall(side) {
            return if self.is_open_on_both_sides(side) { Edge::Wall } else { Edge::Rock };
        }
        match crossing(self.floor, self.plan.rules(), square, direction) {
            None => Edge::Rock,
            Some(crossing) if is_filled => Edge::Filled(crossing),
            Some(crossing) => Edge::Open(crossing),
        }
    }

    /// The heights at one side of a square, unless that edge is solid.
    #[inline]
    pub fn crossing(self, square: Square, side: Direction) -> Option<Crossing> {
        match self.edge(square, side) {
            Edge::Open(crossing) | Edge::Filled(crossing) => Some(crossing),
            Edge::Rock | Edge::Wall => None,
        }
    }

    /// Whether a door, glass or bars stands in an edge.
    #[inline]
    pub fn is_filled(self, side: Side) -> bool {
        !self.is_clear(side.square) && self.index.in_edges.contains_key(&side.as_stored())
    }

    /// The doors, glass and bars that stand in an edge, in file order.
    pub fn things_in_edge(self, side: Side) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        let keys =
            if self.is_filled(side) { &self.index.in_edges[&side.as_stored()][..] } else { &[] };
        keys.iter().map(move |key| (*key, self.plan.thing(*key)))
    }

    /// The doors that stand in an edge, in file order.
    pub fn doors_in_edge(self, side: Side) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        self.things_in_edge(side).filter(|(_, thing)| thing.kind == Kind::Door)
    }

    /// The doors that stand in any edge of a square.
    pub(crate) fn doors_round(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        Direction::ALL.into_iter().flat_map(move |side| self.doors_in_edge(square.side(side)))
    }

    /// The wall that a thing hangs on, if it is of a kind that does and it faces one.
    pub(crate) fn wall_under(self, thing: &Thing) -> Option<Side> {
        let facing = thing.facing.filter(|_| thing.hangs_on_walls() && self.is_open(thing.at))?;
        if self.edge(thing.at, facing).is_solid() { Some(thing.at.side(facing)) } else { None }
    }

    /// How many squares one could go straight on from a square, up to `most`, with every door open.
    pub(crate) fn free_run(self, from: Square, way: Direction, most: i32) -> usize {
        let squares = (0..most).map(|far| from + way.offset().times(far));
        squares
            .take_while(|square| {
                self.is_open(square.toward(way)) && self.edge(*square, way) != Edge::Wall
            })
            .count()
    }

    /// Whether a square [joins freely](Footing::joins_freely) with the one on this side of it.
    #[inline]
    pub fn joins_freely(self, square: Square, side: Direction) -> bool {
        self.footing(square).joins_freely(side, self.footing(square.toward(side)))
    }

    #[inline]
    fn footing(self, square: Square) -> Footing {
        if self.is_clear(square) { Footing::of(self.grid.get(square)) } else { Footing::NotPlain }
    }
}

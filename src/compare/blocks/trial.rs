//! Tries one motion on the old floor, and says how much nearer to the new floor that brings it.
//!
//! The measure is **credit**. A square or a thing that the motion gets right, and that would
//! otherwise need an edit, adds to it. One that has not changed, though the motion would have
//! changed it, takes from it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::versions::{FloorVersions, Landmark};
use crate::compare::Layers;
use crate::edit::Motion;
use crate::sheet::{Rect, Square, Terrain};

/// The credit for a thing's place, and for the way that it faces. A square's is 3 at most.
const THING_CREDIT: i64 = 8;

/// How many more squares the search may look at.
pub struct SquareBudget(Cell<usize>);

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub from: &'a FloorVersions<'a>,
    pub to: &'a FloorVersions<'a>,
    pub motion: Motion,
    pub budget: &'a SquareBudget,
}

/// What a block has left behind in the squares that it no longer covers.
#[derive(Clone, Copy)]
pub struct Gap {
    /// `None` is rock.
    pub fill: Option<Layers>,
    pub credit: i64,
}

impl SquareBudget {
    pub fn of(squares: usize) -> Self {
        Self(Cell::new(squares))
    }

    pub fn spend(&self, squares: usize) {
        self.0.set(self.0.get().saturating_sub(squares));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

impl Trial<'_> {
    pub fn is_on_one_floor(&self) -> bool {
        std::ptr::eq(self.from, self.to)
    }

    /// The credit for the square on which `square` lands.
    #[inline]
    pub fn square_credit(&self, square: Square) -> i64 {
        let landing = self.motion.square(square);
        let now = self.to.now(landing);
        let carried = self.from.was(square).map(|layers| layers.turned(self.motion.turn));
        credit(self.to.was(landing), carried, now)
    }

    /// The credit for a square that the block has left.
    pub fn gap_credit(&self, square: Square, fill: Option<Layers>) -> i64 {
        credit(self.from.was(square), fill, self.from.now(square))
    }

    /// How many edits to a thing the motion saves: one for its place, and one for the way that it
    /// faces.
    pub fn edits_saved_on(&self, thing: &Landmark) -> i64 {
        let carried = self.to.find(thing, self.motion);
        let kept = self.from.find(thing, Motion::default());
        let Some(bearing) = carried.or(kept) else { return 0 };
        let for_place = i64::from(carried.is_some()) - i64::from(kept.is_some());
        let is_turned = bearing == thing.bearing.turned(self.motion.turn);
        for_place + i64::from(is_turned) - i64::from(bearing == thing.bearing)
    }

    /// The credit for where the squares and things of `area` land.
    pub fn landing_credit(&self, area: Rect) -> i64 {
        (area.first.y..=area.last.y).map(|y| self.row_credit(area.row(y))).sum()
    }

    /// The same, but `None` as soon as it falls below `least` or the budget is spent.
    pub fn landing_credit_above(&self, area: Rect, least: i64) -> Option<i64> {
        let mut credit = 0;
        for y in area.first.y..=area.last.y {
            credit += self.row_credit(area.row(y));
            if credit < least || self.budget.is_spent() {
                return None;
            }
        }
        Some(credit)
    }

    fn row_credit(&self, row: Rect) -> i64 {
        self.budget.spend(row.size().area() + 8);
        let for_squares: i64 = row.squares().map(|square| self.square_credit(square)).sum();
        let for_things: i64 =
            self.from.old_things_in(row).map(|thing| self.edits_saved_on(thing)).sum();
        for_squares + THING_CREDIT * for_things
    }

    /// The parts of `area` that the block no longer covers.
    pub fn vacated(&self, area: Rect) -> Vec<Rect> {
        if self.is_on_one_floor() { area.without(self.motion.rect(area)) } else { vec![area] }
    }

    /// A cut leaves rock, and a move may leave the ground that is round the block. This is
    /// whichever fits better.
    pub fn gap(&self, area: Rect) -> Gap {
        let parts = self.vacated(area);
        let squares = || parts.iter().flat_map(|part| part.squares());
        let mut counts: FxHashMap<Layers, usize> = FxHashMap::default();
        for square in squares() {
            self.budget.spend(3);
            if let Some(now @ Layers { terrain: Terrain::Floor | Terrain::Water, .. }) =
                self.from.now(square)
            {
                *counts.entry(now).or_default() += 1;
            }
        }
        let filled_with = |fill| Gap {
            fill,
            credit: squares().map(|square| self.gap_credit(square, fill)).sum(),
        };
        let rock = filled_with(None);
        let Some((commonest, _)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
            return rock;
        };
        let mut ring = area.widened(1).without(area).into_iter().flat_map(Rect::squares);
        if !ring.any(|square| self.from.was(square) == Some(commonest)) {
            return rock;
        }
        let ground = filled_with(Some(commonest));
        if ground.credit > rock.credit { ground } else { rock }
    }
}

/// A square that has changed in some other way has been edited by itself, and speaks neither for
/// the motion nor against it.
#[inline]
fn credit(was: Option<Layers>, expected: Option<Layers>, now: Option<Layers>) -> i64 {
    let gain = mismatch(was, now) - mismatch(expected, now);
    if was == now { gain } else { gain.max(0) }
}

/// How unlike two squares are. The terrain counts for more, so that a block is still found after it
/// was also raised.
#[inline]
pub fn mismatch(one: Option<Layers>, other: Option<Layers>) -> i64 {
    match (one, other) {
        (None, None) => 0,
        (Some(one), Some(other)) => {
            let is_level = one.height == other.height && one.ceiling == other.ceiling;
            2 * i64::from(one.terrain != other.terrain) + i64::from(!is_level)
        }
        _ => 3,
    }
}

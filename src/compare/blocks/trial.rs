//! Tries one motion on the old floor, and says how much nearer that brings it to the new floor.
//!
//! The measure is **credit**. A square, an edge or a thing adds credit if the motion gets it right
//! and it would otherwise need an edit. It takes credit away if it has not changed, although the
//! motion would have changed it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::landmarks::Landmark;
use super::versions::FloorVersions;
use crate::compare::Layers;
use crate::edit::Motion;
use crate::sheet::{Rect, Square, Terrain};

/// The credit for each edit that is saved on a thing.
const THING_CREDIT: i64 = 8;
/// The [`mismatch`] of two open squares whose terrains differ. It is more than that of their
/// levels, so that a block is still found after it was also raised.
const TERRAIN_MISMATCH: i64 = 2;
/// The mismatch of two open squares whose heights or ceilings differ.
const LEVEL_MISMATCH: i64 = 1;
/// The mismatch of rock and an open square, which is also the most credit that a square can earn.
const ROCK_MISMATCH: i64 = TERRAIN_MISMATCH + LEVEL_MISMATCH;

/// What a row costs from the budget besides its squares, for looking up its things.
const BUDGET_PER_ROW: usize = 8;
/// What a square of a gap costs from the budget, since it is read up to three times.
const BUDGET_PER_GAP_SQUARE: usize = 3;

/// How many more squares the search may look at.
pub(crate) struct SquareBudget(Cell<usize>);

/// A motion from one floor to another, or to the same floor.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub from: &'a FloorVersions<'a>,
    pub to: &'a FloorVersions<'a>,
    pub motion: Motion,
    pub budget: &'a SquareBudget,
}

/// What a block has left behind in the squares that it no longer covers.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// `None` is rock.
    pub fill: Option<Layers>,
    pub credit: i64,
}

impl SquareBudget {
    pub(crate) fn of(squares: usize) -> Self {
        Self(Cell::new(squares))
    }

    pub(crate) fn spend(&self, squares: usize) {
        self.0.set(self.0.get().saturating_sub(squares));
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

impl Trial<'_> {
    pub(crate) fn is_on_one_floor(&self) -> bool {
        self.from.is(self.to)
    }

    /// Whether `area` lands with its top left on the square where its top left was.
    pub(crate) fn is_in_place(&self, area: Rect) -> bool {
        self.is_on_one_floor() && self.motion.rect(area).first == area.first
    }

    /// The credit for the square on which `square` lands.
    #[inline]
    pub(crate) fn square_credit(&self, square: Square) -> i64 {
        let landing = self.motion.square(square);
        let moved = self.from.old_at(square).map(|layers| layers.turned(self.motion.turn));
        credit(self.to, landing, moved)
    }

    /// The credit for a square of the gap, if the gap was filled with `fill`.
    pub(crate) fn gap_credit(&self, square: Square, fill: Option<Layers>) -> i64 {
        credit(self.from, square, fill)
    }

    /// How many edits to a thing the motion saves: one for its place, and one for its bearing. Each
    /// counts against the motion instead, if the thing has stayed as it was.
    pub(crate) fn edits_saved_on(&self, thing: &Landmark) -> i64 {
        let if_moved = self.to.bearing_after(thing, self.motion);
        let if_stayed = self.from.bearing_after(thing, Motion::default());
        let Some(new_bearing) = if_moved.or(if_stayed) else { return 0 };
        let mut saved = 0;
        if if_moved.is_some() {
            saved += 1;
        }
        if if_stayed.is_some() {
            saved -= 1;
        }
        if new_bearing == thing.bearing.turned(self.motion.turn) {
            saved += 1;
        }
        if new_bearing == thing.bearing {
            saved -= 1;
        }
        saved
    }

    /// The credit for where the squares and things of `area` land.
    pub(crate) fn landing_credit(&self, area: Rect) -> i64 {
        let mut credit = 0;
        for y in area.first.y..=area.last.y {
            credit += self.row_credit(area.row(y));
        }
        credit
    }

    /// The landing credit, or `None` as soon as it falls below `least` or the budget is spent.
    pub(crate) fn landing_credit_above(&self, area: Rect, least: i64) -> Option<i64> {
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
        self.budget.spend(row.size().area() + BUDGET_PER_ROW);
        let for_squares: i64 = row.squares().map(|square| self.square_credit(square)).sum();
        let edits_saved: i64 =
            self.from.old_things_in(row).map(|thing| self.edits_saved_on(thing)).sum();
        for_squares + THING_CREDIT * edits_saved
    }

    /// The rectangles that together make the gap of `area`.
    pub(crate) fn gap_parts(&self, area: Rect) -> Vec<Rect> {
        if self.is_on_one_floor() { area.without(self.motion.rect(area)) } else { vec![area] }
    }

    /// A cut leaves rock in the gap, and a move may leave the ground that is round the block. This
    /// gives whichever has more credit.
    pub(crate) fn gap(&self, area: Rect) -> Gap {
        let parts = self.gap_parts(area);
        let square_count: usize = parts.iter().map(|part| part.size().area()).sum();
        self.budget.spend(BUDGET_PER_GAP_SQUARE * square_count);

        let mut best = self.gap_filled_with(&parts, None);
        if let Some(ground) = self.commonest_new_ground(&parts)
            && self.is_bordered_by(area, ground)
        {
            let of_ground = self.gap_filled_with(&parts, Some(ground));
            if of_ground.credit > best.credit {
                best = of_ground;
            }
        }
        best.credit += self.gap_wall_credit(area);
        best
    }

    fn gap_filled_with(&self, parts: &[Rect], fill: Option<Layers>) -> Gap {
        let credit = squares_of(parts).map(|square| self.gap_credit(square, fill)).sum();
        Gap { fill, credit }
    }

    /// The floor or water that the new version has on most squares of the gap.
    fn commonest_new_ground(&self, parts: &[Rect]) -> Option<Layers> {
        let mut counts: FxHashMap<Layers, usize> = FxHashMap::default();
        for square in squares_of(parts) {
            if let Some(layers) = self.from.new_at(square)
                && matches!(layers.terrain, Terrain::Floor | Terrain::Water)
            {
                *counts.entry(layers).or_default() += 1;
            }
        }
        let (commonest, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        Some(commonest)
    }

    /// Whether the old version has `ground` on some square just outside `area`.
    fn is_bordered_by(&self, area: Rect, ground: Layers) -> bool {
        let ring = area.widened(1).without(area);
        squares_of(&ring).any(|square| self.from.old_at(square) == Some(ground))
    }
}

fn squares_of(parts: &[Rect]) -> impl Iterator<Item = Square> {
    parts.iter().flat_map(|part| part.squares())
}

/// The credit for a square that the motion would have made `expected`. If the square has changed in
/// some other way, it was edited separately, and it does not count against the motion.
#[inline]
fn credit(floor: &FloorVersions, square: Square, expected: Option<Layers>) -> i64 {
    let old = floor.old_at(square);
    let new = floor.new_at(square);
    let gain = mismatch(old, new) - mismatch(expected, new);
    if old == new { gain } else { gain.max(0) }
}

/// How unlike two squares are.
#[inline]
pub(crate) fn mismatch(one: Option<Layers>, other: Option<Layers>) -> i64 {
    match (one, other) {
        (None, None) => 0,
        (None, Some(_)) | (Some(_), None) => ROCK_MISMATCH,
        (Some(one), Some(other)) => {
            let mut mismatch = 0;
            if one.terrain != other.terrain {
                mismatch += TERRAIN_MISMATCH;
            }
            if one.height != other.height || one.ceiling != other.ceiling {
                mismatch += LEVEL_MISMATCH;
            }
            mismatch
        }
    }
}

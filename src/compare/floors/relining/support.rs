//! Checks that whole lines have moved. The cheapest path always finds some cuts, even if it was
//! really a block that was shifted or turned. And anything at all can be explained by deleting the
//! lines that it was on, and inserting others.

use rustc_hash::FxHashSet;

use super::sketch::Sketch;
use crate::compare::{OldAndNew, Relining};
use crate::edit::Lines;
use crate::sheet::{Offset, Square};

/// This many points may be anywhere by chance, or by an edit made after the cut.
const CHANCE_POINTS: usize = 2;
/// One more may be left behind for each time that this many have followed.
const FOLLOWED_PER_CHANCE: usize = 8;

/// What the points of some floors say about an explanation.
pub(crate) struct Support<'a> {
    relining: &'a Relining,
    /// How many points each version has.
    points: OldAndNew<usize>,
    /// The old points that are where the cuts would put them.
    matched: usize,
    /// Of the old points that the cuts and the plain shift would put in different places, these are
    /// only where the cuts would put them.
    followed: usize,
    /// They are only where the plain shift would put them.
    left_behind: usize,
    /// They are in neither place.
    lost: usize,
    bands: Vec<SlidBand>,
}

/// The lines between an insertion and a deletion.
struct SlidBand {
    cuts: [Lines; 2],
    /// Its points that have moved with it, and not with the lines on either side.
    followed: usize,
}

impl<'a> Support<'a> {
    pub(crate) fn new(relining: &'a Relining) -> Self {
        let mut bands = Vec::new();
        for (one, next) in relining.cuts.iter().zip(relining.cuts.iter().skip(1)) {
            if one.axis == next.axis && one.count.signum() != next.count.signum() {
                bands.push(SlidBand { cuts: [one, next], followed: 0 });
            }
        }
        let points = OldAndNew::default();
        Self { relining, points, matched: 0, followed: 0, left_behind: 0, lost: 0, bands }
    }

    pub(crate) fn add_floor(&mut self, sketches: &OldAndNew<Sketch>, plain_shift: Offset) {
        let new_points: FxHashSet<(Square, u32)> = sketches.new.points().collect();
        self.points.new += new_points.len();
        for (square, feature) in sketches.old.points() {
            self.add_point(square, plain_shift, |square| new_points.contains(&(square, feature)));
        }
    }

    /// `is_at` says whether the new floor has a point like this old one on a square.
    fn add_point(&mut self, square: Square, plain_shift: Offset, is_at: impl Fn(Square) -> bool) {
        self.points.old += 1;
        let Some(carried) = self.relining.carry(square) else { return };
        let has_stayed = is_at(square + plain_shift);
        if is_at(carried) {
            self.matched += 1;
            if !has_stayed {
                self.followed += 1;
            }
            for band in &mut self.bands {
                band.add_point(square, |by| is_at(carried + by));
            }
            return;
        }
        // A corner on a cut may go either way, or change its shape.
        let back = Offset { x: -1, y: -1 };
        let is_on_a_cut = self.relining.carry(square + back) != Some(carried + back);
        if is_on_a_cut || carried == square + plain_shift {
            return;
        }
        if has_stayed {
            self.left_behind += 1;
        } else {
            self.lost += 1;
        }
    }

    pub(crate) fn is_enough(&self) -> bool {
        2 * self.matched >= self.points.old.min(self.points.new)
            && self.left_behind <= CHANCE_POINTS.max(self.followed / FOLLOWED_PER_CHANCE)
            && self.lost <= self.followed
            && self.bands.iter().all(|band| band.followed > CHANCE_POINTS)
    }
}

impl SlidBand {
    /// `is_off_by` says whether the point is also at some offset from where the cuts would put it.
    fn add_point(&mut self, square: Square, is_off_by: impl Fn(Offset) -> bool) {
        let [one, next] = self.cuts;
        let step = one.axis.forward().offset();
        if (one.first_after()..=next.first).contains(&one.line_of(square))
            && !is_off_by(step.times(-one.count))
            && !is_off_by(step.times(next.count))
        {
            self.followed += 1;
        }
    }
}

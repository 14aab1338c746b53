//! Checks that whole lines have moved. The cheapest path always finds some cuts, even if it was
//! really a block that was shifted or turned, and that made the floor grow.

use rustc_hash::FxHashSet;

use super::sketch::Sketch;
use crate::compare::{OldAndNew, Relining};
use crate::sheet::{Offset, Square};

/// This many points may be left behind by chance, or by an edit made after the cut.
const CHANCE_POINTS: usize = 2;
/// So may one for each time that this many have followed.
const FOLLOWED_PER_CHANCE: usize = 8;

#[derive(Default)]
pub(crate) struct Support {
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
}

impl Support {
    pub(crate) fn add_floor(
        &mut self,
        sketches: &OldAndNew<Sketch>,
        relining: &Relining,
        plain_shift: Offset,
    ) {
        let new_points: FxHashSet<(Square, u32)> = sketches.new.points().collect();
        let back = Offset { x: -1, y: -1 };
        self.points.new += new_points.len();
        for (square, feature) in sketches.old.points() {
            self.points.old += 1;
            let Some(carried) = relining.carry(square) else { continue };
            let has_followed = new_points.contains(&(carried, feature));
            let has_stayed = new_points.contains(&(square + plain_shift, feature));
            if has_followed {
                self.matched += 1;
            }
            // A corner on a cut may go either way, or change its shape.
            let is_on_a_cut = relining.carry(square + back) != Some(carried + back);
            if carried == square + plain_shift || (is_on_a_cut && !has_followed) {
                continue;
            }
            match (has_followed, has_stayed) {
                (true, false) => self.followed += 1,
                (false, true) => self.left_behind += 1,
                (false, false) => self.lost += 1,
                (true, true) => {}
            }
        }
    }

    pub(crate) fn is_enough(&self) -> bool {
        let by_chance = CHANCE_POINTS.max(self.followed / FOLLOWED_PER_CHANCE);
        // Anything at all can be explained by deleting the lines that it is on.
        let explains_most = 2 * self.matched >= self.points.old.min(self.points.new);
        explains_most && self.left_behind <= by_chance && self.lost <= self.followed
    }
}

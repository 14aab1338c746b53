//! Finds the spoiled square to blame when the party gets to a gate and to its triggers, and still
//! cannot get past.
//!
//! Such a square cuts off next to nothing by itself, so it is not blamed for what it would give
//! back. Each one nearby is mended on trial, and the search says whether that lets the party by.

use super::suspects::{self, Looks};
use super::{Blockage, blockage, workable_gate};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::zones::{Obstacle, ZonePassage, Zones};
use crate::travel::play::{Plays, openers};

/// How many trials there may be in all, and for one gate. Each is a search of the whole sheet.
const MOST_TRIALS: usize = 6;
const MOST_FOR_A_GATE: usize = 3;
/// The most squares that a spoiled square may cut off by itself.
const MOST_SQUARES: usize = 8;

/// Whether some play comes to a square, once a blockage has been mended.
pub(crate) type MendingTrial<'a> = &'a dyn Fn(&Blockage, Place) -> Result<bool, Cancelled>;

pub(super) struct Parting<'a> {
    plan: &'a Plan,
    plays: &'a Plays,
    zones: &'a Zones,
    trial: MendingTrial<'a>,
    trials_left: usize,
}

impl<'a> Parting<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        plays: &'a Plays,
        zones: &'a Zones,
        trial: MendingTrial<'a>,
    ) -> Self {
        Self { plan, plays, zones, trial, trials_left: MOST_TRIALS }
    }

    /// If a gate is what stops the party here: the passage that is really to blame, and that gate.
    pub(super) fn behind(
        &mut self,
        stopped: &ZonePassage,
    ) -> Result<Option<(&'a ZonePassage, ThingKey)>, Cancelled> {
        let Some(gate) = workable_gate(self.plan, self.plays, stopped) else { return Ok(None) };
        for blemish in self.blemishes_near(gate).into_iter().take(MOST_FOR_A_GATE) {
            if self.trials_left == 0 {
                break;
            }
            self.trials_left -= 1;
            if (self.trial)(&blockage(self.plan, self.zones, blemish, &[]), stopped.to)? {
                return Ok(Some((blemish, gate)));
            }
        }
        Ok(None)
    }

    /// The small lost zones that look like slips of the hand. Those in corridors come first, and
    /// then those nearest to the gate or to one of its triggers.
    fn blemishes_near(&self, gate: ThingKey) -> Vec<&'a ZonePassage> {
        let plan = self.plan;
        let is_blemish = |passage: &&ZonePassage| {
            matches!(passage.obstacle, Some(Obstacle::Refusal(_)))
                && suspects::looks(plan, passage) >= Looks::Mistaken
                && self.zones.facts[passage.target.index()].squares <= MOST_SQUARES
        };
        let mut blemishes: Vec<_> = self.zones.leaving(None).iter().filter(is_blemish).collect();
        blemishes.dedup_by_key(|passage| passage.target);
        let ends: Vec<_> = openers(plan, gate).chain([gate]).map(|it| plan.thing(it)).collect();
        blemishes.sort_by_cached_key(|ZonePassage { to, .. }| {
            let is_in_a_room = suspects::open_sides(plan.floor(to.floor), to.square) > 2;
            let distances = ends.iter().map(|it| (it.floor != to.floor, it.at.distance(to.square)));
            (is_in_a_room, distances.min())
        });
        blemishes
    }
}

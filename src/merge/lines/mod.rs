//! Follows the rows and columns that a side has inserted or deleted.
//!
//! The side that made a cut is its **mover**, and the other side is its **worker**. The cut is made
//! in the base and in the worker too, just as the editor would make it. It is then no difference
//! between the versions, and they merge as usual.
//!
//! Where rival explanations would put the worker's work in different places, that work is in
//! [doubt](super::doubts). Some floors are **torn**, and cannot be lined up at all: the sides have
//! cut them differently in one [zone](zones), or a cut would destroy what the worker has drawn. Torn
//! floors are not relined, and are kept whole.

mod outcome;
mod worker;
mod zones;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub(crate) use self::outcome::Outcome;
use self::worker::WorkedFloor;
pub(crate) use self::worker::Worker;
use self::zones::Zone;
use super::Sides;
use super::doubts::Doubts;
use crate::compare::{CutFloors, Cuts, FloorPair, Pairing, PairingWithBlocks, Relining};
use crate::edit::{Draft, Refusal};
use crate::sheet::{Conflict, FloorKey, MergeSide, Sheet};

/// The three versions, with the cuts made.
pub(crate) struct Relined {
    base: Sheet,
    sides: Sides<Sheet>,
    /// The pairs of floors between `base` and each side.
    floors: Sides<Vec<FloorPair>>,
    /// In the base.
    torn: BTreeSet<FloorKey>,
    /// The cuts that have been made in the floors of the sides.
    pub made: FxHashMap<FloorKey, Cuts>,
}

impl Relined {
    /// `None` if neither side has any cuts. It adds what they put in doubt to `doubts`.
    pub(crate) fn of(
        pairings: &Sides<Pairing>,
        doubts: &mut Doubts,
    ) -> Result<Option<Self>, Refusal> {
        if pairings.ours.cuts.is_empty() && pairings.theirs.cuts.is_empty() {
            return Ok(None);
        }
        let own_bases = Sides::try_from_fn(|side| pairings[side].relined_old())?;
        let workers = Sides::from_fn(|side| {
            let with_base = &pairings[side];
            let work =
                Pairing::on_floors(&own_bases[side], with_base.new, with_base.floors.clone());
            Worker { side, with_base, work }
        });

        let mut groups = pairings.as_ref().map(|pairing| pairing.cuts.clone());
        let mut torn = BTreeSet::new();
        for mover in MergeSide::BOTH {
            for group in &mut groups[mover] {
                if !settle(group, &workers[mover.other()])? {
                    torn.extend(&group.floors);
                }
            }
        }
        spread_tears(&mut torn, &mut groups);

        let mut relined = Self {
            base: relined_base(pairings.ours.old, &groups)?,
            sides: pairings.as_ref().map(|pairing| pairing.new.clone()),
            floors: pairings.as_ref().map(|pairing| pairing.floors.clone()),
            torn,
            made: FxHashMap::default(),
        };
        for mover in MergeSide::BOTH {
            for group in &groups[mover] {
                relined.follow(group, &workers[mover.other()], doubts)?;
            }
        }
        doubts.add_torn(&relined.torn);
        Ok(Some(relined))
    }

    /// Makes a group's cuts in the worker.
    fn follow(
        &mut self,
        group: &CutFloors,
        worker: &Worker,
        doubts: &mut Doubts,
    ) -> Result<(), Refusal> {
        for floor in worker.floors(group) {
            let outcome = Outcome::of(worker, &floor, &group.best)?;
            let is_misplaced = || outcome.loses_drawing() || is_cut_before_start(&outcome);
            if floor.is_added && (self.made.contains_key(&floor.key) || is_misplaced()) {
                doubts.add_cut_floor(worker.side, floor.key);
                continue;
            }
            let mut rivals = Vec::new();
            for rival in &group.rivals {
                rivals.push(Outcome::of(worker, &floor, rival)?);
            }
            doubts.add_relined(worker, &outcome, &rivals);
            Draft::build(&mut self.sides[worker.side], |draft| {
                outcome.cuts.make(draft, floor.key)
            })?;
            self.made.insert(floor.key, outcome.cuts);
        }
        if !group.best.cuts.is_empty() {
            for floor in worker.newly_tied(group) {
                doubts.add_cut_floor(worker.side, floor);
            }
        }
        Ok(())
    }

    pub(crate) fn pairing(&self, side: MergeSide) -> PairingWithBlocks<'_> {
        let pairing = Pairing::on_floors(&self.base, &self.sides[side], self.floors[side].clone());
        let mut found = PairingWithBlocks::lined_up(pairing);
        let is_torn = |floor: FloorKey| self.torn.contains(&floor);
        found.blocks.retain(|block| !is_torn(block.from) && !block.to.is_some_and(is_torn));
        found
    }
}

/// Makes a group's best explanation one that the worker can follow. Returns false if there is none.
fn settle(group: &mut CutFloors, worker: &Worker) -> Result<bool, Refusal> {
    let zones = Zone::all(group);
    let mut is_cut_by_both = false;
    for floor in &group.floors {
        let is_sure = worker.work.pair_of_old(*floor).is_none_or(|pair| pair.is_sure);
        let its_zones = worker.with_base.cut_floors(*floor).map(Zone::all).unwrap_or_default();
        let clashes = zones.iter().any(|zone| its_zones.iter().any(|it| zone.clashes_with(it)));
        if clashes || (!is_sure && !group.best.cuts.is_empty()) {
            return Ok(false);
        }
        is_cut_by_both |= !its_zones.is_empty();
    }

    let mut floors = worker.floors(group);
    floors.retain(|floor| !floor.is_added);
    if can_follow(worker, &floors, &group.best)? {
        return Ok(true);
    }
    // A rival may delete other lines instead. The worker's drawing is then in doubt, but is not lost.
    for rival in &mut group.rivals {
        if !is_cut_by_both && rival.shift == group.best.shift && can_follow(worker, &floors, rival)?
        {
            std::mem::swap(rival, &mut group.best);
            return Ok(true);
        }
    }
    Ok(false)
}

fn can_follow(
    worker: &Worker,
    floors: &[WorkedFloor],
    relining: &Relining,
) -> Result<bool, Refusal> {
    for floor in floors {
        let outcome = Outcome::of(worker, floor, relining)?;
        if outcome.loses_drawing() || is_cut_before_start(&outcome) || holds_a_patch(&outcome) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the worker has cropped away the place of a cut, on the north or the west.
fn is_cut_before_start(outcome: &Outcome) -> bool {
    outcome.cuts.iter().any(|lines| lines.first < 0)
}

/// A conflict about squares or walls that an earlier merge left does not stretch with its floor.
fn holds_a_patch(outcome: &Outcome) -> bool {
    let mut conflicts = outcome.sheet.things_on(outcome.worked.key).flat_map(|it| &it.1.conflicts);
    !outcome.cuts.is_empty()
        && conflicts.any(|it| matches!(it, Conflict::Squares { .. } | Conflict::Walls { .. }))
}

/// Takes out the groups that have a torn floor. All their other floors are then torn too.
fn spread_tears(torn: &mut BTreeSet<FloorKey>, groups: &mut Sides<Vec<CutFloors>>) {
    loop {
        let count = torn.len();
        for side in MergeSide::BOTH {
            groups[side].retain(|group| {
                let is_torn = group.floors.iter().any(|floor| torn.contains(floor));
                if is_torn {
                    torn.extend(&group.floors);
                }
                !is_torn
            });
        }
        if torn.len() == count {
            return;
        }
    }
}

/// The base with the cuts of both sides.
fn relined_base(base: &Sheet, groups: &Sides<Vec<CutFloors>>) -> Result<Sheet, Refusal> {
    let mut sheet = base.clone();
    for floor in base.floors.iter().map(|floor| floor.handle) {
        let all = groups.ours.iter().chain(&groups.theirs);
        let its_groups = all.filter(|group| group.floors.contains(&floor));
        let cuts: Cuts = its_groups.flat_map(|group| group.best.cuts.iter()).collect();
        Draft::build(&mut sheet, |draft| cuts.make(draft, floor))?;
    }
    Ok(sheet)
}

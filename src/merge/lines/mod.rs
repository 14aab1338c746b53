//! Follows the rows and columns that a side has inserted or deleted.
//!
//! The side that made a cut is its **mover**, and the other side is its **worker**. The cut is made
//! in the base and in the worker too, just as the editor would make it. It is then no difference
//! between the versions, and they merge as usual.
//!
//! Where rival explanations would put the worker's work in different places, that work is in
//! [doubt](super::doubts). Lines on which the worker has drawn are [put back](restore) first, if
//! the mover has deleted them. Some floors are **torn**, and cannot be lined up at all, as when the
//! sides have cut them differently in one [zone](zones). Those are not relined, and are kept whole.

mod outcome;
mod restore;
mod worker;
mod zones;

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashMap;

pub(crate) use self::outcome::RelinedFloor;
pub(crate) use self::restore::with_lines_restored;
pub(crate) use self::worker::WorkingSide;
use super::Sides;
use super::doubts::Doubts;
use crate::compare::{CutFloors, Cuts, FloorPair, Pairing, PairingWithBlocks};
use crate::edit::{Draft, Refusal};
use crate::sheet::{FloorKey, MergeSide, Sheet};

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
        let workers =
            Sides::from_fn(|side| WorkingSide::new(side, &pairings[side], &own_bases[side]));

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
        worker: &WorkingSide,
        doubts: &mut Doubts,
    ) -> Result<(), Refusal> {
        for floor in worker.floors(group) {
            let outcome = RelinedFloor::of(worker, &floor, &group.best)?;
            if floor.is_added && (self.made.contains_key(&floor.key) || !outcome.is_harmless()) {
                doubts.add_cut_floor(worker.side, floor.key);
                continue;
            }
            let mut rivals = Vec::new();
            for rival in &group.rivals {
                rivals.push(RelinedFloor::of(worker, &floor, rival)?);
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
fn settle(group: &mut CutFloors, worker: &WorkingSide) -> Result<bool, Refusal> {
    if !worker.can_place(group) {
        return Ok(false);
    }
    let Some(index) = worker.harmless_explanation(group)? else { return Ok(false) };
    if index > 0 {
        mem::swap(&mut group.best, &mut group.rivals[index - 1]);
    }
    Ok(true)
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

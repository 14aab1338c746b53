//! Corrects the floors' shifts by what the blocks show.
//!
//! A block that takes up much of its floor misleads the search for that floor's shift. For example,
//! a flipped building looks like one that was cropped on one side and grown on the other. So a
//! shift that is **suspect** is tried again as no shift at all, and a sure block may settle a shift
//! that was not sure.

use super::MovedBlock;
use super::search::moved_blocks;
use crate::compare::{FloorPair, Pairing};
use crate::edit::{Motion, Turn};
use crate::sheet::{Axis, Floor, Offset, Sheet};

/// The pairing of two sheets, and the blocks that moved between them.
pub(crate) struct PairingWithBlocks<'a> {
    pub pairing: Pairing<'a>,
    pub blocks: Vec<MovedBlock>,
}

impl<'a> PairingWithBlocks<'a> {
    /// If any floor has been cut, it finds no blocks. They can be found once it has been relined.
    pub(crate) fn between(old: &'a Sheet, new: &'a Sheet) -> Self {
        let pairing = Pairing::between(old, new);
        if pairing.cuts.is_empty() {
            Self::lined_up(pairing)
        } else {
            Self { pairing, blocks: Vec::new() }
        }
    }

    /// `pairing` must have no cuts.
    pub(crate) fn lined_up(pairing: Pairing<'a>) -> Self {
        let Pairing { old, new, .. } = pairing;
        let mut found = Self::of(pairing);
        if !found.blocks.is_empty()
            && let Some(floors) = found.floors_without_suspect_shifts()
        {
            let unshifted = Self::of(Pairing::on_floors(old, new, floors));
            if unshifted.blocks.iter().any(is_sure_turn_in_place) {
                found = unshifted;
            }
        }
        // If a floor was added or deleted, the doubt may be about which floor is which, and no
        // block can settle that.
        if old.floors.len() == new.floors.len() {
            found.settle_shifts();
        }
        found
    }

    fn of(pairing: Pairing<'a>) -> Self {
        let blocks = moved_blocks(&pairing);
        Self { pairing, blocks }
    }

    /// The pairs of floors, with each suspect shift set to nothing. It is `None` if no shift is
    /// suspect.
    fn floors_without_suspect_shifts(&self) -> Option<Vec<FloorPair>> {
        let mut floors = self.pairing.floors.clone();
        let mut is_any_suspect = false;
        for pair in &mut floors {
            if self.is_shift_suspect(*pair) {
                is_any_suspect = true;
                pair.shift = Offset::default();
                pair.is_sure = pair.is_sure && self.growth(*pair) == Offset::default();
            }
        }
        if is_any_suspect { Some(floors) } else { None }
    }

    /// A shift is suspect if it is not sure, if it is more than the floor's growth explains, or if
    /// it may come from a quarter turn of the whole floor.
    fn is_shift_suspect(&self, pair: FloorPair) -> bool {
        if pair.shift == Offset::default() {
            return false;
        }
        let growth = self.growth(pair);
        let is_within_growth = is_between_zero_and(growth.x, pair.shift.x)
            && is_between_zero_and(growth.y, pair.shift.y);
        let turns_floor =
            |block: &MovedBlock| swaps_axes(block) && self.is_whole_floor(pair, block);
        !pair.is_sure || !is_within_growth || self.blocks.iter().any(turns_floor)
    }

    fn settle_shifts(&mut self) {
        for index in 0..self.pairing.floors.len() {
            let pair = self.pairing.floors[index];
            if !pair.is_sure && self.blocks.iter().any(|block| self.settles_shift(pair, block)) {
                self.pairing.floors[index].is_sure = true;
            }
        }
    }

    /// Whether a block makes it not matter on which side a floor has grown. That is so if the block
    /// is the whole floor, or if it has shifted against the rest by just as much as the floor grew.
    fn settles_shift(&self, pair: FloorPair, block: &MovedBlock) -> bool {
        if !block.is_sure || block.from != pair.old || !block.is_on_one_floor() {
            return false;
        }
        let Motion { turn, shift } = block.motion;
        let growth = self.growth(pair);
        let has_shifted_by_growth = turn == Turn::NONE
            && shift.x.abs() == growth.x.abs()
            && shift.y.abs() == growth.y.abs();
        has_shifted_by_growth || self.is_whole_floor(pair, block)
    }

    /// Whether a block may have held every open square and every thing of a floor.
    fn is_whole_floor(&self, pair: FloorPair, block: &MovedBlock) -> bool {
        let old = self.pairing.old;
        let open = old.floor(pair.old).into_iter().flat_map(Floor::ends_of_open_runs);
        let things = old.things_on(pair.old).map(|(_, thing)| thing.at);
        block.from == pair.old && open.chain(things).all(|square| block.may_have_held(square))
    }

    fn growth(&self, pair: FloorPair) -> Offset {
        self.pairing.paired_floor(pair.old).map(|floor| floor.growth()).unwrap_or_default()
    }
}

fn is_sure_turn_in_place(block: &MovedBlock) -> bool {
    block.is_sure && block.motion.turn != Turn::NONE && block.landing().first == block.area.first
}

fn swaps_axes(block: &MovedBlock) -> bool {
    block.motion.turn.axis(Axis::X) == Axis::Y
}

fn is_between_zero_and(limit: i32, value: i32) -> bool {
    (limit.min(0)..=limit.max(0)).contains(&value)
}

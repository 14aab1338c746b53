//! A block that is much of its floor misleads the search for how far that floor has shifted. A
//! flipped building looks like one that was cropped on one side and grown on the other. So the
//! blocks have the last word on the shift.

use super::MovedBlock;
use crate::compare::{FloorPair, Pairing};
use crate::edit::{Motion, Turn};
use crate::sheet::{Axis, Floor, Offset, Sheet};

impl<'a> Pairing<'a> {
    /// Pairs two sheets, and finds the blocks that moved between them.
    pub fn with_blocks(old: &'a Sheet, new: &'a Sheet) -> (Self, Vec<MovedBlock>) {
        let mut pairing = Self::between(old, new);
        let mut blocks = pairing.moved_blocks();
        if !blocks.is_empty()
            && let Some(unshifted) = pairing.without_odd_shifts(&blocks)
        {
            let its_blocks = unshifted.moved_blocks();
            let is_turned_in_place = |block: &MovedBlock| {
                block.is_sure
                    && block.motion.turn != Turn::NONE
                    && block.landing().first == block.area.first
            };
            if its_blocks.iter().any(is_turned_in_place) {
                pairing = unshifted;
                blocks = its_blocks;
            }
        }
        // With a floor more or less, the doubt may be about which floor is which.
        if old.floors.len() == new.floors.len() {
            for index in 0..pairing.floors.len() {
                let pair = pairing.floors[index];
                pairing.floors[index].is_sure =
                    pair.is_sure || blocks.iter().any(|it| pairing.is_settled_by(pair, it));
            }
        }
        (pairing, blocks)
    }

    /// How much larger a floor has become.
    fn growth(&self, pair: FloorPair) -> Offset {
        self.versions_of(pair.old)
            .map_or(Offset::default(), |(old, new, _)| new.bounds().last - old.bounds().last)
    }

    /// The same pairing, with no shift for each floor whose shift is in doubt, is more than its
    /// growth explains, or may come of a quarter turn of the whole floor. `None` if there is no
    /// such floor.
    fn without_odd_shifts(&self, blocks: &[MovedBlock]) -> Option<Self> {
        let is_within = |shift: i32, growth: i32| (growth.min(0)..=growth.max(0)).contains(&shift);
        let is_odd = |pair: FloorPair| {
            let growth = self.growth(pair);
            let is_plain = pair.is_sure
                && is_within(pair.shift.x, growth.x)
                && is_within(pair.shift.y, growth.y);
            let is_on_its_side = |block: &MovedBlock| {
                block.motion.turn.axis(Axis::X) == Axis::Y && self.is_whole(pair, block)
            };
            pair.shift != Offset::default() && (!is_plain || blocks.iter().any(is_on_its_side))
        };
        if !self.floors.iter().any(|pair| is_odd(*pair)) {
            return None;
        }
        let mut floors = self.floors.clone();
        for pair in floors.iter_mut().filter(|pair| is_odd(**pair)) {
            pair.shift = Offset::default();
            pair.is_sure = pair.is_sure && self.growth(*pair) == Offset::default();
        }
        Some(Self::on_floors(self.old, self.new, floors))
    }

    /// Whether a block makes it not matter on which side a floor has grown.
    fn is_settled_by(&self, pair: FloorPair, block: &MovedBlock) -> bool {
        // One part has shifted against the rest by just as much as the floor grew.
        let Motion { turn, shift } = block.motion;
        let growth = self.growth(pair);
        let is_one_part = turn == Turn::NONE
            && shift.x.abs() == growth.x.abs()
            && shift.y.abs() == growth.y.abs();
        block.is_sure
            && block.from == pair.old
            && block.to == Some(pair.old)
            && (is_one_part || self.is_whole(pair, block))
    }

    /// Whether a block may have held all that is on a floor.
    fn is_whole(&self, pair: FloorPair, block: &MovedBlock) -> bool {
        let open = self.old.floor(pair.old).into_iter().flat_map(Floor::ends_of_open_runs);
        let things = self.old.things_on(pair.old).map(|(_, thing)| thing.at);
        block.from == pair.old && open.chain(things).all(|square| block.may_have_held(square))
    }
}

//! Finds the squares in doubt.
//!
//! A square that the worker has redrawn is in doubt if a block may have held it and it will not be
//! carried, or if a block that is not sure has landed on it. Squares are those of the base.

use super::Doubts;
use crate::compare::{Layers, MovedBlock, PairedFloor, Pairing};
use crate::merge::blocks::redrawn_squares;
use crate::sheet::{Floor, FloorKey, Offset, Square};

/// The blocks that concern one floor.
struct BlocksOnFloor<'a> {
    leaving: Vec<&'a MovedBlock>,
    /// The blocks that land on the floor and are not sure. A sure block lands on no square that the
    /// worker has redrawn.
    arriving: Vec<&'a MovedBlock>,
}

impl Doubts {
    pub(super) fn add_squares(&mut self, worker: &Pairing, mover: &Pairing, blocks: &[MovedBlock]) {
        for pair in &worker.floors {
            let on_floor = BlocksOnFloor::of(pair.old, blocks);
            if on_floor.leaving.is_empty() && on_floor.arriving.is_empty() {
                continue;
            }
            let Some(worked) = worker.paired_floor(pair.old) else { continue };
            let moved = mover.paired_floor(pair.old);
            for square in redrawn_squares(worker, pair.old) {
                let Some(block) = on_floor.block_casting_doubt(worked, square) else { continue };
                self.add_square(pair.old, square);
                // If the mover has left here just what the worker drew, this square shows no
                // conflict. The sides then differ only on the square to which it would have gone.
                let sides_agree =
                    moved.is_some_and(|moved| new_at(moved, square) == new_at(worked, square));
                if let Some(to) = block.to
                    && sides_agree
                    && block.may_have_held(square)
                {
                    self.add_square(to, block.motion.square(square));
                }
            }
        }
    }

    pub(super) fn add_square(&mut self, floor: FloorKey, square: Square) {
        self.squares.entry(floor).or_default().insert(square);
    }
}

impl<'a> BlocksOnFloor<'a> {
    fn of(floor: FloorKey, blocks: &'a [MovedBlock]) -> Self {
        let leaving = blocks.iter().filter(|block| block.from == floor);
        let arriving = blocks.iter().filter(|block| block.to == Some(floor) && !block.is_sure);
        Self { leaving: leaving.collect(), arriving: arriving.collect() }
    }

    /// The first block that puts a redrawn square in doubt. `worked` pairs the base's floor with
    /// the worker's.
    fn block_casting_doubt(&self, worked: PairedFloor, square: Square) -> Option<&'a MovedBlock> {
        let is_carried =
            self.leaving.iter().any(|block| block.is_sure && block.area.contains(square));
        if is_carried {
            return None;
        }
        let holding = self.leaving.iter().filter(|block| block.may_have_held(square));
        let covering = self.arriving.iter().filter(|block| block.landing().contains(square));
        holding.chain(covering).copied().find(|block| makes_a_difference(block, worked, square))
    }
}

/// What a side has on a square of the base.
fn new_at(floor: PairedFloor, square: Square) -> Option<Layers> {
    Layers::at(floor.new, square + floor.shift)
}

/// A block makes no difference to a square that is symmetric both before and after the worker's
/// edit, as it is when a whole room was raised.
fn makes_a_difference(block: &MovedBlock, worked: PairedFloor, square: Square) -> bool {
    !is_symmetric(block, worked.new, worked.shift, square)
        || !is_symmetric(block, worked.old, Offset::default(), square)
}

/// Whether the block lands on its own area, and would change neither this square nor the square to
/// which it takes it. `shift` is what to add to a square of the base to get one of `floor`.
fn is_symmetric(block: &MovedBlock, floor: &Floor, shift: Offset, square: Square) -> bool {
    if !block.is_on_one_floor() || block.landing() != block.area {
        return false;
    }
    let motion = block.motion;
    let layers_at = |square: Square| Layers::at(floor, square + shift);
    let lands_on_its_like = |from: Square| {
        let turned = layers_at(from).map(|layers| layers.turned(motion.turn));
        turned == layers_at(motion.square(from))
    };
    lands_on_its_like(square) && lands_on_its_like(motion.inverse().square(square))
}

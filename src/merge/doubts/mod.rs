//! Finds the work of one side that a block of the other side may or may not have taken along.
//!
//! Such work is **in doubt**, and becomes a conflict. It may be some [`squares`], [`walls`] or
//! [`things`], or a whole floor. As in [`blocks`](super::blocks), the side that moved a block is
//! its **mover**, and the other side is its **worker**.
//!
//! Rows and columns that the mover has inserted or deleted cast doubts too ([`lines`]).
//!
//! The doubts are in the coordinates that each version has after it is relined, and before any
//! block is carried. They are marked later, when the merged sheet has been built.

mod lines;
mod squares;
mod things;
mod walls;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use self::things::ThingInDoubt;
use super::blocks::LocalBlock;
use super::{Merger, Sides};
use crate::compare::{MovedBlock, Pairing};
use crate::edit::tied_floors;
use crate::sheet::{Conflict, Floor, FloorKey, MergeSide, Sheet, Side, Square, Upheaval};

#[derive(Default)]
pub(crate) struct Doubts {
    /// In the base's floors and squares.
    squares: FxHashMap<FloorKey, FxHashSet<Square>>,
    walls: FxHashMap<FloorKey, FxHashSet<Side>>,
    things: Vec<ThingInDoubt>,
    floors: Vec<FloorInDoubt>,
    /// In the base.
    torn: FxHashSet<FloorKey>,
}

/// A floor that a worker has added, or has tied to another.
struct FloorInDoubt {
    worker: MergeSide,
    /// Its key in the worker's sheet.
    key: FloorKey,
    by: Upheaval,
}

impl Doubts {
    /// `blocks` has the blocks that only one side moved, by their mover.
    pub(crate) fn add_blocks(
        &mut self,
        pairings: &Sides<Pairing>,
        blocks: &Sides<Vec<MovedBlock>>,
    ) {
        for worker in MergeSide::BOTH {
            let mover = worker.other();
            if blocks[mover].is_empty() {
                continue;
            }
            let pairing = &pairings[worker];
            let local_blocks: Vec<LocalBlock> = blocks[mover]
                .iter()
                .filter_map(|block| LocalBlock::of(block, &pairing.floors))
                .collect();
            self.add_squares(pairing, &pairings[mover], &blocks[mover]);
            self.add_walls(pairing, &pairings[mover], &blocks[mover]);
            self.add_things(worker, pairing, &local_blocks);
            self.add_floors(worker, pairing, &local_blocks);
        }
    }

    /// The squares in doubt on a floor of the base.
    pub(crate) fn squares_on(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        self.squares.get(&floor).into_iter().flatten().copied()
    }

    /// The edges in doubt on a floor of the base.
    pub(crate) fn walls_on(&self, floor: FloorKey) -> impl Iterator<Item = Side> {
        self.walls.get(&floor).into_iter().flatten().copied()
    }

    fn add_floors(&mut self, worker: MergeSide, pairing: &Pairing, blocks: &[LocalBlock]) {
        for floor in &pairing.new.floors {
            let is_added = pairing.pair_of_new(floor.handle).is_none();
            if is_added && lies_over_a_block(pairing.new, floor, blocks) {
                self.floors.push(FloorInDoubt { worker, key: floor.handle, by: Upheaval::Block });
            }
        }
    }
}

/// An added floor that is tied to an old floor was drawn to lie over it or under it. The two may be
/// out of line if a block has moved on the old floor, where the added floor has an open square or a
/// thing.
fn lies_over_a_block(sheet: &Sheet, floor: &Floor, blocks: &[LocalBlock]) -> bool {
    let tied = tied_floors(sheet, floor.handle);
    let tied_blocks: Vec<_> = blocks.iter().filter(|block| tied.contains(&block.from)).collect();
    if tied_blocks.is_empty() {
        return false;
    }
    let open = floor.bounds().squares().filter(|square| floor.is_open(*square));
    let with_things = sheet.things_on(floor.handle).map(|(_, thing)| thing.at);
    open.chain(with_things).any(|square| tied_blocks.iter().any(|block| block.may_hold(square)))
}

impl Merger<'_> {
    pub(super) fn mark_floors_in_doubt(&mut self) {
        for FloorInDoubt { worker, key, by } in mem::take(&mut self.doubts.floors) {
            if let Some(placement) = self.placements.get(&key) {
                self.note_on_floor(placement.floor, Conflict::FloorLeftBehind { side: worker, by });
            }
        }
    }
}

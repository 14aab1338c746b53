//! Finds the edges in doubt.
//!
//! An edge on which the worker has drawn or rubbed out a thin wall is in doubt if a block may have
//! taken it along and it will not be carried, or if a block that is not sure has landed on it.
//! Edges are those of the base.

use super::Doubts;
use crate::compare::{MovedBlock, PairedFloor, Pairing};
use crate::sheet::{FloorKey, Sheet, Side};

impl Doubts {
    pub(super) fn add_walls(&mut self, worker: &Pairing, mover: &Pairing, blocks: &[MovedBlock]) {
        for floor in worker.floors.iter().map(|pair| pair.old) {
            let Some(worked) = worker.paired_floor(floor) else { continue };
            let moved = mover.paired_floor(floor);
            for edge in worker.redrawn_walls(floor) {
                let is_carried = |block: &MovedBlock| {
                    block.is_sure && block.from == floor && block.holds_edge(edge)
                };
                if let Some(block) = blocks.iter().find(|block| is_carried(block)) {
                    if let Some(to) = block.to
                        && lands_on_a_wall(block, worker.old, edge)
                    {
                        self.add_wall(to, block.motion.side(edge));
                    }
                    continue;
                }
                if blocks.iter().any(|block| may_bury(block, floor, edge)) {
                    self.add_wall(floor, edge);
                }
                let Some(block) = blocks.iter().find(|block| may_move(block, floor, edge)) else {
                    continue;
                };
                self.add_wall(floor, edge);
                // If the mover has left here just what the worker drew, this edge shows no
                // conflict.
                let sides_agree =
                    moved.is_some_and(|moved| has_wall(moved, edge) == has_wall(worked, edge));
                if let Some(to) = block.to
                    && sides_agree
                {
                    self.add_wall(to, block.motion.side(edge));
                }
            }
        }
    }

    pub(super) fn add_wall(&mut self, floor: FloorKey, edge: Side) {
        self.walls.entry(floor).or_default().insert(edge.as_stored());
    }
}

/// Whether an edge on the block's border lands on a wall that was there already. That wall stays if
/// the block was no larger than it looks, and is replaced if it was.
fn lands_on_a_wall(block: &MovedBlock, base: &Sheet, edge: Side) -> bool {
    let landed = block.motion.side(edge);
    let is_inside = edge.squares().iter().all(|square| block.area.contains(*square));
    let is_lifted = block.is_on_one_floor() && block.holds_edge(landed);
    let floor = block.to.and_then(|to| base.floor(to));
    !is_inside && !is_lifted && floor.is_some_and(|floor| floor.has_wall(landed))
}

fn may_bury(block: &MovedBlock, floor: FloorKey, edge: Side) -> bool {
    let is_inside = edge.squares().iter().all(|square| block.landing().contains(*square));
    !block.is_sure && block.to == Some(floor) && is_inside
}

fn may_move(block: &MovedBlock, floor: FloorKey, edge: Side) -> bool {
    let stays = block.is_on_one_floor() && block.motion.side(edge).as_stored() == edge;
    let may_hold = edge.squares().iter().any(|square| block.may_have_held(*square));
    block.from == floor && may_hold && !stays
}

/// What a side has on an edge of the base.
fn has_wall(floor: PairedFloor, edge: Side) -> bool {
    floor.new.has_wall(edge.shifted(floor.shift))
}

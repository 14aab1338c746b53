//! Follows the blocks that one side has shifted, flipped or turned.
//!
//! The side that moved a block is its **mover**, and the other side is its **worker**. To **carry**
//! a block is to move it in the base and in the worker too, with all that the worker has done in
//! it. The move is then no difference between the versions, and they merge as usual.
//!
//! Only a sure block is carried. This file decides which blocks are still sure when both sides are
//! considered, and [`carry`] moves them. A block's area, landing and gap are those of
//! [`MovedBlock`], and are given in the base's floors and squares.

mod carry;
mod local;

pub(crate) use self::carry::{Carried, shift_for_room};
pub(crate) use self::local::{LocalBlock, carried_thing};
use super::Sides;
use crate::compare::{MovedBlock, Pairing};
use crate::sheet::{FloorKey, MergeSide, Rect, Side, Square};

pub(crate) struct SettledBlocks {
    /// The blocks that only one side moved, by their mover. Those that are sure can be carried.
    pub own: Sides<Vec<MovedBlock>>,
    /// The sure blocks that both sides moved in the same way.
    shared: Vec<MovedBlock>,
}

impl SettledBlocks {
    /// `found` has the blocks that each side has moved.
    pub(crate) fn of(pairings: &Sides<Pairing>, found: Sides<Vec<MovedBlock>>) -> Self {
        let mut own = Sides { ours: Vec::new(), theirs: found.theirs };
        let mut shared = Vec::new();
        for ours in found.ours {
            if let Some(index) = own.theirs.iter().position(|theirs| may_be_same(&ours, theirs)) {
                let theirs = own.theirs.remove(index);
                shared.push(if ours.is_sure { ours } else { theirs });
            } else {
                own.ours.push(ours);
            }
        }
        shared.retain(|block| block.is_sure && has_sure_floors(block, pairings));

        for mover in MergeSide::BOTH {
            let workers_blocks = own[mover.other()].clone();
            for block in &mut own[mover] {
                block.is_sure = block.is_sure
                    && !workers_blocks.iter().any(|other| overlap(block, other))
                    && has_sure_floors(block, pairings)
                    && !would_lose_work(block, &pairings[mover], &pairings[mover.other()]);
            }
        }
        Self { own, shared }
    }
}

/// Whether two blocks have the same motion, and each is within the other's reach.
fn may_be_same(one: &MovedBlock, other: &MovedBlock) -> bool {
    let may_have_held = |block: &MovedBlock, area: Rect| {
        block.may_have_held(area.first) && block.may_have_held(area.last)
    };
    one.from == other.from
        && one.to == other.to
        && one.motion == other.motion
        && may_have_held(one, other.area)
        && may_have_held(other, one.area)
}

/// Whether two blocks have a square in common, in their areas or their landings.
fn overlap(one: &MovedBlock, other: &MovedBlock) -> bool {
    touches(one, Some(other.from), other.area) || touches(one, other.to, other.landing())
}

fn touches(block: &MovedBlock, floor: Option<FloorKey>, squares: Rect) -> bool {
    (Some(block.from) == floor && block.area.overlaps(squares))
        || (block.to == floor && block.landing().overlaps(squares))
}

/// Whether both sides have the floors that a block left and landed on, and their shifts are sure.
fn has_sure_floors(block: &MovedBlock, pairings: &Sides<Pairing>) -> bool {
    let is_sure = |floor: FloorKey| {
        let pairs = pairings.as_ref().map(|pairing| pairing.pair_of_old(floor));
        pairs.both().is_some_and(|pairs| pairs.ours.is_sure && pairs.theirs.is_sure)
    };
    is_sure(block.from) && block.to.is_some_and(is_sure)
}

/// Whether carrying a block would destroy something that the worker has done.
fn would_lose_work(block: &MovedBlock, mover: &Pairing, worker: &Pairing) -> bool {
    let Some(to) = block.to else { return true };
    if holds_a_conflict(block, worker) {
        return true;
    }

    let is_buried = |square: Square| {
        let moves_away = block.is_on_one_floor() && block.area.contains(square);
        block.landing().contains(square) && !moves_away
    };
    if redrawn_squares(worker, to).any(is_buried) {
        return true;
    }

    let is_buried_edge = |edge: Side| {
        let moves_away = block.is_on_one_floor() && block.holds_edge(edge);
        edge.squares().iter().all(|square| block.landing().contains(*square)) && !moves_away
    };
    if worker.redrawn_walls(to).any(is_buried_edge) {
        return true;
    }

    let bounds = bounds_in_base(mover, to);
    // An open gap is filled with the ground that is round it, which the worker may have changed.
    let has_open_gap = has_open_gap(block, mover);
    redrawn_squares(worker, block.from).any(|square| {
        if block.area.contains(square) {
            !bounds.contains(block.motion.square(square))
        } else {
            has_open_gap && block.area.widened(1).contains(square)
        }
    })
}

/// A conflict that an earlier merge left cannot be carried, because the squares that it names are
/// not turned with its note.
fn holds_a_conflict(block: &MovedBlock, worker: &Pairing) -> bool {
    let Some(local) = LocalBlock::of(block, &worker.floors) else { return false };
    let mut things = worker.new.things_on(local.from);
    things.any(|(_, thing)| !thing.conflicts.is_empty() && local.holds(thing.at))
}

fn has_open_gap(block: &MovedBlock, mover: &Pairing) -> bool {
    let Some(floor) = mover.paired_floor(block.from) else { return false };
    let gap = if block.is_on_one_floor() {
        block.area.without(block.landing())
    } else {
        vec![block.area]
    };
    gap.into_iter().flat_map(Rect::squares).any(|square| floor.new.is_open(square + floor.shift))
}

/// The squares of a floor of the base that a side has changed.
pub(crate) fn redrawn_squares(pairing: &Pairing, floor: FloorKey) -> impl Iterator<Item = Square> {
    pairing.redrawn(floor).flat_map(Rect::squares)
}

/// The bounds that a side has given to a floor of the base, in the base's squares.
fn bounds_in_base(pairing: &Pairing, floor: FloorKey) -> Rect {
    let floor = pairing.paired_floor(floor).expect("a block lands on a floor that its mover has");
    floor.new.bounds().shifted(-floor.shift)
}

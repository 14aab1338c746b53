//! Moves the sure blocks in the versions that have not moved them.
//!
//! The base gets every sure block, and each side gets the other side's. A block may land beyond the
//! edge of a floor, so the floor is first grown to give it **room**: its landing and a wall round
//! that, but no more than its mover's floor has.

use super::{LocalBlock, SettledBlocks, bounds_in_base, carried_thing};
use crate::compare::walls::has_standing_wall;
use crate::compare::{FloorPair, Layers, MovedBlock, OldAndNew, Pairing};
use crate::edit::{Draft, Refusal};
use crate::merge::Sides;
use crate::sheet::{Direction, FloorKey, MergeSide, Offset, Rect, Sheet, Side, Square};

/// The three versions, with the blocks moved.
pub(crate) struct Carried {
    base: Sheet,
    sides: Sides<Sheet>,
    /// The pairs of floors between `base` and each side.
    floors: Sides<Vec<FloorPair>>,
}

#[derive(Clone, Copy)]
struct BlockWithRoom<'a> {
    block: &'a MovedBlock,
    /// In the base's squares, on the floor where the block lands.
    room: Rect,
}

impl Carried {
    /// `None` if there is nothing to move.
    pub(crate) fn of(
        pairings: &Sides<Pairing>,
        blocks: &SettledBlocks,
    ) -> Result<Option<Self>, Refusal> {
        let own = Sides::from_fn(|mover| sure_with_room(&blocks.own[mover], &pairings[mover]));
        let mut all = sure_with_room(&blocks.shared, &pairings.ours);
        all.extend(&own.ours);
        all.extend(&own.theirs);
        if all.is_empty() {
            return Ok(None);
        }

        let old_base = pairings.ours.old;
        let base = with_blocks_moved(old_base, old_base, &paired_with_itself(old_base), &all)?;
        let sides = Sides::try_from_fn(|worker| {
            let pairing = &pairings[worker];
            with_blocks_moved(old_base, pairing.new, &pairing.floors, &own[worker.other()])
        })?;
        let mut floors = pairings.as_ref().map(|pairing| pairing.floors.clone());
        for side in MergeSide::BOTH {
            for pair in &mut floors[side] {
                let side_shift = shift_for_room(&sides[side], pair.new);
                let base_shift = shift_for_room(&base, pair.old);
                pair.shift = pair.shift + side_shift + -base_shift;
            }
        }
        Ok(Some(Self { base, sides, floors }))
    }

    pub(crate) fn pairing(&self, side: MergeSide) -> Pairing<'_> {
        Pairing::on_floors(&self.base, &self.sides[side], self.floors[side].clone())
    }
}

/// How far a floor's squares have shifted because the floor was grown to give a block room.
pub(crate) fn shift_for_room(sheet: &Sheet, floor: FloorKey) -> Offset {
    sheet.floor(floor).map(|floor| floor.shift_since_read).unwrap_or_default()
}

fn sure_with_room<'a>(blocks: &'a [MovedBlock], mover: &Pairing) -> Vec<BlockWithRoom<'a>> {
    let mut sure = Vec::new();
    for block in blocks {
        if block.is_sure
            && let Some(to) = block.to
            && let Some(room) = block.landing().widened(1).intersection(bounds_in_base(mover, to))
        {
            sure.push(BlockWithRoom { block, room });
        }
    }
    sure
}

fn paired_with_itself(sheet: &Sheet) -> Vec<FloorPair> {
    let keys = sheet.floors.iter().map(|floor| floor.handle);
    keys.map(|key| FloorPair { old: key, new: key, shift: Offset::default(), is_sure: true })
        .collect()
}

/// A copy of `version` with the blocks moved. `floors` pairs the base's floors with its own.
fn with_blocks_moved(
    base: &Sheet,
    version: &Sheet,
    floors: &[FloorPair],
    blocks: &[BlockWithRoom],
) -> Result<Sheet, Refusal> {
    let mut sheet = version.clone();
    Draft::build(&mut sheet, |draft| {
        let grown_floors = make_room(draft, floors, blocks)?;
        let local_blocks: Vec<LocalBlock> =
            blocks.iter().filter_map(|each| LocalBlock::of(each.block, &grown_floors)).collect();
        let unmoved = draft.sheet().clone();
        move_squares(draft, base, &unmoved, &local_blocks)?;
        move_walls(draft, base, &unmoved, &local_blocks)?;
        move_things(draft, &unmoved, &local_blocks)
    })?;
    Ok(sheet)
}

/// Grows the floors on which the blocks land. Returns `floors` with the shifts that they then have.
fn make_room(
    draft: &mut Draft,
    floors: &[FloorPair],
    blocks: &[BlockWithRoom],
) -> Result<Vec<FloorPair>, Refusal> {
    for BlockWithRoom { block, room } in blocks {
        if let Some(pair) = floors.iter().find(|pair| Some(pair.old) == block.to) {
            let shift = pair.shift + shift_for_room(draft.sheet(), pair.new);
            grow_to_hold(draft, pair.new, room.shifted(shift))?;
        }
    }
    let mut grown = floors.to_vec();
    for pair in &mut grown {
        pair.shift = pair.shift + shift_for_room(draft.sheet(), pair.new);
    }
    Ok(grown)
}

fn grow_to_hold(draft: &mut Draft, floor: FloorKey, area: Rect) -> Result<(), Refusal> {
    let bounds = draft.floor(floor).bounds();
    let wanted = bounds.union(area);
    for side in Direction::ALL {
        draft.grow(floor, side, wanted.overhang(bounds, side))?;
    }
    Ok(())
}

/// `unmoved` is the draft's sheet as it was before any block was moved.
fn move_squares(
    draft: &mut Draft,
    base: &Sheet,
    unmoved: &Sheet,
    blocks: &[LocalBlock],
) -> Result<(), Refusal> {
    // It is for the mover to say what is left in the gap. So each area is first put back as the
    // base has it, and the mover's gap is then the only change there.
    for block in blocks {
        let floor = base.floor(block.in_base.from).expect("a block comes from a floor of the base");
        let in_base = |square| Layers::at(floor, block.square_in_base(square));
        paint(draft, block.from, block.area(), in_base)?;
    }
    for block in blocks {
        let floor = unmoved.floor(block.from).expect("growth deletes no floor");
        let back = block.motion.inverse();
        let moved = |square| {
            let layers = Layers::at(floor, back.square(square))?;
            Some(layers.turned(block.motion.turn))
        };
        paint(draft, block.to, block.landing(), moved)?;
    }
    Ok(())
}

/// As with the squares, the edges of the gap are put back as the base has them.
fn move_walls(
    draft: &mut Draft,
    base: &Sheet,
    unmoved: &Sheet,
    blocks: &[LocalBlock],
) -> Result<(), Refusal> {
    for block in blocks {
        draft.remove_walls(block.from, block.area())?;
    }
    let is_landed_on = |floor: FloorKey, side: Side| {
        let lands =
            |block: &LocalBlock, square| block.to == floor && block.landing().contains(square);
        blocks.iter().any(|block| lands(block, side.square) || lands(block, side.beyond()))
    };
    for block in blocks {
        let floor = base.floor(block.in_base.from).expect("a block comes from a floor of the base");
        for in_base in floor.walls_in(block.in_base.area) {
            let side = in_base.shifted(block.area().first - block.in_base.area.first);
            if !is_landed_on(block.from, side) {
                draft.set_wall(block.from, side, true)?;
            }
            // A wall that this version has rubbed out is gone from the landing, even on its border.
            if unmoved.floor(block.from).is_some_and(|floor| !floor.has_wall(side)) {
                draft.set_wall(block.to, block.motion.side(side), false)?;
            }
        }
        for side in draft.floor(block.to).walls_in(block.landing()) {
            if block.landing().contains(side.beyond()) {
                draft.set_wall(block.to, side, false)?;
            }
        }
    }
    for block in blocks {
        let floor = unmoved.floor(block.from).expect("growth deletes no floor");
        for side in floor.walls_in(block.area()) {
            if has_standing_wall(floor, side) {
                draft.set_wall(block.to, block.motion.side(side), true)?;
            }
        }
    }
    Ok(())
}

/// Moves the things that stand in a block, and the squares in a block that any thing's fields name.
fn move_things(draft: &mut Draft, unmoved: &Sheet, blocks: &[LocalBlock]) -> Result<(), Refusal> {
    for (&key, thing) in unmoved.things.iter() {
        let block_at = |square| {
            blocks.iter().copied().find(|block| block.from == thing.floor && block.holds(square))
        };
        let is_in_a_block = |square| block_at(square).is_some();
        if is_in_a_block(thing.at) || thing.own_squares().any(is_in_a_block) {
            draft.put_thing(key, carried_thing(unmoved, thing, block_at))?;
        }
    }
    Ok(())
}

/// Gives each square of `area` the layers that `wanted` returns for it, unless it has them already.
/// `None` is rock.
fn paint(
    draft: &mut Draft,
    floor: FloorKey,
    area: Rect,
    wanted: impl Fn(Square) -> Option<Layers>,
) -> Result<(), Refusal> {
    for y in area.first.y..=area.last.y {
        let old_and_new =
            |square| OldAndNew { old: Layers::at(draft.floor(floor), square), new: wanted(square) };
        let row: Vec<_> = area.row(y).squares().map(old_and_new).collect();
        let mut start = area.first.x;
        for run in row.chunk_by(|one, other| one == other) {
            let OldAndNew { old, new } = run[0];
            let end = start + run.len() as i32;
            if old != new {
                let ground = Layers::ground_or_rock(new, draft.floor(floor));
                draft.change_row(floor, y, start..end, |_| Ok(ground))?;
            }
            start = end;
        }
    }
    Ok(())
}

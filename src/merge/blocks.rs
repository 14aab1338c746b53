//! Follows the blocks that one side has shifted, flipped or turned.
//!
//! Each block that is sure is moved in the base and in the other side too, with all that the other
//! side has done in it. The move is then no difference between the versions, and they merge as
//! usual.

use std::sync::Arc;

use super::Sides;
use crate::compare::{FloorPair, Layers, MovedBlock, Pairing};
use crate::edit::{Draft, Motion, Refusal};
use crate::plan::Door;
use crate::sheet::{
    Direction, Floor, FloorKey, MergeSide, Offset, Rect, Sheet, Square, Terrain, Thing,
};

/// The three versions, with the blocks moved.
pub struct Carried {
    base: Sheet,
    sides: Sides<Sheet>,
    floors: Sides<Vec<FloorPair>>,
}

/// A block on the floors of one version, and in its squares.
#[derive(Clone, Copy)]
pub struct LocalBlock<'a> {
    pub block: &'a MovedBlock,
    pub from: FloorKey,
    pub to: FloorKey,
    pub motion: Motion,
    /// What to add to a square of the base's floor that it came from.
    shift: Offset,
}

/// Drops the moves that both sides made, and doubts those that cannot be made in the other side
/// without a loss. Returns the sure ones that both made.
pub fn settle(pairings: &Sides<Pairing>, blocks: &mut Sides<Vec<MovedBlock>>) -> Vec<MovedBlock> {
    let mut shared = Vec::new();
    for ours in std::mem::take(&mut blocks.ours) {
        match blocks.theirs.iter().position(|theirs| may_be_the_same(&ours, theirs)) {
            Some(index) => {
                let theirs = blocks.theirs.remove(index);
                shared.push(if ours.is_sure { ours } else { theirs });
            }
            None => blocks.ours.push(ours),
        }
    }
    for side in MergeSide::BOTH {
        let rivals = blocks[side.other()].clone();
        for block in &mut blocks[side] {
            block.is_sure = block.is_sure
                && !rivals.iter().any(|rival| touch(block, rival))
                && can_carry(block, &pairings[side], &pairings[side.other()]);
        }
    }
    shared.retain(|block| {
        block.is_sure && MergeSide::BOTH.iter().all(|side| is_lined_up(block, &pairings[*side]))
    });
    shared
}

fn may_be_the_same(one: &MovedBlock, other: &MovedBlock) -> bool {
    let reaches = |block: &MovedBlock, area: Rect| {
        block.may_have_held(area.first) && block.may_have_held(area.last)
    };
    (one.from, one.to, one.motion) == (other.from, other.to, other.motion)
        && reaches(one, other.area)
        && reaches(other, one.area)
}

fn touch(one: &MovedBlock, other: &MovedBlock) -> bool {
    let places = |block: &MovedBlock| [(Some(block.from), block.area), (block.to, block.landing())];
    places(one).into_iter().any(|(floor, area)| {
        places(other).into_iter().any(|(its_floor, its_area)| {
            floor == its_floor && area.intersection(its_area).is_some()
        })
    })
}

fn is_lined_up(block: &MovedBlock, pairing: &Pairing) -> bool {
    let is_sure = |floor: FloorKey| pairing.floor(floor).is_some_and(|pair| pair.is_sure);
    is_sure(block.from) && block.to.is_some_and(is_sure)
}

fn can_carry(block: &MovedBlock, mover: &Pairing, worker: &Pairing) -> bool {
    let Some(to) = block.to else { return false };
    if !is_lined_up(block, mover) || !is_lined_up(block, worker) {
        return false;
    }
    let is_taken = |square: Square| to == block.from && block.area.contains(square);
    let is_buried = |square: Square| block.landing().contains(square) && !is_taken(square);
    let room = bounds_in_base(mover, to);
    let falls_off =
        |square: Square| block.area.contains(square) && !room.contains(block.motion.square(square));
    // The squares that a conflict names are not turned with its note.
    let holds_conflict = LocalBlock::of(block, &worker.floors).is_some_and(|local| {
        worker
            .new
            .things_on(local.from)
            .any(|(_, thing)| !thing.conflicts.is_empty() && local.holds(thing.at))
    });
    // The gap is filled with the ground that is round it, and the other side may have changed that.
    let is_gap_open = mover.versions_of(block.from).is_some_and(|(_, floor, shift)| {
        let gap =
            if to == block.from { block.area.without(block.landing()) } else { vec![block.area] };
        gap.into_iter().flat_map(Rect::squares).any(|square| floor.is_open(square + shift))
    });
    let borders_gap = |square: Square| {
        is_gap_open && block.area.widened(1).contains(square) && !block.area.contains(square)
    };
    !holds_conflict
        && !worker.redrawn(to).flat_map(Rect::squares).any(is_buried)
        && !worker
            .redrawn(block.from)
            .flat_map(Rect::squares)
            .any(|square| falls_off(square) || borders_gap(square))
}

/// The bounds that a side has given a floor of the base, in the base's squares.
fn bounds_in_base(pairing: &Pairing, floor: FloorKey) -> Rect {
    let (_, new, shift) =
        pairing.versions_of(floor).expect("a block lands on a floor that its side has");
    new.bounds().shifted(-shift)
}

impl Carried {
    /// `None` if there is nothing to move. The `shared` blocks are moved in the base alone.
    pub fn of(
        pairings: &Sides<Pairing>,
        blocks: &Sides<Vec<MovedBlock>>,
        shared: &[MovedBlock],
    ) -> Result<Option<Self>, Refusal> {
        let sure = Sides::from_fn(|side| {
            with_room(&pairings[side], blocks[side].iter().filter(|it| it.is_sure))
        });
        let all =
            [with_room(&pairings.ours, shared.iter()), sure.ours.clone(), sure.theirs.clone()]
                .concat();
        if all.is_empty() {
            return Ok(None);
        }
        let old_base = pairings.ours.old;
        let as_it_is = |floor: &Arc<Floor>| FloorPair {
            old: floor.handle,
            new: floor.handle,
            shift: Offset::default(),
            is_sure: true,
        };
        let base = carry(
            old_base,
            old_base,
            &old_base.floors.iter().map(as_it_is).collect::<Vec<_>>(),
            &all,
        )?;
        let in_side = |side: MergeSide| {
            carry(old_base, pairings[side].new, &pairings[side].floors, &sure[side.other()])
        };
        let sides = Sides { ours: in_side(MergeSide::Ours)?, theirs: in_side(MergeSide::Theirs)? };
        let floors = Sides::from_fn(|side| {
            let mut pairs = pairings[side].floors.clone();
            for pair in &mut pairs {
                pair.shift = pair.shift + growth(&sides[side], pair.new) + -growth(&base, pair.old);
            }
            pairs
        });
        Ok(Some(Self { base, sides, floors }))
    }

    pub fn pairing(&self, side: MergeSide) -> Pairing<'_> {
        Pairing::on_floors(&self.base, &self.sides[side], self.floors[side].clone())
    }
}

/// How far a floor has shifted to make room for a block.
pub fn growth(sheet: &Sheet, floor: FloorKey) -> Offset {
    sheet.floor(floor).map_or(Offset::default(), |floor| floor.shift_since_read)
}

/// Each block with the squares that a floor needs to hold it: no more than its own side made room
/// for.
fn with_room<'a>(
    mover: &Pairing,
    blocks: impl Iterator<Item = &'a MovedBlock>,
) -> Vec<(&'a MovedBlock, Rect)> {
    let room = |block: &MovedBlock| {
        block.landing().widened(1).intersection(bounds_in_base(mover, block.to?))
    };
    blocks.filter_map(|block| Some((block, room(block)?))).collect()
}

/// `version` with the blocks moved. `floors` pairs the base's floors with its own.
fn carry(
    base: &Sheet,
    version: &Sheet,
    floors: &[FloorPair],
    blocks: &[(&MovedBlock, Rect)],
) -> Result<Sheet, Refusal> {
    let mut sheet = version.clone();
    Draft::build(&mut sheet, |draft| {
        for (block, room) in blocks {
            for pair in floors.iter().filter(|pair| Some(pair.old) == block.to) {
                let shift = pair.shift + growth(draft.sheet(), pair.new);
                grow_to(draft, pair.new, room.shifted(shift))?;
            }
        }
        let before = draft.sheet().clone();
        let grown =
            |pair: &FloorPair| FloorPair { shift: pair.shift + growth(&before, pair.new), ..*pair };
        let floors: Vec<_> = floors.iter().map(grown).collect();
        let blocks: Vec<_> =
            blocks.iter().filter_map(|(block, _)| LocalBlock::of(block, &floors)).collect();
        // What is left behind is for the side that moved the block to say, so there this version
        // becomes the base.
        for local in &blocks {
            let old = base.floor(local.block.from).expect("a block comes from a floor of the base");
            let area = local.block.area.shifted(local.shift);
            paint(draft, local.from, area, |square| Layers::at(old, square + -local.shift))?;
        }
        for local in &blocks {
            let source = before.floor(local.from).expect("growth deletes no floor");
            let back = local.motion.inverse();
            paint(draft, local.to, local.landing(), |square| {
                Some(Layers::at(source, back.square(square))?.turned(local.motion.turn))
            })?;
        }
        for (key, thing) in before.things.iter() {
            let holder = |square| {
                blocks.iter().find(|it| it.from == thing.floor && it.holds(square)).copied()
            };
            if holder(thing.at).is_some()
                || thing.own_squares().any(|square| holder(square).is_some())
            {
                draft.put_thing(*key, carried_thing(&before, thing, holder))?;
            }
        }
        Ok(())
    })?;
    Ok(sheet)
}

fn grow_to(draft: &mut Draft, floor: FloorKey, area: Rect) -> Result<(), Refusal> {
    let bounds = draft.floor(floor).bounds();
    let before = bounds.first - bounds.union(area).first;
    let beyond = bounds.union(area).last - bounds.last;
    for (side, squares) in Direction::ALL.into_iter().zip([before.y, beyond.x, beyond.y, before.x])
    {
        draft.grow(floor, side, squares)?;
    }
    Ok(())
}

/// Gives each square of `area` its layers, where it has others. `None` is rock.
fn paint(
    draft: &mut Draft,
    floor: FloorKey,
    area: Rect,
    layers: impl Fn(Square) -> Option<Layers>,
) -> Result<(), Refusal> {
    for y in area.first.y..=area.last.y {
        let both = |square| (Layers::at(draft.floor(floor), square), layers(square));
        let row: Vec<_> = area.row(y).squares().map(both).collect();
        let mut x = area.first.x;
        for stretch in row.chunk_by(|one, other| one == other) {
            let (old, new) = stretch[0];
            let end = x + stretch.len() as i32;
            if old != new {
                let ground = new.map_or(draft.floor(floor).plain(Terrain::Rock), |new| {
                    new.on(draft.floor(floor))
                });
                draft.change_row(floor, y, x..end, |_| Ok(ground))?;
            }
            x = end;
        }
    }
    Ok(())
}

/// A thing of `sheet` as the editor would leave it. `holder` gives the block that has a square of
/// the thing's floor.
pub fn carried_thing<'a>(
    sheet: &Sheet,
    thing: &Thing,
    holder: impl Fn(Square) -> Option<LocalBlock<'a>>,
) -> Thing {
    let mut carried = thing.clone();
    if let Some(block) = holder(thing.at) {
        block.motion.carry(
            &mut carried,
            sheet.floor(thing.floor).and_then(|floor| Door::given_span(floor, thing)),
        );
        carried.floor = block.to;
    }
    let floor = carried.floor;
    carried.move_own_squares(|square| match holder(square) {
        Some(block) if block.to == floor => block.motion.square(square),
        _ => square,
    });
    carried
}

impl<'a> LocalBlock<'a> {
    /// `None` if the version lacks the floor that it came from. If the version lacks the one that
    /// it went to, it is taken to have stayed on the first.
    pub fn of(block: &'a MovedBlock, floors: &[FloorPair]) -> Option<Self> {
        let from = floors.iter().find(|pair| pair.old == block.from)?;
        let to = floors.iter().find(|pair| Some(pair.old) == block.to).unwrap_or(from);
        let motion = block.motion.between_shifted(from.shift, to.shift);
        Some(Self { block, from: from.new, to: to.new, motion, shift: from.shift })
    }

    pub fn holds(&self, square: Square) -> bool {
        self.block.area.contains(square + -self.shift)
    }

    pub fn landing(&self) -> Rect {
        self.motion.rect(self.block.area.shifted(self.shift))
    }

    pub fn may_hold(&self, square: Square) -> bool {
        self.block.may_have_held(square + -self.shift)
    }
}

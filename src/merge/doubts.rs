//! Finds the work of one side that a block of the other may or may not have taken along. It becomes
//! conflicts.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::Table;

use super::blocks::{LocalBlock, carried_thing, growth};
use super::things::MergedIds;
use super::{Merger, Sides};
use crate::compare::{Layers, MovedBlock, Pairing};
use crate::edit::tied_floors;
use crate::sheet::{
    Conflict, Field, FieldType, Floor, FloorKey, MergeSide, Offset, Place, Rect, Square, Thing,
    ThingKey,
};
use crate::text::Owner;

/// All in the terms that each version had before any block was moved in it.
#[derive(Default)]
pub struct Doubts {
    /// By the base's floors and squares.
    pub squares: FxHashMap<FloorKey, FxHashSet<Square>>,
    things: Vec<ThingInDoubt>,
    /// The floors that a side has added, by their keys there.
    floors: Vec<(MergeSide, FloorKey)>,
}

struct ThingInDoubt {
    /// The side that worked on it, and its key there.
    side: MergeSide,
    key: ThingKey,
    /// As it would be, had it gone with the block.
    carried: Thing,
    /// Whether that side put it where it stands.
    is_placed: bool,
    /// The other keys that the side wrote and the block would change.
    keys: Vec<String>,
    /// Whether it stood in the block before either side moved it.
    was_in_block: bool,
}

impl Doubts {
    pub fn of(pairings: &Sides<Pairing>, blocks: &Sides<Vec<MovedBlock>>) -> Self {
        let mut doubts = Self::default();
        for side in MergeSide::BOTH {
            let blocks = &blocks[side.other()];
            if !blocks.is_empty() {
                doubts.add_squares(&pairings[side], &pairings[side.other()], blocks);
                doubts.add_things(side, &pairings[side], blocks);
                doubts.add_floors(side, &pairings[side], blocks);
            }
        }
        doubts
    }

    fn add_squares(&mut self, worker: &Pairing, mover: &Pairing, blocks: &[MovedBlock]) {
        for pair in &worker.floors {
            let leaving: Vec<_> = blocks.iter().filter(|block| block.from == pair.old).collect();
            let arriving: Vec<_> = blocks
                .iter()
                .filter(|block| block.to == Some(pair.old) && !block.is_sure)
                .collect();
            let Some((base, floor, _)) = worker.versions_of(pair.old) else { continue };
            if leaving.is_empty() && arriving.is_empty() {
                continue;
            }
            for square in worker.redrawn(pair.old).flat_map(Rect::squares) {
                if leaving.iter().any(|block| block.is_sure && block.area.contains(square)) {
                    continue;
                }
                let is_held = |block: &&MovedBlock| block.may_have_held(square);
                let is_covered = |block: &&MovedBlock| block.landing().contains(square);
                let mut near = leaving
                    .iter()
                    .copied()
                    .filter(is_held)
                    .chain(arriving.iter().copied().filter(is_covered));
                let Some(block) = near.find(|block| {
                    !looks_the_same(block, floor, pair.shift, square)
                        || !looks_the_same(block, base, Offset::default(), square)
                }) else {
                    continue;
                };
                self.squares.entry(pair.old).or_default().insert(square);
                // If the block has left just what was drawn here, the sides differ only where that
                // would have gone.
                let left = mover
                    .versions_of(pair.old)
                    .map(|(_, moved, shift)| Layers::at(moved, square + shift));
                if let Some(to) = block.to
                    && is_held(&block)
                    && left == Some(Layers::at(floor, square + pair.shift))
                {
                    self.squares.entry(to).or_default().insert(block.motion.square(square));
                }
            }
        }
    }

    fn add_things(&mut self, side: MergeSide, worker: &Pairing, blocks: &[MovedBlock]) {
        let blocks: Vec<_> =
            blocks.iter().filter_map(|block| LocalBlock::of(block, &worker.floors)).collect();
        let mut originals = FxHashMap::default();
        for (key, thing) in worker.old.things.iter() {
            if let Some(twin) = worker.twin(*key) {
                originals.insert(twin.key, thing);
            }
        }
        for (key, thing) in worker.new.things.iter() {
            let here = || blocks.iter().copied().filter(|block| block.from == thing.floor);
            let is_near = |block: &LocalBlock| {
                block.may_hold(thing.at) || thing.own_squares().any(|it| block.may_hold(it))
            };
            let sure = |square| here().find(|it| it.block.is_sure && it.holds(square));
            let has_landed = |it: &LocalBlock| {
                it.block.is_sure && it.to == thing.floor && it.landing().contains(thing.at)
            };
            let is_covered = blocks.iter().any(has_landed) && sure(thing.at).is_none();
            if !is_covered && !here().any(|block| is_near(&block)) {
                continue;
            }
            let was = originals.get(key).map(|old| worker.carry_thing(old));
            if was.as_ref() == Some(thing) {
                continue;
            }
            let is_placed = was.as_ref().is_none_or(|was| placing(was) != placing(thing));
            let written = written_keys(was.as_ref(), thing, is_placed);
            let expected = carried_thing(worker.new, thing, sure);
            if is_covered && is_placed {
                self.things.push(ThingInDoubt {
                    side,
                    key: *key,
                    carried: expected,
                    is_placed: false,
                    keys: Vec::new(),
                    was_in_block: false,
                });
                continue;
            }
            for block in here().filter(is_near) {
                let holder = |square| sure(square).or(Some(block).filter(|it| it.may_hold(square)));
                let carried = carried_thing(worker.new, thing, holder);
                let keys = differing_keys(&expected, &carried, &written);
                // Where the block went is not known, so nor is it known that this would be
                // unchanged.
                let is_lost = block.block.to.is_none()
                    && sure(thing.at).is_none()
                    && block.may_hold(thing.at);
                let is_moved = is_placed && (is_lost || carried.place() != expected.place());
                if is_moved || !keys.is_empty() || (is_lost && !written.is_empty()) {
                    let is_placed = is_placed && !is_lost;
                    let was_in_block =
                        was.is_some_and(|was| was.floor == thing.floor && block.holds(was.at));
                    self.things.push(ThingInDoubt {
                        side,
                        key: *key,
                        carried,
                        is_placed,
                        keys,
                        was_in_block,
                    });
                    break;
                }
            }
        }
    }

    /// A new floor that is tied to an old one was drawn to lie over it or under it. If a block has
    /// moved on the old one, the two may be out of line.
    fn add_floors(&mut self, side: MergeSide, worker: &Pairing, blocks: &[MovedBlock]) {
        let blocks: Vec<_> =
            blocks.iter().filter_map(|block| LocalBlock::of(block, &worker.floors)).collect();
        for floor in worker
            .new
            .floors
            .iter()
            .filter(|floor| worker.floors.iter().all(|pair| pair.new != floor.handle))
        {
            let tied = tied_floors(worker.new, floor.handle);
            let open = floor.bounds().squares().filter(|square| floor.is_open(*square));
            let mut used =
                open.chain(worker.new.things_on(floor.handle).map(|(_, thing)| thing.at));
            let near: Vec<_> = blocks.iter().filter(|block| tied.contains(&block.from)).collect();
            if !near.is_empty()
                && used.any(|square| near.iter().any(|block| block.may_hold(square)))
            {
                self.floors.push((side, floor.handle));
            }
        }
    }
}

/// Whether a square of `floor` would be as it is with or without a block that turned in place. If
/// that is so both before and after it was redrawn, as when a whole room was raised, there is no
/// doubt.
fn looks_the_same(block: &MovedBlock, floor: &Floor, shift: Offset, square: Square) -> bool {
    let at = |square: Square| Layers::at(floor, square + shift);
    let is_even = |from: Square| {
        at(from).map(|it| it.turned(block.motion.turn)) == at(block.motion.square(from))
    };
    let is_in_place = block.to == Some(block.from) && block.landing() == block.area;
    is_in_place && is_even(square) && is_even(block.motion.inverse().square(square))
}

fn placing(thing: &Thing) -> impl PartialEq + use<> {
    (thing.place(), thing.size, thing.span)
}

/// The keys that a motion may change, but for `at`, to which a side has given their values.
fn written_keys(was: Option<&Thing>, now: &Thing, is_placed: bool) -> Vec<String> {
    let before = was.map(Thing::to_table).unwrap_or_default();
    let after = now.to_table();
    let mut keys = Vec::new();
    for field in [Field::OneWay, Field::Facing, Field::Across, Field::Size] {
        if after.contains_key(field.name())
            && (is_placed || before.get(field.name()) != after.get(field.name()))
        {
            keys.push(field.name().to_owned());
        }
    }
    for field in now.own_fields().iter().filter(|field| field.holds == FieldType::Square) {
        if was.is_none() || before.get(&field.name) != after.get(&field.name) {
            keys.push(field.name.clone());
        }
    }
    keys
}

fn differing_keys(one: &Thing, other: &Thing, among: &[String]) -> Vec<String> {
    let one = one.to_table();
    let other = other.to_table();
    among.iter().filter(|key| one.get(*key) != other.get(*key)).cloned().collect()
}

impl Merger<'_> {
    /// Gives each merged thing that is in doubt its conflict.
    pub(super) fn mark_things_in_doubt(&mut self, ids: &MergedIds) {
        if self.doubts.things.is_empty() {
            return;
        }
        let sheets = self.sheets();
        let by_place = Sides::from_fn(|side| {
            let mut by_place: FxHashMap<Place, Vec<Thing>> = FxHashMap::default();
            for thing in sheets[side].things.values() {
                let thing = self.in_merged_terms(thing, &ids.sides[side]);
                by_place.entry(thing.place()).or_default().push(thing);
            }
            by_place
        });
        for ThingInDoubt { side, key, mut carried, is_placed, keys, was_in_block } in
            std::mem::take(&mut self.doubts.things)
        {
            let Some(merged_key) = self.merged_key(side, key) else { continue };
            carried.shift(growth(sheets[side], carried.floor));
            let carried = self.in_merged_terms(&carried, &ids.sides[side]);
            let own = self.in_merged_terms(&sheets[side].things[&key], &ids.sides[side]);
            // The side that moved the block may have made the very same change, unless the block
            // made it.
            let is_agreed = !was_in_block
                && by_place[side.other()]
                    .get(&own.place())
                    .is_some_and(|things| things.contains(&own));
            let Some(thing) = Arc::make_mut(&mut self.merged.things).get_mut(&merged_key) else {
                continue;
            };
            if is_agreed || thing.conflicts.iter().any(|it| matches!(it, Conflict::Version { .. }))
            {
                continue;
            }
            let shift = if is_placed && carried.floor == thing.floor {
                carried.at - thing.at
            } else {
                Offset::default()
            };
            let turned: Table =
                carried.to_table().into_iter().filter(|(key, _)| keys.contains(key)).collect();
            Arc::make_mut(thing).conflicts.push(Conflict::LeftBehind {
                side,
                shift: [shift.x, shift.y],
                turned,
            });
        }
    }

    pub(super) fn mark_floors_in_doubt(&mut self) {
        for (side, floor) in std::mem::take(&mut self.doubts.floors) {
            if let Some((merged, _)) = self.placements.get(&floor).copied() {
                self.note_on_floor(merged, Conflict::FloorLeftBehind { side });
            }
        }
    }

    /// The merged thing that a side's thing has become.
    pub(super) fn merged_key(&self, side: MergeSide, key: ThingKey) -> Option<ThingKey> {
        match (side, self.owners.get(&Owner::Thing(key))) {
            (MergeSide::Ours, _) => Some(key),
            (MergeSide::Theirs, Some(Owner::Thing(merged))) => Some(*merged),
            (MergeSide::Theirs, _) => None,
        }
    }
}

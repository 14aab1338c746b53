//! Finds the things in doubt, and gives each its conflict.
//!
//! The worker has **placed** a thing if it added it, moved it or resized it. A thing is in doubt if
//! the worker placed it or pointed it in some direction, and a block that may have held it would
//! have changed that. It is also in doubt if the worker placed it where a sure block has landed.

use std::mem;

use rustc_hash::FxHashMap;
use toml::Table;

use super::Doubts;
use crate::compare::Pairing;
use crate::merge::blocks::{LocalBlock, carried_thing, shift_for_room};
use crate::merge::things::{MergedIds, Renames, thing_mut};
use crate::merge::{Merger, Sides};
use crate::sheet::{
    Conflict, Field, FieldType, MergeSide, Offset, Place, Sheet, Square, Thing, ThingKey, Upheaval,
};

pub(crate) struct ThingInDoubt {
    pub(super) worker: MergeSide,
    /// Its key in the worker's sheet.
    pub(super) key: ThingKey,
    pub(super) alternative: CarriedAlternative,
    pub(super) by: Upheaval,
}

/// What a thing in doubt would be, had it gone with the block.
pub(super) struct CarriedAlternative {
    pub thing: Thing,
    /// Whether the conflict should offer the square of `thing`.
    pub offers_square: bool,
    /// The other keys that the worker wrote and that the block would change.
    pub turned_keys: Vec<String>,
    /// Whether the base has the thing in the block's area.
    pub was_in_block: bool,
}

/// One thing of the worker, with the blocks that the mover has moved.
#[derive(Clone, Copy)]
struct ThingAmongBlocks<'a> {
    sheet: &'a Sheet,
    thing: &'a Thing,
    blocks: &'a [LocalBlock<'a>],
}

impl Doubts {
    pub(super) fn add_things(
        &mut self,
        worker: MergeSide,
        pairing: &Pairing,
        blocks: &[LocalBlock],
    ) {
        let mut base_things = FxHashMap::default();
        for (&base_key, base) in pairing.old.things.iter() {
            if let Some(twin) = pairing.twin(base_key) {
                base_things.insert(twin.key, base);
            }
        }
        for (&key, thing) in pairing.new.things.iter() {
            let among = ThingAmongBlocks { sheet: pairing.new, thing, blocks };
            if !among.is_buried() && among.nearby_blocks().next().is_none() {
                continue;
            }
            let base = base_things.get(&key).map(|base| pairing.thing_in_new_terms(base));
            if let Some(alternative) = among.alternative(base.as_ref()) {
                self.things.push(ThingInDoubt { worker, key, alternative, by: Upheaval::Block });
            }
        }
    }
}

impl<'a> ThingAmongBlocks<'a> {
    fn blocks_leaving_its_floor(self) -> impl Iterator<Item = LocalBlock<'a>> {
        self.blocks.iter().copied().filter(move |block| block.from == self.thing.floor)
    }

    /// The blocks that may have held the thing, or a square that its fields name.
    fn nearby_blocks(self) -> impl Iterator<Item = LocalBlock<'a>> {
        self.blocks_leaving_its_floor().filter(move |block| {
            block.may_hold(self.thing.at)
                || self.thing.own_squares().any(|square| block.may_hold(square))
        })
    }

    fn sure_block_at(self, square: Square) -> Option<LocalBlock<'a>> {
        self.blocks_leaving_its_floor().find(|block| block.is_sure() && block.holds(square))
    }

    /// Whether a sure block takes the thing along.
    fn is_carried(self) -> bool {
        self.sure_block_at(self.thing.at).is_some()
    }

    /// Whether the thing stays where it is, and a sure block lands on it.
    fn is_buried(self) -> bool {
        let lands_on_it = |block: &LocalBlock| {
            block.is_sure()
                && block.to == self.thing.floor
                && block.landing().contains(self.thing.at)
        };
        self.blocks.iter().any(lands_on_it) && !self.is_carried()
    }

    /// The thing as the merge will have it, when only the sure blocks have moved.
    fn after_sure_blocks(self) -> Thing {
        carried_thing(self.sheet, self.thing, |square| self.sure_block_at(square))
    }

    /// The thing as it would be if `block` had also moved every square in its reach.
    fn after_widest(self, block: LocalBlock<'a>) -> Thing {
        carried_thing(self.sheet, self.thing, |square| match self.sure_block_at(square) {
            Some(sure_block) => Some(sure_block),
            None if block.may_hold(square) => Some(block),
            None => None,
        })
    }

    /// `None` if the thing is not in doubt. `base` is the base's version in the worker's terms, or
    /// `None` if the worker added the thing.
    fn alternative(self, base: Option<&Thing>) -> Option<CarriedAlternative> {
        let thing = self.thing;
        if base == Some(thing) {
            return None;
        }
        let is_placed = base.is_none_or(|base| !cover_same_squares(base, thing));
        let expected = self.after_sure_blocks();
        if is_placed && self.is_buried() {
            return Some(CarriedAlternative {
                thing: expected,
                offers_square: false,
                turned_keys: Vec::new(),
                was_in_block: false,
            });
        }

        let written = written_keys(base, thing, is_placed);
        for block in self.nearby_blocks() {
            let carried = self.after_widest(block);
            let turned_keys = differing_keys(&expected, &carried, &written);
            let would_move = is_placed && carried.place() != expected.place();
            // If it is not known where the block went, anything that the worker did may be wrong.
            let is_lost =
                block.in_base.to.is_none() && !self.is_carried() && block.may_hold(thing.at);
            let has_lost_work = is_lost && (is_placed || !written.is_empty());
            if would_move || !turned_keys.is_empty() || has_lost_work {
                let was_in_block =
                    base.is_some_and(|base| base.floor == thing.floor && block.holds(base.at));
                return Some(CarriedAlternative {
                    thing: carried,
                    offers_square: is_placed && !is_lost,
                    turned_keys,
                    was_in_block,
                });
            }
        }
        None
    }
}

pub(super) fn cover_same_squares(one: &Thing, other: &Thing) -> bool {
    one.place() == other.place()
        && one.size == other.size
        && one.span == other.span
        && one.side == other.side
}

/// The keys, other than `at`, that a motion may change and whose values the worker chose. Placing a
/// thing counts as choosing the way that it points.
pub(super) fn written_keys(base: Option<&Thing>, thing: &Thing, is_placed: bool) -> Vec<String> {
    let base_table = base.map(Thing::to_table).unwrap_or_default();
    let table = thing.to_table();
    let has_changed = |key: &str| base_table.get(key) != table.get(key);
    let mut keys = Vec::new();
    for field in [Field::OneWay, Field::Facing, Field::Across, Field::Side, Field::Size] {
        if table.contains_key(field.name()) && (is_placed || has_changed(field.name())) {
            keys.push(field.name().to_owned());
        }
    }
    for field in thing.own_fields() {
        if field.holds == FieldType::Square && (base.is_none() || has_changed(&field.name)) {
            keys.push(field.name.clone());
        }
    }
    keys
}

pub(super) fn differing_keys(one: &Thing, other: &Thing, among: &[String]) -> Vec<String> {
    let one = one.to_table();
    let other = other.to_table();
    among.iter().filter(|key| one.get(*key) != other.get(*key)).cloned().collect()
}

impl Merger<'_> {
    pub(in crate::merge) fn mark_things_in_doubt(&mut self, ids: &MergedIds) {
        if self.doubts.things.is_empty() {
            return;
        }
        let sheets = self.sheets();
        let by_place = Sides::from_fn(|side| self.things_by_place(sheets[side], &ids.sides[side]));
        for doubt in mem::take(&mut self.doubts.things) {
            let worker = doubt.worker;
            let renames = &ids.sides[worker];
            // There is no doubt if the mover has just the same thing, unless it is the block that
            // has made it so.
            let workers_thing = self.in_merged_terms(&sheets[worker].things[&doubt.key], renames);
            let movers_things = by_place[worker.other()].get(&workers_thing.place());
            let mover_agrees = movers_things.is_some_and(|things| things.contains(&workers_thing));
            if !mover_agrees || doubt.alternative.was_in_block {
                self.mark_thing_in_doubt(doubt, renames);
            }
        }
    }

    /// The things of a side in merged terms, by their places.
    fn things_by_place(&self, sheet: &Sheet, renames: &Renames) -> FxHashMap<Place, Vec<Thing>> {
        let mut by_place: FxHashMap<Place, Vec<Thing>> = FxHashMap::default();
        for thing in sheet.things.values() {
            let thing = self.in_merged_terms(thing, renames);
            by_place.entry(thing.place()).or_default().push(thing);
        }
        by_place
    }

    fn mark_thing_in_doubt(&mut self, doubt: ThingInDoubt, renames: &Renames) {
        let ThingInDoubt { worker, key, alternative, by } = doubt;
        let mut carried = alternative.thing;
        carried.shift(shift_for_room(self.sheets()[worker], carried.floor));
        let carried = self.in_merged_terms(&carried, renames);

        let Some(merged_key) = self.merged_key(worker, key) else { return };
        let Some(thing) = thing_mut(&mut self.merged, merged_key) else { return };
        let is_kept_whole =
            thing.conflicts.iter().any(|conflict| matches!(conflict, Conflict::Version { .. }));
        if is_kept_whole {
            return;
        }
        let mut shift = Offset::default();
        if alternative.offers_square && carried.floor == thing.floor {
            shift = carried.at - thing.at;
        }
        let mut turned: Table = carried.to_table();
        turned.retain(|key, _| alternative.turned_keys.iter().any(|turned_key| turned_key == key));
        let shift = [shift.x, shift.y];
        thing.conflicts.push(Conflict::LeftBehind { side: worker, by, shift, turned });
    }
}

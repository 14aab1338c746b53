//! Merges things.
//!
//! A thing is **old** if the base has it, and otherwise a side has **added** it. The [`ids`] are
//! settled first. Then the [`old`] things are merged key by key, and the [`added`] things of the
//! two sides are matched with each other. Last come the conflicts that involve several things, or a
//! thing and a block.

mod added;
mod ids;
mod old;
mod own_fields;

use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::ids::{MergedIds, Renames};
use self::old::OldThing;
pub(crate) use self::own_fields::moved_squares;
use super::rewiring::Rewiring;
use super::wires::CutWires;
use super::{Merger, Sides};
use crate::sheet::{ConflictScope, MergeSide, Offset, Sheet, Thing, ThingKey, value};
use crate::text::Owner;

/// A thing in merged terms, with the key that it has in its side's sheet.
struct SideThing {
    key: ThingKey,
    thing: Thing,
}

/// The things that go into the merged sheet. Each is listed under the side whose key it has.
type KeptThings = Sides<Vec<SideThing>>;

/// For each old thing of one side, the thing of the base that it was.
type BaseThings<'a> = FxHashMap<ThingKey, &'a Thing>;

impl<'a> Merger<'a> {
    pub(super) fn merge_things(&mut self, ids: &MergedIds) {
        let mut kept = KeptThings::default();
        let mut base_things: Sides<BaseThings> = Sides::default();
        let mut cut_wires = CutWires::default();
        let mut rewiring = Rewiring::default();
        for (&base_key, base) in self.base.things.iter() {
            let old = self.old_thing(base_key, base, ids);
            for side in MergeSide::BOTH {
                if let Some(twin) = &old.twins[side] {
                    base_things[side].insert(twin.key, base);
                }
            }
            if let Sides { ours: Some(ours), theirs: Some(theirs) } = &old.twins {
                let things = Sides { ours: &ours.thing, theirs: &theirs.thing };
                cut_wires.add(ours.key, &old.base, things);
                rewiring.add(ours.key, &old.base, things);
            }
            self.merge_old_thing(old, &mut kept);
        }
        let added = Sides::from_fn(|side| self.added_things(side, &base_things[side], ids));
        self.merge_added_things(added, &mut kept);
        self.put_in_merged_sheet(kept);

        let sheets = self.sheets();
        cut_wires.restore(&mut self.merged, sheets, &ids.sides);
        rewiring.mark_conflicts(&mut self.merged);
        self.mark_things_in_doubt(ids);
        for side in MergeSide::BOTH {
            for (&key, thing) in sheets[side].things.iter() {
                if thing.own.is_some() {
                    self.mark_unknown_squares(side, key, base_things[side].get(&key).copied());
                }
            }
        }
    }

    /// The three versions of a thing of the base, in merged terms.
    fn old_thing(&self, base_key: ThingKey, base_as_written: &Thing, ids: &MergedIds) -> OldThing {
        let base = self.in_merged_terms(base_as_written, &ids.base);
        let mut old =
            OldThing { base_key, base, twins: Sides::default(), is_sure: Sides::default() };
        for side in MergeSide::BOTH {
            let Some(twin) = self.pairings[side].twin(base_key) else { continue };
            let as_written = &self.sheets()[side].things[&twin.key];
            let mut thing = self.in_merged_terms(as_written, &ids.sides[side]);
            // The base's value has followed the floor and the ids, and a stale value has not.
            for name in own_fields::stale_fields(&self.rules[side], base_as_written, as_written) {
                let value = old.base.unknown.get(name);
                value::set_at(&mut thing.unknown, slice::from_ref(name), value);
            }
            old.twins[side] = Some(SideThing { key: twin.key, thing });
            old.is_sure[side] = twin.is_sure;
        }
        old
    }

    fn added_things(
        &self,
        side: MergeSide,
        base_things: &BaseThings,
        ids: &MergedIds,
    ) -> Vec<SideThing> {
        let mut added = Vec::new();
        for (&key, thing) in self.sheets()[side].things.iter() {
            if !base_things.contains_key(&key) {
                added.push(SideThing { key, thing: self.in_merged_terms(thing, &ids.sides[side]) });
            }
        }
        added
    }

    /// `renames` are those of the thing's own version. A thing on a floor that the merged sheet
    /// does not have stays where it is.
    pub(super) fn in_merged_terms(&self, thing: &Thing, renames: &Renames) -> Thing {
        let mut thing = thing.clone();
        let mut offset = Offset::default();
        if let Some(placement) = self.placements.get(&thing.floor) {
            thing.floor = placement.floor;
            offset = placement.offset;
        }
        thing.shift(offset);
        if !renames.is_empty() {
            thing.relink(&|id| renames.get(id).cloned());
        }
        thing
    }

    /// Keeps each side's version of a thing whole, for someone to choose between. A side that has
    /// deleted the thing has `None`.
    fn keep_whole(&mut self, mut versions: Sides<Option<SideThing>>, kept: &mut KeptThings) {
        let conflicts = self.new_version_conflicts(ConflictScope::Thing);
        for side in MergeSide::BOTH {
            if let Some(mut version) = versions[side].take() {
                version.thing.conflicts.push(conflicts[side].clone());
                kept[side].push(version);
            }
        }
    }

    /// Our things keep their keys, and so their places in the file. Theirs get fresh keys, so they
    /// come after ours, in their own order.
    fn put_in_merged_sheet(&mut self, mut kept: KeptThings) {
        let our_things = &self.sheets().ours.things;
        let mut things = Vec::with_capacity(kept.ours.len() + kept.theirs.len());
        for SideThing { key, thing } in kept.ours {
            // The writer skips a thing that shares its memory with the thing as it was read.
            let as_read = &our_things[&key];
            let shared = if **as_read == thing { Arc::clone(as_read) } else { Arc::new(thing) };
            things.push((key, shared));
        }
        kept.theirs.sort_by_key(|theirs| theirs.key);
        for SideThing { key, thing } in kept.theirs {
            let fresh_key = ThingKey::fresh();
            self.owners.insert(Owner::Thing(key), Owner::Thing(fresh_key));
            things.push((fresh_key, Arc::new(thing)));
        }
        self.merged.things = Arc::new(things.into_iter().collect());
    }

    /// The key in the merged sheet of a side's thing.
    pub(super) fn merged_key(&self, side: MergeSide, key: ThingKey) -> Option<ThingKey> {
        if side == MergeSide::Ours {
            return Some(key);
        }
        match self.owners.get(&Owner::Thing(key)) {
            Some(Owner::Thing(merged_key)) => Some(*merged_key),
            _ => None,
        }
    }
}

/// A thing of the merged sheet, to be changed. It is `None` if the merge has deleted the thing.
pub(crate) fn thing_mut(merged: &mut Sheet, key: ThingKey) -> Option<&mut Thing> {
    Arc::make_mut(&mut merged.things).get_mut(&key).map(Arc::make_mut)
}

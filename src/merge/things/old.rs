//! Merges the three versions of a thing that the base has.
//!
//! If both sides surely still have the thing, it is merged key by key. It is kept whole instead if
//! the sides moved it to two places, or if one side changed it and the other deleted it, or may
//! have.

use toml::Table;

use super::{KeptThings, SideThing};
use crate::compare::walls::{mean_the_same, spelled_like};
use crate::merge::{Merger, Sides, keys};
use crate::sheet::{Conflict, Field, FieldType, Place, Thing, ThingKey};
use crate::text::Owner;

/// The three versions of a thing, in merged terms.
pub(super) struct OldThing {
    pub base_key: ThingKey,
    pub base: Thing,
    /// A side that has deleted the thing has `None`.
    pub twins: Sides<Option<SideThing>>,
    /// False for a side that may have deleted the thing and added its twin instead.
    pub is_sure: Sides<bool>,
}

impl Merger<'_> {
    pub(super) fn merge_old_thing(&mut self, old: OldThing, kept: &mut KeptThings) {
        self.record_owners(&old);
        let OldThing { base_key, base, twins, is_sure } = old;
        let is_unchanged = twins
            .as_ref()
            .map(|twin| twin.as_ref().is_some_and(|twin| mean_the_same(&twin.thing, &base)));
        let Sides { ours: Some(ours), theirs: Some(theirs) } = twins else {
            // One side has deleted it. That stands, unless the other side has changed it.
            if !is_unchanged.ours && !is_unchanged.theirs {
                self.keep_whole(twins, kept);
            }
            return;
        };

        if is_unchanged.theirs || mean_the_same(&ours.thing, &theirs.thing) {
            kept.ours.push(ours);
        } else if is_unchanged.ours && is_sure.theirs {
            kept.ours.push(SideThing { key: ours.key, thing: theirs.thing });
        } else if is_unchanged.ours {
            // They may have deleted it and added something like it, so it takes their key.
            kept.theirs.push(theirs);
        } else if is_sure.ours && is_sure.theirs {
            self.merge_changed_twins(base_key, &base, Sides { ours, theirs }, kept);
        } else {
            self.keep_whole(Sides { ours: Some(ours), theirs: Some(theirs) }, kept);
        }
    }

    /// Has the comments of the base's thing, and of their sure twin, go to our twin.
    fn record_owners(&mut self, old: &OldThing) {
        let Some(ours) = &old.twins.ours else { return };
        self.owners.insert(Owner::Thing(old.base_key), Owner::Thing(ours.key));
        if let Some(theirs) = &old.twins.theirs
            && old.is_sure.theirs
        {
            self.owners.insert(Owner::Thing(theirs.key), Owner::Thing(ours.key));
        }
    }

    /// Merges a thing that both sides have changed, in different ways.
    fn merge_changed_twins(
        &mut self,
        base_key: ThingKey,
        base: &Thing,
        mut twins: Sides<SideThing>,
        kept: &mut KeptThings,
    ) {
        let ids = twins.as_ref().map(|twin| twin.thing.id.as_ref());
        if let Some(winner) = self.side_whose_id_wins(base_key, base, ids) {
            twins[winner.other()].thing.id = twins[winner].thing.id.clone();
        }

        // An edge that is only spelled from its other square has not changed.
        twins.theirs.thing = spelled_like(&twins.theirs.thing, &twins.ours.thing);
        let base = &spelled_like(&spelled_like(base, &twins.theirs.thing), &twins.ours.thing);

        let things = twins.as_ref().map(|twin| &twin.thing);
        let places = things.map(Thing::place);
        let is_place_reopened =
            self.reopened.has_field(base_key, Field::At) && places.ours != places.theirs;
        // One side's square with the other's `side` would be an edge that neither of them chose.
        let has_one_edge = things.map(Thing::edge).winner(&base.edge()).is_some();
        if !is_place_reopened
            && has_one_edge
            && let Some(place) = places.merged(&base.place())
        {
            let thing = self.merge_thing_keys(base_key, base, things, place);
            kept.ours.push(SideThing { key: twins.ours.key, thing });
            return;
        }

        // It was moved to two places, so both versions are kept. Each takes those of the other
        // side's changes that do not conflict with its own, and gets no conflict for the rest.
        let versions = Sides::from_fn(|side| {
            let own_first = side.pick(things, things.swapped());
            let mut thing = self.merge_thing_keys(base_key, base, own_first, places[side]);
            thing.side = things[side].side;
            thing.conflicts = things[side].conflicts.clone();
            Some(SideThing { key: twins[side].key, thing })
        });
        self.keep_whole(versions, kept);
    }

    /// A thing on `place` that has the merged keys. Where they conflict, it has those of
    /// `sides.ours`.
    fn merge_thing_keys(
        &self,
        base_key: ThingKey,
        base: &Thing,
        sides: Sides<&Thing>,
        place: Place,
    ) -> Thing {
        let mut base_table = mergeable_keys(base);
        self.reopened.forget_thing_keys(base_key, &mut base_table);
        let mut tables = sides.map(mergeable_keys);
        for field in base.own_fields() {
            if field.is_list && field.holds == FieldType::Link {
                keys::merge_links(&field.name, &base_table, &mut tables);
            }
        }
        let merged = keys::merge_thing(base, self.merged.format, &base_table, &tables);

        let mut thing = Thing { own: base.own.clone(), ..Thing::new(base.kind, place) };
        for (key, value) in merged.table {
            self.merged.keep_key(&mut thing, &key, value);
        }
        thing.conflicts = earlier_conflicts(base, sides);
        thing.conflicts.extend(merged.conflicts);
        thing
    }
}

/// All the keys of a thing except its kind, its square and its conflicts, which are merged by rules
/// of their own.
fn mergeable_keys(thing: &Thing) -> Table {
    let mut table = thing.to_table();
    table.retain(|key, _| !["kind", "at", Conflict::KEY].contains(&key));
    table
}

/// The conflicts that earlier merges left on a thing, without those that a side has resolved.
fn earlier_conflicts(base: &Thing, sides: Sides<&Thing>) -> Vec<Conflict> {
    let Sides { ours, theirs } = sides.map(|thing| &thing.conflicts);
    let mut conflicts = Vec::new();
    for conflict in ours {
        let they_resolved_it = base.conflicts.contains(conflict) && !theirs.contains(conflict);
        if !they_resolved_it {
            conflicts.push(conflict.clone());
        }
    }
    for conflict in theirs {
        if !base.conflicts.contains(conflict) && !ours.contains(conflict) {
            conflicts.push(conflict.clone());
        }
    }
    conflicts
}

//! Merges things, key by key.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewiring::Rewiring;
use super::{Merger, Sides, keys, rules, wires};
use crate::sheet::{
    Conflict, ConflictScope, Field, FieldType, Id, MergeSide, Offset, Place, Sheet, Thing, ThingKey,
};
use crate::text::Owner;

/// For one version, the merged id of each thing whose id is different there.
pub type Renames<'a> = FxHashMap<&'a str, Id>;

/// The renames of all three versions.
#[derive(Default)]
pub struct MergedIds<'a> {
    pub base: Renames<'a>,
    pub sides: Sides<Renames<'a>>,
}

/// The things that go into the merged sheet.
#[derive(Default)]
struct Kept {
    /// Those that are in our file, by their keys there.
    in_ours: Vec<(ThingKey, Thing)>,
    /// Those that only their file has, by their keys there.
    from_theirs: Vec<(ThingKey, Thing)>,
}

impl Kept {
    fn add(&mut self, side: MergeSide, key: ThingKey, thing: Thing) {
        side.pick(&mut self.in_ours, &mut self.from_theirs).push((key, thing));
    }
}

impl<'a> Merger<'a> {
    pub(super) fn merge_things(&mut self) -> MergedIds<'a> {
        let (ids, sheets, mut kept) = (self.merge_ids(), self.sheets(), Kept::default());
        let (mut old, mut cut_wires) =
            (Sides::<FxHashMap<ThingKey, &Thing>>::default(), Vec::new());
        let mut rewiring = Rewiring::default();
        for (key, base) in self.base.things.iter() {
            let twins = self.pairings.as_ref().map(|pairing| pairing.twin(*key));
            let was = self.in_merged_terms(base, &ids.base);
            let now = Sides::from_fn(|side| {
                let twin = twins[side]?.key;
                old[side].insert(twin, base);
                let own = &sheets[side].things[&twin];
                let mut thing = self.in_merged_terms(own, &ids.sides[side]);
                rules::catch_up(&self.rules[side], base, own, &was, &mut thing);
                Some((twin, thing))
            });
            if let Some(ours) = twins.ours {
                let same = twins.theirs.filter(|twin| twin.is_sure).map(|twin| twin.key);
                self.owners.extend(
                    same.into_iter()
                        .chain([*key])
                        .map(|key| (Owner::Thing(key), Owner::Thing(ours.key))),
                );
            }
            if let Sides { ours: Some((holder, ours)), theirs: Some((_, theirs)) } = &now {
                cut_wires.extend(wires::cut(*holder, &was, Sides { ours, theirs }));
                rewiring.add(*holder, &was, Sides { ours, theirs });
            }
            self.merge_thing(
                *key,
                &was,
                now,
                twins.map(|twin| twin.is_some_and(|twin| twin.is_sure)),
                &mut kept,
            );
        }
        let added = Sides::from_fn(|side| {
            let new = sheets[side].things.iter().filter(|(key, _)| !old[side].contains_key(key));
            new.map(|(key, thing)| (*key, self.in_merged_terms(thing, &ids.sides[side]))).collect()
        });
        self.merge_added(added, &mut kept);
        self.keep(kept);
        wires::restore(cut_wires, &mut self.merged, sheets, &ids.sides);
        rewiring.mark_clashes(&mut self.merged);
        self.mark_things_in_doubt(&ids);
        for side in MergeSide::BOTH {
            for (key, _) in sheets[side].things.iter().filter(|(_, thing)| thing.own.is_some()) {
                self.doubt_unknown_squares(side, *key, old[side].get(key).copied());
            }
        }
        ids
    }

    pub(super) fn in_merged_terms(&self, thing: &Thing, renames: &Renames) -> Thing {
        // One on a floor that is gone stays as it is.
        let (floor, by) =
            self.placements.get(&thing.floor).copied().unwrap_or((thing.floor, Offset::default()));
        let mut thing = Thing { floor, ..thing.clone() };
        thing.shift(by);
        if !renames.is_empty() {
            thing.relink(&|id| renames.get(id).cloned());
        }
        thing
    }

    /// Settles ids before anything else, so that a link which one side has added follows the
    /// other's renaming.
    fn merge_ids(&self) -> MergedIds<'a> {
        let (mut ids, sheets, mut seen) =
            (MergedIds::default(), self.sheets(), FxHashSet::default());
        for (key, base) in self.base.things_in_order() {
            let is_first = base.id.as_ref().is_none_or(|id| seen.insert(id));
            let twin = |side: MergeSide| {
                self.pairings[side].sure_twin(key).map(|twin| &sheets[side].things[&twin].id)
            };
            let now = Sides::from_fn(|side| twin(side).unwrap_or(&base.id));
            let Some(merged) = merged_id(self.settled_id(key, base), now)
                .unwrap_or(now.ours)
                .as_ref()
                .filter(|_| is_first)
            else {
                continue;
            };
            let versions = [
                (Some(&base.id), &mut ids.base),
                (twin(MergeSide::Ours), &mut ids.sides.ours),
                (twin(MergeSide::Theirs), &mut ids.sides.theirs),
            ];
            for (id, renames) in versions {
                renames.extend(
                    id.and_then(Option::as_ref)
                        .filter(|id| *id != merged)
                        .map(|id| (id.as_str(), merged.clone())),
                );
            }
        }
        ids
    }

    /// The id of a thing of the base, unless that was in dispute.
    fn settled_id<'b>(&self, key: ThingKey, thing: &'b Thing) -> &'b Option<Id> {
        if self.reopened.has_field(key, Field::Id) { &None } else { &thing.id }
    }

    /// `now` is what each side has made of a thing of the base, unless it has deleted that.
    fn merge_thing(
        &mut self,
        base_key: ThingKey,
        was: &Thing,
        mut now: Sides<Option<(ThingKey, Thing)>>,
        is_sure: Sides<bool>,
        kept: &mut Kept,
    ) {
        let is_unchanged =
            now.as_ref().map(|now| now.as_ref().is_some_and(|(_, thing)| thing == was));
        if let Sides { ours: Some((key, ours)), theirs: Some((_, theirs)) } = &mut now {
            if is_unchanged.theirs || ours == theirs {
                kept.in_ours.extend(now.ours);
                return;
            }
            if is_unchanged.ours && is_sure.theirs {
                kept.add(MergeSide::Ours, *key, theirs.clone());
                return;
            }
            if is_sure.ours && is_sure.theirs {
                let id = merged_id(
                    self.settled_id(base_key, was),
                    Sides { ours: &ours.id, theirs: &theirs.id },
                )
                .cloned();
                if let Some(id) = id {
                    (ours.id, theirs.id) = (id.clone(), id);
                }
                let places = Sides { ours: ours.place(), theirs: theirs.place() };
                let sides = Sides { ours: &*ours, theirs: &*theirs };
                let is_disputed =
                    self.reopened.has_field(base_key, Field::At) && places.ours != places.theirs;
                if !is_disputed && let Some(place) = places.merged(&was.place()) {
                    kept.add(MergeSide::Ours, *key, self.merge_keys(base_key, was, sides, place));
                    return;
                }
                // Moved to two places. Each version gets the other side's changes that it has no
                // quarrel with.
                let (for_ours, for_theirs) = (
                    self.merge_keys(base_key, was, sides, places.ours),
                    self.merge_keys(
                        base_key,
                        was,
                        Sides { ours: sides.theirs, theirs: sides.ours },
                        places.theirs,
                    ),
                );
                *ours = Thing { conflicts: std::mem::take(&mut ours.conflicts), ..for_ours };
                *theirs = Thing { conflicts: std::mem::take(&mut theirs.conflicts), ..for_theirs };
            }
        }
        if is_unchanged.ours || is_unchanged.theirs {
            // One side has deleted it, and may have added something like it.
            kept.from_theirs.extend(now.theirs.filter(|_| !is_unchanged.theirs));
        } else {
            self.keep_versions(now, kept);
        }
    }

    fn merge_keys(
        &self,
        base_key: ThingKey,
        was: &Thing,
        sides: Sides<&Thing>,
        place: Place,
    ) -> Thing {
        let keys_of = |thing: &Thing| {
            let mut table = thing.to_table();
            table.retain(|key, _| !["kind", "at", Conflict::KEY].contains(&key));
            table
        };
        let (mut before, mut now) = (keys_of(was), sides.map(keys_of));
        self.reopened.forget_thing_keys(base_key, &mut before);
        for field in
            was.own_fields().iter().filter(|field| field.is_list && field.holds == FieldType::Link)
        {
            keys::merge_links(&field.name, &before, &mut now);
        }
        let (table, conflicts) = keys::merge(&before, now, ConflictScope::Thing);
        let mut thing = Thing { own: was.own.clone(), ..Thing::new(was.kind, place) };
        for (key, value) in table {
            self.merged.keep_key(&mut thing, &key, value);
        }
        // Conflicts that an earlier merge left stay, unless a side has resolved them.
        let Sides { ours, theirs } = sides.map(|side| &side.conflicts);
        let kept = ours.iter().filter(|it| theirs.contains(it) || !was.conflicts.contains(it));
        let added = theirs.iter().filter(|it| !ours.contains(it) && !was.conflicts.contains(it));
        thing.conflicts = kept.chain(added).cloned().chain(conflicts).collect();
        thing
    }

    /// Keeps each side's version whole, for someone to choose between.
    fn keep_versions(&mut self, now: Sides<Option<(ThingKey, Thing)>>, kept: &mut Kept) {
        let versions = self.versions(ConflictScope::Thing);
        for (side, (key, mut thing)) in MergeSide::BOTH
            .into_iter()
            .zip([now.ours, now.theirs])
            .filter_map(|(side, it)| Some((side, it?)))
        {
            thing.conflicts.push(versions[side].clone());
            kept.add(side, key, thing);
        }
    }

    /// A thing that both sides added is added once. Two with one id, or of one kind on one square,
    /// are two versions.
    fn merge_added(&mut self, added: Sides<Vec<(ThingKey, Thing)>>, kept: &mut Kept) {
        let mut ours: Vec<_> = added.ours.into_iter().map(Some).collect();
        let (mut by_id, mut by_place) =
            (FxHashMap::default(), FxHashMap::<Place, Vec<usize>>::default());
        for (index, (_, thing)) in ours.iter().flatten().enumerate() {
            by_id.extend(thing.id.clone().map(|id| (id, index)));
            by_place.entry(thing.place()).or_default().push(index);
        }
        // Such a floor is one side's version, and is chosen or dropped with all that is on it.
        let disputed =
            self.notes.iter().filter(|it| matches!(it.conflicts[..], [Conflict::Version { .. }]));
        let disputed: FxHashSet<_> = disputed.map(|note| note.floor).collect();
        let there =
            |ours: &[Option<(ThingKey, Thing)>], thing: &Thing, fits: &dyn Fn(&Thing) -> bool| {
                by_place
                    .get(&thing.place())?
                    .iter()
                    .find(|index| ours[**index].as_ref().is_some_and(|(_, it)| fits(it)))
            };
        let (their_sheet, mut only_theirs) = (self.sheets().theirs, Vec::new());
        for (key, thing) in added.theirs {
            let is_same =
                |own: &Thing| *own == thing || differs_by_an_unused_id(own, &thing, their_sheet);
            match there(&ours, &thing, &is_same).and_then(|index| ours[*index].take()) {
                Some((our_key, same)) => {
                    self.owners.insert(Owner::Thing(key), Owner::Thing(our_key));
                    kept.add(MergeSide::Ours, our_key, same);
                }
                None => only_theirs.push((key, thing)),
            }
        }
        for (key, thing) in only_theirs {
            let is_of_its_kind =
                |own: &Thing| !own.kind.is_label() && own.kind_name() == thing.kind_name();
            let rival = thing
                .id
                .as_ref()
                .and_then(|id| by_id.get(id))
                .or_else(|| there(&ours, &thing, &is_of_its_kind));
            match rival
                .filter(|_| !disputed.contains(&thing.floor))
                .and_then(|index| ours[*index].take())
            {
                Some(rival) => self
                    .keep_versions(Sides { ours: Some(rival), theirs: Some((key, thing)) }, kept),
                None => kept.add(MergeSide::Theirs, key, thing),
            }
        }
        kept.in_ours.extend(ours.into_iter().flatten());
    }

    /// Our things keep their place in the file, and theirs follow in their own order.
    fn keep(&mut self, Kept { in_ours, mut from_theirs }: Kept) {
        let ours = self.sheets().ours;
        from_theirs.sort_by_key(|(key, _)| *key);
        let rekeyed = from_theirs.into_iter().map(|(key, thing)| {
            let fresh = ThingKey::fresh();
            self.owners.insert(Owner::Thing(key), Owner::Thing(fresh));
            (fresh, thing)
        });
        let things = in_ours.into_iter().chain(rekeyed).map(|(key, thing)| {
            // The writer passes over a thing that it shares with the file.
            (
                key,
                ours.things
                    .get(&key)
                    .filter(|own| ***own == thing)
                    .map_or_else(|| Arc::new(thing), Arc::clone),
            )
        });
        self.merged.things = Arc::new(things.collect());
    }
}

/// Whether two things are the same but that the editor made up an id for theirs, which nothing in
/// their sheet names.
fn differs_by_an_unused_id(ours: &Thing, theirs: &Thing, their_sheet: &Sheet) -> bool {
    let ends = their_sheet.expects.values().flat_map(|it| [it.from.as_str(), it.to.as_str()]);
    let mut named = their_sheet.things.values().flat_map(|thing| thing.mentions()).chain(ends);
    theirs.id.as_ref().map(Id::as_str).is_some_and(|id| {
        Id::is_made_up(id)
            && *ours == Thing { id: ours.id.clone(), ..theirs.clone() }
            && named.all(|name| name != id)
    })
}

/// An id that the editor made up, for a thing that had none, gives way to any other.
fn merged_id<'a>(base: &Option<Id>, now: Sides<&'a Option<Id>>) -> Option<&'a Option<Id>> {
    let is_made_up = |id: &Option<Id>| {
        base.is_none() && id.as_ref().is_some_and(|id| Id::is_made_up(id.as_str()))
    };
    match now.map(is_made_up) {
        _ if now.ours == base => Some(now.theirs),
        _ if now.theirs == base || now.theirs == now.ours => Some(now.ours),
        Sides { ours: true, theirs: true } => Some(now.ours.min(now.theirs)),
        Sides { ours: true, .. } => Some(now.theirs),
        Sides { theirs: true, .. } => Some(now.ours),
        _ => None,
    }
}

//! Remembers the id by which other sheets know each thing that has been renamed.
//!
//! It goes by the thing and not by its id, so it stays right through undo, redo, and an id that
//! passes to another thing.

use std::collections::BTreeSet;

use crate::sheet::{Id, Sheet, ThingKey};
use crate::store::IdChanges;

#[derive(Clone, Default)]
pub(crate) struct KnownIds(Vec<Renamed>);

#[derive(Clone)]
struct Renamed {
    thing: ThingKey,
    /// The id that the other sheets have for it on the disk.
    known_as: Id,
    /// The ids that it has been given without a `relink`. The other sheets follow it to any id but
    /// these.
    not_relinked: BTreeSet<Id>,
}

impl KnownIds {
    /// Records a rename that the other sheets are not to follow yet.
    pub(crate) fn add(&mut self, thing: ThingKey, old: &Id, new: &Id) {
        if !self.0.iter().any(|renamed| renamed.thing == thing || renamed.known_as == *old) {
            self.0.push(Renamed { thing, known_as: old.clone(), not_relinked: BTreeSet::new() });
        }
        for renamed in self.0.iter_mut().filter(|renamed| renamed.thing == thing) {
            renamed.not_relinked.insert(new.clone());
        }
    }

    /// The id that the other sheets have for a thing, if it has been renamed.
    pub(crate) fn known_as(&self, thing: ThingKey) -> Option<&Id> {
        self.0.iter().find(|renamed| renamed.thing == thing).map(|renamed| &renamed.known_as)
    }

    /// From now on the other sheets follow this thing, which was once called `old`.
    pub(crate) fn relink(&mut self, thing: ThingKey, old: &Id) {
        if self.known_as(thing).is_none() {
            // The links to `old` are being handed to another thing than the one that had that id.
            self.0.retain(|renamed| renamed.known_as != *old);
        }
        if !self.0.iter().any(|renamed| renamed.known_as == *old) {
            self.0.push(Renamed { thing, known_as: old.clone(), not_relinked: BTreeSet::new() });
        }
        for renamed in self.0.iter_mut().filter(|renamed| renamed.thing == thing) {
            renamed.not_relinked.clear();
        }
    }

    /// What must change in the other sheets when `sheet` is saved.
    pub(crate) fn due(&self, sheet: &Sheet) -> IdChanges {
        let mut due = IdChanges::new();
        for (renamed, id) in self.outdated(sheet) {
            if !renamed.not_relinked.contains(id) {
                due.insert(renamed.known_as.clone(), id.clone());
            }
        }
        // An id that still means another thing there must be moved out of the way, or the two would
        // become one.
        while let Some((renamed, id)) =
            self.outdated(sheet).find(|(renamed, _)| is_in_the_way(&renamed.known_as, &due))
        {
            due.insert(renamed.known_as.clone(), id.clone());
        }
        due
    }

    /// Every id that the other sheets may have wrong, with the right one.
    pub(crate) fn all(&self, sheet: &Sheet) -> IdChanges {
        self.outdated(sheet).map(|(renamed, id)| (renamed.known_as.clone(), id.clone())).collect()
    }

    /// Records that the other sheets have been changed.
    pub(crate) fn mark_written(&mut self, changes: &IdChanges) {
        for renamed in &mut self.0 {
            if let Some(id) = changes.get(&renamed.known_as) {
                renamed.known_as.clone_from(id);
                renamed.not_relinked.clear();
            }
        }
    }

    /// Those whose thing has another id now, each with that id.
    fn outdated<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = (&'a Renamed, &'a Id)> {
        let with_ids = self
            .0
            .iter()
            .filter_map(|renamed| Some((renamed, sheet.thing(renamed.thing)?.id.as_ref()?)));
        with_ids.filter(|(renamed, id)| renamed.known_as != **id)
    }
}

fn is_in_the_way(id: &Id, changes: &IdChanges) -> bool {
    !changes.contains_key(id) && changes.values().any(|new| new == id)
}

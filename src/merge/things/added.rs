//! Merges the things that the sides have added.
//!
//! A thing that both sides added is added once. Two different things are **rivals** if they have
//! one id, or are of one kind and stand on one square or in one edge. Rivals are kept whole, as two
//! versions of one thing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KeptThings, SideThing};
use crate::compare::walls::{mean_the_same, spelled_like};
use crate::merge::{Merger, Sides};
use crate::sheet::{Conflict, FloorKey, Id, Place, Sheet, Side, Thing};
use crate::text::Owner;

impl Merger<'_> {
    pub(super) fn merge_added_things(
        &mut self,
        added: Sides<Vec<SideThing>>,
        kept: &mut KeptThings,
    ) {
        let their_sheet = self.sheets().theirs;
        let mut our_additions = OurAdditions::new(added.ours);

        // Equal things are matched first, so that none of them is taken for a rival.
        let mut only_theirs = Vec::new();
        for theirs in added.theirs {
            if let Some(ours) = our_additions.take_equal(&theirs.thing, their_sheet) {
                self.owners.insert(Owner::Thing(theirs.key), Owner::Thing(ours.key));
                kept.ours.push(ours);
            } else {
                only_theirs.push(theirs);
            }
        }

        // A floor that is kept whole is chosen or dropped with all its things, so those have no
        // rivals of their own.
        let whole_floors = self.floors_kept_whole();
        for theirs in only_theirs {
            if !whole_floors.contains(&theirs.thing.floor)
                && let Some(ours) = our_additions.take_rival(&theirs.thing)
            {
                self.keep_whole(Sides { ours: Some(ours), theirs: Some(theirs) }, kept);
            } else {
                kept.theirs.push(theirs);
            }
        }
        kept.ours.extend(our_additions.into_unmatched());
    }

    fn floors_kept_whole(&self) -> FxHashSet<FloorKey> {
        let mut floors = FxHashSet::default();
        for note in &self.notes {
            if let [Conflict::Version { .. }] = note.conflicts[..] {
                floors.insert(note.floor);
            }
        }
        floors
    }
}

/// The things that we added. Each can be taken once, to be matched with one of theirs.
struct OurAdditions {
    /// A thing that has been taken is `None`. The maps hold indices into this list.
    things: Vec<Option<SideThing>>,
    by_id: FxHashMap<Id, usize>,
    by_place: FxHashMap<ThingStand, Vec<usize>>,
}

/// Where a thing stands.
#[derive(PartialEq, Eq, Hash)]
enum ThingStand {
    Square(Place),
    Edge(FloorKey, Side),
}

impl ThingStand {
    fn of(thing: &Thing) -> Self {
        match thing.edge() {
            Some(edge) => Self::Edge(thing.floor, edge.as_stored()),
            None => Self::Square(thing.place()),
        }
    }
}

impl OurAdditions {
    fn new(things: Vec<SideThing>) -> Self {
        let mut by_id = FxHashMap::default();
        let mut by_place: FxHashMap<ThingStand, Vec<usize>> = FxHashMap::default();
        for (index, SideThing { thing, .. }) in things.iter().enumerate() {
            if let Some(id) = &thing.id {
                by_id.insert(id.clone(), index);
            }
            by_place.entry(ThingStand::of(thing)).or_default().push(index);
        }
        Self { things: things.into_iter().map(Some).collect(), by_id, by_place }
    }

    fn take_equal(&mut self, theirs: &Thing, their_sheet: &Sheet) -> Option<SideThing> {
        self.take_on_place(&ThingStand::of(theirs), |ours| {
            mean_the_same(ours, theirs)
                || differs_only_by_unused_id(ours, &spelled_like(theirs, ours), their_sheet)
        })
    }

    fn take_rival(&mut self, theirs: &Thing) -> Option<SideThing> {
        if let Some(id) = &theirs.id
            && let Some(&index) = self.by_id.get(id)
        {
            return self.things[index].take();
        }
        // One square may well have several labels. A counter, a sequence or a timer does the same
        // wherever it lies, so two on one square need have nothing to do with each other.
        self.take_on_place(&ThingStand::of(theirs), |ours| {
            !ours.kind.is_label() && !ours.kind.is_logic() && ours.kind_name() == theirs.kind_name()
        })
    }

    fn take_on_place(
        &mut self,
        place: &ThingStand,
        is_wanted: impl Fn(&Thing) -> bool,
    ) -> Option<SideThing> {
        for &index in self.by_place.get(place)? {
            if self.things[index].as_ref().is_some_and(|ours| is_wanted(&ours.thing)) {
                return self.things[index].take();
            }
        }
        None
    }

    fn into_unmatched(self) -> impl Iterator<Item = SideThing> {
        self.things.into_iter().flatten()
    }
}

/// Whether two things are the same except that theirs has a made-up id, which nothing in their
/// sheet mentions.
fn differs_only_by_unused_id(ours: &Thing, theirs: &Thing, their_sheet: &Sheet) -> bool {
    let Some(id) = &theirs.id else { return false };
    Id::is_made_up(id.as_str())
        && *ours == Thing { id: ours.id.clone(), ..theirs.clone() }
        && !is_mentioned(id.as_str(), their_sheet)
}

fn is_mentioned(id: &str, sheet: &Sheet) -> bool {
    let mut links = sheet.things.values().flat_map(|thing| thing.mentions());
    let mut expects = sheet.expects.values();
    links.any(|link| link == id) || expects.any(|expect| expect.names(id))
}

//! Things, reduced to what shows where a block went.
//!
//! A **landmark** has an **identity**, which no motion changes, and a **footprint** and a
//! **bearing**, which a motion changes in a known way. The identity is the thing's id if both
//! versions have that id, and otherwise it is the thing's appearance.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::compare::look_alikes::{Appearance, Rearrangement};
use crate::compare::{OldAndNew, Pairing};
use crate::edit::Turn;
use crate::plan::Door;
use crate::sheet::{Axis, Direction, Floor, Id, Place, Rect, Sheet, Square, Thing, ThingKey};

pub(crate) struct Landmark {
    pub identity: Identity,
    pub at: Square,
    /// The squares that it covers, if it is a room or a door with a `span`. Otherwise its square.
    pub footprint: Rect,
    pub bearing: Bearing,
}

/// What a landmark is looked up by.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LandmarkKey {
    pub identity: Identity,
    pub footprint: Rect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

/// The identity of each thing in one version.
pub(crate) struct Identities(FxHashMap<ThingKey, Identity>);

/// The keys of a thing that turn with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bearing {
    one_way: Option<Direction>,
    facing: Option<Direction>,
    across: Option<Axis>,
    side: Option<Direction>,
}

/// The things of one version that have one appearance, in file order.
#[derive(Default)]
struct LookAlikes {
    keys: Vec<ThingKey>,
    /// In new terms.
    places: Vec<Place>,
}

impl Landmark {
    /// The landmarks of one floor. A thing that is off the map is left out: it could be a million
    /// squares away, and the areas that it suggested would be as large.
    pub(crate) fn all_on(sheet: &Sheet, floor: &Floor, identities: &Identities) -> Vec<Self> {
        let mut landmarks = Vec::new();
        for (key, thing) in sheet.things_on(floor.handle) {
            if floor.contains(thing.at) {
                landmarks.push(Self {
                    identity: identities.0[&key],
                    at: thing.at,
                    footprint: Door::given_span(floor, thing).unwrap_or(thing.rect()),
                    bearing: Bearing::of(thing),
                });
            }
        }
        landmarks
    }

    pub(crate) fn key(&self) -> LandmarkKey {
        LandmarkKey { identity: self.identity, footprint: self.footprint }
    }
}

impl Bearing {
    fn of(thing: &Thing) -> Self {
        Self {
            one_way: thing.one_way,
            facing: thing.facing,
            across: thing.across,
            side: thing.side,
        }
    }

    pub(crate) fn turned(self, turn: Turn) -> Self {
        Self {
            one_way: self.one_way.map(|way| turn.direction(way)),
            facing: self.facing.map(|way| turn.direction(way)),
            across: self.across.map(|axis| turn.axis(axis)),
            side: self.side.map(|side| turn.direction(side)),
        }
    }
}

impl Identity {
    fn hash_of(value: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(value))
    }
}

impl Identities {
    pub(crate) fn of_both(pairing: &Pairing) -> OldAndNew<Self> {
        let mut groups: FxHashMap<Appearance, OldAndNew<LookAlikes>> = FxHashMap::default();
        let mut old = Self::of(pairing.old, pairing.new, |key, thing, appearance| {
            if let Some(place) = pairing.place_in_new_terms(thing.place()) {
                groups.entry(appearance).or_default().old.push(key, place);
            }
        });
        let mut new = Self::of(pairing.new, pairing.old, |key, thing, appearance| {
            groups.entry(appearance).or_default().new.push(key, thing.place());
        });
        // Look-alikes that have changed places would seem not to have moved at all. So each gets an
        // identity of its own, from its order in the file.
        for (appearance, group) in groups {
            let rearrangement = Rearrangement::between(&group.old.places, &group.new.places);
            if rearrangement == Rearrangement::Shuffled {
                old.number(&group.old.keys, appearance);
                new.number(&group.new.keys, appearance);
            }
        }
        OldAndNew { old, new }
    }

    /// The identities in `sheet`. It calls `add_look_alike` for each thing that is known only by
    /// its appearance.
    fn of(
        sheet: &Sheet,
        other_version: &Sheet,
        mut add_look_alike: impl FnMut(ThingKey, &Thing, Appearance),
    ) -> Self {
        let other_ids: FxHashSet<&Id> =
            other_version.things.values().filter_map(|thing| thing.id.as_ref()).collect();
        let mut identities = FxHashMap::default();
        for (&key, thing) in sheet.things.iter() {
            if let Some(id) = &thing.id
                && other_ids.contains(id)
            {
                identities.insert(key, Identity::hash_of(id));
            } else {
                let appearance = Appearance::of(thing);
                identities.insert(key, Identity(appearance.0));
                add_look_alike(key, thing, appearance);
            }
        }
        Self(identities)
    }

    fn number(&mut self, look_alikes: &[ThingKey], appearance: Appearance) {
        for (index, key) in look_alikes.iter().enumerate() {
            self.0.insert(*key, Identity::hash_of((appearance, index)));
        }
    }
}

impl LookAlikes {
    fn push(&mut self, key: ThingKey, place: Place) {
        self.keys.push(key);
        self.places.push(place);
    }
}

//! Who has which id, and who mentions it.

use std::collections::BTreeSet;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::key_tags::KeyTags;

use crate::sheet::{Kind, Name, Place, Square, Thing, ThingKey};

/// A thing in file order: its floor's index, then its key.
type Ranked = (usize, ThingKey);

#[derive(Debug, Default)]
pub(crate) struct Links {
    holders: Lists<Ranked>,
    mentions: Lists<ThingKey>,
    starts: BTreeSet<Ranked>,
    /// The things that hold a merge conflict.
    pub conflicted: BTreeSet<ThingKey>,
    /// Every key, with a type or without.
    pub all_keys: BTreeSet<Ranked>,
    /// The teleporters, and the pits that say where they land.
    pub with_landings: BTreeSet<ThingKey>,
    pub pits: BTreeSet<ThingKey>,
    /// The pits that drop straight to the floor below, by their square.
    pub shafts: BTreeSet<(Square, ThingKey)>,
    /// Each square that a field names, with the thing that has the field.
    pub named_squares: BTreeSet<(Place, ThingKey)>,
    /// Worked out when the map is drawn, and forgotten when a key changes.
    pub key_tags: OnceLock<KeyTags>,
    /// By the type of key: the doors and sockets that take it, and the things that give it.
    locks: Lists<ThingKey>,
    keys: Lists<ThingKey>,
}

/// A sorted list for each id. Nearly every list has one item, which makes a tree wasteful.
#[derive(Debug)]
struct Lists<T>(FxHashMap<Box<str>, Vec<T>>);

impl Links {
    pub(crate) fn insert(&mut self, floor_index: usize, key: ThingKey, thing: &Thing) {
        if let Some(id) = &thing.id {
            self.holders.insert(id.as_str(), (floor_index, key));
        }
        for id in thing.mentions() {
            self.mentions.insert(id, key);
        }
        if let Some(lock) = thing.wanted_item() {
            self.locks.insert(lock.as_str(), key);
        }
        for key_type in thing.items() {
            self.keys.insert(key_type.as_str(), key);
        }

        if thing.kind == Kind::Key {
            self.all_keys.insert((floor_index, key));
        }
        if thing.kind == Kind::Key || thing.items().next().is_some() {
            self.key_tags.take();
        }
        if thing.wants_landing() {
            self.with_landings.insert(key);
        }
        if thing.kind == Kind::Pit {
            self.pits.insert(key);
        }
        if thing.drops_straight_down() {
            self.shafts.insert((thing.at, key));
        }
        self.named_squares.extend(thing.own_squares().map(|square| (square.on(thing.floor), key)));
        if thing.kind == Kind::Start {
            self.starts.insert((floor_index, key));
        }
        if !thing.conflicts.is_empty() {
            self.conflicted.insert(key);
        }
    }

    pub(crate) fn remove(&mut self, floor_index: usize, key: ThingKey, thing: &Thing) {
        if let Some(id) = &thing.id {
            self.holders.remove(id.as_str(), (floor_index, key));
        }
        for id in thing.mentions() {
            self.mentions.remove(id, key);
        }
        if let Some(lock) = thing.wanted_item() {
            self.locks.remove(lock.as_str(), key);
        }
        for key_type in thing.items() {
            self.keys.remove(key_type.as_str(), key);
        }

        if self.all_keys.remove(&(floor_index, key)) || thing.items().next().is_some() {
            self.key_tags.take();
        }
        for square in thing.own_squares() {
            self.named_squares.remove(&(square.on(thing.floor), key));
        }
        self.with_landings.remove(&key);
        self.pits.remove(&key);
        self.shafts.remove(&(thing.at, key));
        self.starts.remove(&(floor_index, key));
        self.conflicted.remove(&key);
    }

    pub(crate) fn locks(&self, key_type: &Name) -> &[ThingKey] {
        self.locks.get(key_type.as_str())
    }

    pub(crate) fn keys(&self, key_type: &Name) -> &[ThingKey] {
        self.keys.get(key_type.as_str())
    }

    pub(crate) fn key_types(&self) -> impl Iterator<Item = &str> {
        self.keys.0.keys().map(AsRef::as_ref)
    }

    pub(crate) fn holders(&self, id: &str) -> impl Iterator<Item = ThingKey> + use<'_> {
        self.holders.get(id).iter().map(|(_, key)| *key)
    }

    pub(crate) fn mentioning(&self, id: &str) -> impl Iterator<Item = ThingKey> + use<'_> {
        self.mentions.get(id).iter().copied()
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.holders.0.keys().map(AsRef::as_ref)
    }

    pub(crate) fn starts(&self) -> impl Iterator<Item = ThingKey> {
        self.starts.iter().map(|(_, key)| *key)
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Ord> Lists<T> {
    fn get(&self, id: &str) -> &[T] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    fn insert(&mut self, id: &str, item: T) {
        let list = self.0.entry(id.into()).or_insert_with(|| Vec::with_capacity(1));
        if let Err(place) = list.binary_search(&item) {
            list.insert(place, item);
        }
    }

    fn remove(&mut self, id: &str, item: T) {
        let Some(list) = self.0.get_mut(id) else { return };
        if let Ok(place) = list.binary_search(&item) {
            list.remove(place);
        }
        if list.is_empty() {
            self.0.remove(id);
        }
    }
}

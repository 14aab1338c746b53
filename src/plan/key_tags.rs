//! The letter and the colour that a key shares with its locks and sockets on the map.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Plan;
use crate::sheet::{Kind, Name, Thing, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct KeyTag {
    pub letter: char,
    /// Counts up from 0 through the sheet, to choose a colour by.
    pub number: usize,
}

#[derive(Debug)]
pub(super) struct KeyTags(FxHashMap<Tagged, KeyTag>);

/// What has a tag of its own.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Tagged {
    Type(Name),
    /// A key that has no type.
    Key(ThingKey),
}

impl Plan {
    /// The tag of a key that opens something, of a door or cover that a key opens, of a socket, or
    /// of a chest that gives what a lock or a socket takes.
    pub(crate) fn key_tag(&self, key: ThingKey) -> Option<KeyTag> {
        let tagged = self.tagged(key)?;
        self.links.key_tags.get_or_init(|| KeyTags::of(self)).0.get(&tagged).copied()
    }

    /// Whose tag a thing shows.
    fn tagged(&self, key: ThingKey) -> Option<Tagged> {
        let thing = self.thing(key);
        if thing.kind == Kind::Key && self.is_wired(key) {
            return Some(Tagged::of_key(self, key));
        }
        let given = || thing.gives.iter().find(|item| !self.locks_of(item).is_empty());
        if let Some(item) = thing.wanted_item().or_else(given) {
            return Some(Tagged::Type(item.clone()));
        }
        let gate = self.circuit.gate(key);
        let acting = gate.actions().map(|(trigger, _)| trigger);
        let mut triggers = gate.awaited().iter().copied().chain(acting);
        Some(Tagged::of_key(self, triggers.find(|other| self.thing(*other).kind == Kind::Key)?))
    }
}

impl Tagged {
    fn of_key(plan: &Plan, key: ThingKey) -> Self {
        plan.thing(key).key_type().map_or(Self::Key(key), Self::Type)
    }
}

impl KeyTags {
    /// A key takes the first letter of its type or its name, unless an earlier one has. The types
    /// that only chests, packs and sockets give come last. After 26, letters repeat.
    fn of(plan: &Plan) -> Self {
        let keys = plan.links.all_keys.iter();
        let keys = keys.map(|(_, key)| (Tagged::of_key(plan, *key), word_for(plan.thing(*key))));
        let types = BTreeSet::from_iter(plan.key_types());
        let types = types.into_iter().map(|item| (Tagged::Type(Name::new(item)), Some(item)));
        let mut tags = FxHashMap::default();
        let mut free = Vec::new();
        for (tagged, word) in keys.chain(types) {
            if tags.contains_key(&tagged) {
                continue;
            }
            if free.is_empty() {
                free.extend('a'..='z');
            }
            let initial =
                word.and_then(|word| word.chars().next()).map(|it| it.to_ascii_lowercase());
            let wanted = free.iter().position(|letter| Some(*letter) == initial);
            tags.insert(
                tagged,
                KeyTag { letter: free.remove(wanted.unwrap_or(0)), number: tags.len() },
            );
        }
        Self(tags)
    }
}

/// The word whose first letter a key would like.
fn word_for(key: &Thing) -> Option<&str> {
    let chosen_id = key.id.as_ref().map(|id| id.as_str()).filter(|id| !id.starts_with("key"));
    key.type_name.as_deref().or(key.name.as_deref()).or(chosen_id)
}

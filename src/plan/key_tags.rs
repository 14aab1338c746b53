//! The letter and the colour that a key shares with its locks on the map.

use rustc_hash::FxHashMap;

use super::Plan;
use crate::sheet::{Kind, Thing, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct KeyTag {
    pub letter: char,
    /// Counts up from 0 through the sheet, to choose a colour by.
    pub number: usize,
}

/// By the key, or for a type of key, by its first.
#[derive(Debug)]
pub(super) struct KeyTags(FxHashMap<ThingKey, KeyTag>);

impl Plan {
    /// The tag of a key that opens something, or of a door or cover that a key opens.
    pub(crate) fn key_tag(&self, key: ThingKey) -> Option<KeyTag> {
        let key = self.tagged_key(key)?;
        let tags = self.links.key_tags.get_or_init(|| KeyTags::of(self));
        tags.0.get(&first_of_its_type(self, key)).copied()
    }

    /// The key whose tag a thing shows.
    fn tagged_key(&self, thing: ThingKey) -> Option<ThingKey> {
        let is_key = |other: &ThingKey| self.thing(*other).kind == Kind::Key;
        if is_key(&thing) && self.is_wired(thing) {
            return Some(thing);
        }
        let gate = self.circuit.gate(thing);
        if let Some(lock) = gate.lock() {
            return self.keys_of(lock).first().copied();
        }
        let acting = gate.actions().map(|(trigger, _)| trigger);
        gate.awaited().iter().copied().chain(acting).find(is_key)
    }
}

impl KeyTags {
    /// A key takes the first letter of its type or its name, unless an earlier one has. After 26,
    /// letters repeat.
    fn of(plan: &Plan) -> Self {
        let mut tags = FxHashMap::default();
        let mut free = Vec::new();
        for (_, key) in
            plan.links.all_keys.iter().filter(|(_, key)| first_of_its_type(plan, *key) == *key)
        {
            if free.is_empty() {
                free.extend('a'..='z');
            }
            let wanted = initial(plan.thing(*key))
                .and_then(|letter| free.iter().position(|it| *it == letter));
            tags.insert(
                *key,
                KeyTag { letter: free.remove(wanted.unwrap_or(0)), number: tags.len() },
            );
        }
        Self(tags)
    }
}

fn first_of_its_type(plan: &Plan, key: ThingKey) -> ThingKey {
    plan.thing(key)
        .key_type()
        .and_then(|key_type| plan.keys_of(&key_type).first().copied())
        .unwrap_or(key)
}

fn initial(key: &Thing) -> Option<char> {
    let chosen_id = key.id.as_ref().map(|id| id.as_str()).filter(|id| !id.starts_with("key"));
    let word = key.type_name.as_deref().or(key.name.as_deref()).or(chosen_id)?;
    word.chars().next().map(|letter| letter.to_ascii_lowercase())
}

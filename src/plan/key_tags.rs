//! The letter and the colour that a key shares with its locks on the map.

use rustc_hash::FxHashMap;

use super::Plan;
use crate::sheet::{Kind, Thing, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyTag {
    pub letter: char,
    /// Counts up from 0 through the sheet, to choose a colour by.
    pub number: usize,
}

/// By the key, or for a type of key, by its first.
#[derive(Debug)]
pub(super) struct KeyTags(FxHashMap<ThingKey, KeyTag>);

impl Plan {
    /// The tag of a key that opens something, or of a door or cover that a key opens.
    pub fn key_tag(&self, key: ThingKey) -> Option<KeyTag> {
        let thing = self.thing(key);
        let key = match &thing.mechanism.lock {
            _ if thing.kind == Kind::Key => Some(key).filter(|key| self.is_wired(*key)),
            Some(lock) => self.keys_of(lock).first().copied(),
            None => {
                let waited_for = thing.opened_by.iter().filter_map(|link| self.trigger(link));
                let mut triggers =
                    waited_for.chain(self.actions_on(key).map(|(trigger, _)| trigger));
                triggers.find(|trigger| self.thing(*trigger).kind == Kind::Key)
            }
        }?;
        self.links
            .key_tags
            .get_or_init(|| KeyTags::of(self))
            .0
            .get(&first_of_its_type(self, key))
            .copied()
    }
}

impl KeyTags {
    /// A key takes the first letter of its type or its name, unless an earlier one has. After 26,
    /// letters repeat.
    fn of(plan: &Plan) -> Self {
        let (mut tags, mut free) = (FxHashMap::default(), Vec::new());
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

//! Names, so that a designer can speak of "the brass door" and not of an id.

use std::collections::BTreeMap;

use crate::edit::SeededRng;

/// Picks random words, and repeats none until all have been used.
pub(crate) struct WordPool {
    words: &'static [&'static str],
    left: Vec<&'static str>,
}

impl WordPool {
    /// What a lock and its triggers are made of.
    pub(crate) fn materials() -> Self {
        Self::of(&[
            "Brass", "Iron", "Bone", "Copper", "Jade", "Silver", "Flint", "Amber", "Pewter",
            "Horn", "Slate",
        ])
    }

    /// What a room is like.
    pub(crate) fn moods() -> Self {
        Self::of(&[
            "Mossy",
            "Silent",
            "Sooty",
            "Cracked",
            "Cold",
            "Painted",
            "Dripping",
            "Forgotten",
            "Echoing",
            "Crooked",
            "Dusty",
            "Scorched",
            "Webbed",
            "Pale",
            "Reeking",
            "Old",
            "Draughty",
            "Chalky",
            "Gnawed",
            "Candlelit",
        ])
    }

    /// What a floor is called.
    pub(crate) fn floors() -> Self {
        Self::of(&[
            "Undercroft",
            "Galleries",
            "Cellars",
            "Workings",
            "Catacombs",
            "Sumps",
            "Burrows",
            "Cloisters",
            "Roots",
        ])
    }

    pub(crate) fn pick(&mut self, rng: &mut SeededRng) -> &'static str {
        if self.left.is_empty() {
            self.left = self.words.to_vec();
        }
        self.left.swap_remove(rng.below(self.left.len()))
    }

    fn of(words: &'static [&'static str]) -> Self {
        Self { words, left: Vec::new() }
    }
}

/// Names types of key so that no two are alike, since a key left over from one lock must not open
/// another.
#[derive(Default)]
pub(crate) struct KeyTypes(BTreeMap<&'static str, usize>);

impl KeyTypes {
    /// `Brass` the first time, then `Old brass` and so on.
    pub(crate) fn fresh(&mut self, material: &'static str) -> String {
        let uses = self.0.entry(material).or_default();
        *uses += 1;
        match uses.checked_sub(2).map(|nth| ["Old", "Thin", "Heavy", "Bent", "Carved"].get(nth)) {
            None => material.to_owned(),
            Some(Some(sort)) => format!("{sort} {}", material.to_lowercase()),
            Some(None) => format!("{material} {uses}"),
        }
    }
}

pub(crate) fn dungeon(rng: &mut SeededRng) -> String {
    let first = rng.one_of([
        "Wormwood",
        "Cinder",
        "Gallows",
        "Saltpetre",
        "Marrow",
        "Rook",
        "Bellfounder's",
        "Nettle",
        "Widow's",
        "Lantern",
        "Blackwater",
        "Tanner's",
        "Hemlock",
        "Pauper's",
        "Quicklime",
        "Adder",
    ]);
    let second = rng.one_of([
        "Barrow", "Delve", "Hold", "Warren", "Hollow", "Deep", "Priory", "Mine", "Keep", "Sink",
        "Tomb", "Well",
    ]);
    format!("{first} {second}")
}

//! Names, so that a designer can speak of "the brass door" and not of an id.

use crate::edit::SeededRng;

/// Picks random words, and repeats none until all have been used.
pub struct WordPool {
    words: &'static [&'static str],
    left: Vec<&'static str>,
}

impl WordPool {
    /// What a lock and its triggers are made of.
    pub fn materials() -> Self {
        Self::of(&["Brass", "Iron", "Bone", "Copper", "Jade", "Silver", "Flint", "Amber", "Pewter", "Horn", "Slate"])
    }

    /// What a room is like.
    pub fn moods() -> Self {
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
    pub fn floors() -> Self {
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

    pub fn pick(&mut self, rng: &mut SeededRng) -> &'static str {
        if self.left.is_empty() {
            self.left = self.words.to_vec();
        }
        self.left.swap_remove(rng.below(self.left.len()))
    }

    fn of(words: &'static [&'static str]) -> Self {
        Self { words, left: Vec::new() }
    }
}

pub fn dungeon(rng: &mut SeededRng) -> String {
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
        "Barrow", "Delve", "Hold", "Warren", "Hollow", "Deep", "Priory", "Mine", "Keep", "Sink", "Tomb", "Well",
    ]);
    format!("{first} {second}")
}

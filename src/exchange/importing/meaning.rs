//! What another tool's characters and names stand for in a sheet.

use std::cell::RefCell;
use std::str::FromStr;

use super::{FloorCanvas, Report};
use crate::sheet::{Kind, Rules, SheetFormat, Terrain, words};

/// A kind of square, or a thing on plain floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Square(Terrain),
    Thing(Kind),
}

/// One `--legend NAME=KIND`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LegendEntry {
    pub(in crate::exchange) name: String,
    pub(in crate::exchange) meaning: Meaning,
}

/// The user's legend for a map whose layers, tiles and objects have names.
pub struct Legend<'a> {
    entries: &'a [LegendEntry],
    used: RefCell<Vec<bool>>,
}

/// The words that other tools' users give their layers and tiles. Each kind of thing has its own in its entry.
const VOCABULARY: &[(Meaning, &str)] = &[
    (Meaning::ROCK, "wall rock solid collision collider obstacle block blocker blocked impassable"),
    (Meaning::FLOOR, "floor ground walkable path corridor"),
    (Meaning::Square(Terrain::Water), "water river lake pond"),
];

impl Meaning {
    pub const ROCK: Self = Self::Square(Terrain::Rock);
    pub const FLOOR: Self = Self::Square(Terrain::Floor);

    /// What a name such as `PlayerStart` or `door_key` suggests. In English the last noun says what a thing is.
    pub fn guess(label: &str) -> Option<Self> {
        let words = words_of(label);
        let known = |word: &String| {
            let is_it = |known| known == word || word.strip_suffix('s') == Some(known);
            let square = VOCABULARY.iter().find(|(_, list)| list.split(' ').any(is_it)).map(|(meaning, _)| *meaning);
            let is_called_so =
                |kind: &Kind| kind.entry().also_called.split_whitespace().chain([kind.name()]).any(is_it);
            // A guess never raises a sheet's format: only `--legend` makes a later kind.
            let mut kinds = Kind::ALL.into_iter().filter(|kind| kind.entry().since == SheetFormat::One);
            square.or_else(|| kinds.find(is_called_so).map(Self::Thing))
        };
        match words.join("-").as_str() {
            "secret-wall" | "breakable-wall" => Some(Self::Thing(Kind::Cover)),
            "spawn" | "spawn-point" | "spawnpoint" => Some(Self::Thing(Kind::Start)),
            name if Rules::built_in().monsters.contains_key(name) => Some(Self::Thing(Kind::Pack)),
            _ => words.iter().rev().find_map(known),
        }
    }

    pub fn terrain(self) -> Terrain {
        if let Self::Square(terrain) = self { terrain } else { Terrain::Floor }
    }

    pub fn kind(self) -> Option<Kind> {
        if let Self::Thing(kind) = self { Some(kind) } else { None }
    }

    pub fn name(self) -> &'static str {
        self.kind().map_or(self.terrain().name(), Kind::name)
    }
}

impl FromStr for LegendEntry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, kind) = text
            .rsplit_once('=')
            .filter(|(name, _)| !name.is_empty())
            .ok_or_else(|| format!("{} is not a legend entry; write CHAR=KIND, as in 'T=rock'", words::quoted(text)))?;
        let kind = if kind.trim().eq_ignore_ascii_case("wall") { "rock" } else { kind };
        let all: Vec<_> = Terrain::ALL.map(Meaning::Square).into_iter().chain(Kind::ALL.map(Meaning::Thing)).collect();
        Ok(Self { name: name.to_owned(), meaning: words::choose("kind", kind, &all, Meaning::name)? })
    }
}

impl<'a> Legend<'a> {
    pub fn new(entries: &'a [LegendEntry]) -> Self {
        Self { entries, used: RefCell::new(vec![false; entries.len()]) }
    }

    /// The meaning that `--legend` gives to a name, ignoring letter case.
    pub fn lookup(&self, label: &str) -> Option<Meaning> {
        let index = self.entries.iter().rposition(|entry| entry.name.trim().eq_ignore_ascii_case(label))?;
        self.used.borrow_mut()[index] = true;
        Some(self.entries[index].meaning)
    }

    /// The first of an object's names that `--legend` defines, or else the first whose meaning can be guessed.
    pub fn read<'l>(&self, labels: &[&'l str], report: &mut Report) -> Option<(&'l str, Meaning)> {
        let first = |read: &dyn Fn(&str) -> _| labels.iter().find_map(|label| Some((*label, read(label)?)));
        first(&|label| self.lookup(label))
            .or_else(|| first(&Meaning::guess).inspect(|(label, meaning)| report.note_guess(label, *meaning)))
    }

    /// The terrain for a canvas's unpainted squares: from `--legend`, or else a guess, which is reported.
    pub fn empty(&self, canvas: &FloorCanvas, report: &mut Report) -> Terrain {
        let guess = || canvas.guess_empty().inspect(|terrain| report.note_guess("empty", Meaning::Square(*terrain)));
        self.lookup("empty").map(Meaning::terrain).or_else(guess).unwrap_or_default()
    }

    /// Reports the entries that matched nothing in the map, so that a typo is noticed.
    pub fn report_unused(&self, report: &mut Report) {
        let unused = self.entries.iter().zip(self.used.take()).filter(|(_, used)| !used);
        let names: Vec<_> = unused.map(|(entry, _)| words::quoted(&entry.name)).collect();
        if !names.is_empty() {
            report.note(format!(
                "Nothing in the map is called {}, so that part of --legend is unused.",
                words::list(names)
            ));
        }
    }
}

/// The lower-case words of a name, split at capitals and at anything that is no letter. Only its start is read.
pub fn words_of(label: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in label.chars().take(80) {
        if character.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
        after_lower_case = character.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_known_word_decides() {
        let guess = |label| Meaning::guess(label).map(Meaning::name);
        assert_eq!(guess("PlayerStart"), Some("start"));
        assert_eq!(guess("door_key 2"), Some("key"));
        assert_eq!(guess("EnemySpawn"), Some("pack"));
        assert_eq!(guess("WALLS"), Some("rock"));
        assert_eq!(guess("BileSeer"), Some("pack"));
        assert_eq!(guess("Teleporter"), Some("stairs"));
        assert_eq!(guess("plate_weight"), Some("plate"));
        assert_eq!(guess("Weight"), None);
        assert_eq!(guess("monkey"), None);
        assert_eq!(guess("Background"), None);
    }

    #[test]
    fn a_legend_can_explain_the_equals_sign() {
        assert_eq!("==crawl".parse(), Ok(LegendEntry { name: "=".into(), meaning: Meaning::Square(Terrain::Crawl) }));
        assert!("T=rokc".parse::<LegendEntry>().unwrap_err().contains("did you mean `rock`"));
    }
}

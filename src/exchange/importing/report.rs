//! The report of an import: what it made, what became of each part of the file, and what it
//! guessed.

use std::collections::{BTreeMap, BTreeSet};

use super::{ImportError, Ledger, Meaning};
use crate::exchange::ImportFormat;
use crate::sheet::{Kind, Offset, Sheet, words};

#[derive(Default)]
pub(crate) struct Report {
    pub ledger: Ledger,
    notes: Vec<String>,
    guesses: Counts<String>,
    left_out: Counts<&'static str>,
    /// The names of the objects that became notes.
    unknown: Counts<String>,
    /// How many things of each kind were made of several tiles.
    joined: Counts<Kind>,
}

/// How often each of some names was met.
pub(crate) struct Counts<T>(BTreeMap<T, usize>);

/// Past this many different names, the rest are only counted.
const MOST_LISTED: usize = 40;

impl Report {
    pub(crate) fn note(&mut self, sentence: String) {
        self.notes.push(sentence);
    }

    /// Adds a sentence about a count of something, unless the count is zero.
    pub(crate) fn note_count(
        &mut self,
        count: usize,
        noun: &str,
        sentence: impl FnOnce(String) -> String,
    ) {
        if count > 0 {
            self.notes.push(sentence(words::count(count, noun)));
        }
    }

    /// Says how far the squares have moved from where the source had them, if they have.
    pub(crate) fn note_shift(&mut self, by: Offset) {
        if by != Offset::default() {
            self.notes.push(format!("The source's 0,0 is {},{} here.", by.x, by.y));
        }
    }

    pub(crate) fn note_guess(&mut self, label: &str, meaning: Meaning) {
        if !label.eq_ignore_ascii_case(meaning.name()) {
            self.guesses.add(format!("{} is {}", words::quoted(label), meaning.name()), 1);
        }
    }

    pub(crate) fn note_guess_of_thin_wall(&mut self, label: &str) {
        self.guesses.add(format!("a line of {} is a thin wall", words::quoted(label)), 1);
    }

    /// Counts an object that became a note because its name means nothing.
    pub(crate) fn note_unknown(&mut self, name: &str) {
        self.unknown.add(name.to_owned(), 1);
    }

    /// Counts a thing that was made of this many tiles, if they were several.
    pub(crate) fn note_joined(&mut self, kind: Kind, tiles: usize) {
        self.joined.add(kind, usize::from(tiles > 1));
    }

    /// Adds a sentence about some names, unless there are none.
    pub(crate) fn note_names<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        sentence: impl FnOnce(String) -> String,
    ) {
        let list =
            words::list(names.into_iter().collect::<BTreeSet<_>>().into_iter().map(words::quoted));
        if !list.is_empty() {
            self.notes.push(sentence(list));
        }
    }

    /// Counts things that the sheet has no place for. The plural of `noun` must be formed at its
    /// end, as in `text line`.
    pub(crate) fn leave_out(&mut self, count: usize, noun: &'static str) {
        self.left_out.add(noun, count);
    }

    pub(super) fn lines(
        mut self,
        sheet: &Sheet,
        format: ImportFormat,
    ) -> Result<Vec<String>, ImportError> {
        if !self.joined.is_empty() {
            self.note(format!(
                "Joined tiles that touch into {}.",
                self.joined.list(|kind, count| kind.counted(count))
            ));
        }
        if !self.guesses.is_empty() {
            let guesses = self.guesses.list(|guess, _| guess.clone());
            self.note(format!("Guessed that {guesses}; --legend NAME=KIND overrides."));
        }
        if !self.unknown.is_empty() {
            let names = self.unknown.counts();
            self.note(format!(
                "Made notes of {names}, whose kinds are unknown; --legend NAME=KIND gives one."
            ));
        }
        if !self.left_out.is_empty() {
            self.note(format!(
                "Had no place for {}.",
                self.left_out.list(|noun, count| words::count(count, noun))
            ));
        }
        if !sheet.things.values().any(|thing| thing.kind == Kind::Start) {
            let remedy = match format {
                ImportFormat::Ascii => "--legend 'CHAR=start' names one",
                ImportFormat::Tiled | ImportFormat::Ldtk => "--legend NAME=start names one",
                _ => "`:place start` in the editor adds one",
            };
            self.note(format!("There is no start, so the checks on play are skipped; {remedy}."));
        }
        let lines =
            std::iter::once(summary(sheet, format)).chain(self.ledger.lines()?).chain(self.notes);
        Ok(lines.map(|line| words::printable(&line).into_owned()).collect())
    }
}

fn summary(sheet: &Sheet, format: ImportFormat) -> String {
    let floors = match sheet.floors.as_slice() {
        [only] => format!("1 floor of {}", only.size()),
        floors => words::count(floors.len(), "floor"),
    };
    let cells = sheet
        .floors
        .iter()
        .flat_map(|floor| (0..floor.size().height).flat_map(|y| floor.grid.row(y)));
    let mut parts =
        vec![words::count(cells.filter(|cell| cell.terrain.is_open()).count(), "open square")];
    let mut kinds = Counts::default();
    for thing in sheet.things.values() {
        kinds.add((thing.kind, thing.own.as_ref().map(|tag| tag.name.as_str())), 1);
    }
    parts.extend(kinds.0.into_iter().map(|((kind, own), count)| {
        own.map_or_else(|| kind.counted(count), |own| words::count(count, own))
    }));
    format!("Made {floors} from {}: {}.", format.title(), parts.join(", "))
}

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord> Counts<T> {
    pub(crate) fn add(&mut self, name: T, count: usize) {
        if count > 0 {
            *self.0.entry(name).or_default() += count;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The count of the commonest name.
    pub(crate) fn most(&self) -> usize {
        self.0.values().copied().max().unwrap_or(0)
    }

    pub(crate) fn list(&self, describe: impl Fn(&T, usize) -> String) -> String {
        let mut parts: Vec<_> =
            self.0.iter().take(MOST_LISTED).map(|(name, count)| describe(name, *count)).collect();
        if self.0.len() > MOST_LISTED {
            parts.push(format!("and {} more", self.0.len() - MOST_LISTED));
        }
        parts.join(", ")
    }

    /// `` `$` (12), `C` (1) ``.
    pub(crate) fn counts(&self) -> String
    where
        T: ToString,
    {
        self.list(|name, count| format!("{} ({count})", words::quoted(&name.to_string())))
    }
}

//! What another tool's characters and names stand for in a sheet.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::str::FromStr;

use super::link_names::LinkMeaning;
use super::{FloorCanvas, ImportError, KindRef, KnownKinds, MapPart, Report};
use crate::sheet::{Kind, SheetFormat, Terrain, ValueError, words};

/// A kind of square, or a thing on plain floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Square(Terrain),
    Thing(Kind),
    Own(KindRef),
}

/// A meaning, with the name in the source that gives it.
#[derive(Clone, Copy)]
pub(crate) struct NamedMeaning<'a> {
    pub label: &'a str,
    pub meaning: Meaning,
    pub is_guess: bool,
}

/// One `--legend NAME=KIND`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LegendEntry {
    pub(in crate::exchange) name: String,
    pub(in crate::exchange) meaning: Meaning,
    /// A KIND that may be one of the game's own. `meaning` is a note until
    /// [`LegendEntry::resolve`] has looked that up in the rules.
    own: Option<String>,
    /// Whether KIND is `wall`. That is rock, except for a line along the grid, which is a thin wall.
    is_wall: bool,
}

/// The user's legend for a map whose layers, tiles and objects have names.
pub(crate) struct Legend<'a> {
    entries: &'a [LegendEntry],
    used: RefCell<Vec<bool>>,
}

/// The entries of `--legend` that say what a link does, as `targets=opens` does.
#[derive(Default)]
pub(crate) struct LinkLegend {
    entries: Vec<(String, LinkMeaning)>,
    used: RefCell<BTreeSet<usize>>,
}

impl Meaning {
    pub(crate) const ROCK: Self = Self::Square(Terrain::Rock);
    pub(crate) const FLOOR: Self = Self::Square(Terrain::Floor);

    pub(crate) fn terrain(self) -> Terrain {
        if let Self::Square(terrain) = self { terrain } else { Terrain::Floor }
    }

    pub(crate) fn kind(self) -> Option<Kind> {
        match self {
            Self::Square(_) => None,
            Self::Thing(kind) => Some(kind),
            Self::Own(own) => Some(own.like),
        }
    }

    pub(crate) fn own(self) -> Option<KindRef> {
        if let Self::Own(own) = self { Some(own) } else { None }
    }

    fn built_in(name: &str) -> Result<Self, ValueError> {
        let all: Vec<_> =
            Terrain::ALL.map(Self::Square).into_iter().chain(Kind::ALL.map(Self::Thing)).collect();
        words::choose("kind", name, &all, Self::name)
    }

    pub(crate) fn name(self) -> &'static str {
        self.kind().map_or(self.terrain().name(), Kind::name)
    }
}

impl<'a> NamedMeaning<'a> {
    pub(crate) fn given((label, meaning): (&'a str, Meaning)) -> Self {
        Self { label, meaning, is_guess: false }
    }

    pub(crate) fn guessed((label, meaning): (&'a str, Meaning)) -> Self {
        Self { label, meaning, is_guess: true }
    }

    /// For [`super::PendingThing::guessed_from`].
    pub(crate) fn guessed_from(found: Option<Self>) -> String {
        found.filter(|found| found.is_guess).map_or("", |found| found.label).to_owned()
    }
}

impl FromStr for LegendEntry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, kind) =
            text.rsplit_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| {
                format!(
                    "{} is not a legend entry; write CHAR=KIND, as in 'T=rock'",
                    words::quoted(text)
                )
            })?;
        let is_wall = kind.trim().eq_ignore_ascii_case("wall");
        let meaning = match Meaning::built_in(if is_wall { "rock" } else { kind }) {
            // A game may have had a kind of such a name before sheets did, and it keeps the name.
            Ok(Meaning::Square(Terrain::Air)) | Err(_) => None,
            Ok(Meaning::Thing(kind)) if SheetFormat::lets_own_kind_hide(kind) => None,
            Ok(meaning) => Some(meaning),
        };
        let own = meaning.is_none().then(|| kind.to_owned());
        Ok(Self {
            name: name.to_owned(),
            meaning: meaning.unwrap_or(Meaning::Thing(Kind::Note)),
            own,
            is_wall,
        })
    }
}

impl LegendEntry {
    pub(in crate::exchange) fn resolve(&mut self, kinds: &KnownKinds) -> Result<(), ImportError> {
        let Some(name) = self.own.take() else { return Ok(()) };
        self.meaning = match (kinds.named(&name), words::probably(&name, kinds.names())) {
            (Some(own), _) => Meaning::Own(own),
            (None, _) if let Ok(built_in) = Meaning::built_in(&name) => built_in,
            (None, Some(meant)) => {
                let cause =
                    format!("unknown kind {}; did you mean `{meant}`?", words::quoted(&name));
                return Err(MapPart::Legend.error(cause));
            }
            (None, None) => {
                Meaning::built_in(&name).map_err(|cause| MapPart::Legend.error(cause))?
            }
        };
        Ok(())
    }
}

impl<'a> Legend<'a> {
    pub(crate) fn new(entries: &'a [LegendEntry]) -> Self {
        Self { entries, used: RefCell::new(vec![false; entries.len()]) }
    }

    /// The meaning that `--legend` gives to a name, ignoring letter case.
    pub(crate) fn lookup(&self, label: &str) -> Option<Meaning> {
        let index = self.index_of(label)?;
        self.used.borrow_mut()[index] = true;
        Some(self.entries[index].meaning)
    }

    /// Whether it gives a name the KIND `rock`, and not `wall`.
    pub(crate) fn says_rock(&self, label: &str) -> bool {
        let entry = self.index_of(label).map(|index| &self.entries[index]);
        entry.is_some_and(|entry| entry.meaning == Meaning::ROCK && !entry.is_wall)
    }

    fn index_of(&self, label: &str) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.name.trim().eq_ignore_ascii_case(label))
    }

    /// The first of some names that `--legend` defines, with its meaning.
    pub(crate) fn first<'l>(
        &self,
        labels: impl IntoIterator<Item = &'l str>,
    ) -> Option<(&'l str, Meaning)> {
        labels.into_iter().find_map(|label| Some((label, self.lookup(label)?)))
    }

    /// The terrain for a canvas's unpainted squares: from `--legend`, or else a guess, which is
    /// reported.
    pub(crate) fn empty(&self, canvas: &FloorCanvas, report: &mut Report) -> Terrain {
        if let Some(meaning) = self.lookup("empty") {
            return meaning.terrain();
        }
        let Some(guess) = canvas.guess_empty() else { return Terrain::default() };
        report.note_guess("empty", Meaning::Square(guess));
        guess
    }

    /// Reports the entries that matched nothing in the map, so that a typo is noticed.
    pub(crate) fn report_unused(&self, report: &mut Report) {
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

impl LinkLegend {
    /// Takes its entries out of `all`. A kind of the game's own keeps its name, even if that is
    /// `opens`.
    pub(crate) fn take_from(all: &mut Vec<LegendEntry>, kinds: &KnownKinds) -> Self {
        let mut legend = Self::default();
        for entry in std::mem::take(all) {
            let word = entry.own.as_deref().unwrap_or_default();
            match LinkMeaning::named(word) {
                Some(meaning) if kinds.named(word).is_none() => {
                    legend.entries.push((entry.name, meaning))
                }
                _ => all.push(entry),
            }
        }
        legend
    }

    pub(crate) fn lookup(&self, field: &str) -> Option<LinkMeaning> {
        let index =
            self.entries.iter().rposition(|(name, _)| name.trim().eq_ignore_ascii_case(field))?;
        self.used.borrow_mut().insert(index);
        Some(self.entries[index].1)
    }

    pub(crate) fn report_unused(&self, report: &mut Report) {
        let used = self.used.borrow();
        let unused = self.entries.iter().enumerate().filter(|(index, _)| !used.contains(index));
        report.note_names(unused.map(|(_, (name, _))| name.as_str()), |names| {
            format!(
                "No link that could be wired is called {names}, so that part of --legend is unused."
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legend_can_explain_the_equals_sign() {
        assert_eq!(
            "==crawl".parse(),
            Ok(LegendEntry {
                name: "=".into(),
                meaning: Meaning::Square(Terrain::Crawl),
                own: None,
                is_wall: false
            })
        );
        let resolved = "T=rokc".parse::<LegendEntry>().unwrap().resolve(&KnownKinds::default());
        assert!(resolved.unwrap_err().to_string().contains("did you mean `rock`"));
    }
}

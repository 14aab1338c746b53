//! The word that says which wire to put between two things.

use super::param::{Slot, Suggest, Word};
use crate::editor::Outcome;
use crate::sheet::{WireAction, WireKind, words};

/// What one thing can have to do with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireChoice {
    Wire(WireKind),
    /// A key and a door's lock have the same type.
    Unlocks,
    /// A key has the type that a socket takes.
    Fills,
    /// A chest or a pack gives the type of key that a door or a socket takes.
    Gives,
}

impl WireChoice {
    /// In the order of the menu.
    pub(crate) fn all() -> Vec<Self> {
        let mut all = vec![Self::Unlocks, Self::Fills];
        all.extend(WireAction::ALL.map(WireKind::Acts).map(Self::Wire));
        all.extend([WireKind::HeldBy, WireKind::OpenedBy, WireKind::Order].map(Self::Wire));
        all.extend(WireAction::ALL.map(WireKind::Releases).map(Self::Wire));
        all.push(Self::Gives);
        all
    }

    /// As it is typed.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Wire(WireKind::HeldBy) => "holds",
            Self::Wire(WireKind::OpenedBy) => "waits",
            Self::Wire(kind) => kind.name(),
            Self::Unlocks => "unlocks",
            Self::Fills => "fills",
            Self::Gives => "gives",
        }
    }
}

impl Word for WireChoice {
    fn slot() -> Slot {
        Slot::value("WIRE", Suggest::Wires)
    }

    fn parse(word: &str) -> Outcome<Self> {
        let by_key =
            [WireKind::HeldBy, WireKind::OpenedBy].into_iter().find(|it| it.name() == word);
        match by_key {
            Some(kind) => Ok(Self::Wire(kind)),
            None => Ok(words::choose("wire", word, &Self::all(), Self::word)?),
        }
    }
}

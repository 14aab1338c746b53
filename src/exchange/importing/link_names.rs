//! What the name of a link says that it does.
//!
//! A name is understood only if every word of it is. `open_until` and `never_opens` have the word
//! `open`, and do not open anything.

use super::names::{guess_thing, is_among, words_of};
use crate::sheet::WireAction;

const VERBS: [(WireAction, &str); 3] = [
    (WireAction::Opens, "open opened opener opening unlock unlocked"),
    (WireAction::Shuts, "shut shutting close closed closing"),
    (WireAction::Toggles, "toggle toggled toggling"),
];
/// Words that only point at the link's other end.
const POINTERS: &str = "by with to the target trigger link wire ref id object entity entities";
/// They point at the other end after the verb, as in `close_on_plate`. In `on_open`, opening is the
/// cause.
const POINTERS_AFTER_VERB: &str = "on when";
const DESTINATIONS: &str = "to target destination dest landing";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkMeaning {
    /// The trigger at one end does this to the gate at the other.
    Acts(WireAction),
    /// It is where stairs, a teleporter or a pit lead.
    Leads,
}

impl LinkMeaning {
    /// As `--legend` spells it, which is the sheet's key.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut all = WireAction::ON_GATES.map(Self::Acts).into_iter().chain([Self::Leads]);
        all.find(|meaning| meaning.key().eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Acts(action) => action.name(),
            Self::Leads => "to",
        }
    }
}

/// The one action that a name such as `closed_by` or `OpensDoor` states.
pub(crate) fn action(name: &str) -> Option<WireAction> {
    let mut found = None;
    for word in words_of(name) {
        if let Some(action) = verb(&word) {
            if found.is_some_and(|earlier| earlier != action) {
                return None;
            }
            found = Some(action);
        } else if !is_pointer(&word, found.is_some()) {
            return None;
        }
    }
    found
}

/// Whether a name only points at the other end, as `targets` and `door` do, and so says nothing
/// against opening.
pub(crate) fn only_points(name: &str) -> bool {
    let words = words_of(name);
    !words.is_empty() && words.iter().all(|word| is_pointer(word, false))
}

/// Whether a name has a word for shutting or toggling, whatever else it says.
pub(crate) fn may_shut(name: &str) -> bool {
    words_of(name).iter().any(|word| verb(word).is_some_and(|action| action != WireAction::Opens))
}

/// Whether a name says that the link acts on something, or comes from it, and so is not where its
/// owner leads.
pub(crate) fn is_no_destination(name: &str) -> bool {
    words_of(name).iter().any(|word| verb(word).is_some() || is_among("by from", word))
}

pub(crate) fn is_destination(name: &str) -> bool {
    !is_no_destination(name) && words_of(name).iter().any(|word| is_among(DESTINATIONS, word))
}

fn verb(word: &str) -> Option<WireAction> {
    VERBS.into_iter().find(|(_, verbs)| is_among(verbs, word)).map(|(action, _)| action)
}

fn is_pointer(word: &str, is_after_verb: bool) -> bool {
    is_among(POINTERS, word)
        || (is_after_verb && is_among(POINTERS_AFTER_VERB, word))
        || guess_thing(word).is_some()
}

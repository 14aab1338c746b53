//! What follows from a change: which faults came and went, who now fits through each opening,
//! which packs can now get to the start, and which have become forced or optional.

mod faults;
mod fights;
mod openings;
mod packs;

pub(crate) use self::faults::faults_only_in;
pub(crate) use self::fights::ChangedFight;
use super::Pairing;
use crate::checks::{CheckedDocument, FaultRef};
use crate::sheet::{Name, Place, ThingKey};

pub(crate) struct Consequences<'a> {
    pub new_faults: Vec<FaultRef<'a>>,
    pub gone_faults: Vec<FaultRef<'a>>,
    /// The doors, crawls, narrow runs and stairs that now stop or pass someone.
    pub openings: Vec<Passing>,
    /// The packs whose members now can or cannot get to the start, with every door and cover open.
    pub packs: Vec<Passing>,
    pub fights: Vec<ChangedFight>,
}

/// Some bodies that get through now and did not before, or the other way round.
pub(crate) struct Passing {
    /// The opening or the pack in words, such as ``the door `gate` ``.
    pub what: String,
    pub thing: Option<ThingKey>,
    pub at: Place,
    pub monsters: Vec<Name>,
    /// Whether they get through now.
    pub gets_through: bool,
}

impl<'a> Consequences<'a> {
    /// Every check must have been run on both sheets.
    pub(crate) fn of(
        old: &'a CheckedDocument,
        new: &'a CheckedDocument,
        pairing: &Pairing,
    ) -> Self {
        let faults = faults_only_in(old, new, pairing);
        Self {
            new_faults: faults.new,
            gone_faults: faults.old,
            openings: openings::changes(old.plan(), new.plan(), pairing),
            packs: packs::changes(old.plan(), new.plan(), pairing),
            fights: fights::changes(old.plan(), new.plan(), pairing),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.new_faults.is_empty()
            && self.gone_faults.is_empty()
            && self.openings.is_empty()
            && self.packs.is_empty()
            && self.fights.is_empty()
    }
}

/// The bodies for which one opening, or one pack's way to the start, has changed.
#[derive(Default)]
struct ChangedBodies {
    now_stopped: Vec<Name>,
    now_passing: Vec<Name>,
}

impl ChangedBodies {
    /// Adds a body, unless it fares as it did before.
    fn compare(&mut self, body: &Name, passed: bool, passes: bool) {
        if passed && !passes {
            self.now_stopped.push(body.clone());
        } else if !passed && passes {
            self.now_passing.push(body.clone());
        }
    }

    /// One entry for the bodies that are now stopped, and one for those that now pass. An entry
    /// that would name no body is left out.
    fn into_entries(self, what: &str, thing: Option<ThingKey>, at: Place) -> Vec<Passing> {
        let mut entries = Vec::new();
        for (monsters, gets_through) in [(self.now_stopped, false), (self.now_passing, true)] {
            if !monsters.is_empty() {
                entries.push(Passing { what: what.to_owned(), thing, at, monsters, gets_through });
            }
        }
        entries
    }
}

//! What is known of the other sheets in this one's folder. `store` reads them; the checks only look
//! here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::waiting::Ring;
use super::{ArrivalSquare, CheckedDocument, Destination, OpenQuestion};
use crate::sheet::{Link, Severity, Sheet, Thing};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Siblings {
    /// The sheets that its locks name, without `.sheet.toml`. A sheet that has not been looked for
    /// yet is absent, and gets no complaint.
    pub named: BTreeMap<String, Sibling>,
    /// The same for the sheets that its exits lead to. It does not wait on those.
    pub destinations: BTreeMap<String, Destination>,
    /// The ids of this sheet's things that other sheets wait on.
    pub awaited: BTreeSet<String>,
    /// The sheets that this one waits on, those that they wait on, and so on.
    pub upstream: BTreeSet<String>,
    /// One of those that cannot be read, and so may wait on this one unnoticed.
    pub unreadable_upstream: Option<String>,
    /// What came of playing it together with the sheets that it waits on and that wait on it.
    pub ring: Arc<Ring>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Sibling {
    /// It is missing or cannot be read, for this cause.
    Unreadable(String),
    HasErrors(usize),
    /// No error was found in it.
    Sound {
        /// The ids of its triggers.
        triggers: Arc<BTreeSet<String>>,
        is_out_of_budget: bool,
    },
}

impl Siblings {
    /// The other sheets that the locks of `sheet` name.
    pub(crate) fn named_by(sheet: &Sheet) -> BTreeSet<String> {
        let links = sheet.things.values().flat_map(|thing| thing.wires.awaited());
        links.filter_map(Link::elsewhere).map(|(sheet, _)| sheet.to_owned()).collect()
    }

    /// The sheets that the exits of `sheet` lead to.
    pub(crate) fn led_to_by(sheet: &Sheet) -> BTreeSet<String> {
        let targets = sheet.things.values().filter_map(|thing| thing.exit_target());
        targets.map(|(sheet, _)| sheet.to_owned()).collect()
    }

    /// Whether the faults of `sheet` depend on any other.
    pub(crate) fn matter_to(sheet: &Sheet) -> bool {
        !Self::named_by(sheet).is_empty() || !Self::led_to_by(sheet).is_empty()
    }

    /// The sheets in which a change may change this one's faults.
    pub(crate) fn depended_on(&self) -> impl Iterator<Item = &String> {
        self.upstream.iter().chain(self.destinations.keys())
    }

    /// Where an exit puts the party, if that thing has been found.
    pub(crate) fn arrival(&self, exit: &Thing) -> Option<&ArrivalSquare> {
        let (sheet, id) = exit.exit_target()?;
        match self.destinations.get(sheet)? {
            Destination::Read(squares) => squares.get(id),
            Destination::Unreadable(_) => None,
        }
    }

    /// What is not known about the locks that wait on the sheet of this name.
    pub(crate) fn open_question(&self, name: &str) -> Option<OpenQuestion> {
        if let Some(Sibling::Sound { is_out_of_budget: true, .. }) = self.named.get(name) {
            return Some(OpenQuestion::SiblingOutOfBudget(name.to_owned()));
        }
        if self.ring.sheets.contains(name) { self.ring.open_question.clone() } else { None }
    }
}

impl Sibling {
    /// Judges a sheet whose checks on play are done and whose own siblings were never looked for.
    pub(crate) fn of(checked: &CheckedDocument) -> Self {
        let plan = checked.plan();
        match checked.diagnostics().count(Severity::Error) {
            0 => {
                let triggers = plan
                    .ids()
                    .filter(|id| plan.find(id).is_some_and(|(_, thing)| thing.is_trigger()));
                Self::Sound {
                    triggers: Arc::new(triggers.map(str::to_owned).collect()),
                    is_out_of_budget: checked.open_question() == Some(OpenQuestion::OutOfBudget),
                }
            }
            errors => Self::HasErrors(errors),
        }
    }
}

//! What is known of the other sheets in this one's folder. `store` reads them; the checks only look here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::CheckedDocument;
use crate::sheet::{Link, Severity, Sheet};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Siblings {
    /// By sheet name, without `.sheet.toml`. A sheet that has not been looked for yet is absent, and gets no complaint.
    pub named: BTreeMap<String, Sibling>,
    /// The ids of this sheet's things that other sheets wait on.
    pub awaited: BTreeSet<String>,
    /// The triggers that are never fired, among the sheets that wait on each other with this one.
    pub deadlocks: Arc<super::waiting::Deadlocks>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sibling {
    /// It is missing or cannot be read, for this cause.
    Unreadable(String),
    HasErrors(usize),
    /// The ids of its triggers.
    Sound(Arc<BTreeSet<String>>),
}

impl Siblings {
    /// The other sheets that the locks of `sheet` name.
    pub fn named_by(sheet: &Sheet) -> BTreeSet<String> {
        let links = sheet.things.values().flat_map(|thing| &thing.opened_by);
        links.filter_map(Link::elsewhere).map(|(sheet, _)| sheet.to_owned()).collect()
    }
}

impl Sibling {
    /// Judges a sheet whose checks on play are done and whose own siblings were never looked for.
    pub fn of(checked: &CheckedDocument) -> Self {
        let plan = checked.plan();
        match checked.diagnostics().count(Severity::Error) {
            0 => {
                let triggers = plan.ids().filter(|id| plan.find(id).is_some_and(|(_, thing)| thing.is_trigger()));
                Self::Sound(Arc::new(triggers.map(str::to_owned).collect()))
            }
            errors => Self::HasErrors(errors),
        }
    }
}

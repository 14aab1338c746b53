//! An open sheet: its plan, the bytes that it came from, and its history.

use std::sync::Arc;

use super::change::{Change, unwind};
use super::history::{Delta, History, State, Step};
use super::{Draft, Refusal};
use crate::plan::{Dirty, Plan, Touched};
use crate::sheet::{Place, Rules, RulesError, Sheet, Source};
use crate::text::{self, Baseline, ReadError};

#[derive(Debug)]
pub struct Document {
    plan: Plan,
    baseline: Arc<Baseline>,
    /// The built-in rules with `crawlspace.toml` over them.
    project: Arc<Rules>,
    history: History,
    /// The state that the disk holds, if any.
    saved: Option<State>,
}

/// A sheet at one moment, cheap to take and safe to send to a worker.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub sheet: Sheet,
    pub baseline: Arc<Baseline>,
    pub rules: Arc<Rules>,
}

/// An edit that has been made but is not in the history yet. It must be kept or reverted before the next.
#[must_use]
pub struct Transaction(Vec<Change>);

impl Snapshot {
    /// Reads a sheet and lays its own rules over the project's.
    pub fn read(bytes: Vec<u8>, project: &Arc<Rules>) -> Result<Self, ReadError> {
        let baseline = text::read(bytes)?;
        let rules = resolve(project, baseline.sheet()).map_err(|error| ReadError {
            position: baseline.path_position(&error.origin.path),
            cause: error.to_string(),
        })?;
        Ok(Self { sheet: baseline.sheet().clone(), baseline: Arc::new(baseline), rules })
    }

    /// What saving would write.
    pub fn bytes(&self) -> Vec<u8> {
        self.baseline.write(&self.sheet)
    }

    pub fn plan(&self) -> Plan {
        Plan::new(self.sheet.clone(), Arc::clone(&self.rules))
    }
}

fn resolve(project: &Arc<Rules>, sheet: &Sheet) -> Result<Arc<Rules>, RulesError> {
    if sheet.overrides.is_empty() {
        Ok(Arc::clone(project))
    } else {
        project.overridden(&sheet.overrides, Source::Sheet).map(Arc::new)
    }
}

impl Document {
    pub fn read(bytes: Vec<u8>, project: Arc<Rules>) -> Result<Self, ReadError> {
        let Snapshot { sheet, baseline, rules } = Snapshot::read(bytes, &project)?;
        Ok(Self {
            plan: Plan::new(sheet, rules),
            baseline,
            project,
            history: History::default(),
            saved: Some(State::default()),
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn baseline(&self) -> &Baseline {
        &self.baseline
    }

    pub fn project_rules(&self) -> &Arc<Rules> {
        &self.project
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            sheet: self.plan.sheet().clone(),
            baseline: Arc::clone(&self.baseline),
            rules: Arc::clone(self.plan.rules()),
        }
    }

    /// Whether the sheet has moved on from what the disk holds.
    pub fn is_modified(&self) -> bool {
        self.saved != Some(self.history.state())
    }

    /// Says that the disk holds the sheet as it is now, or with `false` that it holds no state of it.
    pub fn set_saved(&mut self, saved: bool) {
        self.saved = saved.then(|| self.history.state());
    }

    /// Makes an edit, or on a refusal leaves the sheet as it was.
    pub fn attempt<T>(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> (Dirty, Result<(Transaction, T), Refusal>) {
        let (dirty, outcome) = self.plan.revise(|sheet| Draft::run(sheet, edit));
        (dirty, outcome.map(|(inverses, outcome)| (Transaction(inverses), outcome)))
    }

    /// Adds an edit to the step under way, and answers whether it changed anything.
    pub fn keep(&mut self, Transaction(inverses): Transaction) -> bool {
        let changed = !inverses.is_empty();
        if changed {
            self.history.record(Delta::Changes(inverses));
        }
        changed
    }

    pub fn revert(&mut self, Transaction(inverses): Transaction) -> Dirty {
        self.apply(Delta::Changes(inverses)).0
    }

    /// Ends the step under way, with the cursor where undo and redo should put it.
    pub fn seal(&mut self, cursor: Option<Place>) {
        self.history.seal(cursor);
    }

    /// Replaces baseline and sheet as one undoable step.
    pub fn reload(&mut self, bytes: Vec<u8>) -> Result<Dirty, ReadError> {
        let (dirty, inverse) = self.apply(Delta::Swap(Box::new(Snapshot::read(bytes, &self.project)?)));
        self.history.record(inverse);
        Ok(dirty)
    }

    /// Takes new project rules. They are not the sheet's, so the history does not hold them.
    pub fn set_project_rules(&mut self, project: Arc<Rules>) -> Result<Dirty, RulesError> {
        let rules = resolve(&project, self.plan.sheet())?;
        self.project = project;
        Ok(self.plan.set_rules(rules))
    }

    /// Takes back the last step, and answers where the cursor was before it.
    pub fn undo(&mut self) -> Option<(Dirty, Option<Place>)> {
        let (dirty, step) = self.replay(|history| &mut history.done)?;
        let cursor = step.cursor_before;
        self.history.undone.push(step);
        Some((dirty, cursor))
    }

    pub fn redo(&mut self) -> Option<(Dirty, Option<Place>)> {
        let (dirty, step) = self.replay(|history| &mut history.undone)?;
        let cursor = step.cursor_after;
        self.history.done.push(step);
        Some((dirty, cursor))
    }

    fn replay(&mut self, stack: fn(&mut History) -> &mut Vec<Step>) -> Option<(Dirty, Step)> {
        self.history.seal(None);
        let mut step = stack(&mut self.history).pop()?;
        let (dirty, inverse) = self.apply(std::mem::replace(&mut step.delta, Delta::Changes(Vec::new())));
        step.delta = inverse;
        Some((dirty, step))
    }

    fn apply(&mut self, delta: Delta) -> (Dirty, Delta) {
        match delta {
            Delta::Changes(changes) => self.plan.revise(|sheet| {
                let mut touched = Touched::default();
                let inverses = unwind(changes, sheet, &mut touched);
                (touched, Delta::Changes(inverses))
            }),
            Delta::Swap(other) => {
                let before = Box::new(self.snapshot());
                // The project's rules may have changed since; if the two no longer go together, the old ones stand in.
                let rules = resolve(&self.project, &other.sheet).unwrap_or(other.rules);
                (self.plan, self.baseline) = (Plan::new(other.sheet, rules), other.baseline);
                (Dirty::all(), Delta::Swap(before))
            }
        }
    }
}

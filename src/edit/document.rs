//! An open sheet: its plan, the bytes that it came from, and its history.

use std::sync::Arc;

use super::history::{Delta, History, HistoryStep, State};
use super::journal::Journal;
use super::{Draft, Refusal};
use crate::plan::{Dirty, Plan, Touched};
use crate::sheet::{Place, RuleSource, Rules, RulesError, Sheet};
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

/// An edit that has been made but is not in the history yet. It must be kept or reverted before the
/// next.
#[must_use]
pub struct Transaction(Journal);

impl Snapshot {
    /// Reads a sheet and lays its own rules over the project's.
    pub fn read(bytes: Vec<u8>, project: &Arc<Rules>) -> Result<Self, ReadError> {
        let baseline = text::read(bytes)?;
        let rules = resolve(project, baseline.sheet()).map_err(|error| ReadError {
            position: baseline.path_position(&error.origin.path),
            cause: error.to_string(),
        })?;
        let mut sheet = baseline.sheet().clone();
        sheet.bind_kinds(&rules);
        Ok(Self { sheet, baseline: Arc::new(baseline), rules })
    }

    /// What saving would write.
    pub fn bytes(&self) -> Vec<u8> {
        self.baseline.write(&self.sheet)
    }

    /// About how many bytes of memory it holds on to.
    pub(super) fn footprint(&self) -> usize {
        let read = self.baseline.sheet();
        let now = &self.sheet;
        let is_as_read = Arc::ptr_eq(&read.things, &now.things)
            && read.floors.iter().map(Arc::as_ptr).eq(now.floors.iter().map(Arc::as_ptr));
        self.baseline.footprint() + read.footprint() + if is_as_read { 0 } else { now.footprint() }
    }

    pub fn plan(&self) -> Plan {
        Plan::new(self.sheet.clone(), Arc::clone(&self.rules))
    }
}

fn resolve(project: &Arc<Rules>, sheet: &Sheet) -> Result<Arc<Rules>, RulesError> {
    if sheet.overrides.is_empty() {
        Ok(Arc::clone(project))
    } else {
        project.overridden(&sheet.overrides, RuleSource::Sheet).map(Arc::new)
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

    pub fn baseline(&self) -> &Arc<Baseline> {
        &self.baseline
    }

    pub(crate) fn project_rules(&self) -> &Arc<Rules> {
        &self.project
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            sheet: self.plan.sheet().clone(),
            baseline: Arc::clone(&self.baseline),
            rules: Arc::clone(self.plan.rules()),
        }
    }

    pub(super) fn state(&self) -> State {
        self.history.state()
    }

    /// Whether the sheet has moved on from what the disk holds.
    pub(crate) fn is_modified(&self) -> bool {
        self.saved != Some(self.history.state())
    }

    /// How many of the oldest steps the history has dropped to stay within its limit.
    pub(crate) fn dropped_steps(&self) -> usize {
        self.history.dropped
    }

    /// Says that the disk holds the sheet as it is now, or with `false` that it holds no state of
    /// it.
    pub(crate) fn set_saved(&mut self, saved: bool) {
        self.saved = saved.then(|| self.history.state());
    }

    /// Makes an edit, or on a refusal leaves the sheet as it was.
    pub fn attempt<T>(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> (Dirty, Result<(Transaction, T), Refusal>) {
        let (dirty, outcome) = self.revise(|sheet| Draft::run(sheet, edit));
        (dirty, outcome.map(|(inverses, outcome)| (Transaction(inverses), outcome)))
    }

    /// Adds an edit to the step under way, and returns whether it changed anything.
    pub fn keep(&mut self, Transaction(inverses): Transaction) -> bool {
        let changed = !inverses.is_empty();
        if changed {
            self.history.record(Delta::Changes(inverses), self.plan.sheet());
        }
        changed
    }

    pub(crate) fn revert(&mut self, Transaction(inverses): Transaction) -> Dirty {
        self.apply(Delta::Changes(inverses)).0
    }

    /// Ends the step under way, with the cursor where undo and redo should put it.
    pub fn end_step(&mut self, cursor: Option<Place>) {
        self.history.end_step(cursor);
    }

    /// Replaces baseline and sheet as one undoable step.
    pub(crate) fn reload(&mut self, bytes: Vec<u8>) -> Result<Dirty, ReadError> {
        let (dirty, inverse) =
            self.apply(Delta::Swap(Box::new(Snapshot::read(bytes, &self.project)?)));
        self.history.record(inverse, self.plan.sheet());
        Ok(dirty)
    }

    /// Takes new project rules. They are not the sheet's, so the history does not hold them.
    pub fn set_project_rules(&mut self, project: Arc<Rules>) -> Result<Dirty, RulesError> {
        let rules = resolve(&project, self.plan.sheet())?;
        self.project = project;
        Ok(self.plan.set_rules(rules))
    }

    /// Undoes or redoes one step, if there is one, and returns where the cursor belongs.
    pub fn step_history(&mut self, way: HistoryStep) -> Option<(Dirty, Option<Place>)> {
        let mut history = std::mem::take(&mut self.history);
        let mut dirty = Dirty::default();
        let cursor = history.step_history(way, |delta| {
            let inverse;
            (dirty, inverse) = self.apply(delta);
            inverse
        });
        self.history = history;
        Some((dirty, cursor?))
    }

    /// Changes the sheet, and brings the rules up to date if its own have changed.
    fn revise<T>(&mut self, change: impl FnOnce(&mut Sheet) -> (Touched, T)) -> (Dirty, T) {
        let before = Arc::clone(&self.plan.sheet().overrides);
        let (mut dirty, outcome) = self.plan.revise(change);
        if !Arc::ptr_eq(&before, &self.plan.sheet().overrides)
            && let Ok(rules) = resolve(&self.project, self.plan.sheet())
        {
            dirty = self.plan.set_rules(rules);
        }
        (dirty, outcome)
    }

    fn apply(&mut self, delta: Delta) -> (Dirty, Delta) {
        match delta {
            Delta::Changes(changes) => self.revise(|sheet| {
                let mut touched = Touched::default();
                let inverses = changes.unwind(sheet, &mut touched);
                (touched, Delta::Changes(inverses))
            }),
            Delta::Swap(other) => {
                let before = Box::new(self.snapshot());
                // The project's rules may have changed since; if the two no longer go together, the
                // old ones stand in.
                let rules = resolve(&self.project, &other.sheet).unwrap_or(other.rules);
                (self.plan, self.baseline) = (Plan::new(other.sheet, rules), other.baseline);
                (Dirty::all(), Delta::Swap(before))
            }
        }
    }
}

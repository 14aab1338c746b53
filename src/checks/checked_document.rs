//! An open sheet whose diagnostics follow every change.

use std::sync::Arc;

use super::diagnostics::Batch;
use super::run::{check_overflow, recheck};
use super::{Diagnostics, Fault, FaultRef, Fix, OpenQuestion, PlayReport, Siblings, check_play};
use crate::edit::{Document, Draft, HistoryStep, Refusal};
use crate::plan::{Dirty, Plan};
use crate::sheet::{ExpectKey, FloorPositions, Place, Rules, RulesError, Sheet, Who};
use crate::text::ReadError;
use crate::travel::{Cancel, play};

/// Goes up with every change, undo included. A result from a worker is only good for the revision
/// that it was asked of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Revision(u64);

#[derive(Debug)]
pub struct CheckedDocument {
    document: Document,
    siblings: Siblings,
    diagnostics: Diagnostics,
    revision: Revision,
    /// The last revision that could have changed the verdict on play.
    play_revision: Revision,
    verdict: Verdict,
    /// What the last verdict left open.
    left_open: Option<OpenQuestion>,
    unproven_expects: Vec<ExpectKey>,
    /// Whether any lock or exit named another sheet, at the last verdict.
    names_siblings: bool,
    /// Whether `siblings` was found for the sheet as it is now.
    are_siblings_current: bool,
    /// The floors as the faults on play are placed on them.
    floor_positions: FloorPositions,
}

/// What the diagnostics hold of the checks on play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    None,
    /// The last one, which an edit may have made untrue.
    Stale,
    Current,
}

impl CheckedDocument {
    /// Reads a sheet and runs all but the checks on play.
    pub fn read(bytes: Vec<u8>, project: Arc<Rules>) -> Result<Self, ReadError> {
        let mut checked = Self::unchecked(Document::read(bytes, project)?);
        checked.refresh(&Dirty::all());
        Ok(checked)
    }

    /// Reads a sheet and runs the checks on play too. They are one half of the work and the rest
    /// are the other, and `both` may do the halves at once.
    pub(crate) fn read_and_play(
        bytes: Vec<u8>,
        project: Arc<Rules>,
        both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Result<Self, ReadError> {
        let mut checked = Self::unchecked(Document::read(bytes, project)?);
        let mut report = PlayReport::default();
        let plan = checked.document.plan();
        let mut play = || report = Cancel::never(|cancel| check_play(plan, cancel));
        both(&mut play, &mut || {
            recheck(plan, &checked.siblings, &Dirty::all(), &mut checked.diagnostics)
        });
        checked.accept_play(checked.revision, report);
        Ok(checked)
    }

    fn unchecked(document: Document) -> Self {
        Self {
            floor_positions: FloorPositions::of(document.plan().sheet()),
            document,
            siblings: Siblings::default(),
            diagnostics: Diagnostics::default(),
            revision: Revision::default(),
            play_revision: Revision::default(),
            verdict: Verdict::None,
            left_open: None,
            unproven_expects: Vec::new(),
            names_siblings: false,
            are_siblings_current: false,
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn plan(&self) -> &Plan {
        self.document.plan()
    }

    pub fn sheet(&self) -> &Sheet {
        self.plan().sheet()
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn play_revision(&self) -> Revision {
        self.play_revision
    }

    /// Every fault, ready to be put into words.
    pub fn faults(&self) -> impl Iterator<Item = FaultRef<'_>> {
        self.diagnostics.iter().map(|fault| self.reference(fault))
    }

    /// A fault as it stands now. One that an edit has cleared is `None`, so a stale fix can never
    /// be applied.
    pub fn look_up(&self, fault: &Fault) -> Option<FaultRef<'_>> {
        self.diagnostics.current(fault).map(|fault| self.reference(fault))
    }

    fn reference<'a>(&'a self, fault: &'a Fault) -> FaultRef<'a> {
        let baseline = self.document.baseline();
        FaultRef {
            plan: self.plan(),
            fault,
            is_stale: self.is_stale(fault),
            siblings: &self.siblings,
            baseline,
        }
    }

    /// Whether a fault is from the last verdict on play, while the next is pending.
    pub(crate) fn is_stale(&self, fault: &Fault) -> bool {
        self.verdict == Verdict::Stale && fault.check.is_on_play()
    }

    /// Makes an edit as part of the step under way. A refused edit changes nothing.
    pub fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (dirty, outcome) = self.document.attempt(edit);
        let (transaction, outcome) = outcome?;
        if self.document.keep(transaction) {
            self.refresh(&dirty);
        }
        Ok(outcome)
    }

    /// Ends the step that undo takes back as one.
    pub fn end_step(&mut self, cursor: Option<Place>) {
        self.document.end_step(cursor);
    }

    /// Undoes or redoes a step. `None` if there is none; otherwise where the cursor belongs.
    pub fn step_history(&mut self, way: HistoryStep) -> Option<Option<Place>> {
        let (dirty, cursor) = self.document.step_history(way)?;
        self.refresh(&dirty);
        Some(cursor)
    }

    /// Takes other bytes as the sheet, in one undoable step.
    pub(crate) fn reload(&mut self, bytes: Vec<u8>) -> Result<(), ReadError> {
        self.document.reload(bytes).map(|dirty| self.refresh(&dirty))
    }

    pub fn set_project_rules(&mut self, project: Arc<Rules>) -> Result<(), RulesError> {
        self.document.set_project_rules(project).map(|dirty| self.refresh(&dirty))
    }

    pub(crate) fn set_saved(&mut self, saved: bool) {
        self.document.set_saved(saved);
    }

    /// Other sheets change nothing in this one's plays, so this is no new revision.
    pub(crate) fn set_siblings(&mut self, siblings: Siblings) {
        if std::mem::replace(&mut self.siblings, siblings) != self.siblings {
            let affected = self.sheet().things.iter().filter(|(_, thing)| {
                thing.is_trigger()
                    || thing.exit_to().is_some()
                    || thing.wires.awaited().any(|link| link.elsewhere().is_some())
            });
            let dirty =
                Dirty { things: affected.map(|(key, _)| *key).collect(), ..Dirty::default() };
            self.recheck(&dirty);
        }
        self.are_siblings_current = true;
    }

    /// Says that the other sheets are being looked at again.
    pub(crate) fn outdate_siblings(&mut self) {
        self.are_siblings_current = false;
    }

    pub(crate) fn siblings(&self) -> &Siblings {
        &self.siblings
    }

    /// Why the sheet may have faults that are not among its diagnostics. `None` if the checks
    /// settled everything.
    pub fn open_question(&self) -> Option<OpenQuestion> {
        if !self.is_played() {
            return Some(OpenQuestion::PlayPending);
        }
        if self.left_open.is_some() || !self.names_siblings {
            return self.left_open.clone();
        }
        if !self.are_siblings_current {
            return Some(OpenQuestion::SiblingsPending);
        }
        let of_named =
            self.siblings.named.keys().find_map(|name| self.siblings.open_question(name));
        of_named.or_else(|| {
            self.siblings.unreadable_upstream.clone().map(OpenQuestion::SiblingUnreadable)
        })
    }

    /// Whether the last verdict tried an expectation and found it true. One whose fault is silenced
    /// does not count.
    pub(crate) fn expectation_holds(&self, key: ExpectKey) -> bool {
        self.verdict != Verdict::None && !self.diagnostics.concerns(key) && self.would_report(key)
    }

    /// Whether an expectation would have a fault if it were false.
    fn would_report(&self, key: ExpectKey) -> bool {
        let plan = self.plan();
        let expect = &plan.sheet().expects[&key];
        let check = &super::play::expectation::CHECK;
        let Some([_, goal]) = plan.ends_of(expect) else { return false };
        let was_tried = match expect.who() {
            Some(Who::Monster(name)) => {
                name.as_str() == Rules::PARTY || plan.rules().monsters.contains_key(name)
            }
            Some(Who::Class(_)) => true,
            None => {
                plan.sheet().format.has_expect(expect)
                    && play::start(plan).is_ok()
                    && !self.unproven_expects.contains(&key)
            }
        };
        let is_on = plan.rules().checks.get(check.code).is_none_or(|(level, _)| level.is_some());
        was_tried && is_on && !check.is_allowed(plan, plan.thing(goal).place())
    }

    /// Whether the diagnostics include the checks on play.
    pub fn is_played(&self) -> bool {
        self.verdict == Verdict::Current
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Takes a worker's result, unless the [play revision](Self::play_revision) has changed since
    /// it was asked for.
    pub(crate) fn accept_play(&mut self, revision: Revision, report: PlayReport) {
        if revision == self.play_revision {
            self.diagnostics.replace(Batch::Play, report.faults);
            self.verdict = Verdict::Current;
            self.left_open = report.open_question;
            self.unproven_expects = report.unproven_expects;
            self.names_siblings = report.names_siblings;
            check_overflow(self.document.plan(), &mut self.diagnostics);
        }
    }

    /// Runs the checks on play here and now, for callers with no keys to keep waiting.
    pub fn finish(&mut self) {
        if !self.is_played() {
            self.accept_play(
                self.play_revision,
                Cancel::never(|cancel| check_play(self.plan(), cancel)),
            );
        }
    }

    /// Applies a fault's fix, and returns what it did.
    pub fn fix(&mut self, fault: &Fault) -> Result<String, Refusal> {
        let found = self.look_up(fault).ok_or("that fault is gone")?;
        let Fix { title, actions, .. } =
            found.fix().ok_or_else(|| format!("this {} has no automatic fix", fault.check.code))?;
        self.edit(|draft| draft.act_all(&actions))?;
        Ok(title)
    }

    /// Applies every safe fix, and any that those make possible. Returns what each did.
    pub fn fix_all(&mut self) -> Vec<String> {
        let mut titles = Vec::new();
        loop {
            let done = titles.len();
            // Every fix of a fault on play opens a way that may have been shut on purpose, so none
            // of those is safe.
            let fixable = self
                .diagnostics
                .iter()
                .filter(|fault| fault.check.has_fix && !fault.check.is_on_play());
            for fault in fixable.cloned().collect::<Vec<_>>() {
                if let Some(title) = self.fix_if_safe(&fault) {
                    titles.push(title);
                }
            }
            if titles.len() == done {
                return titles;
            }
        }
    }

    /// A fix is kept only if it lowers the count of faults, which is why [`Self::fix_all`] ends.
    pub(crate) fn fix_if_safe(&mut self, fault: &Fault) -> Option<String> {
        let Fix { title, actions, .. } = self.look_up(fault)?.fix().filter(Fix::is_safe)?;
        // The checks on play are too slow to ask of each fix, so the count leaves them out.
        let before = self.diagnostics.count_off_play();
        let (dirty, outcome) = self.document.attempt(|draft| draft.act_all(&actions));
        let (transaction, ()) = outcome.ok()?;
        self.refresh(&dirty);
        if self.diagnostics.count_off_play() < before {
            self.document.keep(transaction);
            return Some(title);
        }
        let dirty = self.document.revert(transaction);
        self.refresh(&dirty);
        None
    }

    fn refresh(&mut self, dirty: &Dirty) {
        self.revision.0 += 1;
        self.recheck(dirty);
        if self.diagnostics.has_room_again() {
            self.recheck(&Dirty::all());
        }
    }

    /// The faults on play stay to be seen, if they have been put into words.
    fn outdate_verdict(&mut self) {
        self.play_revision = self.revision;
        self.outdate_siblings();
        if self.verdict == Verdict::Current {
            self.verdict = Verdict::Stale;
            if self.diagnostics.batch(Batch::Play).iter().any(|fault| fault.words.is_none()) {
                self.diagnostics.take(Batch::Play);
                self.verdict = Verdict::None;
            }
        }
    }

    fn recheck(&mut self, dirty: &Dirty) {
        if dirty.play {
            self.outdate_verdict();
        }
        let plan = self.document.plan();
        let on_play = dirty.everything.then(|| self.diagnostics.batch(Batch::Play).to_vec());
        recheck(plan, &self.siblings, dirty, &mut self.diagnostics);
        if let Some(mut faults) = on_play {
            let before =
                std::mem::replace(&mut self.floor_positions, FloorPositions::of(plan.sheet()));
            for fault in &mut faults {
                if let Some(at) = &mut fault.at {
                    *at = before.carry(*at, plan.sheet());
                    fault.floor_number = plan.sheet().floor_number(at.floor) as u16;
                }
            }
            self.diagnostics.replace(Batch::Play, faults);
        }
        check_overflow(plan, &mut self.diagnostics);
    }
}

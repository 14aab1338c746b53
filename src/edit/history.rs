//! The one history. It holds deltas, and a step is whatever was done between two calls of
//! `end_step`.

use std::collections::VecDeque;

use super::Snapshot;
use super::journal::Journal;
use crate::sheet::{Place, Sheet};

/// The most memory that the history takes, in MiB. Past it the oldest steps go, but never the
/// newest.
pub(crate) const HISTORY_MIB: usize = 128;

/// Identifies a state of the sheet. Undo and redo return to the same id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct State(u64);

#[derive(Debug, Default)]
pub(crate) struct History {
    /// The steps that are done, and after them those that have been undone.
    steps: VecDeque<Step>,
    done: usize,
    /// The state before the first step.
    first: State,
    /// Whether the last step still takes more changes.
    is_open: bool,
    cursor: Option<Place>,
    states: u64,
    bytes: usize,
    /// How many steps have gone to keep it within its limit.
    pub dropped: usize,
}

#[derive(Debug)]
struct Step {
    /// What takes the step back, or once it has been undone, what does it again.
    delta: Delta,
    bytes: usize,
    cursor_before: Option<Place>,
    cursor_after: Option<Place>,
    state: State,
}

#[derive(Debug)]
pub(crate) enum Delta {
    Changes(Journal),
    /// A reload swaps baseline and sheet together.
    Swap(Box<Snapshot>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HistoryStep {
    Undo,
    Redo,
}

impl Delta {
    fn footprint(&self) -> usize {
        let held = match self {
            Self::Changes(journal) => journal.footprint(),
            Self::Swap(snapshot) => snapshot.footprint(),
        };
        size_of::<Step>() + held
    }
}

impl History {
    pub(crate) fn state(&self) -> State {
        self.done.checked_sub(1).map_or(self.first, |last| self.steps[last].state)
    }

    /// Ends the step under way. `cursor` is where that step leaves the user, and where the next one
    /// starts.
    pub(crate) fn end_step(&mut self, cursor: Option<Place>) {
        if self.is_open
            && let Some(step) = self.steps.back_mut()
        {
            step.cursor_after = cursor;
        }
        (self.is_open, self.cursor) = (false, cursor);
    }

    /// Adds what takes back a change that has just left the sheet as it is.
    pub(crate) fn record(&mut self, inverse: Delta, sheet: &Sheet) {
        self.bytes -= self.steps.drain(self.done..).map(|undone| undone.bytes).sum::<usize>();
        self.states += 1;
        let joins_last = self.is_open
            && matches!(
                (self.steps.back(), &inverse),
                (Some(Step { delta: Delta::Changes(_), .. }), Delta::Changes(_))
            );
        if !joins_last {
            let delta = Delta::Changes(Journal::default());
            let state = State::default();
            self.steps.push_back(Step {
                delta,
                bytes: 0,
                cursor_before: self.cursor,
                cursor_after: None,
                state,
            });
        }
        let last = self.steps.len() - 1;
        match (&mut self.steps[last].delta, inverse) {
            (Delta::Changes(journal), Delta::Changes(later)) => journal.append(later, sheet),
            (delta, swap) => *delta = swap,
        }
        self.steps[last].state = State(self.states);
        self.weigh(last);
        while self.bytes > HISTORY_MIB << 20
            && self.steps.len() > 1
            && let Some(oldest) = self.steps.pop_front()
        {
            self.bytes -= oldest.bytes;
            self.first = oldest.state;
            self.dropped += 1;
        }
        (self.done, self.is_open) = (self.steps.len(), true);
    }

    /// Has `apply` undo or redo one step, if there is one. It gets the delta and gives back its
    /// inverse. Returns where the cursor belongs.
    pub(crate) fn step_history(
        &mut self,
        way: HistoryStep,
        apply: impl FnOnce(Delta) -> Delta,
    ) -> Option<Option<Place>> {
        self.end_step(None);
        let index = if way == HistoryStep::Undo { self.done.checked_sub(1)? } else { self.done };
        let step = self.steps.get_mut(index)?;
        step.delta = apply(std::mem::replace(&mut step.delta, Delta::Changes(Journal::default())));
        let (done, cursor) = match way {
            HistoryStep::Undo => (index, step.cursor_before),
            HistoryStep::Redo => (index + 1, step.cursor_after),
        };
        self.done = done;
        self.weigh(index);
        Some(cursor)
    }

    fn weigh(&mut self, index: usize) {
        let step = &mut self.steps[index];
        self.bytes -= step.bytes;
        step.bytes = step.delta.footprint();
        self.bytes += step.bytes;
    }
}

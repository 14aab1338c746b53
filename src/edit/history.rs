//! The one history. It holds deltas, and a step is whatever was done between two seals.

use super::Snapshot;
use super::change::Change;
use crate::sheet::Place;

/// Names a state of the sheet. Undo and redo return to the same name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct State(u64);

#[derive(Debug, Default)]
pub struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// Whether the last step still takes more changes.
    is_open: bool,
    cursor: Option<Place>,
    states: u64,
}

#[derive(Debug)]
pub struct Step {
    /// What takes the step back, or once it has been undone, what does it again.
    pub delta: Delta,
    pub cursor_before: Option<Place>,
    pub cursor_after: Option<Place>,
    state: State,
}

#[derive(Debug)]
pub enum Delta {
    Changes(Vec<Change>),
    /// A reload swaps baseline and sheet together.
    Swap(Box<Snapshot>),
}

impl History {
    pub fn state(&self) -> State {
        self.done.last().map_or(State::default(), |step| step.state)
    }

    /// Ends the step under way. `cursor` is where that step leaves the user, and where the next one starts.
    pub fn seal(&mut self, cursor: Option<Place>) {
        if let Some(step) = self.done.last_mut().filter(|_| self.is_open) {
            step.cursor_after = cursor;
        }
        (self.is_open, self.cursor) = (false, cursor);
    }

    pub fn record(&mut self, delta: Delta) {
        self.undone.clear();
        self.states += 1;
        let state = State(self.states);
        match (self.done.last_mut().filter(|_| self.is_open), delta) {
            (Some(Step { delta: Delta::Changes(earlier), state: named, .. }), Delta::Changes(later)) => {
                earlier.extend(later);
                *named = state;
            }
            (_, mut delta) => {
                if let Delta::Changes(changes) = &mut delta {
                    changes.shrink_to_fit();
                }
                self.done.push(Step { delta, cursor_before: self.cursor, cursor_after: None, state });
                self.is_open = true;
            }
        }
    }
}

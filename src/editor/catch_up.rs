//! Keeps the cursor, the selection and the monster on their squares while the sheet changes under them.

use super::{Editor, Mode};
use crate::edit::HISTORY_MIB;
use crate::sheet::Landmarks;

impl Editor {
    /// Brings all that points into the sheet up to date with it: after growth, a deleted floor, an undo or a reload.
    pub(super) fn catch_up(&mut self) {
        let sheet = self.checked.sheet();
        if self.floors_seen.0 == self.checked.revision() {
            return;
        }
        let (_, before) = std::mem::replace(&mut self.floors_seen, (self.checked.revision(), Landmarks::of(sheet)));
        let cursor = before.carry(self.cursor, sheet);
        let shift = cursor.square - self.cursor.square;
        self.cursor = cursor;
        self.view.corner = self.view.corner + shift;
        if let Some(selection) = &mut self.selection {
            (selection.anchor, selection.head) = (selection.anchor + shift, selection.head + shift);
        }
        if let Some(drag) = &mut self.drag {
            drag.last = drag.last + shift;
        }
        if let Some(probe) = &mut self.probe {
            probe.from = before.carry(probe.from, sheet);
            probe.goal = probe.goal.map(|goal| before.carry(goal, sheet));
            probe.rework(self.checked.plan());
        }
        // A chase, a replay or a half-made gesture was about the sheet as it was.
        if !matches!(self.mode, Mode::Monster) {
            (self.mode, self.is_playing) = (Mode::Draw, false);
        }
    }

    /// Adds to the status line that the history has dropped steps, if it has since this last did.
    pub(super) fn mention_dropped_steps(&mut self) {
        let dropped = self.checked.document().dropped_steps();
        if std::mem::replace(&mut self.dropped_steps_seen, dropped) < dropped {
            self.say_also(format!("the undo history is full at {HISTORY_MIB} MiB, so its oldest steps were dropped"));
        }
    }
}

//! What belongs to the input under way.

use std::sync::Arc;

use super::{Mode, TriggerGroup, WallPen};
use crate::edit::Stamp;
use crate::editor::{Key, Overlay, Question};

#[derive(Default)]
pub struct InputState {
    pub mode: Mode,
    /// Set in wall mode, which is a way of drawing. Other modes come back to it.
    pub pen: Option<WallPen>,
    /// The last one gets the keys.
    pub overlays: Vec<Overlay>,
    /// What the last command had to say.
    pub status: Option<StatusLine>,
    pub pending: PendingKeys,
    /// The stamp that is being pointed with, or that last was.
    pub stamp: Option<Arc<Stamp>>,
    /// The triggers that are being joined into a puzzle, or that last were.
    pub group: Option<TriggerGroup>,
    /// Whether the monster, the replay or the chase is stepping by itself.
    pub is_playing: bool,
    /// Whether the worker has only just begun, so that saying so would be a flicker.
    pub is_wait_brief: bool,
    /// A question that the user could not have seen coming. Keys that are typed already were not
    /// meant for it, so it waits for [`InputState::show_waiting_question`].
    pub(in crate::editor) waiting_question: Option<Question>,
    pub(in crate::editor) drag: Option<Drag>,
    /// Whether the last command was a stroke, so that the next stroke joins its undo step.
    pub(in crate::editor) is_stroking: bool,
    /// Set while a command runs that has no screen to show a preview on.
    pub(in crate::editor) is_unattended: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatusLine {
    pub text: String,
    pub is_error: bool,
}

/// A count and the first keys of a binding, before the key that completes them.
#[derive(Debug, Default)]
pub struct PendingKeys {
    pub count: Option<usize>,
    pub keys: Vec<Key>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    /// Dragging paints with the brush.
    Paint,
    /// Dragging selects.
    Select,
}

/// A mouse button that is held down. The cursor follows it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Drag {
    pub button: Button,
    pub has_moved: bool,
}

impl PendingKeys {
    pub fn is_empty(&self) -> bool {
        self.count.is_none() && self.keys.is_empty()
    }

    /// For the status line.
    pub fn spelled(&self) -> String {
        self.count
            .iter()
            .map(usize::to_string)
            .chain(self.keys.iter().map(Key::to_string))
            .collect()
    }
}

impl InputState {
    /// Call it when no keys are waiting. The question opens unless the user is in the middle of
    /// something.
    pub fn show_waiting_question(&mut self) {
        if self.overlays.is_empty() && self.pending.is_empty() && self.drag.is_none() {
            self.overlays.extend(self.waiting_question.take().map(Overlay::Question));
        }
    }

    /// Whether the next keys would mean something else if the sheet were replaced now.
    pub(crate) fn is_busy(&self) -> bool {
        self.overlays.iter().any(Overlay::takes_text)
            || !matches!(self.mode, Mode::Draw | Mode::Monster)
            || self.drag.is_some()
    }

    /// Ends a chase, a replay or a half-made gesture, which was about the sheet before it changed.
    pub(in crate::editor) fn leave_stale_mode(&mut self) {
        if !matches!(self.mode, Mode::Monster) {
            (self.mode, self.is_playing) = (Mode::Draw, false);
        }
    }
}

//! Runs a command: calls its handler, and keeps the history.

use super::*;
use crate::editor::command::{CommandKind, with_commands};
use crate::editor::{Choice, Command, Editor, Mode, Outcome, Overlay, PageRow};

macro_rules! dispatch {
    ($($heading:literal, reads_faults: $reads_faults:literal { $(
        $(#[doc = $doc:literal])+
        $name:literal $variant:ident $(($($param:ident: $type:ty),+))? => $handler:path $(, $kind:ident)?;
    )+ })+) => {
        fn call_handler(editor: &mut Editor, command: Command) -> Outcome {
            match command {
                $($(Command::$variant $(($($param),+))? => $handler(editor $($(, $param)+)?),)+)+
            }
        }
    };
}

with_commands!(dispatch);

impl Editor {
    /// Runs a command, as one step of the history.
    pub fn run(&mut self, command: &Command) -> Outcome {
        self.run_times(command, 1)
    }

    /// Runs a command for a caller with no screen and no worker, and returns what it had to say.
    pub fn run_unattended(&mut self, command: &Command) -> Outcome<Vec<String>> {
        if command.info().reads_faults {
            self.run_job_now();
        }
        (self.input.status, self.input.is_unattended) = (None, true);
        let outcome = self.run(command);
        self.input.is_unattended = false;
        outcome?;
        match (self.input.overlays.pop(), &self.input.mode) {
            (Some(Overlay::Page(page)), _) => Ok(page.rows.iter().map(PageRow::plain).collect()),
            (None, Mode::Point(_)) | (Some(_), _) => {
                self.input.mode = Mode::Draw;
                Err(format!(
                    "with no screen to ask on, this needs its arguments: {}",
                    command.info().usage()
                ))
            }
            (None, _) => {
                Ok(self.input.status.take().map(|status| status.text).into_iter().collect())
            }
        }
    }

    /// Runs a command several times over, as one step of the history.
    pub(in crate::editor) fn run_times(&mut self, command: &Command, times: usize) -> Outcome {
        let kind = command.info().kind;
        let is_stroke = kind == CommandKind::Stroke;
        if !(is_stroke && self.input.is_stroking) {
            self.open.end_step();
        }
        let outcome = run_in_step(self, command, times);
        self.input.is_stroking = is_stroke;
        self.mention_dropped_steps();
        if !is_stroke {
            self.open.end_step();
        }
        let is_finished =
            self.input.overlays.is_empty() && !matches!(self.input.mode, Mode::Point(_));
        if outcome.is_ok() && kind != CommandKind::Other && is_finished {
            self.open.last_edit = Some((command.clone(), times));
        }
        outcome
    }

    /// In first person, follows the cursor if it has been sent somewhere, and then puts it back on
    /// the square ahead.
    pub(in crate::editor) fn settle_view(&mut self, is_jump: bool, is_look: bool) -> Outcome {
        let has_moved =
            self.open.vantage.is_some_and(|vantage| is_jump || self.open.cursor != vantage.ahead());
        let outcome = if has_moved && (is_jump || is_look) {
            first_person::go_to_cursor(self, is_look)
        } else {
            Ok(())
        };
        self.follow_viewer();
        outcome
    }

    /// Takes one step of what is playing. It pauses by itself when there is no further to go.
    pub fn tick(&mut self) {
        self.input.is_playing = self.input.is_playing && stepping::advance(self).unwrap_or(false);
        self.follow_viewer();
    }
}

/// Runs a command inside the undo step that is under way. It stops early if the command asks for
/// anything.
fn run_in_step(editor: &mut Editor, command: &Command, times: usize) -> Outcome {
    for _ in 0..times {
        let outcome = call_handler(editor, command.clone());
        editor.follow_changes();
        let is_jump = matches!(
            command,
            Command::Goto(_) | Command::Go(..) | Command::Floor(_) | Command::Follow
        );
        let is_look = matches!(command, Command::Next | Command::Previous | Command::PaceRow(_));
        outcome.and(editor.settle_view(is_jump, is_look))?;
        if !editor.input.overlays.is_empty() || !editor.effects.is_empty() {
            break;
        }
    }
    Ok(())
}

pub(crate) fn repeat(editor: &mut Editor) -> Outcome {
    let (command, times) = editor.open.last_edit.clone().ok_or("there is no edit to repeat")?;
    run_in_step(editor, &command, times)
}

/// Runs a command, and if that asks about unsaved changes, goes ahead without saving.
#[expect(clippy::boxed_local, reason = "a command inside a command must be boxed")]
pub(crate) fn discarding(editor: &mut Editor, command: Box<Command>) -> Outcome {
    run_in_step(editor, &{ *command }, 1)?;
    if let Some(Overlay::Question(question)) =
        editor.input.overlays.pop_if(|overlay| matches!(overlay, Overlay::Question(_)))
    {
        for (.., choice) in question.answers {
            if let Choice::Confirm(effect) = choice {
                return editor.request(effect);
            }
        }
    }
    Ok(())
}

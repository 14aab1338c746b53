//! Runs command lines, each as one step of the history.

use super::args::Args;
use super::commands::{self, Command, Undo};
use super::{Editor, Mode, Outcome, Overlay, Row};
use crate::edit::{Draft, SeededRng};
use crate::sheet::words;

impl Editor {
    /// Runs a command line, as one step of the history.
    pub fn run(&mut self, line: &str) -> Outcome {
        self.run_times(line, 1)
    }

    /// Runs a command for a caller with no screen and no worker, and answers with what it had to say.
    pub fn run_unattended(&mut self, line: &str) -> Outcome<Vec<String>> {
        if commands::parse(line)?.0.reads_faults() {
            self.settle();
        }
        (self.status, self.is_unattended) = (None, true);
        let outcome = self.run(line);
        self.is_unattended = false;
        outcome?;
        match (self.overlays.pop(), &self.mode) {
            (Some(Overlay::Page(page)), _) => Ok(page.rows.iter().map(Row::plain).collect()),
            (None, Mode::Point(_)) | (Some(_), _) => {
                self.mode = Mode::Draw;
                Err(format!("with no screen to ask on, this needs its arguments: {}", commands::parse(line)?.0.usage))
            }
            (None, _) => Ok(self.status.take().map(|status| status.text).into_iter().collect()),
        }
    }

    pub(super) fn run_times(&mut self, line: &str, times: usize) -> Outcome {
        let (command, args) = commands::parse(line)?;
        let is_stroke = command.undo == Undo::Stroke;
        if !(is_stroke && self.is_stroking) {
            self.checked.end_step(Some(self.cursor));
        }
        let outcome = self.run_command(command, &args, times);
        self.is_stroking = is_stroke;
        self.mention_dropped_steps();
        if !is_stroke {
            self.checked.end_step(Some(self.cursor));
        }
        if outcome.is_ok()
            && command.undo != Undo::Nothing
            && self.overlays.is_empty()
            && !matches!(self.mode, Mode::Point(_))
        {
            self.last_edit = Some((line.to_owned(), times));
        }
        outcome
    }

    /// Runs a command line inside the step that is under way.
    pub(super) fn run_within(&mut self, line: &str, times: usize) -> Outcome {
        let (command, args) = commands::parse(line)?;
        self.run_command(command, &args, times)
    }

    fn run_command(&mut self, command: &Command, args: &Args, times: usize) -> Outcome {
        for _ in 0..times {
            let outcome = (command.run)(self, args);
            self.catch_up();
            outcome?;
            if !self.overlays.is_empty() || !self.effects.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Makes an edit. The cursor and all else that stands on a floor shift with it if it grows.
    pub(super) fn edit<T>(&mut self, edit: impl FnOnce(&mut Draft, &mut SeededRng) -> Outcome<T>) -> Outcome<T> {
        let outcome = self.checked.edit(|draft| edit(draft, &mut self.rng))?;
        let shifted: Vec<_> = self.floors_seen.1.shifted_floors(self.checked.sheet()).collect();
        if shifted.len() > 1 && !self.is_unattended {
            self.say(format!("floors {} shifted together, to stay one over the other", words::list(shifted)));
        }
        if let Some(selection) = &mut self.selection {
            selection.is_growing = false;
        }
        self.catch_up();
        Ok(outcome)
    }
}

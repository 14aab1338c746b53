//! Saving, opening and leaving. These only leave an effect; the session performs it.

use std::path::PathBuf;

use crate::editor::command::{RecoverWhich, SampleName};
use crate::editor::{Choice, Command, Editor, Effect, Outcome, Overlay, Question, SheetSource};

pub(crate) fn write(editor: &mut Editor, path: Option<PathBuf>) -> Outcome {
    editor.request(Effect::Write { path, force: false, then: None })
}

pub(crate) fn force_write(editor: &mut Editor, path: Option<PathBuf>) -> Outcome {
    editor.request(Effect::Write { path, force: true, then: None })
}

pub(crate) fn write_and_quit(editor: &mut Editor, path: Option<PathBuf>) -> Outcome {
    editor.request(Effect::Write { path, force: false, then: Some(Box::new(Command::Quit)) })
}

pub(crate) fn saving(editor: &mut Editor, then: Box<Command>) -> Outcome {
    editor.request(Effect::Write { path: None, force: false, then: Some(then) })
}

/// Requests an effect that leaves the sheet, after asking about unsaved changes. `command` is the
/// one that is running, to be run again after a save.
pub(crate) fn leave(editor: &mut Editor, command: Command, effect: Effect) -> Outcome {
    if !editor.open.has_unsaved_work() {
        return editor.request(effect);
    }
    editor.show(Overlay::Question(Question {
        text: format!("{} has unsaved changes. Save them first?", editor.open.title),
        answers: vec![
            ('y', "save", Choice::Run(Command::Saving(Box::new(command)))),
            ('n', "throw them away", Choice::Confirm(effect)),
        ],
    }))
}

pub(crate) fn quit(editor: &mut Editor) -> Outcome {
    leave(editor, Command::Quit, Effect::Quit)
}

pub(crate) fn force_quit(editor: &mut Editor) -> Outcome {
    editor.request(Effect::Quit)
}

pub(crate) fn suspend(editor: &mut Editor) -> Outcome {
    editor.request(Effect::Suspend)
}

pub(crate) fn reload(editor: &mut Editor) -> Outcome {
    editor.request(Effect::Reload)
}

pub(crate) fn new(editor: &mut Editor) -> Outcome {
    leave(editor, Command::New, Effect::Open(SheetSource::New))
}

pub(crate) fn open(editor: &mut Editor, path: Option<PathBuf>) -> Outcome {
    match path {
        Some(path) => {
            leave(editor, Command::Open(Some(path.clone())), Effect::Open(SheetSource::File(path)))
        }
        None => editor.request(Effect::Browse),
    }
}

pub(crate) fn sample(editor: &mut Editor, name: SampleName) -> Outcome {
    leave(editor, Command::Sample(name), Effect::Open(SheetSource::Sample(name.0.to_owned())))
}

pub(crate) fn recover(editor: &mut Editor, which: Option<RecoverWhich>) -> Outcome {
    editor.request(match which {
        None => Effect::Recover(None),
        Some(RecoverWhich::Number(number)) => Effect::Recover(Some(number.0)),
        Some(RecoverWhich::Discard) => Effect::DiscardRecovery,
    })
}

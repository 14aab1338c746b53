//! Saving, opening and leaving. These only ask; the desk does it.

use std::path::PathBuf;

use super::{Args, Command, Editor, Outcome};
use crate::editor::args::quote;
use crate::editor::{Effect, Source};

pub const COMMANDS: &[Command] = &[
    Command::new("write [FILE]", "Save, or save as.", |editor, args| write(editor, args.get(0), false, None)),
    Command::new("quit", "Quit, asking first if there are changes.", |editor, _| {
        leave(editor, "quit".to_owned(), Effect::Quit)
    }),
    Command::new("open [FILE]", "Open a sheet or another tool's map, or start a sheet.", open),
    Command::new("suspend", "Go to the shell; `fg` comes back.", |editor, _| editor.request(Effect::Suspend)),
    Command::new("wq [FILE]", "Save and quit.", |editor, args| {
        write(editor, args.get(0), false, Some("quit".to_owned()))
    }),
    Command::new("write! [FILE]", "Save over a file that has changed, or is another's.", |editor, args| {
        write(editor, args.get(0), true, None)
    }),
    Command::new("quit!", "Quit, and throw the changes away.", |editor, _| editor.request(Effect::Quit)),
    Command::new(
        "reload",
        "Load the file again. Undo takes that back, and unsaved work is kept for `recover`.",
        |editor, _| editor.request(Effect::Reload),
    ),
    Command::new("new", "Start a sheet.", |editor, _| replace(editor, "new".to_owned(), Source::New)),
    Command::new("sample tour|tallow-locker|coil-works|house", "Open a built-in sample.", sample),
    Command::new("recover [discard|N]", "Take up, or delete, unsaved work that was cut off or replaced.", recover),
    Command::new("saving COMMAND", "Save, then run the command.", |editor, args| {
        write(editor, None, false, Some(args.word(0)?.to_owned()))
    }),
    Command::new(
        "discarding COMMAND",
        "Run a command that leaves this sheet, without asking about its changes.",
        discarding,
    ),
];

impl Editor {
    pub(in crate::editor) fn request(&mut self, effect: Effect) -> Outcome {
        self.effects.push(effect);
        Ok(())
    }
}

fn write(editor: &mut Editor, path: Option<&str>, force: bool, then: Option<String>) -> Outcome {
    editor.request(Effect::Write { path: path.map(PathBuf::from), force, then })
}

/// Does something that leaves the sheet, once the user has said what becomes of its changes. `line` does it again.
fn leave(editor: &mut Editor, line: String, effect: Effect) -> Outcome {
    if !editor.has_unsaved_work() || editor.is_discarding {
        return editor.request(effect);
    }
    let answers = vec![
        ('y', "save", Some(format!("saving {}", quote(&line)))),
        ('n', "throw them away", Some(format!("discarding {}", quote(&line)))),
    ];
    editor.ask(format!("{} has unsaved changes. Save them first?", editor.title), answers)
}

pub fn replace(editor: &mut Editor, line: String, source: Source) -> Outcome {
    leave(editor, line, Effect::Open(source))
}

fn discarding(editor: &mut Editor, args: &Args) -> Outcome {
    editor.is_discarding = true;
    let outcome = args.word(0).and_then(|line| editor.run_within(line, 1));
    editor.is_discarding = false;
    outcome
}

fn open(editor: &mut Editor, args: &Args) -> Outcome {
    match args.get(0) {
        Some(path) => replace(editor, format!("open {}", quote(path)), Source::File(path.into())),
        None => editor.request(Effect::Browse),
    }
}

fn recover(editor: &mut Editor, args: &Args) -> Outcome {
    match args.get(0) {
        None => editor.request(Effect::Recover(None)),
        Some(word) if word.eq_ignore_ascii_case("discard") => editor.request(Effect::DiscardRecovery),
        Some(_) => editor.request(Effect::Recover(Some(args.count(0)?.into()))),
    }
}

fn sample(editor: &mut Editor, args: &Args) -> Outcome {
    let name = args.word(0).and_then(|_| args.choice(0))?.unwrap_or_default();
    replace(editor, format!("sample {name}"), Source::Sample(name.to_owned()))
}

//! The command table. It feeds the keys, the `:` line, `apply`, completion, the help page and the manual.

mod blocks;
mod display;
mod doors;
mod draw;
mod faults;
mod files;
mod floors;
mod levels;
mod links;
mod monster;
mod moving;
mod preview;
mod stepping;
mod things;
mod transfer;

pub use preview::Preview;

use super::args::{self, Args};
use super::{Editor, Outcome};
use crate::sheet::words;

pub struct Command {
    /// Its name and its words. Capitals stand for a value, `|` parts the choices, and brackets are optional.
    pub usage: &'static str,
    pub doc: &'static str,
    pub(super) undo: Undo,
    pub(super) run: fn(&mut Editor, &Args) -> Outcome,
}

/// What a command leaves in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Undo {
    Nothing,
    /// One step, which `repeat` does again.
    Step,
    /// One step for as many as come in a row.
    Stroke,
}

pub static GROUPS: [(&str, &[Command]); 13] = [
    ("Moving", moving::COMMANDS),
    ("Drawing", draw::COMMANDS),
    ("Heights", levels::COMMANDS),
    ("Things", things::COMMANDS),
    ("Links", links::COMMANDS),
    ("Selections and history", blocks::COMMANDS),
    ("Faults", faults::COMMANDS),
    ("Monster mode", monster::COMMANDS),
    ("Stepping and the chase", stepping::COMMANDS),
    ("Floors", floors::COMMANDS),
    ("The screen", display::COMMANDS),
    ("Files", files::COMMANDS),
    ("Generating, importing and exporting", transfer::COMMANDS),
];

/// Short names, each with the command that it stands for.
pub const ALIASES: [(&str, &str); 8] = [
    ("w", "write"),
    ("w!", "write!"),
    ("q", "quit"),
    ("q!", "quit!"),
    ("x", "wq"),
    ("e", "open"),
    ("save-as", "write"),
    ("center", "centre"),
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| commands.iter())
}

pub fn named(name: &str) -> Outcome<&'static Command> {
    let full = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, full)| full);
    let unknown =
        || format!("unknown command {}{}", words::quoted(name), words::suggestion(name, all().map(Command::name)));
    all().find(|command| command.name() == full).ok_or_else(unknown)
}

/// Whether a command line runs the command with this name.
pub fn is_named(line: &str, name: &str) -> bool {
    parse(line).is_ok_and(|(command, _)| command.name() == name)
}

pub(super) fn parse(line: &str) -> Outcome<(&'static Command, Args)> {
    let mut words = args::split(line.trim_start().trim_start_matches(':'))?;
    if words.is_empty() {
        return Err("the command is empty".to_owned());
    }
    let command = named(&words.remove(0))?;
    Ok((command, Args::new(words, command.usage)?))
}

impl Command {
    const fn new(usage: &'static str, doc: &'static str, run: fn(&mut Editor, &Args) -> Outcome) -> Self {
        Self { usage, doc, undo: Undo::Nothing, run }
    }

    /// A command that changes the sheet.
    const fn edit(usage: &'static str, doc: &'static str, run: fn(&mut Editor, &Args) -> Outcome) -> Self {
        Self { usage, doc, undo: Undo::Step, run }
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// Whether it needs the worker's answers.
    pub(super) fn reads_faults(&self) -> bool {
        [faults::COMMANDS, stepping::COMMANDS]
            .iter()
            .any(|group| group.iter().any(|command| command.usage == self.usage))
    }
}

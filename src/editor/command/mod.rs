//! Commands as values. A line is parsed once, and keys, the mouse, menus, forms and `repeat` all
//! hold the result.
//!
//! This module only describes commands. `handlers` carries them out.

mod list;
mod options;
mod param;
mod values;
mod wire_choice;
mod words;

use std::path::PathBuf;
use std::str::FromStr;

pub(super) use list::with_commands;
pub(crate) use options::{FloorChange, GenerateOptions, LevelChange, Pairs, ThingKeys};
pub(crate) use param::{Rest, Slot, Suggest};
pub(crate) use values::*;
pub(crate) use wire_choice::WireChoice;
pub(crate) use words::quote;

use super::{Messages, Outcome, Panel};
use crate::edit::NameSort;
use crate::exchange::{ExportFormat, ImportOptions};
use crate::sheet::words::{quoted, suggestion};
use crate::sheet::{Axis, Direction, Id, Length, Square, Terrain};
use param::Param;
use words::Words;

/// What is known of a command apart from its arguments.
pub struct CommandInfo {
    pub name: &'static str,
    doc: &'static str,
    pub(super) kind: CommandKind,
    pub reads_faults: bool,
    slots: fn() -> Vec<Slot>,
    parse: fn(&mut Words) -> Outcome<Command>,
}

/// How a command takes part in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CommandKind {
    /// `repeat` ignores it.
    Other,
    /// One undo step, which `repeat` does again.
    Edit,
    /// An edit that shares its undo step with the strokes just before it.
    Stroke,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

macro_rules! declare {
    ($($heading:literal, reads_faults: $reads_faults:literal { $(
        $(#[doc = $doc:literal])+
        $name:literal $variant:ident $(($($param:ident: $type:ty),+))? => $handler:path $(, $kind:ident)?;
    )+ })+) => {
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub enum Command {
            $($($(#[doc = $doc])+ $variant $(($($type),+))?,)+)+
        }

        /// The commands under their headings, in the order of the help page.
        pub static GROUPS: &[(&str, &[CommandInfo])] = &[$(($heading, &[$(CommandInfo {
            name: $name,
            doc: concat!($($doc),+),
            kind: [$(CommandKind::$kind,)? CommandKind::Other][0],
            reads_faults: $reads_faults,
            slots: || [$($(<$type>::slots()),+)?].into_iter().flat_map(|slots: Vec<Slot>| slots).collect(),
            parse: |_words| Ok(Command::$variant $(($(<$type>::read(_words)?),+))?),
        }),+])),+];

        impl Command {
            pub fn name(&self) -> &'static str {
                match self {
                    $($(Self::$variant { .. } => $name,)+)+
                }
            }
        }
    };
}

with_commands!(declare);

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

impl CommandInfo {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|(_, commands)| commands.iter())
    }

    pub fn named(name: &str) -> Outcome<&'static Self> {
        let full = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, full)| full);
        let names = Self::all().map(|info| info.name);
        let found = Self::all().find(|info| info.name == full);
        found.ok_or_else(|| format!("unknown command {}{}", quoted(name), suggestion(name, names)))
    }

    pub fn doc(&self) -> &'static str {
        self.doc.trim_start()
    }

    /// One for each word that may follow the name.
    pub(crate) fn slots(&self) -> Vec<Slot> {
        (self.slots)()
    }

    /// Such as `go DIRECTION [N]`. Capitals stand for a value, `|` separates choices, and brackets
    /// are optional.
    pub fn usage(&self) -> String {
        self.slots().iter().fold(self.name.to_owned(), |usage, slot| format!("{usage} {slot}"))
    }
}

impl Command {
    /// The command that does this one so many times at once, if there is one.
    pub(in crate::editor) fn counted(&self, times: usize) -> Option<Self> {
        let with_count = match self {
            Self::InsertRows(None) => Self::InsertRows,
            Self::InsertColumns(None) => Self::InsertColumns,
            Self::DeleteRows(None) => Self::DeleteRows,
            Self::DeleteColumns(None) => Self::DeleteColumns,
            _ => return None,
        };
        Some(with_count(Some(Count(times))))
    }

    pub(crate) fn info(&self) -> &'static CommandInfo {
        CommandInfo::named(self.name()).expect("the enum and the table are made from one list")
    }
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let words = words::split(line.trim_start().trim_start_matches(':')).map_err(ParseError)?;
        let Some((name, arguments)) = words.split_first() else {
            return Err(ParseError("the command is empty".to_owned()));
        };
        if let Ok(square) = words.concat().parse() {
            return Ok(Self::Goto(PlaceArg::Square(square)));
        }
        let info = CommandInfo::named(name).map_err(ParseError)?;
        let slots = info.slots();
        let usage = info.usage();
        if let Some(extra) =
            arguments.get(slots.len()).filter(|_| !slots.iter().any(|slot| slot.repeats))
        {
            return Err(ParseError(format!("{} is one word too many for: {usage}", quoted(extra))));
        }
        (info.parse)(&mut Words::new(arguments, &usage)).map_err(ParseError)
    }
}

impl From<ParseError> for String {
    fn from(error: ParseError) -> Self {
        error.to_string()
    }
}

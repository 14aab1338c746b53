//! What can stand in front of the map and take the keys. These are values; `input` gives them their
//! keys.

mod form;
mod menu;
mod picker;

pub(crate) use form::{Form, FormRow, ThingField};
pub(crate) use menu::{Menu, MenuItem};
pub(crate) use picker::{Picker, Suggestion};
use std::sync::Arc;

use tui_input::Input;

use super::command::CommandInfo;
use super::{Command, Effect};
use crate::checks::Fault;
use crate::edit::Stamp;
use crate::sheet::{OwnKind, ThingKey};

pub enum Overlay {
    Prompt(Prompt),
    Menu(Menu),
    Form(Form),
    Page(Page),
    Question(Question),
}

/// What picking a menu's item or a question's answer does.
#[derive(Clone)]
pub enum Choice {
    Nothing,
    Run(Command),
    /// Goes ahead with what a question was asked about.
    Confirm(Effect),
    /// Jumps to a thing, which may have no id to name it by.
    Thing(ThingKey),
    Fault(Fault),
    /// Has the user point at where it goes.
    Stamp(Arc<Stamp>),
}

/// The `:` line.
pub struct Prompt {
    pub input: Input,
    pub picker: Picker,
    /// How many lines back in the history it shows.
    pub(super) back: usize,
}

/// Text to read.
pub struct Page {
    pub title: String,
    pub rows: Vec<PageRow>,
    /// In lines of the screen.
    pub scroll: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum PageRow {
    Heading(String),
    Text(String),
    /// A row of a table, which is never wrapped.
    Verbatim(String),
    /// A short term, and what there is to say about it.
    Entry(String, String),
    /// Every glyph with its meaning, those of the game's own kinds too. The screen fills it in from
    /// the theme.
    Legend(Vec<Arc<OwnKind>>),
}

/// A choice made with one key. Esc chooses nothing.
pub struct Question {
    pub text: String,
    /// Each with its key and its label.
    pub answers: Vec<(char, &'static str, Choice)>,
}

impl Overlay {
    pub(super) fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Menu(_) | Self::Form(_))
    }
}

impl Prompt {
    /// The command whose arguments are being typed.
    pub fn command(&self) -> Option<&'static CommandInfo> {
        CommandInfo::named(self.input.value().trim_start().split_once(' ')?.0).ok()
    }
}

impl Page {
    pub fn new(title: impl Into<String>, rows: Vec<PageRow>) -> Self {
        Self { title: title.into(), rows, scroll: 0 }
    }
}

impl PageRow {
    /// For a caller with no screen.
    pub fn plain(&self) -> String {
        match self {
            Self::Heading(text) | Self::Text(text) | Self::Verbatim(text) => text.clone(),
            Self::Entry(term, text) => format!("{term:<16} {text}"),
            Self::Legend(_) => String::new(),
        }
    }
}

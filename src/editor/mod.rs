//! The editor as a state machine: cursor, viewport, modes, commands and keymap, with its own key and mouse types.
//!
//! Keys, the mouse, the `:` line and `apply` all run the commands of one table. A command never touches the disk or the
//! terminal: it leaves an [`Effect`], which a [`Desk`] or the screen performs.

mod args;
mod catch_up;
pub mod commands;
mod complete;
mod config;
mod cursor;
mod desk;
mod effect;
mod form;
pub mod help;
mod hints;
mod input;
pub mod inspect;
mod job;
mod key;
mod keymap;
mod menu;
mod mode;
mod mouse;
mod overlay;
mod probe;
mod prompt;
mod run;
mod typed;
mod view;

pub use complete::Picker;
pub use config::Config;
pub use cursor::Selection;
pub use desk::{Desk, Request, Work};
pub use effect::{Effect, Source};
pub use form::Form;
pub use hints::hints;
pub use job::{Answer, Job};
pub use key::{Code, Key};
pub use keymap::{Context, Keymap};
pub use menu::Menu;
pub use mode::{Aim, Mode};
pub use mouse::{Button, Mouse};
pub use overlay::{Overlay, Page, Question, Row};
pub use probe::Probe;
pub use prompt::Prompt;
pub use view::{Messages, Panel, View, Zoom};

use crate::checks::{CheckedDocument, Fault, Revision};
use crate::edit::paint::Brush;
use crate::edit::{Clip, SeededRng};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Landmarks, Place, Square, Terrain, ThingKey};
use crate::travel::Reach;

/// Nothing, or why a command did nothing.
pub type Outcome<T = ()> = Result<T, String>;

pub struct Editor {
    pub checked: CheckedDocument,
    /// What the top bar calls the sheet.
    pub title: String,
    pub cursor: Place,
    pub selection: Option<Selection>,
    pub brush: Brush,
    pub view: View,
    pub mode: Mode,
    /// The monster being stepped about, which is kept while the user draws.
    pub probe: Option<Probe>,
    /// The last one has the keys.
    pub overlays: Vec<Overlay>,
    /// What the last command had to say.
    pub status: Option<Status>,
    /// What is wrong with the files, for as long as it is.
    pub trouble: Option<String>,
    /// Says that the file or its rules have a newer version than the screen, for as long as they do.
    pub change_on_disk: Option<String>,
    /// Why unsaved work is not being kept for recovery, for as long as it is not.
    pub not_kept: Option<String>,
    /// Whether the worker has only just begun, so that saying so would be a flicker.
    pub is_wait_brief: bool,
    waiting_question: Option<Question>,
    pub keymap: Keymap,
    /// The fault that was last jumped to. It may be gone, and is only ever used through `CheckedDocument::case`.
    pub focus: Option<Fault>,
    pub is_playing: bool,
    /// The sheets and themes that completion offers.
    pub catalogue: complete::Catalogue,
    /// Which of the things on one square the commands mean.
    chosen: Option<ThingKey>,
    /// Set while the screen holds the only copy, because the file is gone or broken.
    is_adrift: bool,
    /// Set while a command runs that the user has said may throw changes away.
    is_discarding: bool,
    /// Set while a command runs that has no screen to show a preview on.
    is_unattended: bool,
    clip: Option<Clip>,
    rng: SeededRng,
    typing: input::Typing,
    drag: Option<mouse::Drag>,
    is_stroking: bool,
    last_edit: Option<(String, usize)>,
    typed_lines: Vec<String>,
    effects: Vec<Effect>,
    /// Each floor and its drift, when the cursor and the rest last caught up with the sheet.
    floors_seen: (Revision, Landmarks),
    dropped_steps_seen: usize,
    asked: job::Asked,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    pub text: String,
    pub is_error: bool,
}

impl Editor {
    /// `seed` is for new ids. It should differ from run to run, or two branches would make the same ones.
    pub fn new(checked: CheckedDocument, title: String, seed: u64) -> Self {
        let first = &checked.sheet().floors[0];
        let open = first.grid.nearest_open(Square::default()).unwrap_or_default().on(first.handle);
        let floors_seen = (checked.revision(), Landmarks::of(checked.sheet()));
        Self {
            cursor: checked.plan().start().map_or(open, |(_, start)| start.place()),
            checked,
            title,
            selection: None,
            brush: Terrain::Floor.into(),
            view: View::default(),
            mode: Mode::Draw,
            probe: None,
            overlays: Vec::new(),
            status: None,
            trouble: None,
            change_on_disk: None,
            not_kept: None,
            is_wait_brief: false,
            waiting_question: None,
            keymap: Keymap::default(),
            focus: None,
            is_playing: false,
            catalogue: complete::Catalogue::default(),
            chosen: None,
            is_adrift: false,
            is_discarding: false,
            is_unattended: false,
            clip: None,
            rng: SeededRng::new(seed),
            typing: input::Typing::default(),
            drag: None,
            is_stroking: false,
            last_edit: None,
            typed_lines: Vec::new(),
            effects: Vec::new(),
            floors_seen,
            dropped_steps_seen: 0,
            asked: job::Asked::default(),
        }
    }

    /// An editor on another sheet that keeps what belongs to the user: the clipboard, the keys and the layout.
    fn carried_over(&mut self, checked: CheckedDocument, title: String) -> Self {
        Self {
            clip: self.clip.take(),
            not_kept: self.not_kept.take(),
            keymap: self.keymap.clone(),
            view: self.view.fresh(),
            typed_lines: std::mem::take(&mut self.typed_lines),
            catalogue: std::mem::take(&mut self.catalogue),
            asked: self.asked.moved_on(),
            ..Self::new(checked, title, self.rng.below(usize::MAX) as u64)
        }
    }

    pub fn plan(&self) -> &Plan {
        self.checked.plan()
    }

    /// The floor that the cursor is on.
    pub fn floor(&self) -> FloorPlan<'_> {
        self.plan().floor(self.cursor.floor)
    }

    /// The monster, while the editor is in monster mode.
    pub fn monster(&self) -> Option<&Probe> {
        self.probe.as_ref().filter(|_| matches!(self.mode, Mode::Monster))
    }

    /// All that the monster can reach, while that is shown.
    pub fn reach(&self) -> Option<&Reach> {
        self.monster()?.reach.as_ref()
    }

    /// The key that runs a command line just now, or else the line as it would be typed.
    pub fn key_for(&self, line: &str) -> String {
        self.keymap.key_for(self.mode.context(), line)
    }

    /// Whether quitting now would lose something.
    pub fn has_unsaved_work(&self) -> bool {
        self.checked.document().is_modified() || self.is_adrift
    }

    /// What the commands have asked for since this was last called.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.status = Some(Status { text: text.into(), is_error: false });
    }

    /// Adds to whatever the status line says.
    pub fn say_also(&mut self, more: String) {
        match &mut self.status {
            Some(status) => status.text += &format!("; {more}"),
            None => self.say(more),
        }
    }

    /// Shows a failure, if this is one.
    pub fn report(&mut self, outcome: Outcome) {
        if let Err(text) = outcome {
            self.status = Some(Status { text, is_error: true });
        }
    }
}

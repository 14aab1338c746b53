//! The editor as a state machine. It knows no terminal and no disk.
//!
//! A key goes down this list, and each part uses only those below it:
//!
//! | Module | Job |
//! | --- | --- |
//! | `input` | turns a key or a click into a [`Command`], through the keymap or the overlay in front |
//! | `handlers` | carries a command out |
//! | `complete`, `help`, `hints`, `inspect`, `preview`, `roster`, `job`, `pace_job` | read the state, for the screen and the worker |
//! | `state` | the [`Editor`] |
//! | `overlay`, `keymap`, `effect`, `command`, `samples` | the values that it holds |
//!
//! A command that needs a file or the terminal leaves an [`Effect`]. Whoever performs that answers
//! with [`Reply`]s.

pub(crate) mod command;
mod complete;
mod config;
mod effect;
mod handlers;
pub(crate) mod help;
mod hints;
mod input;
pub(crate) mod inspect;
mod job;
mod key;
mod keymap;
mod kinds;
mod overlay;
mod pace_job;
mod preview;
mod reply;
pub(crate) mod roster;
mod samples;
mod state;
mod thing_text;

pub use command::Command;
pub use config::{Config, KnownNames};
pub use effect::{Effect, SheetSource};
pub(crate) use hints::hints;
pub use input::Mouse;
pub(crate) use job::{Job, JobKey, JobResult};
pub use key::{Code, Key};
pub(crate) use keymap::Context;
pub use keymap::Keymap;
pub use overlay::Overlay;
pub(crate) use overlay::{Choice, Form, Menu, MenuItem, Page, PageRow, Picker, Prompt, Question};
pub(crate) use pace_job::{PaceJob, PaceJobKey, PaceResult};
pub(crate) use preview::Preview;
pub use preview::preview;
pub(crate) use reply::Reply;
pub use samples::SAMPLES;
pub(crate) use state::PenTip;
pub use state::{Button, Editor, Mode};
pub(crate) use state::{
    ChangeReport, DiskChange, FloorSet, Gesture, GroupRule, Messages, OpenSheet, OrderReport,
    PaceReport, Panel, RefugeReport, Selection, SimulatedMonster, Sought, TriggerGroup, Vantage,
    View, Viewport, Zoom, facing_on,
};

/// A value, or why a command did nothing.
pub(crate) type Outcome<T = ()> = Result<T, String>;

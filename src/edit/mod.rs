//! Changes as invertible data, the one history that holds them, growth and the clipboard.
//!
//! Every edit goes through a [`Draft`], which refuses what would pass a limit and records how to
//! take back the rest.

mod action;
mod attendants;
mod brought_rules;
mod change;
mod clip;
mod clipboard;
pub(crate) mod dig;
mod document;
mod draft;
mod floors;
mod format;
mod growth;
mod history;
mod journal;
mod lines;
mod motion;
pub(crate) mod paint;
mod paste;
mod replace;
mod resolve;
mod rng;
mod spare;
mod stamp;
mod things;
mod ties;
mod walls;

pub(crate) use action::Action;
pub(crate) use clip::Clip;
pub(crate) use clipboard::Clipboard;
pub(crate) use document::{Document, Snapshot};
pub use draft::{Draft, Refusal};
pub(crate) use history::HISTORY_MIB;
pub use history::HistoryStep;
pub use lines::Lines;
pub(crate) use lines::{edge_followed, is_obstacle};
pub(crate) use motion::{Motion, Turn};
pub(crate) use paste::{ClipSite, RockLaid};

pub(crate) use replace::{NameSite, NameSort, NameUse, name_uses};
pub use rng::SeededRng;
pub(crate) use stamp::Stamp;
pub(crate) use ties::tied_floors;

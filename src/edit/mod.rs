//! Changes as invertible data, the one history that holds them, growth and the clipboard.
//!
//! Every edit goes through a [`Draft`], which refuses what would pass a limit and records how to
//! take back the rest.

mod action;
mod brought_rules;
mod change;
mod clip;
mod clipboard;
pub mod dig;
mod document;
mod draft;
mod floors;
mod format;
mod growth;
mod history;
mod journal;
mod motion;
pub mod paint;
mod paste;
mod resolve;
mod rng;
mod stamp;
mod things;
mod ties;

pub use action::Action;
pub use clip::Clip;
pub use clipboard::Clipboard;
pub use document::{Document, Snapshot};
pub use draft::{Draft, Refusal};
pub use history::{HISTORY_MIB, HistoryStep};
pub use motion::{Motion, Turn};
pub use paste::{BlockMove, ClipSite, RockLaid};
pub use rng::SeededRng;
pub use stamp::Stamp;
pub use ties::tied_floors;

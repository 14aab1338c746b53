//! Reads a sheet from bytes, remembering where each part is written, and writes it back.
//!
//! Saving keeps the author's layout and comments. [`read`] keeps the file as a [`Baseline`], and
//! [`Baseline::write`] replaces only the parts that have changed.

mod arrange;
mod baseline;
mod comments;
mod cut;
pub mod emit;
mod encoding;
mod fast_path;
mod fragment;
mod git_markers;
mod inline;
mod new_tables;
mod outline;
mod patch;
mod position;
mod read;
mod read_floor;
mod read_layer;
mod rows;
mod settings;
mod syntax_hints;
mod write;

pub use baseline::{Baseline, Owner};
pub use comments::CommentEdits;

pub use encoding::decode;
pub use position::{Position, ReadError};
pub use read::read;
pub use settings::Settings;
pub use write::print;

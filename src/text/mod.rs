//! Reads a sheet from bytes, remembering where each part is written, and writes it back.
//!
//! Saving keeps the author's layout and comments. [`read`] keeps the file as a [`Baseline`], and
//! [`Baseline::write`] replaces only the parts that have changed.
//!
//! A *statement* is one header or one `key = value` pair. A *block* is a header with its pairs and
//! the comments above it. The *source* of a value is its text in the file, with quotes or brackets.

mod arrange;
mod baseline;
mod comment;
mod comment_edits;
mod comment_splice;
mod cut;
pub(crate) mod emit;
mod encoding;
mod fast_path;
mod fragment;
mod git_markers;
mod inline;
mod key_edit;
mod multiset;
mod new_tables;
mod outline;
mod patch;
mod position;
mod read;
mod read_expect;
mod read_floor;
mod read_layer;
mod read_root;
mod read_thing;
mod rows;
mod settings;
mod syntax_hints;
mod table_edits;
mod write;
mod write_layer;

pub(crate) use baseline::{Baseline, Owner};
pub(crate) use comment_edits::CommentEdits;
pub(crate) use encoding::decode;
pub(crate) use position::{Position, ReadError};
pub use read::read;
pub use settings::Settings;
pub use write::print;

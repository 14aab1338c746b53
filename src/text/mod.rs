//! Reads a sheet from bytes, remembering where each part is written, and writes it back.
//!
//! Saving keeps the author's layout and comments. [`read`] keeps the file as a [`Baseline`], and [`Baseline::write`]
//! replaces only the parts that have changed.

mod arrange;
mod baseline;
mod cut;
pub mod emit;
mod encoding;
mod fast_path;
mod fragment;
mod inline;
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

pub use baseline::Baseline;

pub use encoding::decode;
pub use position::{Position, ReadError};
pub use read::read;
pub use settings::Settings;
pub use write::print;

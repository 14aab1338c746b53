//! Bytes to a sheet with its spans, and back.
//!
//! A sheet is its author's text. [`read`] keeps the bytes as a [`Baseline`], and [`Baseline::write`] splices in only
//! what differs from it.

mod arrange;
mod baseline;
mod cut;
pub mod emit;
mod encoding;
mod inline;
mod outline;
mod patch;
mod piece;
mod plain;
mod position;
mod read;
mod read_floor;
mod read_layer;
mod rows;
mod settings;
mod slips;
mod write;

pub use baseline::Baseline;

pub use encoding::decode;
pub use position::{Position, ReadError};
pub use read::read;
pub use settings::Settings;
pub use write::print;

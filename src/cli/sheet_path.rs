//! Parses the path of a sheet on the command line.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::store;

/// Takes `crypt` for the `crypt.sheet.toml` that `new crypt` made. A name that finds nothing stays
/// as it was typed.
pub(crate) fn parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|typed| {
        Some(store::with_extension(&typed)).filter(|path| path.exists()).unwrap_or(typed)
    })
}

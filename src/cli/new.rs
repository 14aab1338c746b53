//! `crawlspace new`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, output};
use crate::sheet::{Size, words};
use crate::store;

/// Write a new sheet: one room, with a start
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace new crypt.sheet.toml --size 32x20")]
pub struct Args {
    file: PathBuf,
    /// In squares, with the walls [default: 16x10]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Overwrite the file if it is there
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    store::create(&args.file, store::new_sheet(&args.file, args.size).as_bytes(), args.force)?;
    output::say(format_args!("wrote {}", words::printable(&args.file.to_string_lossy())))?;
    Ok(Status::Done)
}

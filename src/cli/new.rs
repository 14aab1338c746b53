//! `crawlspace new`.

use std::path::PathBuf;

use anyhow::Result;

use super::{ExitStatus, output};
use crate::sheet::{Size, words};
use crate::store;

/// Write a new sheet: one room, with a start
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace new crypt.sheet.toml --size 32x20")]
pub(crate) struct NewArgs {
    file: PathBuf,
    /// In squares, with the walls [default: 16x10]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Overwrite the file if it is there
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &NewArgs) -> Result<ExitStatus> {
    let path = store::with_extension(&args.file);
    store::create(&path, store::new_sheet(&path, args.size).as_bytes(), args.force)?;
    output::print_line(format_args!("wrote {}", words::printable(&path.to_string_lossy())))?;
    Ok(ExitStatus::Done)
}

//! `crawlspace export`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{ExitStatus, output, warnings};
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::store;

/// Write a sheet as a game's plan, constants or blockout, as a picture, or as a Tiled map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace export crypt.sheet.toml --to json -o crypt.json --overwrite
  crawlspace export crypt.sheet.toml --to glb -o crypt.glb
  crawlspace export crypt.sheet.toml --to svg --floor 2 > cellar.svg")]
pub struct ExportArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// json, gdscript, glb, svg or tiled
    #[arg(long, value_name = "FORMAT")]
    to: ExportFormat,
    /// Write here instead of printing; glb needs it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only this floor [default: all]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// Overwrite the output file; json and glb still refuse a sheet with errors
    #[arg(long)]
    overwrite: bool,
    /// Overwrite the output file, and write json or glb even if the sheet has errors
    #[arg(long)]
    force: bool,
}

pub fn run(args: &ExportArgs) -> Result<ExitStatus> {
    if args.output.is_none() && !args.to.is_text() {
        bail!("{} is not text, so it is not printed; name a file with -o", args.to.name());
    }
    output::ensure_not_input(&args.file, args.output.as_deref())?;
    let mut opened = if args.to.needs_checks() { store::open_checked(&args.file) } else { store::open(&args.file) }?;
    warnings::warn_of_unknown_keys(&opened);
    let file = args.file.display();
    match exchange::export(&mut opened.checked, args.to, &ExportOptions { floor: args.floor, force: args.force }) {
        Ok(bytes) => output::write_or_print(&bytes, args.output.as_deref(), args.overwrite || args.force)
            .map(|()| ExitStatus::Done),
        Err(error @ ExportError::Faulty(_)) => {
            output::print_error(format_args!("error: {file}: {error}; `check` lists them, and --force exports anyway"));
            Ok(ExitStatus::Faulty)
        }
        Err(error) => bail!("{file}: {error}"),
    }
}

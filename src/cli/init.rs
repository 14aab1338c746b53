//! `crawlspace init`.

use std::path::Path;

use anyhow::Result;

use super::{ExitStatus, output};
use crate::store::{self, Project};

/// Write a commented crawlspace.toml here, for your game's measures, door rules and monsters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cd levels && crawlspace init")]
pub struct InitArgs {
    /// Overwrite the file if it is there
    #[arg(long)]
    force: bool,
}

pub fn run(args: &InitArgs) -> Result<ExitStatus> {
    store::create(Path::new(Project::FILE_NAME), Project::template().as_bytes(), args.force)?;
    output::print_line(format_args!("wrote {}", Project::FILE_NAME))?;
    Ok(ExitStatus::Done)
}

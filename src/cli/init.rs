//! `crawlspace init`.

use std::path::Path;

use anyhow::{Context, Result};

use super::{ExitStatus, output};
use crate::store::git::Repository;
use crate::store::{self, Project};

/// Write a commented crawlspace.toml here, for your game's measures, door rules and monsters; or
/// set git up for sheets
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cd levels && crawlspace init\n  crawlspace init --git")]
pub(crate) struct InitArgs {
    /// Overwrite the file if it is there
    #[arg(long)]
    force: bool,
    /// Instead, have this clone of the repository merge sheets with crawlspace. It is safe to run
    /// again
    #[arg(long)]
    git: bool,
}

pub(crate) fn run(args: &InitArgs) -> Result<ExitStatus> {
    if args.git {
        let program = std::env::current_exe().context("cannot find this program's own path")?;
        let is_new = Repository::around(Path::new("."))?.set_up(&program)?;
        output::print_line("git now merges sheets with crawlspace, in this clone")?;
        output::print_line("`git difftool -y -t crawlspace` says what has changed in them")?;
        if is_new {
            output::print_line(
                "commit .gitattributes, and have everyone run `crawlspace init --git` in their own clone",
            )?;
        }
        return Ok(ExitStatus::Done);
    }
    store::create(Path::new(Project::FILE_NAME), Project::template().as_bytes(), args.force)?;
    output::print_line(format_args!("wrote {}", Project::FILE_NAME))?;
    Ok(ExitStatus::Done)
}

//! `crawlspace init`.

use std::path::Path;

use anyhow::{Context, Result};

use super::{ExitStatus, init_godot, output};
use crate::store::git::Repository;
use crate::store::{self, Project};

/// Write a commented crawlspace.toml here, for your game's measures, door rules and monsters; or
/// set git or a Godot project up for sheets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cd levels && crawlspace init\n  crawlspace init --git\n  cd my-game && crawlspace init --godot"
)]
pub(crate) struct InitArgs {
    /// Overwrite the file if it is there, or an add-on that has been edited
    #[arg(long)]
    force: bool,
    /// Instead, have this clone of the repository merge sheets with crawlspace. It is safe to run
    /// again
    #[arg(long)]
    git: bool,
    /// Instead, write and enable the add-on that imports sheets into this Godot 4 project. Run it
    /// again to update
    #[arg(long, conflicts_with = "git")]
    godot: bool,
}

pub(crate) fn run(args: &InitArgs) -> Result<ExitStatus> {
    if args.godot {
        init_godot::run(args.force)?;
        return Ok(ExitStatus::Done);
    }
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

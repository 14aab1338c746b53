//! `crawlspace completions`.

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Status, output};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace completions bash > ~/.local/share/bash-completion/completions/crawlspace
  crawlspace completions fish > ~/.config/fish/completions/crawlspace.fish")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    // Through a buffer, because `clap_complete` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "crawlspace", &mut script);
    output::deliver(&script, None, false)?;
    Ok(Status::Done)
}

//! The command line: one file a subcommand.

mod apply;
mod check;
mod completions;
mod edit;
mod explain;
mod export;
mod fit;
mod generate;
mod import;
mod init;
mod journey;
mod new;
mod output;
mod painter;

mod registry;
mod report;
mod route;
mod sheet_path;
mod slips;
mod snippet;
mod walk;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::sheet::words;
use crate::store::WorkingFolder;

/// A terminal level editor for grid dungeons with real heights, which checks them as you draw.
#[derive(Parser)]
#[command(
    name = "crawlspace",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 100,
    after_help = "\
Examples:
  crawlspace                      choose a sample, a sheet under this folder, or a new one
  crawlspace crypt.sheet.toml     edit a sheet, or start it
  crawlspace check levels         check every sheet in a folder
  crawlspace route crypt.sheet.toml --monster ogre --from gate --to altar

Exit status: 0 done; 1 the sheet has errors; 2 bad usage, or a file that cannot be read or written."
)]
struct Cli {
    #[command(flatten)]
    edit: edit::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Explain(explain::Args),
    Walk(walk::Args),
    Route(route::Args),
    Fit(fit::Args),
    Registry(registry::Args),
    Apply(apply::Args),
    New(new::Args),
    Init(init::Args),
    Generate(generate::Args),
    Import(import::Args),
    Export(export::Args),
    Completions(completions::Args),
}

/// How a command ended. The numbers are the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    Faulty = 1,
    Refused = 2,
}

/// Runs the program on the process's own arguments.
pub fn main() -> ExitCode {
    if std::env::current_dir().is_err() {
        WorkingFolder::current().enter();
    }
    if let Some(complaint) = mistyped_command() {
        output::complain(complaint);
        return ExitCode::from(Status::Refused as u8);
    }
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => edit::run(cli.edit),
        Some(Command::Apply(args)) => apply::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Walk(args)) => walk::run(&args),
        Some(Command::Route(args)) => route::run(&args),
        Some(Command::Fit(args)) => fit::run(&args),
        Some(Command::Registry(args)) => registry::run(&args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Init(args)) => init::run(&args),
        Some(Command::Generate(args)) => generate::run(&args),
        Some(Command::Import(args)) => import::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Completions(args)) => completions::run(&args),
    };
    let status = outcome.unwrap_or_else(|error| {
        output::complain(format_args!("error: {error:#}"));
        Status::Refused
    });
    ExitCode::from(status as u8)
}

/// A first word that is no command is taken as a file, so `chek a.sheet.toml` would be blamed on its second word.
fn mistyped_command() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let (word, cli) = (arguments.next()?, Cli::command());
    arguments.next().filter(|next| {
        next != "--theme" && cli.find_subcommand(&word).is_none() && !std::path::Path::new(&word).exists()
    })?;
    let meant = words::probably(&word, cli.get_subcommands().map(clap::Command::get_name))?;
    Some(format!("error: unknown command {}; did you mean `{meant}`?", words::quoted(&word)))
}

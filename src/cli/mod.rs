//! The command line: one file a subcommand.

mod apply;
mod build;
mod check;
mod completions;
mod diff;
mod edit;
mod explain;
mod export;
mod fit;
mod generate;
mod godot_level;
mod import;
mod init;
mod init_godot;
mod levels;
mod merge;
mod new;
mod output;
mod styler;
mod travel_query;

mod pace;
mod pace_chart;
mod play;
mod registry;
mod replay;
mod report;
mod route;
mod sheet_path;
mod snippet;
mod solve;
mod summary;
mod view;
mod walk;
mod warnings;
mod watch;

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
    edit: edit::EditArgs,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    Check(check::CheckArgs),
    Explain(explain::ExplainArgs),
    Walk(walk::WalkArgs),
    Route(route::RouteArgs),
    Solve(solve::SolveArgs),
    Pace(pace::PaceArgs),
    Replay(replay::ReplayArgs),
    Play(play::PlayArgs),
    Fit(fit::FitArgs),
    View(view::ViewArgs),
    Registry(registry::RegistryArgs),
    Apply(apply::ApplyArgs),
    Diff(diff::DiffArgs),
    Merge(merge::MergeArgs),
    #[command(hide = true)]
    GitDiff(diff::GitDiffArgs),
    New(new::NewArgs),
    Init(init::InitArgs),
    Generate(generate::GenerateArgs),
    Import(import::ImportArgs),
    Export(export::ExportArgs),
    #[command(hide = true)]
    GodotLevel(godot_level::GodotLevelArgs),
    Completions(completions::CompletionsArgs),
}

/// How a command ended. The numbers are the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ExitStatus {
    Done = 0,
    Faulty = 1,
    Refused = 2,
}

/// Runs the program on the process's own arguments.
pub fn main() -> ExitCode {
    if std::env::current_dir().is_err() {
        WorkingFolder::current().enter();
    }
    if let Some(message) = mistyped_command() {
        output::print_error(message);
        return ExitCode::from(ExitStatus::Refused as u8);
    }
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => edit::run(cli.edit),
        Some(CliCommand::Apply(args)) => apply::run(&args),
        Some(CliCommand::Check(args)) => check::run(&args),
        Some(CliCommand::Explain(args)) => explain::run(&args),
        Some(CliCommand::Walk(args)) => walk::run(&args),
        Some(CliCommand::Route(args)) => route::run(&args),
        Some(CliCommand::Solve(args)) => solve::run(&args),
        Some(CliCommand::Pace(args)) => pace::run(&args),
        Some(CliCommand::Replay(args)) => replay::run(&args),
        Some(CliCommand::Play(args)) => play::run(&args),
        Some(CliCommand::Fit(args)) => fit::run(&args),
        Some(CliCommand::View(args)) => view::run(&args),
        Some(CliCommand::Registry(args)) => registry::run(&args),
        Some(CliCommand::Diff(args)) => diff::run(&args),
        Some(CliCommand::Merge(args)) => merge::run(&args),
        Some(CliCommand::GitDiff(args)) => diff::run_for_git(&args),
        Some(CliCommand::New(args)) => new::run(&args),
        Some(CliCommand::Init(args)) => init::run(&args),
        Some(CliCommand::Generate(args)) => generate::run(&args),
        Some(CliCommand::Import(args)) => import::run(&args),
        Some(CliCommand::Export(args)) => export::run(&args),
        Some(CliCommand::GodotLevel(args)) => godot_level::run(&args),
        Some(CliCommand::Completions(args)) => completions::run(&args),
    };
    let status = outcome.unwrap_or_else(|error| {
        output::print_error(format_args!("error: {error:#}"));
        ExitStatus::Refused
    });
    ExitCode::from(status as u8)
}

/// Suggests a subcommand for a mistyped one. clap would take `chek` in `chek a.sheet.toml` as a
/// file, and then report the second word as the mistake.
fn mistyped_command() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let word = arguments.next()?;
    let cli = Cli::command();
    arguments.next().filter(|next| {
        next != "--theme"
            && cli.find_subcommand(&word).is_none()
            && !std::path::Path::new(&word).exists()
    })?;
    let meant = words::probably(&word, cli.get_subcommands().map(clap::Command::get_name))?;
    Some(format!("error: unknown command {}; did you mean `{meant}`?", words::quoted(&word)))
}

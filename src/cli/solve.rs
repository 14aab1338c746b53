//! `crawlspace solve`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::output::{self, OutputFormat};
use super::{ExitStatus, warnings};
use crate::sheet::words;
use crate::travel::Cancel;
use crate::travel::play::{Fights, Playthrough};

/// Find a play from the start to an exit
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crawlspace solve crypt.sheet.toml

Moves are N, E, S and W for steps, > for stairs, p to pull, t to take a weight and d to put one down.
Where a square has several flights or switches, >2 and p2 mean the second in the file.
The exit status is 1 if no play to an exit was found, whether there is none or the search ran out of budget.")]
pub(crate) struct SolveArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
}

pub(crate) fn run(args: &SolveArgs) -> Result<ExitStatus> {
    let checked = warnings::open(&args.file)?.checked;
    let plan = checked.plan();
    let fights = Cancel::never(|cancel| Fights::find(plan, cancel));
    let play = fights.play(plan);
    match (args.format, &play) {
        (OutputFormat::Json, _) => output::print_line(json!({
            "solved": fights.solution.is_found(),
            "moves": play.as_ref().ok().map(Playthrough::spelled),
            "steps": play.iter().flat_map(|play| &play.steps).map(|(_, step)| step).collect::<Vec<_>>(),
            "reason": play.as_ref().err(),
        }))?,
        (OutputFormat::Text, Ok(play)) => output::with_stdout(|out| {
            let exit = plan.sheet().describe(play.path[play.moves.len()], play.path[0].floor);
            writeln!(
                out,
                "The party reaches the exit at {exit} in {}.",
                words::count(play.moves.len(), "move")
            )?;
            for (number, (_, step)) in (1..).zip(&play.steps) {
                writeln!(out, "{number:>4}. {}", words::printable(step))?;
            }
            let avoided = play.packs_avoided(plan);
            if !avoided.is_empty() {
                let names = avoided.iter().map(|pack| plan.located(plan.thing(*pack)));
                writeln!(
                    out,
                    "Optional, and not fought: {}.",
                    words::printable(&words::list(names))
                )?;
            }
            writeln!(out, "Moves: {}", play.spelled())
        })?,
        (OutputFormat::Text, Err(why)) => output::print_line(format_args!("No solution: {why}."))?,
    }
    Ok(if play.is_ok() { ExitStatus::Done } else { ExitStatus::Faulty })
}

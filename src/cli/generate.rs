//! `crawlspace generate`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result};

use super::{ExitStatus, output, warnings};
use crate::generate::{Audit, Dungeon, Options};
use crate::sheet::{Rules, Size};
use crate::store::{self, Opened};

/// Make a dungeon from a seed: the same seed, options and rules give the same sheet
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace generate --seed 7 --floors 3 -o barrow.sheet.toml
  crawlspace generate --seed 7 --puzzles -o riddle.sheet.toml
  crawlspace generate --seed 7 --floors 13 --puzzles --shared-keys -o game.sheet.toml
  crawlspace generate --audit 200")]
pub(crate) struct GenerateArgs {
    /// Any whole number from 0. An audit counts up from it, or from 1
    #[arg(long, value_name = "N", required_unless_present = "audit")]
    seed: Option<u64>,
    /// How many floors, joined by stairs
    #[arg(long, value_name = "N", default_value_t = Options::USUAL_FLOORS)]
    floors: usize,
    /// Where each floor starts, in squares; it grows where a tunnel passes its edge
    #[arg(long, value_name = "WxH", default_value_t = Options::USUAL_SIZE)]
    size: Size,
    /// Bar the way with keys, levers, weights, pits, teleporters and bosses, in a sheet of format 2
    #[arg(long)]
    puzzles: bool,
    /// With --puzzles, use the same three types of key on every floor, as many games do
    #[arg(long, requires = "puzzles")]
    shared_keys: bool,
    /// Write to this file, under the rules of its folder, instead of printing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Make this many dungeons, and report their rooms and packs by kind instead of a sheet
    #[arg(long, value_name = "RUNS", value_parser = clap::value_parser!(u32).range(1..))]
    audit: Option<u32>,
    /// Overwrite the file if it is there
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &GenerateArgs) -> Result<ExitStatus> {
    // A printed sheet uses the rules of the current folder.
    let path = args.output.as_deref().unwrap_or(Path::new("printed"));
    let blank = Opened::from_bytes(path, store::new_sheet(path, None).into_bytes())?;
    warnings::warn_of_unknown_keys(&blank);
    let rules = blank.project.rules;
    let options = Options {
        seed: args.seed.unwrap_or(1),
        floors: args.floors,
        size: args.size,
        puzzles: args.puzzles,
        shared_keys: args.shared_keys,
    };
    let text = match args.audit {
        Some(runs) => audit(options, &rules, runs)?.to_string(),
        None => {
            let dungeon = Dungeon::new(&options, &rules).map_err(Error::msg)?;
            if !dungeon.is_proven() {
                output::print_error(
                    "warning: this dungeon is too large for the checks to prove in full; `check` says what is left open",
                );
            }
            dungeon.text
        }
    };
    output::write_or_print(text.as_bytes(), args.output.as_deref(), args.force)?;
    warnings::warn_of_name(args.output.as_deref().filter(|_| args.audit.is_none()));
    Ok(ExitStatus::Done)
}

fn audit(first: Options, rules: &Arc<Rules>, runs: u32) -> Result<Audit> {
    let mut audit = Audit::new(rules);
    let bar = output::progress_bar(runs.into())?;
    for run in 0..runs {
        bar.set_position(run.into());
        let options = Options { seed: first.seed.wrapping_add(run.into()), ..first };
        audit.count(&Dungeon::new(&options, rules).map_err(Error::msg)?);
    }
    Ok(audit)
}

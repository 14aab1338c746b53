//! `crawlspace replay`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::output::{self, OutputFormat};
use super::{ExitStatus, warnings};
use crate::plan::Plan;
use crate::sheet::{Kind, Name, Place, words};
use crate::travel::Body;
use crate::travel::chase::{Balk, Chase};
use crate::travel::play::{self, Machine, PartyMove};
use crate::travel::readout::{Readout, readouts};

/// Make some moves from the start, and tell what happens
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crawlspace replay crypt.sheet.toml 'EEpSS>'

Moves are N, E, S and W for steps, > for stairs, p to work a switch or a socket, t to take a weight, d to put one down and . to wait.
Where a square has several flights, or several switches and sockets, >2 and p2 mean the second in the file.
The exit status is 1 if a move is refused.")]
pub(crate) struct ReplayArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// The moves, as `solve` and `check` print them
    moves: String,
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
}

/// The first move that could not be made.
struct RefusedMove {
    index: usize,
    /// The word that JSON gives.
    reason: &'static str,
    message: String,
}

pub(crate) fn run(args: &ReplayArgs) -> Result<ExitStatus> {
    let moves = PartyMove::read_all(&args.moves).map_err(|cause| anyhow!(cause))?;
    let checked = warnings::open(&args.file)?.checked;
    let plan = checked.plan();
    let start =
        play::start(plan).map_err(|_| anyhow!(play::why_unplayable(plan).unwrap_or_default()))?;
    let mut play = Chase::alone(plan, Machine::of(plan), start);
    let is_json = matches!(args.format, OutputFormat::Json);
    let mut trace = vec![state(plan, &play, &[])];
    let mut lines = vec![format!("The party starts at {}.", locate(plan, play.party.at))];
    let mut refused = None;
    let mut standing = readouts(plan, &play.machine, &play.party);
    for (index, &party_move) in moves.iter().enumerate() {
        match play.attempt(plan, party_move) {
            Ok(report) if is_json => trace.push(state(plan, &play, &report.phrases)),
            Ok(report) => {
                let before =
                    std::mem::replace(&mut standing, readouts(plan, &play.machine, &play.party));
                // The phrases tell of every other change.
                let is_told = |readout: &&Readout| {
                    matches!(plan.thing(readout.thing).kind, Kind::Timer | Kind::Sequence)
                        && !before.contains(readout)
                };
                let changes =
                    standing.iter().filter(is_told).map(|it| format!("({})", tell(plan, it)));
                for text in report.phrases.into_iter().chain(changes) {
                    lines.push(format!("{:>4}. {party_move}: {text}", index + 1));
                }
            }
            Err(balk) => {
                refused = Some(RefusedMove::new(plan, index, balk));
                break;
            }
        }
    }
    if is_json {
        let refused = refused
            .as_ref()
            .map(|it| json!({ "index": it.index, "reason": it.reason, "message": it.message }));
        output::print_line(json!({ "refused": refused, "trace": trace }))?;
    } else {
        if let Some(RefusedMove { index, message, .. }) = &refused {
            lines.push(format!("Move {}, {}, is refused: {message}.", index + 1, moves[*index]));
        }
        lines.push(format!(
            "After {} the party is at {}, and carries {}.",
            words::count(play.turn, "move"),
            locate(plan, play.party.at),
            play.party.inventory(&play.machine, plan)
        ));
        lines.extend(standing.iter().map(|readout| format!("  {}", tell(plan, readout))));
        for line in lines {
            output::print_line(words::printable(&line))?;
        }
    }
    Ok(if refused.is_none() { ExitStatus::Done } else { ExitStatus::Faulty })
}

impl RefusedMove {
    fn new(plan: &Plan, index: usize, balk: Balk) -> Self {
        match balk {
            Balk::Stopped(stop) => {
                let message = stop.reason.message(plan, &Body::party(plan.rules()));
                Self { index, reason: stop.reason.code(), message }
            }
            Balk::Pointless(why) => Self { index, reason: "impossible", message: why },
        }
    }
}

/// `the timer at 2,0: 4 moves left`.
fn tell(plan: &Plan, readout: &Readout) -> String {
    format!("{}: {}", plan.located(plan.thing(readout.thing)), readout.text)
}

fn locate(plan: &Plan, place: Place) -> String {
    plan.sheet().describe(place, plan.sheet().floors[0].handle)
}

/// One entry of the trace.
fn state(plan: &Plan, play: &Chase, steps: &[String]) -> Value {
    let Chase { party, machine, .. } = play;
    let gates =
        plan.sheet().things_in_order().into_iter().filter(|(_, thing)| thing.kind.is_gate());
    let open = gates.filter(|(key, _)| party.finds_open(machine, *key));
    let count = |key_type: &str| party.count_of(machine, plan, &Name::new(key_type));
    let carries: BTreeMap<_, _> =
        plan.key_types().map(|key_type| (key_type, count(key_type))).collect();
    json!({
        "at": [party.at.square.x, party.at.square.y, plan.sheet().floor_number(party.at.floor)],
        "open": open.map(|(key, _)| plan.address(key)).collect::<Vec<_>>(),
        "carries": carries,
        "weights": party.weights_carried(machine),
        "steps": steps,
    })
}

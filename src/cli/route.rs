//! `crawlspace route`.

use anyhow::{Error, Result};
use serde_json::json;

use super::output::{self, Format, json_path};
use super::{Status, journey, slips};
use crate::sheet::words;
use crate::travel::{Cancel, Walk, Way};

/// Find a monster's shortest route, across floors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace route house.sheet.toml --monster ogre --from yard --to bed --open all")]
pub struct Args {
    #[command(flatten)]
    journey: journey::Args,
}

pub fn run(Args { journey: args }: &Args) -> Result<Status> {
    let checked = slips::open(&args.file)?.checked;
    let journey = args.resolve(checked.plan()).map_err(Error::msg)?;
    let (mover, name) = (journey.mover(), &journey.body.name);
    let Way { walk: Walk { path, stop }, length } =
        Cancel::never(|cancel| mover.way(journey.from, journey.goal, cancel));
    let ends = format!("from {} to {}", journey.from.square, journey.describe(journey.to));
    match (args.format, length) {
        (Format::Json, _) => output::say(json!({
            "reached": length.is_some(),
            "length": length,
            "path": json_path(checked.sheet(), if length.is_some() { &path } else { &[] }),
            "stop": stop.map(|stop| journey.json_stop(stop)),
        }))?,
        (Format::Text, Some(length)) => {
            output::say(words::printable(&format!("{name} has a route of {length:.2} squares {ends}")))?;
            output::say(journey.spell(&path))?;
        }
        (Format::Text, None) => {
            let floor = checked.plan().floor(journey.to.floor);
            let rock = if floor.is_open(journey.to.square) {
                "only rock lies between"
            } else if floor.contains(journey.to.square) {
                "the goal is in rock"
            } else {
                "the goal is off the floor"
            };
            let why = stop
                .map_or(rock.to_owned(), |stop| format!("the way with fewest obstacles is {}", journey.refusal(stop)));
            output::say(words::printable(&format!("{name} has no route {ends}; {why}")))?;
        }
    }
    Ok(Status::Done)
}

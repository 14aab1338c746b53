//! `crawlspace walk`.

use anyhow::{Error, Result, ensure};
use serde_json::json;

use super::output::{self, Format, json_path};
use super::{Status, journey, slips};
use crate::sheet::words;

/// Walk a monster straight at a goal, as the game does, and say where it stops and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace walk crypt.sheet.toml --monster ogre --from 1,1 --to altar --open gate")]
pub struct Args {
    #[command(flatten)]
    journey: journey::Args,
}

pub fn run(Args { journey: args }: &Args) -> Result<Status> {
    let checked = slips::open(&args.file)?.checked;
    let journey = args.resolve(checked.plan()).map_err(Error::msg)?;
    ensure!(
        journey.from.floor == journey.to.floor,
        "a walk stays on one floor, and these places are on two; try `route`"
    );
    let walk = journey.mover().walk(journey.from, journey.to.square);
    if args.format == Format::Json {
        let stop = walk.stop.map(|stop| journey.json_stop(stop));
        output::say(json!({"reached": stop.is_none(), "path": json_path(checked.sheet(), &walk.path), "stop": stop}))?;
        return Ok(Status::Done);
    }
    let name = &journey.body.name;
    let outcome = match (walk.stop, walk.path.last()) {
        (None, _) => format!("{name} reaches {} in {}", journey.to.square, words::count(walk.path.len() - 1, "move")),
        (Some(stop), Some(last)) => format!("{name} stops on {}; {}", last.square, journey.refusal(stop)),
        (Some(stop), None) => format!("{name} cannot stand where it starts; {}", journey.refusal(stop)),
    };
    output::say(words::printable(&outcome))?;
    if !walk.path.is_empty() {
        output::say(journey.spell(&walk.path))?;
    }
    Ok(Status::Done)
}

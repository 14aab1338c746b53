//! `crawlspace walk`.

use anyhow::{Error, Result, ensure};
use serde_json::json;

use super::output::{self, OutputFormat, json_path};
use super::travel_query::TravelArgs;
use super::{ExitStatus, warnings};
use crate::sheet::words;

/// Walk a monster straight at a goal, as the game does, and say where it stops and why
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crawlspace walk crypt.sheet.toml --monster ogre --from 1,1 --to altar --open gate"
)]
pub(crate) struct WalkArgs {
    #[command(flatten)]
    travel: TravelArgs,
}

pub(crate) fn run(WalkArgs { travel: args }: &WalkArgs) -> Result<ExitStatus> {
    let checked = warnings::open(&args.file)?.checked;
    let query = args.resolve(checked.plan()).map_err(Error::msg)?;
    ensure!(
        query.from.floor == query.to.floor,
        "a walk stays on one floor, and these places are on two; try `route`"
    );
    let walk = query.mover().walk(query.from, query.to.square);
    if args.format == OutputFormat::Json {
        let stop = walk.stop.map(|stop| query.json_stop(stop));
        output::print_line(
            json!({"reached": stop.is_none(), "path": json_path(checked.sheet(), &walk.path), "stop": stop}),
        )?;
        return Ok(ExitStatus::Done);
    }
    let name = &query.body.name;
    let outcome = match (walk.stop, walk.path.last()) {
        (None, _) => format!(
            "{name} reaches {} in {}",
            query.to.square,
            words::count(walk.path.len() - 1, "move")
        ),
        (Some(stop), Some(last)) => {
            format!("{name} stops on {}; {}", last.square, query.describe_stop(stop))
        }
        (Some(stop), None) => {
            format!("{name} cannot stand where it starts; {}", query.describe_stop(stop))
        }
    };
    output::print_line(words::printable(&outcome))?;
    if !walk.path.is_empty() {
        output::print_line(query.describe_path(&walk.path))?;
    }
    Ok(ExitStatus::Done)
}

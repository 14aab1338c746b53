//! `crawlspace route`.

use anyhow::{Error, Result};
use serde_json::json;

use super::output::{self, OutputFormat, json_path};
use super::travel_query::TravelArgs;
use super::{ExitStatus, warnings};
use crate::sheet::words;
use crate::travel::{Cancel, Walk, Way};

/// Find a monster's shortest route, across floors
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crawlspace route house.sheet.toml --monster ogre --from yard --to bed --open all"
)]
pub(crate) struct RouteArgs {
    #[command(flatten)]
    travel: TravelArgs,
}

pub(crate) fn run(RouteArgs { travel: args }: &RouteArgs) -> Result<ExitStatus> {
    let checked = warnings::open(&args.file)?.checked;
    let query = args.resolve(checked.plan()).map_err(Error::msg)?;
    let mover = query.mover();
    let name = &query.body.name;
    let Way { walk: Walk { path, stop }, length } =
        Cancel::never(|cancel| mover.way(query.from, query.goal, cancel));
    let ends = format!("from {} to {}", query.from.square, query.describe(query.to));
    match (args.format, length) {
        (OutputFormat::Json, _) => output::print_line(json!({
            "reached": length.is_some(),
            "length": length,
            "path": json_path(checked.sheet(), if length.is_some() { &path } else { &[] }),
            "stop": stop.map(|stop| query.json_stop(stop)),
        }))?,
        (OutputFormat::Text, Some(length)) => {
            output::print_line(words::printable(&format!(
                "{name} has a route of {length:.2} squares {ends}"
            )))?;
            output::print_line(query.describe_path(&path))?;
        }
        (OutputFormat::Text, None) => {
            let floor = checked.plan().floor(query.to.floor);
            let rock = if floor.is_open(query.to.square) {
                "only rock lies between"
            } else if floor.contains(query.to.square) {
                "the goal is in rock"
            } else {
                "the goal is off the floor"
            };
            let why = stop.map_or(rock.to_owned(), |stop| {
                format!("the way with fewest obstacles is {}", query.describe_stop(stop))
            });
            output::print_line(words::printable(&format!("{name} has no route {ends}; {why}")))?;
        }
    }
    Ok(ExitStatus::Done)
}

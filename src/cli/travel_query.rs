//! The arguments that `walk` and `route` share.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{OutputFormat, json_square};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::{Body, Gates, Goal, Mover, Stop};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct TravelArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    pub file: PathBuf,
    /// A name from the rules, or `party`
    #[arg(long)]
    monster: String,
    /// X,Y or a thing's id
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    from: String,
    /// X,Y or a thing's id
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    to: String,
    /// The floor that an X,Y is on
    #[arg(long, value_name = "N", default_value_t = 1)]
    floor: usize,
    /// A door or cover to open for everyone, or `all`
    #[arg(long, value_name = "ID")]
    open: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
}

/// The arguments, resolved against a plan: who goes from where to where.
pub(crate) struct TravelQuery<'a> {
    plan: &'a Plan,
    pub body: Body,
    gates: Gates,
    pub from: Place,
    pub to: Place,
    /// The same as `to`, unless that is a room: then it is all of it.
    pub goal: Goal,
}

impl TravelArgs {
    pub(crate) fn resolve<'a>(&self, plan: &'a Plan) -> Result<TravelQuery<'a>, String> {
        let floor = plan.sheet().floor_numbered(self.floor)?.handle;
        let mut gates = Gates::default();
        for id in &self.open {
            match plan.named(id) {
                _ if id == "all" => gates.all_open = true,
                Ok((key, thing)) if thing.kind.is_barrier() || thing.kind.is_gate() => {
                    _ = gates.forced.insert(key, true)
                }
                named => {
                    return Err(format!(
                        "--open takes a door or a cover, not the {}",
                        named?.1.title()
                    ));
                }
            }
        }
        let from = plan.place(&self.from, floor)?;
        let to = plan.place(&self.to, floor)?;
        let goal = plan.find(&self.to).map_or(to.into(), |(_, thing)| thing.into());
        Ok(TravelQuery {
            plan,
            body: Body::named(plan.rules(), &self.monster)?,
            gates,
            from,
            to,
            goal,
        })
    }
}

impl TravelQuery<'_> {
    pub(crate) fn mover(&self) -> Mover<'_> {
        Mover { plan: self.plan, body: &self.body, gates: &self.gates }
    }

    /// A place, with its floor if that is not the one where the path starts.
    pub(crate) fn describe(&self, place: Place) -> String {
        self.plan.sheet().describe(place, self.from.floor)
    }

    pub(crate) fn json_stop(&self, stop: Stop) -> Value {
        json!({
            "at": json_square(stop.at.square),
            "floor": self.plan.sheet().floor_number(stop.at.floor),
            "reason": stop.reason.code(),
            "message": stop.reason.message(self.plan, &self.body),
        })
    }

    /// `refused at 3,1 (class): large; ...`
    pub(crate) fn describe_stop(&self, stop: Stop) -> String {
        format!(
            "refused at {} ({}): {}",
            self.describe(stop.at),
            stop.reason.code(),
            stop.reason.message(self.plan, &self.body)
        )
    }

    /// The squares in a row, with the floor's number wherever it changes.
    pub(crate) fn describe_path(&self, path: &[Place]) -> String {
        let floors = std::iter::once(self.from.floor).chain(path.iter().map(|place| place.floor));
        let squares: Vec<_> = path
            .iter()
            .zip(floors)
            .map(|(place, before)| self.plan.sheet().describe(*place, before))
            .collect();
        format!("path: {}", squares.join(" > "))
    }
}

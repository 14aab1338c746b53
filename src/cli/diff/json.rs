//! The differences as JSON.

use std::path::Path;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{Printer, SheetReport};
use crate::checks::FaultRef;
use crate::cli::output::json_square;
use crate::compare::{ChangedFight, Difference, Passing};
use crate::plan::Plan;
use crate::sheet::{Id, Name, Side};

#[derive(Default, Serialize)]
pub(crate) struct JsonPrinter {
    rules: Vec<Value>,
    renames: Vec<Value>,
    sheets: Vec<SheetJson>,
}

#[derive(Default, Serialize)]
struct SheetJson {
    file: String,
    status: &'static str,
    changes: Vec<Box<RawValue>>,
    new_faults: Vec<Box<RawValue>>,
    gone_faults: Vec<Box<RawValue>>,
    openings: Vec<Box<RawValue>>,
    packs: Vec<Box<RawValue>>,
    fights: Vec<Box<RawValue>>,
}

impl Printer for JsonPrinter {
    fn rules(&mut self, file: &Path, differences: &[Difference]) {
        self.rules.extend(
            differences
                .iter()
                .map(|it| json!({"file": file.to_string_lossy(), "message": it.text})),
        );
    }

    fn rename(&mut self, old: &Path, new: &Path) {
        self.renames.push(json!({"from": old.to_string_lossy(), "to": new.to_string_lossy()}));
    }

    fn sheet(&mut self, file: &Path, report: &SheetReport) {
        let mut sheet =
            SheetJson { file: file.to_string_lossy().into_owned(), ..SheetJson::default() };
        match report {
            SheetReport::Deleted => sheet.status = "deleted",
            SheetReport::Added(_, faults) => {
                sheet.status = "added";
                sheet.new_faults = written(faults.iter().copied().map(fault));
            }
            SheetReport::Compared { new, is_edited, differences, consequences } => {
                let plan = new.checked.plan();
                sheet.status = if *is_edited { "changed" } else { "affected" };
                sheet.changes = written(differences.iter().map(|it| change(plan, it)));
                sheet.new_faults = written(consequences.new_faults.iter().copied().map(fault));
                sheet.gone_faults = written(consequences.gone_faults.iter().copied().map(fault));
                sheet.openings =
                    written(consequences.openings.iter().map(|it| passing(plan, it, "passes")));
                sheet.packs =
                    written(consequences.packs.iter().map(|it| passing(plan, it, "reaches_start")));
                sheet.fights = written(consequences.fights.iter().map(|it| fight(plan, it)));
            }
        }
        self.sheets.push(sheet);
    }

    fn finish(&self) -> String {
        serde_json::to_string(self).expect("it is all JSON already") + "\n"
    }
}

/// Each item as text, which takes a tenth of the memory of a `Value`. A redrawn floor may have a
/// million.
fn written(items: impl Iterator<Item = Value>) -> Vec<Box<RawValue>> {
    items.map(|item| to_raw_value(&item).expect("a value is JSON")).collect()
}

fn change(plan: &Plan, difference: &Difference) -> Value {
    json!({
        "about": difference.topic.name(),
        "floor": difference.floor.map(|floor| plan.sheet().floor_number(floor)),
        "at": difference.areas.first().map(|area| json_square(area.first)),
        "areas": difference.areas.iter().map(|it| json!([json_square(it.first), json_square(it.last)])).collect::<Value>(),
        "edges": difference.edges.iter().copied().map(edge).collect::<Value>(),
        "message": difference.text,
    })
}

fn edge(side: Side) -> Value {
    json!({"at": json_square(side.square), "side": side.direction.name()})
}

fn fault(found: FaultRef) -> Value {
    json!({
        "code": found.fault.check.code,
        "severity": found.fault.severity.name(),
        "floor": found.square().map(|at| found.plan.sheet().floor_number(at.floor)),
        "at": found.square().map(|at| json_square(at.square)),
        "message": found.message().text,
    })
}

fn fight(plan: &Plan, fight: &ChangedFight) -> Value {
    let pack = plan.thing(fight.pack);
    json!({
        "id": pack.id.as_ref().map(Id::as_str),
        "floor": plan.sheet().floor_number(pack.floor),
        "at": json_square(pack.at),
        "forced": fight.is.is_forced(),
        "message": fight.in_words(plan),
    })
}

fn passing(plan: &Plan, passing: &Passing, verdict: &str) -> Value {
    json!({
        "what": passing.what,
        "id": passing.thing.and_then(|key| plan.thing(key).id.as_ref()).map(Id::as_str),
        "floor": plan.sheet().floor_number(passing.at.floor),
        "at": json_square(passing.at.square),
        "monsters": passing.monsters.iter().map(Name::as_str).collect::<Value>(),
        verdict: passing.gets_through,
    })
}

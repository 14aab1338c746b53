//! The differences as JSON.

use std::path::Path;

use serde_json::{Value, json};

use super::{Printer, SheetReport};
use crate::checks::FaultRef;
use crate::cli::output::json_square;
use crate::compare::{Difference, Passing};
use crate::plan::Plan;
use crate::sheet::{Id, Name};

#[derive(Default)]
pub struct JsonPrinter {
    rules: Vec<Value>,
    renames: Vec<Value>,
    sheets: Vec<Value>,
}

impl Printer for JsonPrinter {
    fn rules(&mut self, file: &Path, differences: &[Difference]) {
        self.rules.extend(differences.iter().map(|it| json!({"file": file.to_string_lossy(), "message": it.text})));
    }

    fn rename(&mut self, old: &Path, new: &Path) {
        self.renames.push(json!({"from": old.to_string_lossy(), "to": new.to_string_lossy()}));
    }

    fn sheet(&mut self, file: &Path, report: &SheetReport) {
        let mut lists: [Vec<Value>; 5] = Default::default();
        let status = match report {
            SheetReport::Deleted => "deleted",
            SheetReport::Added(_, faults) => {
                lists[1] = faults.iter().copied().map(fault).collect();
                "added"
            }
            SheetReport::Compared { new, is_edited, differences, consequences } => {
                let plan = new.checked.plan();
                lists = [
                    differences.iter().map(|it| change(plan, it)).collect(),
                    consequences.new_faults.iter().copied().map(fault).collect(),
                    consequences.gone_faults.iter().copied().map(fault).collect(),
                    consequences.openings.iter().map(|it| passing(plan, it, "passes")).collect(),
                    consequences.packs.iter().map(|it| passing(plan, it, "reaches_start")).collect(),
                ];
                if *is_edited { "changed" } else { "affected" }
            }
        };
        let [changes, new_faults, gone_faults, openings, packs] = lists;
        self.sheets.push(json!({
            "file": file.to_string_lossy(),
            "status": status,
            "changes": changes,
            "new_faults": new_faults,
            "gone_faults": gone_faults,
            "openings": openings,
            "packs": packs,
        }));
    }

    fn finish(&self) -> String {
        format!("{}\n", json!({"rules": self.rules, "renames": self.renames, "sheets": self.sheets}))
    }
}

fn change(plan: &Plan, difference: &Difference) -> Value {
    json!({
        "about": difference.topic.name(),
        "floor": difference.floor.map(|floor| plan.sheet().floor_number(floor)),
        "at": difference.areas.first().map(|area| json_square(area.first)),
        "areas": difference.areas.iter().map(|it| json!([json_square(it.first), json_square(it.last)])).collect::<Value>(),
        "message": difference.text,
    })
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

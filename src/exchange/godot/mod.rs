//! The Godot 4 add-on, and the file from which it builds a level.
//!
//! That file is private to the add-on. It has a line of JSON for the nodes, a line of JSON for the
//! rules, which `addon/play.gd` describes, and then the vertices of the meshes. An import leaves the
//! rules and each thing's entry as text, since Godot is slow to store so many small values.

mod files;
mod meshes;
mod nodes;
mod other_sheets;
mod project_file;
mod rules;
mod tables;

use serde_json::json;

pub(crate) use files::{ADDON, ADDON_FOLDER, LOOK, PLAY_PROJECT, ProjectFile};
pub(crate) use project_file::enable_addon;

use super::json;
use crate::plan::Plan;
use crate::sheet::{Severity, words};
use crate::store;
use meshes::MeshStore;
use rules::CompiledRules;

/// It goes up whenever an add-on could not read what this program writes. `addon/compiler.gd` has
/// the same number.
pub(crate) const LEVEL_FORMAT: u32 = 1;

/// What the add-on needs to know about a sheet's file.
pub(crate) struct LevelSource {
    /// The name by which other sheets know it.
    pub name: String,
    /// Each fault as `check` prints it in one line.
    pub faults: Vec<(Severity, String)>,
}

pub(crate) fn write_level(plan: &Plan, source: &LevelSource) -> Result<Vec<u8>, String> {
    json::check_span_limit(&Vec::from_iter(plan.floors()))?;
    let mut meshes = MeshStore::default();
    let mut floors = Ok(Vec::new());
    let mut rules = CompiledRules::default();
    store::run_in_parallel(&mut || rules = rules::compile(plan, &source.name), &mut || {
        floors = nodes::floors(plan, &mut meshes);
    });
    let mut faults = source.faults.clone();
    if rules.has_given_up {
        let message = "some wires fork too often to be compiled, so the moves that set them off \
                       are refused";
        faults.push((Severity::Error, format!("{}: {message}", source.name)));
    }
    let faults =
        faults.iter().map(|(severity, line)| json!([severity.name(), words::printable(line)]));
    let heading = json!({
        "sheet": source.name,
        "title": plan.sheet().name.as_ref().unwrap_or(&source.name),
        "faults": Vec::from_iter(faults),
        "square": plan.rules().measures.square.in_metres(),
        "floors": floors?,
    });
    Ok([format!("{heading}\n{}\n", rules.json).into_bytes(), meshes.into_bytes()].concat())
}

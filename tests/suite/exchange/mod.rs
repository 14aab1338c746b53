//! Import and export. The real Tiled, Godot and glTF validator have their say in `tests/judges`.

mod accounts;
mod ascii;
mod blockout;
mod edges;
mod exits;
mod exports;
pub mod gdscript;
mod generators;
mod ldtk;
mod links;
mod logic;
mod mechanisms;
mod page;
mod refusals;
mod tiled;
mod tiled_edges;
mod tiled_edits;
mod tiled_lines;
mod tiled_model;

use std::path::PathBuf;

use std::path::Path;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::exchange::{self, ExportFormat, ExportOptions, ImportOptions, Imported};
use crawlspace::unstable::sheet::{Rules, Severity};
use crawlspace::unstable::store::StoreError;
use serde_json::Value;

use crate::support;

const HOSTILE: &str = include_str!("../../judges/hostile.sheet.toml");
const LOGIC: &str = include_str!("../../judges/logic.sheet.toml");
const EDGES: &str = include_str!("../../judges/edges.sheet.toml");

fn exported(checked: &mut CheckedDocument, format: ExportFormat) -> Vec<u8> {
    exchange::export(
        checked,
        format,
        &ExportOptions { floor: None, force: true, has_collision: false },
    )
    .unwrap()
}

fn imported_from(path: &Path) -> Result<Imported, StoreError> {
    exchange::import(path, &ImportOptions::default(), &Rules::built_in())
}

fn plan_of(checked: &mut CheckedDocument) -> Value {
    serde_json::from_slice(&exported(checked, ExportFormat::Json)).unwrap()
}

/// An import that opened with no errors, as its plan.
struct Outcome {
    plan: Value,
    report: String,
}

impl Outcome {
    fn of(Imported { text, report }: Imported) -> Self {
        let mut checked = support::read(&text);
        assert_eq!(
            checked.diagnostics().count(Severity::Error),
            0,
            "{:?}\n{text}",
            support::faults(&checked)
        );
        Self { plan: plan_of(&mut checked), report: report.join("\n") }
    }

    /// A floor's rows, with spaces between them.
    fn map(&self, floor: usize) -> String {
        self.rows(floor, "map")
    }

    /// The same for another key of a floor that has rows.
    fn rows(&self, floor: usize, key: &str) -> String {
        let rows = self.plan["floors"][floor - 1][key].as_array().unwrap();
        rows.iter().map(|row| row.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    /// A floor's things, each as `kind x,y`, and then its side if it has one.
    fn things(&self, floor: usize) -> Vec<String> {
        let things = self.plan["floors"][floor - 1]["things"].as_array().unwrap().iter();
        things
            .map(|thing| {
                let kind = thing["kind"].as_str().unwrap();
                let side = thing["side"].as_str().map(|side| format!(" {side}"));
                format!("{kind} {},{}{}", thing["at"][0], thing["at"][1], side.unwrap_or_default())
            })
            .collect()
    }

    /// One of the first floor's things, by its place in the file.
    fn thing(&self, index: usize) -> &Value {
        &self.plan["floors"][0]["things"][index]
    }

    #[track_caller]
    fn assert_says(&self, words: &str) {
        assert!(self.report.contains(words), "no `{words}` in:\n{}", self.report);
    }
}

fn imported(source: impl ToString) -> Outcome {
    imported_with(source, &ImportOptions::default())
}

fn imported_with(source: impl ToString, options: &ImportOptions) -> Outcome {
    Outcome::of(exchange::import_bytes(source.to_string().into_bytes(), options).unwrap())
}

fn fixture_path(name: &str) -> PathBuf {
    support::root().join("tests/fixtures/exchange").join(name)
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

fn fixture(name: &str) -> Outcome {
    Outcome::of(imported_from(&fixture_path(name)).unwrap())
}

fn legend(entries: &[&str]) -> ImportOptions {
    ImportOptions {
        legend: entries.iter().map(|entry| entry.parse().unwrap()).collect(),
        ..ImportOptions::default()
    }
}

fn walls(name: &str) -> ImportOptions {
    ImportOptions { walls: vec![name.to_owned()], ..ImportOptions::default() }
}

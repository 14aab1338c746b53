//! `crawlspace registry`.

use std::path::{MAIN_SEPARATOR, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::ExitStatus;
use super::output::{self, OutputFormat};
use crate::plan::Plan;
use crate::sheet::{Kind, Severity, ThingKey, words};
use crate::store;

/// List the doors, chests and packs of every sheet that has no errors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crawlspace registry levels --format json")]
pub(crate) struct RegistryArgs {
    /// Sheets, or folders to search for *.sheet.toml
    #[arg(required = true, value_name = "PATH", value_parser = super::sheet_path::parser())]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

/// One thing in the registry. It has no position, because a floor's squares are not the game
/// world's coordinates.
#[derive(Serialize)]
struct RegistryEntry {
    id: Option<String>,
    /// The sheet's path in the folder that was searched, `/`, and the `address` that it has in that
    /// sheet's plan.
    address: String,
    sheet: String,
    kind: String,
    /// The built-in kind that one of the game's own is like.
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<&'static str>,
    name: Option<String>,
    formation: Option<String>,
    members: Vec<String>,
    /// These two are for the game to set: a sheet only says that the thing is drawn.
    present: bool,
    built: bool,
}

pub(crate) fn run(args: &RegistryArgs) -> Result<ExitStatus> {
    let mut entries = Vec::new();
    let mut status = ExitStatus::Done;
    for sheet in super::levels::find(&args.paths) {
        let mut opened = match sheet.and_then(|path| store::open(&path)) {
            Ok(opened) => opened,
            Err(error) => {
                output::print_error(format_args!("error: {error}"));
                status = ExitStatus::Refused;
                continue;
            }
        };
        opened.checked.finish();
        match opened.checked.diagnostics().count(Severity::Error) {
            0 => {
                let name = store::sheet_name(&opened.path);
                let plan = opened.checked.plan();
                let within =
                    args.paths.iter().find_map(|folder| store::sheet_within(folder, &opened.path));
                let path = within.map_or_else(
                    || name.clone(),
                    |it| it.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
                );
                let things = plan.sheet().things_in_order().into_iter();
                entries.extend(
                    things.filter_map(|(key, _)| RegistryEntry::of(&name, &path, plan, key)),
                );
            }
            errors => output::print_error(format_args!(
                "{}: left out, as it has {}",
                opened.path.display(),
                words::count(errors, "error")
            )),
        }
    }
    output::with_stdout(|out| match args.format {
        OutputFormat::Json => writeln!(out, "{}", serde_json::json!({"entries": entries})),
        OutputFormat::Text => {
            let width = entries.iter().map(|entry| entry.kind.chars().count()).fold(5, usize::max);
            for entry in &entries {
                writeln!(out, "{}", words::printable(entry.line(width).trim_end()))?;
            }
            Ok(())
        }
    })?;
    Ok(status)
}

impl RegistryEntry {
    fn of(sheet: &str, path: &str, plan: &Plan, key: ThingKey) -> Option<Self> {
        let thing = plan.thing(key);
        (matches!(thing.kind, Kind::Door | Kind::Chest) || !thing.members.is_empty()).then(|| {
            Self {
                id: thing.id.as_ref().map(|id| format!("{sheet}/{id}")),
                sheet: sheet.to_owned(),
                address: format!("{path}/{}", plan.address(key)),
                kind: thing.kind_name().to_owned(),
                like: thing.own.as_ref().map(|_| thing.kind.name()),
                name: thing.name.clone(),
                formation: thing.formation.clone(),
                members: thing.members.iter().map(ToString::to_string).collect(),
                present: false,
                built: false,
            }
        })
    }

    fn line(&self, kind_width: usize) -> String {
        let id = &self.address;
        let members = (!self.members.is_empty()).then(|| self.members.join(", "));
        let about: Vec<_> =
            [self.name.clone(), members, self.formation.clone()].into_iter().flatten().collect();
        format!("{:<kind_width$}  {id:<36}  {}", self.kind, about.join("; "))
    }
}

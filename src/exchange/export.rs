//! Export: turns a plan into the bytes of one file.

use std::str::FromStr;

use super::{gdscript, glb, html, json, svg, tiled};
use crate::checks::CheckedDocument;
use crate::sheet::{Severity, ValueError, words};
use crate::store::ExportFiles;

/// Returns the bytes of one self-contained file. The checks on play are finished first if the
/// format depends on them.
pub fn export(
    checked: &mut CheckedDocument,
    format: ExportFormat,
    options: &ExportOptions,
) -> Result<Vec<u8>, ExportError> {
    let only = options
        .floor
        .map(|number| checked.sheet().floor_numbered(number).map(|floor| floor.handle));
    let only = only.transpose().map_err(ExportError::Refused)?;
    let conflicts = checked.sheet().things.values().map(|thing| thing.conflicts.len()).sum();
    if format == ExportFormat::Tiled && conflicts > 0 {
        return Err(ExportError::Conflicted(conflicts));
    }
    if format.needs_checks() {
        checked.finish();
    }
    let errors = checked.diagnostics().count(Severity::Error);
    if format.is_for_a_game() && errors > 0 && !options.force {
        return Err(ExportError::Faulty(errors));
    }
    let plan = checked.plan();
    let floors: Vec<_> =
        plan.floors().filter(|floor| only.is_none_or(|only| only == floor.handle)).collect();
    let written = match format {
        ExportFormat::Json => json::write(plan, &floors).map(String::into_bytes),
        ExportFormat::GdScript => gdscript::write(plan, &floors).map(String::into_bytes),
        ExportFormat::Glb => glb::write(plan, &floors, options.has_collision),
        ExportFormat::Svg => svg::write(checked, &floors).map(String::into_bytes),
        ExportFormat::Html => html::write(checked, &floors).map(String::into_bytes),
        ExportFormat::Tiled => {
            tiled::write(plan, &floors).map(String::into_bytes).map_err(|error| error.to_string())
        }
    };
    written.map_err(ExportError::Refused)
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ExportOptions {
    /// Only the floor with this number, from 1.
    pub floor: Option<usize>,
    /// Writes a game's file even from a sheet with errors.
    pub force: bool,
    /// Names a blockout's meshes so that Godot gives them collision.
    pub has_collision: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    /// The sheet has this many errors, and the export was not forced.
    #[error("the sheet has {}", words::count(*.0, "error"))]
    Faulty(usize),
    /// The sheet has this many conflicts. A map is imported again, and would come back with their
    /// side gone.
    #[error("the sheet has {}, which Tiled cannot hold; use `resolve` first", words::count(*.0, "merge conflict"))]
    Conflicted(usize),
    #[error("{0}")]
    Refused(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Json,
    GdScript,
    Glb,
    Svg,
    Html,
    Tiled,
}

impl ExportFormat {
    pub const ALL: [Self; 6] =
        [Self::Json, Self::GdScript, Self::Glb, Self::Svg, Self::Html, Self::Tiled];

    /// The word that `--to` takes.
    pub fn name(self) -> &'static str {
        ["json", "gdscript", "glb", "svg", "html", "tiled"][self as usize]
    }

    /// Without its dot.
    pub fn extension(self) -> &'static str {
        ["json", "gd", "glb", "svg", "html", "tmx"][self as usize]
    }

    /// Its files, with the records of what was written to them.
    pub(crate) fn files(self) -> ExportFiles {
        ExportFiles { format: self.name() }
    }

    pub(crate) fn is_text(self) -> bool {
        self != Self::Glb
    }

    /// Whether it shows the sheet's faults or is refused for them.
    pub(crate) fn needs_checks(self) -> bool {
        self.is_for_a_game() || matches!(self, Self::Svg | Self::Html)
    }

    /// Whether a game loads this format directly, so that a sheet with errors needs `force`.
    fn is_for_a_game(self) -> bool {
        matches!(self, Self::Json | Self::Glb)
    }
}

impl FromStr for ExportFormat {
    type Err = ValueError;

    /// Takes a name or an extension.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        words::choose("format", text, &Self::ALL, Self::extension)
            .or_else(|_| words::choose("format", text, &Self::ALL, Self::name))
    }
}

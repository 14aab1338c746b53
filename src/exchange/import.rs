//! Import: turns another tool's file into the text of a sheet, with a report of how it was read.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::importing::{
    ImportError, LegendEntry, LinkLegend, Loader, MapFolder, SheetBuilder, decode,
};
use super::{Preset, ascii, donjon, ldtk, movingai, sniff, tiled, watabou};
use crate::sheet::{Rules, ValueError, words};
use crate::store::{self, StoreError};

/// Reads another tool's map, and the tilesets, templates and levels that it names. It writes
/// nothing.
///
/// `rules` are those that the sheet will be under. An error names the file and the cause, and is
/// safe to print.
pub fn import(
    path: &Path,
    options: &ImportOptions,
    rules: &Arc<Rules>,
) -> Result<Imported, StoreError> {
    let imported = convert(store::read(path)?, MapFolder { map: Some(path) }, options, rules);
    imported.map_err(|cause| StoreError::new(path, words::printable(&cause.to_string())))
}

/// As [`import`], but with no disk: a map that needs another file is refused.
pub fn import_bytes(bytes: Vec<u8>, options: &ImportOptions) -> Result<Imported, String> {
    convert(bytes, MapFolder { map: None }, options, &Rules::built_in())
        .map_err(|cause| words::printable(&cause.to_string()).into_owned())
}

/// By default, the format is detected and the rest is guessed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ImportOptions {
    pub from: Option<ImportFormat>,
    /// Which game's characters an ASCII map is drawn in.
    pub preset: Option<Preset>,
    /// What characters, or the names of layers, tiles, objects and links, stand for. A later entry
    /// wins.
    pub legend: Vec<LegendEntry>,
    /// The layers, properties and values that mark walls in Tiled and LDtk.
    pub walls: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Imported {
    /// A sheet that is known to open.
    pub text: String,
    /// What was made, what became of each layer, link and field, and what was guessed: a sentence
    /// each, safe to print.
    pub report: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportFormat {
    Ascii,
    Tiled,
    Ldtk,
    Watabou,
    Donjon,
    MovingAi,
}

impl ImportFormat {
    pub const ALL: [Self; 6] =
        [Self::Ascii, Self::Tiled, Self::Ldtk, Self::Watabou, Self::Donjon, Self::MovingAi];

    /// The word that `--from` takes.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// How a sentence names such a file.
    pub fn title(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Ascii => ("ascii", "an ASCII map"),
            Self::Tiled => ("tiled", "a Tiled map"),
            Self::Ldtk => ("ldtk", "an LDtk project"),
            Self::Watabou => ("watabou", "a One Page Dungeon"),
            Self::Donjon => ("donjon", "a donjon dungeon"),
            Self::MovingAi => ("movingai", "a Moving AI map"),
        }
    }
}

impl FromStr for ImportFormat {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        words::choose("format", text, &Self::ALL, Self::name)
    }
}

impl ImportOptions {
    /// Rejects options that do not apply to the format. If they were ignored, the user would think
    /// that they had worked.
    fn reject_unused(&self, format: ImportFormat) -> Result<(), ImportError> {
        let has_layers = matches!(format, ImportFormat::Tiled | ImportFormat::Ldtk);
        let is_ascii = format == ImportFormat::Ascii;
        let unused = [
            ("--preset", self.preset.is_some() && !is_ascii),
            ("--legend", !(self.legend.is_empty() || is_ascii || has_layers)),
            ("--walls", !self.walls.is_empty() && !has_layers),
        ];
        match unused.into_iter().find(|(_, unused)| *unused) {
            Some((flag, _)) => Err(format!("{flag} does not apply to {}", format.title()).into()),
            None => Ok(()),
        }
    }
}

fn convert(
    bytes: Vec<u8>,
    folder: MapFolder,
    options: &ImportOptions,
    rules: &Arc<Rules>,
) -> Result<Imported, ImportError> {
    let text = decode(bytes)?;
    let format = sniff::format(&text, folder.map.unwrap_or(Path::new("")), options.from)?;
    options.reject_unused(format)?;
    let mut loader = Loader::new(folder);
    let mut builder = SheetBuilder::default();
    builder.kinds.define(rules);
    let options = &mut options.clone();
    if format != ImportFormat::Ascii {
        builder.link_legend = LinkLegend::take_from(&mut options.legend, &builder.kinds);
    }
    for entry in &mut options.legend {
        entry.resolve(&builder.kinds)?;
    }
    match format {
        ImportFormat::Ascii => ascii::read(&text, options, &mut builder),
        ImportFormat::Tiled => tiled::read(&text, &mut loader, options, &mut builder),
        ImportFormat::Ldtk => ldtk::read(&text, &mut loader, options, &mut builder),
        ImportFormat::Watabou => watabou::read(&text, &mut loader, &mut builder),
        ImportFormat::Donjon => donjon::read(&text, &mut loader, &mut builder),
        ImportFormat::MovingAi => movingai::read(&text, &mut builder),
    }?;
    drop(text);
    builder.finish(format, rules)
}

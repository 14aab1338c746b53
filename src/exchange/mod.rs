//! Other tools' maps in, and a game's files out: one file or folder a foreign format.
//!
//! Every importer fills a `SheetBuilder`, which enforces the limits and writes the report. Every
//! exporter reads the plan.

mod ascii;
mod blockout;
mod derived;
mod donjon;
mod export;
mod gdscript;
mod glb;
pub(crate) mod godot;
mod html;
mod import;
mod importing;
mod json;
mod ldtk;
mod movingai;
mod schema;
mod sniff;
mod svg;
mod tiled;
mod watabou;
mod xml;

pub use ascii::Preset;
pub(crate) use export::ExportError;
pub use export::{ExportFormat, ExportOptions, export};
pub(crate) use gdscript::rules_as_gdscript;
pub(crate) use html::{IndexEntry, index};
pub(crate) use import::ImportFormat;
pub use import::{ImportOptions, Imported, import, import_bytes};
pub(crate) use importing::LegendEntry;
pub use schema::thing_schema;
pub use sniff::is_foreign;

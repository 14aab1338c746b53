//! `crawlspace import`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{ExitStatus, output, warnings};
use crate::exchange::{self, ImportFormat, ImportOptions, LegendEntry, Preset};
use crate::store::Project;

/// Make a sheet from another tool's map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace import crypt.tmx -o crypt.sheet.toml
  crawlspace import crypt.tmx --walls Collision --legend 'Lever=switch'
  crawlspace import keep.ldtk --legend 'targets=toggles'
  crawlspace import wood.txt --legend 'T=rock' --legend '$=chest'

Standard error says what became of every layer, link and field, and what was guessed.")]
pub(crate) struct ImportArgs {
    file: PathBuf,
    /// ascii, tiled, ldtk, watabou, donjon or movingai [default: by what the file holds]
    #[arg(long, value_name = "FORMAT")]
    from: Option<ImportFormat>,
    /// Write the sheet here instead of printing it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Which game's characters an ASCII map uses: plain, rogue, maze, sheet, sokoban, angband or
    /// dcss [default: guessed]
    #[arg(long)]
    preset: Option<Preset>,
    /// The kind of square or thing that an ASCII character, or a name in Tiled or LDtk, stands for.
    /// For the name of a link, KIND is opens, shuts, toggles or to. May be repeated
    #[arg(long, value_name = "CHAR=KIND", allow_hyphen_values = true)]
    legend: Vec<LegendEntry>,
    /// The layer, tile property, tile ids or IntGrid value that marks walls in Tiled or LDtk, or
    /// `none`; may be repeated [default: guessed]
    #[arg(long, value_name = "NAME")]
    walls: Vec<String>,
    /// Overwrite the output file if it is there
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &ImportArgs) -> Result<ExitStatus> {
    output::ensure_not_input(&args.file, args.output.as_deref())?;
    let options = ImportOptions {
        from: args.from,
        preset: args.preset,
        legend: args.legend.clone(),
        walls: args.walls.clone(),
    };
    // A printed sheet uses the rules of the current folder.
    let project = Project::of(args.output.as_deref().unwrap_or(Path::new("printed")))?;
    let imported = exchange::import(&args.file, &options, &project.rules)?;
    output::write_or_print(imported.text.as_bytes(), args.output.as_deref(), args.force)?;
    for item in &imported.report {
        output::print_error(item);
    }
    warnings::warn_of_name(args.output.as_deref());
    Ok(ExitStatus::Done)
}

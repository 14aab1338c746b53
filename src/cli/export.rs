//! `crawlspace export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::build::{Build, BuildSource};
use super::{ExitStatus, output, warnings, watch};
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::store::{self, Project, TargetState};

/// Write a sheet, or every sheet in a folder, as a game's plan, constants or blockout, as a
/// picture, as a web page, or as a Tiled map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace export levels --to json -o game/levels
  crawlspace export levels --to glb --collision -o game/blockouts --watch
  crawlspace export levels --to gdscript -o game/rules.gd
  crawlspace export levels --to html -o review
  crawlspace export crypt.sheet.toml --to svg --floor 2 > cellar.svg")]
pub(crate) struct ExportArgs {
    /// A sheet or a folder. For gdscript, nothing, or a folder with -o NAME.gd, gives the project's
    /// rules alone
    #[arg(value_name = "PATH", value_parser = super::sheet_path::parser())]
    file: Option<PathBuf>,
    /// json, gdscript, glb, svg, html or tiled
    #[arg(long, value_name = "FORMAT")]
    to: ExportFormat,
    /// Write here instead of printing; glb needs it. For a folder, the folder to mirror it in
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Only this floor [default: all]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// Give a glb collision that Godot picks up
    #[arg(long)]
    collision: bool,
    /// Write nothing, and exit with 1 if any output is stale
    #[arg(long, requires = "output", conflicts_with = "watch")]
    check: bool,
    /// Export again whenever a sheet or its rules change
    #[arg(long, requires = "output")]
    watch: bool,
    /// Replace an output file even if no export wrote it as it is; json and glb still refuse a
    /// sheet with errors
    #[arg(long)]
    overwrite: bool,
    /// Overwrite the output file, and write json or glb even if the sheet has errors
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &ExportArgs) -> Result<ExitStatus> {
    ensure!(
        args.output.is_some() || args.to.is_text(),
        "{} is not text, so it is not printed; name a file with -o",
        args.to.name()
    );
    ensure!(!args.collision || args.to == ExportFormat::Glb, "--collision is only for glb");
    let source = source(args)?;
    if !matches!(source, BuildSource::Folder(_)) {
        output::ensure_not_input(source.path(), args.output.as_deref())?;
    }
    let options =
        ExportOptions { floor: args.floor, force: args.force, has_collision: args.collision };
    let overwrites = args.overwrite || args.force;
    let bytes = match (&source, &args.output) {
        (_, Some(output))
            if args.check || args.watch || !matches!(source, BuildSource::Sheet(_)) =>
        {
            let build = Build {
                source: &source,
                output,
                format: args.to,
                options,
                only_checks: args.check,
                overwrites,
            };
            let run = |read: &mut Vec<PathBuf>| build.run(read);
            return if args.watch {
                watch::for_ever(&[source.path().to_owned()], run)
            } else {
                run(&mut Vec::new())
            };
        }
        (BuildSource::Folder(folder), _) => {
            bail!("{} is a folder; name the folder to export it to with -o", folder.display())
        }
        (BuildSource::Rules(file), _) => {
            exchange::rules_as_gdscript(&Project::of(file)?.rules).into_bytes()
        }
        (BuildSource::Sheet(file), _) => {
            let mut opened =
                if args.to.needs_checks() { store::open_checked(file) } else { store::open(file) }?;
            warnings::warn_of_unknown_keys(&opened);
            match exchange::export(&mut opened.checked, args.to, &options) {
                Ok(bytes) => bytes,
                Err(error @ ExportError::Faulty(_)) => {
                    output::print_error(super::build::refusal(file, &error));
                    return Ok(ExitStatus::Faulty);
                }
                Err(error) => bail!("{}: {error}", file.display()),
            }
        }
    };
    match &args.output {
        Some(file) => write_once(file, &bytes, args.to, overwrites)?,
        None => output::with_stdout(|out| out.write_all(&bytes))?,
    }
    Ok(ExitStatus::Done)
}

/// Unlike a build, this is not meant to keep a file fresh, so even an earlier export is in its way.
fn write_once(file: &Path, bytes: &[u8], format: ExportFormat, overwrites: bool) -> Result<()> {
    let is_taken = || {
        anyhow!("{}: is there already; add --overwrite, or --force, to replace it", file.display())
    };
    if file.is_file() && !overwrites {
        return Err(is_taken());
    }
    match format.files().write(file, bytes, overwrites)? {
        TargetState::Foreign(_) if !overwrites => Err(is_taken()),
        _ => Ok(()),
    }
}

fn source(args: &ExportArgs) -> Result<BuildSource> {
    let is_one_script = args.to == ExportFormat::GdScript
        && args.output.as_ref().is_none_or(|it| it.extension().is_some_and(|it| it == "gd"));
    let rules = match &args.file {
        Some(folder) if folder.is_dir() && is_one_script => folder.join(Project::FILE_NAME),
        Some(folder) if folder.is_dir() => return Ok(BuildSource::Folder(folder.clone())),
        Some(file) if file.file_name().is_some_and(|name| name == Project::FILE_NAME) => {
            store::read(file).map(|_| file.clone())?
        }
        Some(file) => return Ok(BuildSource::Sheet(file.clone())),
        None => Path::new(Project::FILE_NAME).to_owned(),
    };
    ensure!(
        args.to == ExportFormat::GdScript,
        "name a sheet or a folder; only gdscript can be written from the rules alone"
    );
    if !Project::candidates(&rules).iter().any(|file| file.is_file()) {
        output::print_error(
            "warning: there is no crawlspace.toml in that folder or above, so these are the built-in rules",
        );
    }
    Ok(BuildSource::Rules(rules))
}

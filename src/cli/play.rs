//! `crawlspace play`.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{ExitStatus, godot_level, output};
use crate::exchange::godot::{ADDON, ADDON_FOLDER, PLAY_PROJECT, ProjectFile};
use crate::plan::Plan;
use crate::sheet::{Place, words};
use crate::store::{self, Opened, SiblingCache};
use crate::travel::{play, try_landing};

/// The add-on is tested in this version of Godot.
const OLDEST_GODOT: [u32; 2] = [4, 6];
const HOW_TO_FIND_GODOT: &str =
    "put Godot 4.6 or later on the PATH as `godot` or `godot4`, or set GODOT to its path";

/// Walk a sheet in Godot 4, with no project to set up
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace play crypt.sheet.toml
  crawlspace play crypt.sheet.toml --from altar -- --fullscreen

It runs the program that GODOT names, or else `godot` or `godot4` from the PATH.")]
pub(crate) struct PlayArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// X,Y or a thing's id [default: the start]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    from: Option<String>,
    /// The floor that an X,Y is on
    #[arg(long, value_name = "N", default_value_t = 1)]
    floor: usize,
    /// Take the sheet's text from standard input. The editor plays unsaved work so
    #[arg(long, hide = true)]
    stdin: bool,
    /// Options for Godot itself
    #[arg(last = true, value_name = "GODOT_OPTIONS")]
    for_godot: Vec<OsString>,
}

pub(crate) fn run(args: &PlayArgs) -> Result<ExitStatus> {
    let opened = open(args)?;
    let plan = opened.checked.plan();
    let from = first_place(plan, args)?;
    let godot = find_godot()?;
    let source = godot_level::source(&opened);
    for (_, fault) in &source.faults {
        output::print_error(fault);
    }

    let project = tempfile::Builder::new().prefix("crawlspace-play-").tempdir();
    let project = project.context("cannot make a temporary folder")?;
    write_project(project.path(), &godot_level::compile(&opened, &source)?)
        .with_context(|| format!("cannot write to {}", project.path().display()))?;
    // Ctrl-C or a closed terminal ends Godot, and this program goes on to delete the folder.
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
        signal_hook::flag::register(signal, std::sync::Arc::default())?;
    }
    let status = Command::new(&godot)
        .args(["--no-header", "--path"])
        .arg(project.path())
        .args(&args.for_godot)
        .arg("--")
        .arg(env::current_exe().context("cannot find this program's own path")?)
        .arg(store::absolute(&args.file))
        .arg(format!("{},{}", from.square, plan.sheet().floor_number(from.floor)))
        .status()
        .with_context(|| format!("cannot run {}", godot.display()))?;
    ensure!(status.success(), "Godot failed ({status}); it needs a screen, and OpenGL 3.3");
    Ok(ExitStatus::Done)
}

fn open(args: &PlayArgs) -> Result<Opened> {
    if !args.stdin {
        return Ok(store::open_checked(&args.file)?);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read the standard input")?;
    let mut opened = Opened::from_bytes_with_play_checks(&args.file, bytes)?;
    SiblingCache::default().finish_checks(&args.file, &mut opened.checked);
    Ok(opened)
}

fn first_place(plan: &Plan, args: &PlayArgs) -> Result<Place> {
    let Some(from) = &args.from else {
        return play::start(plan).map_err(|_| {
            let why = play::why_unplayable(plan).unwrap_or_default();
            anyhow!("{why}; say where to begin with --from")
        });
    };
    let floor = plan.sheet().floor_numbered(args.floor).map_err(|why| anyhow!(why))?;
    let place = plan.place(from, floor.handle).map_err(|why| anyhow!(why))?;
    if let Err(stop) = try_landing(plan, place) {
        bail!("the party cannot stand at {}: {}", place.square, stop.reason.obstacle());
    }
    Ok(place)
}

fn find_godot() -> Result<OsString> {
    let candidates = match env::var_os("GODOT").filter(|named| !named.is_empty()) {
        Some(named) => vec![named],
        None => vec!["godot".into(), "godot4".into()],
    };
    let mut trouble = "cannot find Godot".to_owned();
    for candidate in candidates {
        let name = words::quoted(&candidate.to_string_lossy());
        match version_of(&candidate) {
            Some(version) if version >= OLDEST_GODOT => return Ok(candidate),
            Some([major, minor]) => trouble = format!("{name} is Godot {major}.{minor}"),
            None if env::var_os("GODOT").as_ref() == Some(&candidate) => {
                trouble = format!("GODOT is {name}, which does not run as Godot");
            }
            None => {}
        }
    }
    bail!("{trouble}; {HOW_TO_FIND_GODOT}")
}

/// Godot prints something like `4.6.3.stable`.
fn version_of(godot: &OsStr) -> Option<[u32; 2]> {
    let printed = Command::new(godot).arg("--version").output().ok()?.stdout;
    let printed = String::from_utf8_lossy(&printed);
    let mut numbers = printed.lines().last()?.split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}

fn write_project(folder: &Path, level: &[u8]) -> io::Result<()> {
    let write = |folder: &Path, files: &[ProjectFile]| {
        fs::create_dir_all(folder)?;
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    };
    write(folder, PLAY_PROJECT)?;
    write(&folder.join(ADDON_FOLDER), ADDON)?;
    fs::write(folder.join("first.level"), level)
}

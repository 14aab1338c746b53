//! `crawlspace godot-level`, which only the Godot add-on runs.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::{ExitStatus, output, report};
use crate::exchange::godot::{self, LEVEL_FORMAT, LevelSource};
use crate::store::{self, Opened};

#[derive(clap::Args)]
pub(crate) struct GodotLevelArgs {
    file: PathBuf,
    /// The format of level that the add-on reads
    #[arg(long)]
    add_on: u32,
}

pub(crate) fn run(args: &GodotLevelArgs) -> Result<ExitStatus> {
    ensure!(
        args.add_on >= LEVEL_FORMAT,
        "the add-on is older than this program; run `crawlspace init --godot` in the project"
    );
    ensure!(
        args.add_on == LEVEL_FORMAT,
        "the add-on is newer than this program; install the crawlspace that wrote it"
    );
    let opened = store::open_checked(&args.file)?;
    let level = compile(&opened, &source(&opened))?;
    output::with_stdout(|out| out.write_all(&level))?;
    Ok(ExitStatus::Done)
}

/// The sheet's name, and the faults that `check` would list.
pub(super) fn source(opened: &Opened) -> LevelSource {
    let faults = report::locate(opened, |fault| !fault.is_folded());
    LevelSource {
        name: store::sheet_name(&opened.path),
        faults: faults.iter().map(|it| (it.found.fault.severity, it.short())).collect(),
    }
}

pub(super) fn compile(opened: &Opened, source: &LevelSource) -> Result<Vec<u8>> {
    godot::write_level(opened.checked.plan(), source)
        .map_err(|cause| anyhow!("{}: {cause}", opened.path.display()))
}

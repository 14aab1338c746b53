//! `crawlspace [FILE]`: the editor.

use std::path::PathBuf;

use anyhow::Result;

use super::ExitStatus;
use crate::editor::{Desk, Source};
use crate::store::SAMPLES;
use crate::store::recovery::StateFolder;
use crate::ui;

#[derive(clap::Args)]
pub struct EditArgs {
    /// A sheet to edit or to start, or another tool's map to import
    file: Option<PathBuf>,
    /// dark, light, colour-blind, ascii, one of your own, or a theme file
    #[arg(long, value_name = "THEME")]
    theme: Option<String>,
}

pub fn run(args: EditArgs) -> Result<ExitStatus> {
    let has_file = args.file.is_some();
    let source = args.file.map_or_else(|| Source::Sample(SAMPLES[0].name.to_owned()), Source::File);
    let mut desk = Desk::open(&source, StateFolder::of_user())?;
    if has_file {
        desk.offer_recovery()
    } else {
        desk.browse()
    }
    ui::run(desk, args.theme)?;
    Ok(ExitStatus::Done)
}

//! `crawlspace [FILE]`: the editor.

use std::path::PathBuf;

use anyhow::Result;

use super::ExitStatus;
use crate::editor::{SAMPLES, SheetSource};
use crate::session::Session;
use crate::store::recovery::StateFolder;
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct EditArgs {
    /// A sheet to edit or to start, or another tool's map to import
    file: Option<PathBuf>,
    /// dark, light, colour-blind, ascii, one of your own, or a theme file
    #[arg(long, value_name = "THEME")]
    theme: Option<String>,
}

pub(crate) fn run(args: EditArgs) -> Result<ExitStatus> {
    let has_file = args.file.is_some();
    let source = args
        .file
        .map_or_else(|| SheetSource::Sample(SAMPLES[0].name.to_owned()), SheetSource::File);
    let mut session = Session::open(&source, StateFolder::of_user())?;
    if has_file {
        session.offer_recovery()
    } else {
        session.browse()
    }
    ui::run(session, args.theme)?;
    Ok(ExitStatus::Done)
}

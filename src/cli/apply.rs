//! `crawlspace apply`.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};

use super::{ExitStatus, output};
use crate::editor::command::ParseError;
use crate::editor::{Command, Effect};
use crate::session::Session;
use crate::sheet::words;
use crate::store::SiblingCache;

/// Run editor commands on a sheet, and save it if they all succeed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace apply crypt.sheet.toml 'select 2,2 6,4' 'paint water' 'height -0.5'
  crawlspace apply crypt.sheet.toml 'goto 7,3' 'place door id=gate rule=upper'
  crawlspace apply crypt.sheet.toml help")]
pub(crate) struct ApplyArgs {
    #[arg(value_parser = super::sheet_path::parser())]
    file: PathBuf,
    /// One command an argument, as typed after `:` in the editor
    #[arg(required = true, value_name = "COMMAND")]
    commands: Vec<String>,
}

pub(crate) fn run(args: &ApplyArgs) -> Result<ExitStatus> {
    let mut session = Session::open_sheet(&args.file)?;
    let mut said = Vec::new();
    for (number, line) in (1..).zip(&args.commands) {
        let failed = |cause: &str| {
            anyhow!("command {number}, {}: {cause}; nothing was changed", words::quoted(line))
        };
        let command: Command =
            line.parse().map_err(|error: ParseError| failed(&error.to_string()))?;
        // With nobody to ask, `quit` keeps the changes and `quit!` does not.
        if command == Command::Quit {
            break;
        }
        if command.info().reads_faults {
            SiblingCache::default()
                .finish_checks(&session.file.path, &mut session.editor.open.checked);
        }
        said.extend(session.editor.run_unattended(&command).map_err(|cause| failed(&cause))?);
        match session.editor.take_effects().as_slice() {
            // The one save comes at the end, so that a later failure still leaves the file as it
            // was.
            [] | [Effect::Write { path: None, then: None, .. }] => {}
            [Effect::Write { path: None, .. }] => break,
            [Effect::OfferRelink(old, new)] => {
                session
                    .file
                    .note_rename(&session.editor.open, old, new)
                    .map_err(|cause| failed(&cause))?;
            }
            [Effect::Relink(old, new)] => {
                session
                    .file
                    .note_relink(&session.editor.open, old, new)
                    .map_err(|cause| failed(&cause))?;
            }
            [effect @ (Effect::ReadStamps(Some(_)) | Effect::KeepStamp { .. })] => {
                said.extend(session.perform_unattended(effect).map_err(|cause| failed(&cause))?);
            }
            [Effect::Quit] => return Ok(ExitStatus::Done),
            _ => return Err(failed("apply changes only the sheet that it was given")),
        }
    }
    if let Some(others) = session.save_with_other_sheets().map_err(Error::msg)? {
        said.push(format!("mended {others}"));
    }
    said.extend(session.file.advice_on_renames(&session.editor.open));
    output::with_stdout(|out| {
        for line in &said {
            writeln!(out, "{}", words::printable(line))?;
        }
        Ok(())
    })?;
    Ok(ExitStatus::Done)
}

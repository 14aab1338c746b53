//! Warnings for the commands that use a sheet without checking it.

use std::path::Path;

use super::{output, report};
use crate::store::{self, EXTENSION, Opened};

/// More than this would bury the command's own answer, and `check` lists them all.
const MAX_WARNINGS: usize = 5;

/// A mistyped key is ignored, so without this warning a wrong result could look right.
pub(crate) fn warn_of_unknown_keys(opened: &Opened) {
    let unknown = report::locate(opened, |fault| fault.check.code == "unknown-key");
    for fault in unknown.iter().take(MAX_WARNINGS) {
        output::print_error(fault.short());
    }
}

/// Opens a sheet to answer a question about it.
pub(crate) fn open(path: &Path) -> anyhow::Result<Opened> {
    let opened = store::open(path)?;
    warn_of_unknown_keys(&opened);
    Ok(opened)
}

/// A sheet under another name would never be checked in CI.
pub(crate) fn warn_of_name(written: Option<&Path>) {
    if let Some(path) =
        written.filter(|path| path.is_file() && !path.to_string_lossy().ends_with(EXTENSION))
    {
        let path = path.display();
        output::print_error(format_args!(
            "note: {path} is not named *{EXTENSION}, so `check` of its folder passes it over"
        ));
    }
}

//! The `open` menu.

use std::collections::HashSet;
use std::path::Path;

use super::file::title;
use crate::editor::command::{Pairs, SampleName};
use crate::editor::{Command, Menu, MenuItem, Overlay, SAMPLES};
use crate::store;
use crate::store::recovery::StateFolder;

/// How many folders down it looks.
const DEPTH: usize = 3;

/// Unsaved work, the samples, a new sheet, and the sheets under the working folder.
pub(crate) fn menu(state: &StateFolder) -> Overlay {
    let open = |path: &Path| Command::Open(Some(path.to_owned()));
    let mut items = Vec::new();
    let mut seen = HashSet::new();
    for found in state.recoverable() {
        if seen.insert(found.header.sheet.clone()) {
            items.push(MenuItem::running(
                title(found.sheet()),
                "unsaved work to recover",
                open(found.sheet()),
            ));
        }
    }
    for sample in &SAMPLES {
        let detail = format!("sample: {}", sample.about);
        items.push(MenuItem::running(
            sample.name,
            detail,
            Command::Sample(SampleName(sample.name)),
        ));
    }
    items.push(MenuItem::running("new", "a new sheet", Command::New));
    items.push(MenuItem::running(
        "generate",
        "a new dungeon, from a seed",
        Command::Generate(Pairs(None)),
    ));
    for path in store::sheets_under(Path::new("."), DEPTH).unwrap_or_default() {
        // A folder here that is called `~` is not the home folder.
        let literal = if path.starts_with("~") { Path::new(".").join(&path) } else { path.clone() };
        items.push(MenuItem::running(path.to_string_lossy(), "", open(&literal)));
    }
    Overlay::Menu(Menu::new("Open", items))
}

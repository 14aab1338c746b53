//! Reads and checks the other sheets that a sheet's locks name.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{EXTENSION, Opened, absolute, read_if_there, sibling_path};
use crate::checks::{CheckedDocument, Sibling, Siblings};

/// The sheets that have been checked, so that each is read once however many others name it. It does not watch the
/// disk: make a new one when files may have changed.
#[derive(Debug, Default)]
pub struct SiblingCache(HashMap<PathBuf, Sibling>);

impl SiblingCache {
    /// Runs the checks on play and on other sheets, for the sheet at `path`.
    pub fn finish_checks(&mut self, path: &Path, checked: &mut CheckedDocument) {
        checked.finish();
        checked.set_siblings(self.named(path, &Siblings::named_by(checked.sheet())));
    }

    /// Caches a sheet that is already open. Call it before that sheet's own siblings are looked up.
    pub fn remember(&mut self, opened: &Opened) {
        self.0.insert(absolute(&opened.path), Sibling::of(&opened.checked));
    }

    /// The sheets with these names in the folder of `sheet`.
    pub fn named(&mut self, sheet: &Path, names: &BTreeSet<String>) -> Siblings {
        Siblings(names.iter().map(|name| (name.clone(), self.check_sibling(sheet, name))).collect())
    }

    fn check_sibling(&mut self, sheet: &Path, name: &str) -> Sibling {
        if name.contains(['/', '\\', '\0']) {
            return Sibling::Unreadable("only sheets in the same folder can be named".to_owned());
        }
        let path = sibling_path(sheet, name);
        let read = || {
            let bytes = read_if_there(&path).map_err(|error| error.to_string())?;
            let bytes = bytes.ok_or_else(|| format!("there is no {name}{EXTENSION} in this folder"))?;
            Opened::from_bytes_with_play_checks(&path, bytes).map_err(|error| format!("it cannot be read: {error}"))
        };
        let check_sibling = || read().map_or_else(Sibling::Unreadable, |opened| Sibling::of(&opened.checked));
        self.0.entry(absolute(&path)).or_insert_with(check_sibling).clone()
    }
}

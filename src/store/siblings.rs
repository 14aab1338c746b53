//! Reads and checks the other sheets that a sheet's locks name, and finds those whose locks name it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{EXTENSION, Opened, absolute, read, read_if_there, sheet_name, sheets_under, sibling_path};
use crate::checks::{CheckedDocument, Sibling, Siblings};
use crate::sheet::{Link, Sheet};
use crate::text;

/// The sheets that have been checked, so that each is read once however many others name it. It does not watch the
/// disk: make a new one when files may have changed.
#[derive(Debug, Default)]
pub struct SiblingCache {
    checked: HashMap<PathBuf, Sibling>,
    /// For each folder, the `sheet/id` links of all its sheets.
    links: HashMap<PathBuf, BTreeSet<Link>>,
}

impl SiblingCache {
    /// Runs the checks on play and on other sheets, for the sheet at `path`.
    pub fn finish_checks(&mut self, path: &Path, checked: &mut CheckedDocument) {
        checked.finish();
        let has_unwired = checked.diagnostics().iter().any(|fault| fault.check.code == "unwired");
        checked.set_siblings(self.of(path, checked.sheet(), has_unwired));
    }

    /// Caches a sheet that is already open. Call it before that sheet's own siblings are looked up.
    pub fn remember(&mut self, opened: &Opened) {
        self.checked.insert(absolute(&opened.path), Sibling::of(&opened.checked));
    }

    /// The sheets that `sheet` names. With `finds_awaited`, it also reads the whole folder for links to `sheet`.
    pub fn of(&mut self, path: &Path, sheet: &Sheet, finds_awaited: bool) -> Siblings {
        let check = |name: String| (name.clone(), self.check_sibling(path, &name));
        let named = Siblings::named_by(sheet).into_iter().map(check).collect();
        Siblings { named, awaited: if finds_awaited { self.awaited(path, sheet) } else { BTreeSet::new() } }
    }

    fn awaited(&mut self, path: &Path, sheet: &Sheet) -> BTreeSet<String> {
        let path = absolute(path);
        let folder = path.parent().unwrap_or(&path);
        let links = self.links.entry(folder.to_owned()).or_insert_with(|| {
            let mut links = links_elsewhere(sheet);
            for other in sheets_under(folder, 0).unwrap_or_default().iter().filter(|other| **other != path) {
                // A sheet that cannot be read waits on nothing, and its own check says why.
                // Nor does one with no slash in it, escaped or not, and that need not be parsed.
                let bytes = read(other).ok().filter(|bytes| memchr::memchr2(b'/', b'\\', bytes).is_some());
                if let Some(other) = bytes.and_then(|bytes| text::read(bytes).ok()) {
                    links.extend(links_elsewhere(other.sheet()));
                }
            }
            links
        });
        let name = sheet_name(&path);
        let ours = links.iter().filter_map(Link::elsewhere).filter(|(sheet, _)| *sheet == name);
        ours.map(|(_, id)| id.to_owned()).collect()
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
        self.checked.entry(absolute(&path)).or_insert_with(check_sibling).clone()
    }
}

fn links_elsewhere(sheet: &Sheet) -> BTreeSet<Link> {
    let links = sheet.things.values().flat_map(|thing| &thing.opened_by);
    links.filter(|link| link.elsewhere().is_some()).cloned().collect()
}

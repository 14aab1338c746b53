//! Reads and checks the other sheets that a sheet's locks and exits name, and finds those whose
//! locks name it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    EXTENSION, Opened, Project, StoreError, absolute, read, read_if_there, sheet_name,
    sheets_under, sibling_path,
};
use crate::checks::waiting::{self, Ring, links_elsewhere};
use crate::checks::{CheckedDocument, Destination, Sibling, Siblings};
use crate::edit::Snapshot;
use crate::sheet::Link;

/// The sheets that have been checked, so that each is read once however many others name it. It
/// does not watch the disk: make a new one when files may have changed.
#[derive(Default)]
pub(crate) struct SiblingCache {
    checked: HashMap<PathBuf, Sibling>,
    destinations: HashMap<PathBuf, Destination>,
    folders: HashMap<PathBuf, FolderLinks>,
    /// For each sheet of a ring that has been played, what was found in that ring.
    rings: HashMap<PathBuf, Arc<Ring>>,
}

/// The `sheet/id` links of the sheets in one folder.
#[derive(Default)]
struct FolderLinks {
    /// By the name of the sheet that has them.
    by_sheet: BTreeMap<String, BTreeSet<Link>>,
    /// For each sheet that such a link names, the sheets that have the link or once had it.
    named_by: BTreeMap<String, BTreeSet<String>>,
    /// The sheets that may have such links, but cannot be read.
    unreadable: BTreeSet<String>,
}

impl SiblingCache {
    /// Runs the checks on play and on other sheets, for the sheet at `path`.
    pub(crate) fn finish_checks(&mut self, path: &Path, checked: &mut CheckedDocument) {
        checked.finish();
        let asks_who_waits = checked
            .diagnostics()
            .iter()
            .any(|fault| ["unwired", "stacked"].contains(&fault.check.code));
        checked.set_siblings(self.of(path, &checked.document().snapshot(), asks_who_waits));
    }

    /// Caches a sheet that is already open. Call it before that sheet's own siblings are looked up.
    pub(crate) fn remember(&mut self, opened: &Opened) {
        self.checked.insert(absolute(&opened.path), Sibling::of(&opened.checked));
    }

    /// Call it when the sheet that is asked about has been edited since the last question.
    pub(crate) fn forget_plays(&mut self) {
        self.rings.clear();
    }

    /// The sheets that `own` names. With `finds_awaited`, also the links to it.
    pub(crate) fn of(&mut self, path: &Path, own: &Snapshot, finds_awaited: bool) -> Siblings {
        let check = |name: String| (name.clone(), self.check_sibling(path, &name));
        let mut siblings = Siblings {
            named: Siblings::named_by(&own.sheet).into_iter().map(check).collect(),
            ..Siblings::default()
        };
        for name in Siblings::led_to_by(&own.sheet) {
            let destination = self.destination(path, own, &name);
            siblings.destinations.insert(name, destination);
        }
        if siblings.named.is_empty() && !finds_awaited {
            return siblings;
        }
        let name = sheet_name(path);
        let path = absolute(path);
        let folder = path.parent().unwrap_or(&path);
        let links =
            self.folders.entry(folder.to_owned()).or_insert_with(|| FolderLinks::read(&path));
        links.unreadable.remove(&name);
        links.insert(name.clone(), links_elsewhere(&own.sheet));
        if finds_awaited {
            siblings.awaited = links.ids_awaited_in(&name);
        }
        siblings.upstream = links.upstream_of(&name).into_keys().map(str::to_owned).collect();
        // One that is named directly has the fault `missing-content`.
        let is_unreadable = |other: &&String| {
            links.unreadable.contains(*other) && !siblings.named.contains_key(*other)
        };
        siblings.unreadable_upstream = siblings.upstream.iter().find(is_unreadable).cloned();
        siblings.ring = self.rings.get(&path).cloned().unwrap_or_else(|| {
            let ring = links.ring_with(&name);
            let open = |other: &str| {
                if other == name {
                    Some(own.clone())
                } else {
                    snapshot(&sibling_path(&path, other))
                }
            };
            let sheets =
                ring.iter().filter_map(|other| Some(((*other).to_owned(), open(other)?))).collect();
            let found = Arc::new(waiting::play_together(&sheets));
            self.rings
                .extend(ring.iter().map(|other| (sibling_path(&path, other), Arc::clone(&found))));
            found
        });
        siblings
    }

    fn check_sibling(&mut self, sheet: &Path, name: &str) -> Sibling {
        if name.contains(['/', '\\', '\0']) {
            return Sibling::Unreadable("only sheets in the same folder can be named".to_owned());
        }
        let path = sibling_path(sheet, name);
        let read =
            || Opened::from_bytes_with_play_checks(&path, read_sibling(&path)?).map_err(unreadable);
        let check_sibling =
            || read().map_or_else(Sibling::Unreadable, |opened| Sibling::of(&opened.checked));
        self.checked.entry(absolute(&path)).or_insert_with(check_sibling).clone()
    }

    fn destination(&mut self, sheet: &Path, own: &Snapshot, name: &str) -> Destination {
        let path = sibling_path(sheet, name);
        if path == sheet {
            // It may have changes that are not on the disk.
            return Destination::of(own);
        }
        let read = || {
            let bytes = read_sibling(&path)?;
            let project = Project::of(&path).map_err(unreadable)?;
            Snapshot::read(bytes, &project.rules)
                .map_err(|error| unreadable(StoreError::in_text(&path, error)))
        };
        let search = || read().map_or_else(Destination::Unreadable, |it| Destination::of(&it));
        self.destinations.entry(absolute(&path)).or_insert_with(search).clone()
    }
}

/// The bytes of a sheet that another one names, or the cause to give in a fault.
pub(crate) fn read_sibling(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = read_if_there(path).map_err(|error| error.to_string())?;
    bytes.ok_or_else(|| format!("there is no {}{EXTENSION} in this folder", sheet_name(path)))
}

fn unreadable(error: StoreError) -> String {
    format!("it cannot be read: {error}")
}

fn snapshot(path: &Path) -> Option<Snapshot> {
    Snapshot::read(read(path).ok()?, &Project::of(path).ok()?.rules).ok()
}

impl FolderLinks {
    /// Reads the sheets beside the one at `path`, which is absolute.
    fn read(path: &Path) -> Self {
        let others = sheets_under(path.parent().unwrap_or(path), 0).unwrap_or_default();
        let rules = Project::rules_or_built_in(path);
        let mut links = Self::default();
        for other in others.iter().filter(|other| *other != path) {
            let snapshot = match read(other) {
                // A sheet with no slash in it, escaped or not, waits on nothing and need not be
                // parsed.
                Ok(bytes) if memchr::memchr2(b'/', b'\\', &bytes).is_none() => continue,
                Ok(bytes) => Snapshot::read(bytes, &rules).ok(),
                Err(_) => None,
            };
            match snapshot {
                Some(snapshot) => links.insert(sheet_name(other), links_elsewhere(&snapshot.sheet)),
                None => _ = links.unreadable.insert(sheet_name(other)),
            }
        }
        links
    }

    fn insert(&mut self, sheet: String, links: BTreeSet<Link>) {
        for (named, _) in links.iter().filter_map(Link::elsewhere) {
            self.named_by.entry(named.to_owned()).or_default().insert(sheet.clone());
        }
        self.by_sheet.insert(sheet, links);
    }

    fn links_of(&self, sheet: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        self.by_sheet.get(sheet).into_iter().flatten().filter_map(Link::elsewhere)
    }

    /// The ids in one sheet that any sheet waits on.
    fn ids_awaited_in(&self, named: &str) -> BTreeSet<String> {
        let mut ids = BTreeSet::new();
        for waiting in self.named_by.get(named).into_iter().flatten() {
            for (sheet, id) in self.links_of(waiting) {
                if sheet == named {
                    ids.insert(id.to_owned());
                }
            }
        }
        ids
    }

    /// The sheets that `own` waits on at any remove, each with those on the way that wait on it.
    fn upstream_of<'a>(&'a self, own: &'a str) -> BTreeMap<&'a str, Vec<&'a str>> {
        let mut waited_on_by = BTreeMap::<&str, Vec<&str>>::new();
        let mut to_visit = vec![own];
        while let Some(sheet) = to_visit.pop() {
            for (named, _) in self.links_of(sheet) {
                if named != own && !waited_on_by.contains_key(named) {
                    to_visit.push(named);
                }
                waited_on_by.entry(named).or_default().push(sheet);
            }
        }
        waited_on_by
    }

    /// The sheets that `own` waits on and that wait on it, at any remove. It is one of them if
    /// there are any.
    fn ring_with<'a>(&'a self, own: &'a str) -> BTreeSet<&'a str> {
        let mut waited_on_by = self.upstream_of(own);
        let mut ring = BTreeSet::new();
        let mut to_visit = vec![own];
        while let Some(sheet) = to_visit.pop() {
            for waiting in waited_on_by.remove(sheet).unwrap_or_default() {
                if ring.insert(waiting) {
                    to_visit.push(waiting);
                }
            }
        }
        ring
    }
}

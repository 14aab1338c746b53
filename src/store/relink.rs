//! Mends the other sheets that name things which have been renamed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Expected, Project, StoreError, absolute, read, save, sheet_name, sheets_under, sibling_path,
};
use crate::edit::Snapshot;
use crate::sheet::{Id, Link};

/// The new id for each old one. They all change at once, so two things may swap their ids.
pub(crate) type IdChanges = BTreeMap<Id, Id>;

/// What it would take to mend the other sheets of a folder. Nothing is written until
/// [`Relink::write`].
#[derive(Default)]
pub(crate) struct Relink {
    mended: Vec<MendedSheet>,
    /// The sheets that may name an old id, but cannot be read.
    pub unreadable: Vec<StoreError>,
}

struct MendedSheet {
    path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Relink {
    /// Finds the links to the sheet at `path` that have one of the old ids.
    pub(crate) fn prepare(path: &Path, changes: &IdChanges) -> Self {
        let mut relink = Self::default();
        if changes.is_empty() {
            return relink;
        }
        let own = absolute(path);
        match sheets_under(own.parent().unwrap_or(&own), 0) {
            Ok(others) => {
                for other in others.iter().filter(|other| **other != own) {
                    match mend(&sibling_path(path, &sheet_name(other)), &sheet_name(path), changes)
                    {
                        Ok(mended) => relink.mended.extend(mended),
                        Err(error) => relink.unreadable.push(error),
                    }
                }
            }
            Err(error) => relink.unreadable.push(error),
        }
        relink
    }

    /// The sheets that name an old id.
    pub(crate) fn sheets(&self) -> impl Iterator<Item = &Path> {
        self.mended.iter().map(|sheet| sheet.path.as_path())
    }

    /// Saves them all. If one cannot be saved, those before it are put back as they were.
    pub(crate) fn write(&self) -> Result<(), StoreError> {
        for (done, sheet) in self.mended.iter().enumerate() {
            if let Err(error) = save(&sheet.path, &sheet.after, Expected::Bytes(&sheet.before)) {
                for written in &self.mended[..done] {
                    save(&written.path, &written.before, Expected::Bytes(&written.after))?;
                }
                return Err(error.into());
            }
        }
        Ok(())
    }
}

/// `None` if the sheet at `path` names none of the old ids in the sheet called `named`.
fn mend(path: &Path, named: &str, changes: &IdChanges) -> Result<Option<MendedSheet>, StoreError> {
    let before = read(path)?;
    if !changes.keys().any(|old| may_name(&before, old)) {
        return Ok(None);
    }
    let link = |id: &Id| Link::in_sheet(named, id.as_str());
    let links: BTreeMap<_, _> = changes.iter().map(|(old, new)| (link(old), link(new))).collect();
    let read = Snapshot::read(before.clone(), &Project::of(path)?.rules);
    let Snapshot { mut sheet, baseline, .. } =
        read.map_err(|error| StoreError::in_text(path, error))?;
    let mut naming = Vec::new();
    for (key, thing) in sheet.things.iter() {
        if thing.wires.awaited().chain(thing.exit_to()).any(|link| links.contains_key(link)) {
            naming.push(*key);
        }
    }
    if naming.is_empty() {
        return Ok(None);
    }
    let things = Arc::make_mut(&mut sheet.things);
    for key in naming {
        let thing = Arc::make_mut(&mut things[&key]);
        for link in thing.wires.links_mut().chain(&mut thing.to) {
            if let Some(new) = links.get(link) {
                link.clone_from(new);
            }
        }
    }
    Ok(Some(MendedSheet { path: path.to_owned(), after: baseline.write(&sheet), before }))
}

/// False only if a file surely has no link to this id in another sheet, whether or not the file can
/// be parsed.
fn may_name(bytes: &[u8], id: &Id) -> bool {
    let Ok(text) = str::from_utf8(bytes) else { return true };
    // An escape, or UTF-16 with its zero bytes, could spell the id in another way.
    text.contains(&format!("/{id}")) || text.contains(['\\', '\0'])
}

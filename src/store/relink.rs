//! Mends the other sheets that name a thing which has been renamed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Expected, Project, StoreError, read, save, sheet_name, sheets_waiting_on};
use crate::edit::Snapshot;
use crate::sheet::{Id, Link};

/// Points every `sheet/old` in the folder of the sheet at `path` at `sheet/new`. Returns the sheets that it changed.
pub fn relink_siblings(path: &Path, old: &str, new: &Id) -> Result<Vec<PathBuf>, StoreError> {
    let [from, to] = [old, new.as_str()].map(|id| Link::new(&format!("{}/{id}", sheet_name(path))));
    let others = sheets_waiting_on(path, old);
    for other in &others {
        let bytes = read(other)?;
        let read = Snapshot::read(bytes.clone(), &Project::of(other)?.rules);
        let Snapshot { mut sheet, baseline, .. } = read.map_err(|error| StoreError::in_text(other, error))?;
        for (key, _) in Arc::clone(&sheet.things).iter().filter(|(_, thing)| thing.opened_by.contains(&from)) {
            let gate = Arc::make_mut(&mut Arc::make_mut(&mut sheet.things)[key]);
            for link in gate.opened_by.iter_mut().filter(|link| **link == from) {
                link.clone_from(&to);
            }
        }
        save(other, &baseline.write(&sheet), Expected::Bytes(&bytes))?;
    }
    Ok(others)
}

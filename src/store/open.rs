//! Opens sheets with all that they depend on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use super::{Project, SiblingCache, StoreError, read};
use crate::checks::CheckedDocument;
use crate::sheet::Rules;
use crate::text::ReadError;

/// A sheet from the disk, with its project's rules.
#[derive(Debug)]
pub struct Opened {
    pub path: PathBuf,
    pub checked: CheckedDocument,
    pub project: Project,
}

/// Opens a sheet and runs its checks, except those on play and on other sheets.
pub fn open(path: &Path) -> Result<Opened, StoreError> {
    Opened::from_bytes(path, read(path)?)
}

/// Opens a sheet with every check done.
pub fn open_checked(path: &Path) -> Result<Opened, StoreError> {
    let mut opened = Opened::from_bytes_with_play_checks(path, read(path)?)?;
    SiblingCache::default().finish_checks(path, &mut opened.checked);
    Ok(opened)
}

/// Runs the two functions on two threads, or one after the other if no thread can be started.
pub fn run_in_parallel(here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
    let is_spawned = thread::scope(|scope| {
        let spawned = thread::Builder::new().spawn_scoped(scope, &mut *there);
        here();
        spawned.is_ok()
    });
    if !is_spawned {
        there();
    }
}

impl Opened {
    /// Reads bytes as the sheet that `path` would be.
    pub(crate) fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self, StoreError> {
        Self::read_by(path, bytes, CheckedDocument::read)
    }

    /// Like [`Opened::from_bytes`], with the checks on play done too, on two threads.
    pub(crate) fn from_bytes_with_play_checks(
        path: &Path,
        bytes: Vec<u8>,
    ) -> Result<Self, StoreError> {
        Self::read_by(path, bytes, |bytes, rules| {
            CheckedDocument::read_and_play(bytes, rules, run_in_parallel)
        })
    }

    fn read_by(
        path: &Path,
        bytes: Vec<u8>,
        read: fn(Vec<u8>, Arc<Rules>) -> Result<CheckedDocument, ReadError>,
    ) -> Result<Self, StoreError> {
        let project = Project::of(path)?;
        let checked =
            read(bytes, project.rules.clone()).map_err(|error| StoreError::in_text(path, error))?;
        Ok(Self { path: path.to_owned(), checked, project })
    }
}

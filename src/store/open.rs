//! Opens sheets with all that they depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use super::{EXTENSION, Project, StoreError, read, read_if_there, sibling_path};
use crate::checks::{Sibling, Siblings, Workbench};
use crate::sheet::Rules;
use crate::text::ReadError;

/// A sheet from the disk, with the rules that it lives under.
#[derive(Debug)]
pub struct Opened {
    pub path: PathBuf,
    pub bench: Workbench,
    pub project: Project,
}

/// Opens a sheet with all but the checks on play and on other sheets done.
pub fn open(path: &Path) -> Result<Opened, StoreError> {
    Opened::from_bytes(path, read(path)?)
}

/// Opens a sheet with every check done, on two threads.
pub fn open_checked(path: &Path) -> Result<Opened, StoreError> {
    Opened::read_by(path, read(path)?, |bytes, rules| Workbench::read_and_play(bytes, rules, side_by_side))
        .map(Opened::checked)
}

/// Where the system has no thread to spare, one follows the other.
fn side_by_side(here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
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
    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self, StoreError> {
        Self::read_by(path, bytes, Workbench::read)
    }

    fn read_by(
        path: &Path,
        bytes: Vec<u8>,
        read: fn(Vec<u8>, Arc<Rules>) -> Result<Workbench, ReadError>,
    ) -> Result<Self, StoreError> {
        let project = Project::of(path)?;
        let bench = read(bytes, project.rules.clone()).map_err(|error| StoreError::in_text(path, error))?;
        Ok(Self { path: path.to_owned(), bench, project })
    }

    /// Runs the rest of the checks.
    pub fn checked(mut self) -> Self {
        finish_checks(&self.path, &mut self.bench);
        self
    }
}

/// Runs the checks on other sheets and on play, for the sheet at `path`.
pub fn finish_checks(path: &Path, bench: &mut Workbench) {
    bench.set_siblings(siblings(path, &Siblings::named_by(bench.sheet())));
    bench.finish();
}

/// Reads and judges the sheets with these names in the folder of `sheet`.
pub fn siblings(sheet: &Path, names: &BTreeSet<String>) -> Siblings {
    let judge = |name: &str| {
        if name.contains(['/', '\\', '\0']) {
            return Err("only sheets in the same folder can be named".to_owned());
        }
        let path = sibling_path(sheet, name);
        let bytes = read_if_there(&path).map_err(|error| error.to_string())?;
        let bytes = bytes.ok_or_else(|| format!("there is no {name}{EXTENSION} in this folder"))?;
        let mut bench = Opened::from_bytes(&path, bytes).map_err(|error| format!("it cannot be read: {error}"))?.bench;
        bench.finish();
        Ok(Sibling::of(&bench))
    };
    Siblings(names.iter().map(|name| (name.clone(), judge(name).unwrap_or_else(Sibling::Unreadable))).collect())
}

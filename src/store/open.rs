//! Opens sheets with all that they depend on, and finds them in folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Project, StoreError, read, read_if_there};
use crate::checks::{Sibling, Siblings, Workbench};

pub const EXTENSION: &str = ".sheet.toml";

/// A sheet from the disk, with all but the checks on play and on other sheets done.
#[derive(Debug)]
pub struct Opened {
    pub path: PathBuf,
    pub bench: Workbench,
    pub project: Project,
}

pub fn open(path: &Path) -> Result<Opened, StoreError> {
    Opened::from_bytes(path, read(path)?)
}

impl Opened {
    /// Reads bytes as the sheet that `path` would be.
    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self, StoreError> {
        let project = Project::of(path)?;
        let bench = Workbench::read(bytes, project.rules.clone()).map_err(|error| StoreError::in_text(path, error))?;
        Ok(Self { path: path.to_owned(), bench, project })
    }

    /// Runs the rest of the checks.
    pub fn checked(mut self) -> Self {
        self.bench.set_siblings(siblings(&self.path, &Siblings::named_by(self.bench.sheet())));
        self.bench.finish();
        self
    }
}

/// The name that other sheets know this one by.
pub fn sheet_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(EXTENSION).or_else(|| name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(&name).to_owned()
}

/// `crypt` means `crypt.sheet.toml`, unless there is a file called `crypt`.
pub fn with_extension(path: &Path) -> PathBuf {
    if path.extension().is_some() || path.exists() { path.to_owned() } else { path.with_extension(&EXTENSION[1..]) }
}

/// The files and folders whose paths start with `typed`, for completion. A folder ends in a slash.
pub fn paths_starting(typed: &str) -> Vec<String> {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
    let wanted = named.filter(|(name, _)| name.starts_with(start) && !(start.is_empty() && name.starts_with('.')));
    let mut paths: Vec<_> =
        wanted.map(|(name, path)| format!("{folder}{name}{}", if path.is_dir() { "/" } else { "" })).collect();
    paths.sort();
    paths
}

/// Reads and judges the sheets with these names in the folder of `sheet`.
pub fn siblings(sheet: &Path, names: &BTreeSet<String>) -> Siblings {
    let judge = |name: &str| {
        if name.contains(['/', '\\', '\0']) {
            return Err("only sheets in the same folder can be named".to_owned());
        }
        let path = sheet.with_file_name(format!("{name}{EXTENSION}"));
        let bytes = read_if_there(&path).map_err(|error| error.to_string())?;
        let bytes = bytes.ok_or_else(|| format!("there is no {name}{EXTENSION} in this folder"))?;
        let mut bench = Opened::from_bytes(&path, bytes).map_err(|error| format!("it cannot be read: {error}"))?.bench;
        bench.finish();
        Ok(Sibling::of(&bench))
    };
    Siblings(names.iter().map(|name| (name.clone(), judge(name).unwrap_or_else(Sibling::Unreadable))).collect())
}

/// The sheets in a folder and down to `depth` folders below it, in order. Hidden folders and links to folders are
/// passed over, and so are build caches that say so with a `CACHEDIR.TAG`.
pub fn sheets_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, StoreError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| StoreError::io(folder, "cannot list", &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut sheets = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let is_sheet = entry.file_name().as_encoded_bytes().ends_with(EXTENSION.as_bytes());
            sheets.extend(is_sheet.then(|| path.strip_prefix(".").unwrap_or(&path).to_owned()));
        } else if depth > 0 && !path.join("CACHEDIR.TAG").exists() {
            sheets.extend(sheets_under(&path, depth - 1)?);
        }
    }
    Ok(sheets)
}

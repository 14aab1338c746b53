//! What sheets are called, and where in a folder they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::{StoreError, absolute};

pub const EXTENSION: &str = ".sheet.toml";

/// The name that other sheets know this one by.
pub fn sheet_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(EXTENSION).or_else(|| name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(&name).to_owned()
}

/// The file of the sheet that `sheet` knows by this name.
pub fn sibling_path(sheet: &Path, name: &str) -> PathBuf {
    sheet.with_file_name(format!("{name}{EXTENSION}"))
}

/// Whether two paths lead to one file, which is there.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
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

/// The sheets in a folder and down to `depth` folders below it, in order. Hidden folders and links to folders are
/// passed over, and so are build caches that say so with a `CACHEDIR.TAG`.
pub fn sheets_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, StoreError> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth.saturating_add(1)).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_cache)
    });
    let mut sheets = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            StoreError::io(&path, "cannot list", &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))
        })?;
        if !entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().ends_with(EXTENSION.as_bytes()) {
            sheets.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
        }
    }
    Ok(sheets)
}

/// The sheets that some paths name, each once, with an error in the place of a path that names none.
pub fn sheets_in(paths: &[PathBuf]) -> Vec<Result<PathBuf, StoreError>> {
    let under = |path: &PathBuf| match path.is_dir().then(|| sheets_under(path, usize::MAX)) {
        None => vec![Ok(path.clone())],
        Some(Ok(sheets)) if sheets.is_empty() => {
            vec![Err(StoreError::new(path, format!("holds no *{EXTENSION}")))]
        }
        Some(Ok(sheets)) => sheets.into_iter().map(Ok).collect(),
        Some(Err(error)) => vec![Err(error)],
    };
    let mut seen = HashSet::new();
    paths
        .iter()
        .flat_map(under)
        .filter(|sheet| sheet.as_ref().map_or(true, |path| seen.insert(absolute(path))))
        .collect()
}

//! What sheets are called, and where in a folder they are.

use std::collections::{BTreeMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::{env, fmt, fs, io};

use walkdir::WalkDir;

use super::{StoreError, absolute, stamps};
use crate::sheet::{Link, words};

pub(crate) const EXTENSION: &str = Link::SHEET_EXTENSION;

/// The name that other sheets know this one by.
pub(crate) fn sheet_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(EXTENSION)
        .or_else(|| name.rsplit_once('.').map(|(stem, _)| stem))
        .unwrap_or(&name)
        .to_owned()
}

/// The file of the sheet that `sheet` knows by this name.
pub(crate) fn sibling_path(sheet: &Path, name: &str) -> PathBuf {
    sheet.with_file_name(format!("{name}{EXTENSION}"))
}

/// Whether two paths lead to one file, which is there.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    dunce::canonicalize(one)
        .is_ok_and(|one| dunce::canonicalize(other).is_ok_and(|other| one == other))
}

/// `crypt` means `crypt.sheet.toml`, unless there is a file called `crypt`.
pub(crate) fn with_extension(path: &Path) -> PathBuf {
    if path.extension().is_some() || path.exists() {
        path.to_owned()
    } else {
        path.with_extension(&EXTENSION[1..])
    }
}

/// Replaces a first component of `~` with the user's home folder, as a shell does.
pub(crate) fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// A file's path from the root of its git repository, with forward slashes. A GitHub checkout that
/// was made without git has no `.git`, and then its root is `GITHUB_WORKSPACE`. Outside both, the
/// path stays as it was given.
pub(crate) fn path_in_repository(file: &Path) -> String {
    let whole = absolute(file);
    let repository = whole.ancestors().skip(1).find(|folder| folder.join(".git").exists());
    let root = repository
        .map(Path::to_owned)
        .or_else(|| dunce::canonicalize(env::var_os("GITHUB_WORKSPACE")?).ok());
    let path = root.and_then(|root| whole.strip_prefix(root).ok()).unwrap_or(file);
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The files and folders whose paths start with `typed`, for completion. A folder ends in the
/// separator that was typed last, which on Windows may be a backslash.
pub fn paths_starting(typed: &str) -> Vec<String> {
    if typed == "~" {
        return vec!["~/".to_owned()];
    }
    let (folder, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
    let separator = folder.matches(is_separator).next_back().unwrap_or("/");
    let entries = fs::read_dir(Path::new(".").join(expand_home(Path::new(folder))))
        .into_iter()
        .flatten()
        .flatten();
    let named =
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
    let wanted = named.filter(|(name, _)| {
        name.starts_with(start) && !(start.is_empty() && name.starts_with('.'))
    });
    let mut paths: Vec<_> = wanted
        .map(|(name, path)| format!("{folder}{name}{}", if path.is_dir() { separator } else { "" }))
        .collect();
    paths.sort();
    paths
}

/// The sheets in a folder and down to `depth` folders below it, in order. Hidden folders and links
/// to folders are passed over, and so are build caches that say so with a `CACHEDIR.TAG`.
pub(crate) fn sheets_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, StoreError> {
    let walk =
        WalkDir::new(folder).min_depth(1).max_depth(depth.saturating_add(1)).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_cache)
    });
    let mut sheets = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            StoreError::io(
                &path,
                "cannot list",
                &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
            )
        })?;
        if !entry.file_type().is_dir()
            && entry.file_name().as_encoded_bytes().ends_with(EXTENSION.as_bytes())
        {
            sheets.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
        }
    }
    Ok(sheets)
}

/// What a search of some paths has found.
#[derive(Default)]
pub(crate) struct FoundSheets {
    /// Each once, with an error in the place of a path that names none.
    pub levels: Vec<Result<PathBuf, StoreError>>,
    pub stamps: Vec<PassedStamps>,
}

/// A folder of stamps that a search has passed over.
pub(crate) struct PassedStamps {
    folder: PathBuf,
    count: usize,
}

impl fmt::Display for PassedStamps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "passed over {} in {}", words::count(self.count, "stamp"), self.folder.display())
    }
}

/// The sheets that some paths name. A stamp is no level, so it counts only if a path names it or
/// its folder.
pub(crate) fn sheets_in(paths: &[PathBuf]) -> FoundSheets {
    let mut found = FoundSheets::default();
    let mut seen = HashSet::new();
    let mut passed = Vec::new();
    for path in paths {
        let listed =
            if path.is_dir() { sheets_under(path, usize::MAX) } else { Ok(vec![path.clone()]) };
        let sheets = match listed {
            Ok(sheets) => sheets,
            Err(error) => {
                found.levels.push(Err(error));
                continue;
            }
        };
        let mut has_level = false;
        let mut has_stamp = false;
        for sheet in sheets {
            if let Some(folder) = stamp_folder_between(path, &sheet) {
                has_stamp = true;
                passed.push((folder, sheet));
                continue;
            }
            has_level = true;
            if seen.insert(absolute(&sheet)) {
                found.levels.push(Ok(sheet));
            }
        }
        if !has_level {
            let but = if has_stamp {
                " but stamps, which count only if you name their folder"
            } else {
                ""
            };
            found.levels.push(Err(StoreError::new(path, format!("holds no *{EXTENSION}{but}"))));
        }
    }
    let mut counts = BTreeMap::new();
    for (folder, stamp) in passed {
        if seen.insert(absolute(&stamp)) {
            *counts.entry(folder).or_default() += 1;
        }
    }
    found.stamps =
        counts.into_iter().map(|(folder, count)| PassedStamps { folder, count }).collect();
    found
}

/// The folder of stamps that holds `sheet`, if that lies below the folder that was `searched`.
fn stamp_folder_between(searched: &Path, sheet: &Path) -> Option<PathBuf> {
    let depth = sheet_within(searched, sheet)?.components().count();
    let folders = sheet.ancestors().take(depth).skip(1);
    folders.filter(|folder| stamps::is_folder(folder)).last().map(Path::to_owned)
}

/// The path of a sheet that was found in `folder`, from there down. It ends in the sheet's name,
/// with no extension.
pub(crate) fn sheet_within(folder: &Path, sheet: &Path) -> Option<PathBuf> {
    let within = sheet.strip_prefix(folder.strip_prefix(".").unwrap_or(folder)).ok()?;
    within.file_name().map(|_| within.with_file_name(sheet_name(sheet)))
}

//! Reads files within the limit, and names the file in every error.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::sheet::limits::{self, Limit};
use crate::sheet::words;
use crate::text::{Position, ReadError};

/// A file that cannot be read or written. It displays as `file:line:column: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", words::printable(&path.to_string_lossy()), position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default())]
pub struct StoreError {
    pub path: PathBuf,
    pub position: Option<Position>,
    pub cause: String,
}

impl StoreError {
    pub fn new(path: &Path, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), position: None, cause: cause.into() }
    }

    pub(crate) fn in_text(path: &Path, error: ReadError) -> Self {
        Self { path: path.to_owned(), position: Some(error.position), cause: error.cause }
    }

    /// `doing` is what failed, as in `cannot save`.
    pub fn io(path: &Path, doing: &str, error: &io::Error) -> Self {
        let cause = error.to_string();
        // `tempfile` adds the name of its own file, and the system adds a number; neither helps.
        let mut cause = cause.split(" (os error").next().unwrap_or_default().to_owned();
        if let Some(initial) = cause.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        Self::new(path, format!("{doing}: {cause}"))
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, StoreError> {
    read_if_there(path)?.ok_or_else(|| StoreError::new(path, "there is no such file"))
}

/// `None` if there is no file.
pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    read_at_most(path, limits::FILE_BYTES)
}

pub(super) fn read_at_most(path: &Path, most: usize) -> Result<Option<Vec<u8>>, StoreError> {
    let failed = |error: io::Error| StoreError::io(path, "cannot read", &error);
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(failed)?,
    };
    let size = file.metadata().map_err(failed)?.len();
    let mut bytes = Vec::new();
    if size <= most as u64 {
        bytes.reserve_exact(size as usize);
        // A pipe or a device has no size to ask for.
        file.take(most as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > most as u64 {
        Err(StoreError::new(path, Limit::FileBytes))
    } else {
        Ok(Some(bytes))
    }
}

/// The absolute path, with the symlinks and dots of its folder resolved. The file need not exist.
/// If the file itself is a symlink it is not followed, because its rules and its siblings come from
/// the folder that it was opened in.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved =
        whole.parent().and_then(|folder| dunce::canonicalize(folder).ok()).zip(whole.file_name());
    resolved.map_or(whole.clone(), |(folder, name)| folder.join(name))
}

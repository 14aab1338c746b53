//! The folder that the program was started in, remembered by its path.
//!
//! A checkout can delete that folder and make it again. The process is then left in the deleted
//! one, where no relative path leads anywhere.

use std::env;
use std::path::{Path, PathBuf};

use super::absolute;

#[derive(Debug, Clone)]
pub struct WorkingFolder(PathBuf);

impl WorkingFolder {
    /// It is spelled as [`absolute`] spells it, with links resolved. If the folder is already
    /// deleted, `PWD` still has its path.
    pub fn current() -> Self {
        Self(
            dunce::canonicalize(".")
                .ok()
                .or_else(|| env::var_os("PWD").map(PathBuf::from))
                .unwrap_or_default(),
        )
    }

    /// Moves the process into the folder that has the name now, if there is one.
    pub fn enter(&self) {
        _ = env::set_current_dir(&self.0);
    }

    /// Makes a path that the user gave absolute.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        absolute(&self.0.join(path))
    }

    /// Makes a path relative to this folder, if it is inside it.
    pub(crate) fn shorten<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.0).unwrap_or(path)
    }
}

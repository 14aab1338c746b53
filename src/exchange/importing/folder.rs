//! The files round a map: those that it names, and the project that it belongs to.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::ImportError;
use crate::store;

#[derive(Clone, Copy)]
pub(crate) struct MapFolder<'a> {
    /// `None` for a map that is not on a disk.
    pub map: Option<&'a Path>,
}

impl MapFolder<'_> {
    /// Reads a file by its path from the map's folder.
    pub(crate) fn read(self, relative: &Path) -> Result<Vec<u8>, ImportError> {
        let path = self.map.and_then(Path::parent).ok_or("this map has no folder")?.join(relative);
        // A map could name a pipe or a device, and reading one might never end.
        if path.exists() && !path.is_file() {
            return Err("it is not a file".into());
        }
        store::read(&path).map_err(|error| error.cause.into())
    }

    /// The path from the map's folder to the nearest file with this extension, there or in a folder
    /// above. Among several, one named like the map or its folder comes first.
    pub(crate) fn find_project(self, extension: &str) -> Option<PathBuf> {
        let map = self.map?;
        let folder = dunce::canonicalize(Path::new(".").join(map.parent()?)).ok()?;
        let is_project =
            |path: &PathBuf| path.extension() == Some(OsStr::new(extension)) && path.is_file();
        let rank = |path: &PathBuf| {
            [map.file_stem(), folder.file_name()].map(|name| path.file_stem() != name)
        };
        folder.ancestors().enumerate().find_map(|(depth, above)| {
            let projects =
                fs::read_dir(above).ok()?.flatten().map(|entry| entry.path()).filter(is_project);
            let project = projects.min_by_key(|path| (rank(path), path.clone()))?;
            Some(Path::new(&"../".repeat(depth)).join(project.file_name()?))
        })
    }
}

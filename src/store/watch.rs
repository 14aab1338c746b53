//! Reports when a file may have changed. Our own saves are reported too, so the caller must compare contents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::save::target_of;
use super::{EXTENSION, absolute};

/// A watch on a file stops working when a save renames over it, so this watches folders and filters their events.
pub struct Watcher {
    inner: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    wanted: Arc<Mutex<WatchedPaths>>,
}

#[derive(Default)]
struct WatchedPaths {
    /// The files, and every folder above them, since a checkout may replace a whole folder.
    paths: BTreeSet<PathBuf>,
    trees: Vec<PathBuf>,
}

impl Watcher {
    /// How long to let a burst of changes settle, so that a file is not read half written.
    pub const SETTLE: std::time::Duration = std::time::Duration::from_millis(60);

    /// `changed` is called on another thread.
    pub fn new(changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let wanted = Arc::new(Mutex::new(WatchedPaths::default()));
        let filter = Arc::clone(&wanted);
        let inner = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let wanted = filter.lock().unwrap_or_else(PoisonError::into_inner);
            // Reading a file raises an event too. The caller would read it again, and so on for ever.
            if event.is_ok_and(|event| {
                !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(|path| wanted.has(path)))
            }) {
                changed();
            }
        })?;
        Ok(Self { inner, folders: BTreeSet::new(), wanted })
    }

    /// Watches just these files, which need not exist, and every sheet under `trees`. Call it again after each
    /// change, for the folders that have appeared since.
    pub fn watch(&mut self, files: impl IntoIterator<Item = PathBuf>, trees: &[PathBuf]) {
        let files: Vec<_> = files.into_iter().flat_map(|file| [absolute(&target_of(&file)), absolute(&file)]).collect();
        let trees: Vec<_> = trees.iter().filter_map(|tree| dunce::canonicalize(tree).ok()).collect();
        let paths: BTreeSet<_> = files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect();
        let folders: BTreeSet<_> = files
            .iter()
            .filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()))
            // Watching a folder both ways would drop its watch for a moment, and a change could be missed.
            .filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)))
            .map(Path::to_owned)
            .collect();
        *self.wanted.lock().unwrap_or_else(PoisonError::into_inner) = WatchedPaths { paths, trees: trees.clone() };
        // A folder that cannot be watched only means that its changes are noticed at the next save instead.
        for folder in self.folders.difference(&folders) {
            _ = self.inner.unwatch(folder);
        }
        for folder in &folders {
            _ = self.inner.watch(folder, RecursiveMode::NonRecursive);
        }
        for tree in &trees {
            _ = self.inner.watch(tree, RecursiveMode::Recursive);
        }
        self.folders = folders;
    }
}

impl WatchedPaths {
    fn has(&self, path: &Path) -> bool {
        let is_sheet = || path.as_os_str().as_encoded_bytes().ends_with(EXTENSION.as_bytes()) || path.is_dir();
        self.paths.contains(path) || (self.trees.iter().any(|tree| path.starts_with(tree)) && is_sheet())
    }
}

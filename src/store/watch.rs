//! Reports when a file may have changed. Our own saves are reported too, so the caller must compare
//! contents.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::{Config, ErrorKind, Event, PollWatcher, RecommendedWatcher, RecursiveMode};

use super::save::target_of;
use super::{EXTENSION, absolute};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A watch on a file stops working when a save renames over it, so this watches folders and filters
/// their events. Once the system fails to watch any of them, as it does past its limit of watches,
/// this polls them all instead.
pub(crate) struct Watcher {
    backend: Backend,
    folders: Folders,
    listener: Arc<Listener>,
}

type Folders = BTreeMap<PathBuf, RecursiveMode>;

enum Backend {
    System(RecommendedWatcher),
    Polling(PollWatcher),
}

/// Hears the backend's events, on the backend's thread.
struct Listener {
    wanted: Mutex<WatchedPaths>,
    changed: Box<dyn Fn() + Send + Sync>,
    /// Whether the system has said that it may be missing changes.
    has_failed: AtomicBool,
}

#[derive(Default)]
struct WatchedPaths {
    /// The files, and every folder above them, since a checkout may replace a whole folder.
    paths: BTreeSet<PathBuf>,
    trees: Vec<PathBuf>,
}

impl Watcher {
    /// How long to let a burst of changes settle, so that a file is not read half written.
    pub(crate) const SETTLE: Duration = Duration::from_millis(60);

    /// `changed` may be called on any thread.
    pub(crate) fn new(changed: impl Fn() + Send + Sync + 'static) -> notify::Result<Self> {
        let listener = Arc::new(Listener {
            wanted: Mutex::default(),
            changed: Box::new(changed),
            has_failed: AtomicBool::new(false),
        });
        let backend = Backend::system(&listener).or_else(|_| Backend::polling(&listener))?;
        Ok(Self { backend, folders: Folders::new(), listener })
    }

    pub(crate) fn is_polling(&self) -> bool {
        matches!(self.backend, Backend::Polling(_))
    }

    /// Watches just these files, which need not exist, and every sheet under `trees`. Call it again
    /// after each change, for the folders that have appeared since. It fails only if it can neither
    /// watch nor poll.
    pub(crate) fn watch(
        &mut self,
        files: impl IntoIterator<Item = PathBuf>,
        trees: &[PathBuf],
    ) -> notify::Result<()> {
        let files: Vec<_> = files
            .into_iter()
            .flat_map(|file| [absolute(&target_of(&file)), absolute(&file)])
            .collect();
        let trees: Vec<_> =
            trees.iter().filter_map(|tree| dunce::canonicalize(tree).ok()).collect();
        let paths: BTreeSet<_> =
            files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect();
        let mut folders: Folders = files
            .iter()
            .filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()))
            // Watching a folder both ways would drop its watch for a moment, and a change could be
            // missed.
            .filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)))
            .map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive))
            .collect();
        folders.extend(trees.iter().map(|tree| (tree.clone(), RecursiveMode::Recursive)));
        *self.listener.wanted.lock().unwrap_or_else(PoisonError::into_inner) =
            WatchedPaths { paths, trees };

        let outcome = self.backend.update(&self.folders, &folders);
        self.folders = folders;
        if self.is_polling()
            || (outcome.is_ok() && !self.listener.has_failed.load(Ordering::Relaxed))
        {
            return outcome;
        }
        self.backend = Backend::polling(&self.listener)?;
        self.backend.update(&Folders::new(), &self.folders)?;
        // Something may have changed while nothing was watching.
        (self.listener.changed)();
        Ok(())
    }
}

impl Backend {
    fn system(listener: &Arc<Listener>) -> notify::Result<Self> {
        let listener = Arc::clone(listener);
        let hear = move |event: notify::Result<Event>| match event {
            Ok(event) => listener.hear(&event),
            Err(error) if is_gone(&error) => {}
            // It could not watch a new folder. The caller answers a change by calling `watch`,
            // which begins to poll.
            Err(_) => {
                listener.has_failed.store(true, Ordering::Relaxed);
                (listener.changed)();
            }
        };
        notify::recommended_watcher(hear).map(Self::System)
    }

    fn polling(listener: &Arc<Listener>) -> notify::Result<Self> {
        let listener = Arc::clone(listener);
        // A path that cannot be read is tried again at the next poll.
        let hear = move |event: notify::Result<Event>| {
            if let Ok(event) = event {
                listener.hear(&event);
            }
        };
        PollWatcher::new(hear, Config::default().with_poll_interval(POLL_INTERVAL))
            .map(Self::Polling)
    }

    fn update(&mut self, old: &Folders, new: &Folders) -> notify::Result<()> {
        let is_polling = matches!(self, Self::Polling(_));
        let watcher: &mut dyn notify::Watcher = match self {
            Self::System(watcher) => watcher,
            Self::Polling(watcher) => watcher,
        };
        for folder in old.keys().filter(|folder| !new.contains_key(*folder)) {
            // The watch on a folder that was deleted has gone already.
            _ = watcher.unwatch(folder);
        }
        for (folder, mode) in new {
            // The system's watch is renewed, in case the folder was replaced. Renewing a poll would
            // make it forget the changes that it has not yet reported.
            if is_polling && old.get(folder) == Some(mode) {
                continue;
            }
            match watcher.watch(folder, *mode) {
                Err(error) if is_gone(&error) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }
}

/// Whether all that is wrong is that a folder has just been deleted.
fn is_gone(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound),
    }
}

impl Listener {
    fn hear(&self, event: &Event) {
        let wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        // Reading a file raises an event too. The caller would read it again, and so on for ever.
        if !event.kind.is_access()
            && (event.need_rescan() || event.paths.iter().any(|path| wanted.has(path)))
        {
            (self.changed)();
        }
    }
}

impl WatchedPaths {
    fn has(&self, path: &Path) -> bool {
        let is_sheet =
            || path.as_os_str().as_encoded_bytes().ends_with(EXTENSION.as_bytes()) || path.is_dir();
        self.paths.contains(path)
            || (self.trees.iter().any(|tree| path.starts_with(tree)) && is_sheet())
    }
}

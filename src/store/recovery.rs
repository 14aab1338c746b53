//! Keeps unsaved work in the user's state folder, never beside the sheet.
//!
//! A recovery file is the line `crawlspace recovery 1`, the sheet's path as a JSON string on the next line, and then
//! the bytes that saving would have written. Each running editor holds a lock on a file of its own beside it, which
//! the system lets go of however the editor ends. So work is only ever offered once its editor is gone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::file::read_at_most;
use super::{StoreError, absolute, save, user};
use crate::sheet::limits;

const FIRST_LINE: &str = "crawlspace recovery 1";
const EXTENSION: &str = "recovery";

/// One editor's place for its unsaved work.
#[derive(Debug, Default)]
pub struct Keeper {
    /// The recovery file and the lock, from the first write on.
    held: Option<(PathBuf, File)>,
}

/// Work whose editor is gone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Orphan {
    pub file: PathBuf,
    pub sheet: PathBuf,
    pub bytes: Vec<u8>,
    pub written: SystemTime,
}

fn folder() -> Option<PathBuf> {
    Some(user::state_folder()?.join("recovery"))
}

impl Keeper {
    pub fn keep(&mut self, sheet: &Path, bytes: &[u8]) -> Result<(), StoreError> {
        let held = self.held.take().map_or_else(Self::claim, Ok)?;
        let (file, _) = self.held.insert(held);
        let heading = format!("{FIRST_LINE}\n{}\n", serde_json::Value::from(absolute(sheet).to_string_lossy()));
        save(file, &[heading.as_bytes(), bytes].concat())
    }

    /// The work has been saved or thrown away.
    pub fn forget(&mut self) {
        if let Some((file, _)) = self.held.take() {
            discard(&file);
        }
    }

    fn claim() -> Result<(PathBuf, File), StoreError> {
        let folder = folder()
            .ok_or_else(|| StoreError::new(Path::new("~"), "there is no home folder to keep unsaved work in"))?;
        let claim = || {
            let mut folders = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            folders.recursive(true).create(&folder)?;
            let (lock, path) = tempfile::Builder::new().prefix("work-").suffix(".lock").tempfile_in(&folder)?.keep()?;
            // Where the file system has no locks, a second editor may offer this work early; none is lost by that.
            _ = lock.try_lock();
            Ok((path.with_extension(EXTENSION), lock))
        };
        claim().map_err(|error| StoreError::io(&folder, "cannot keep unsaved work", &error))
    }
}

/// All the work that is waiting to be recovered, newest first.
pub fn orphans() -> Vec<Orphan> {
    let files =
        folder().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_left = |file: &PathBuf| {
        let is_held = File::open(file.with_extension("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)));
        file.extension().is_some_and(|extension| extension == EXTENSION) && !is_held
    };
    let mut orphans: Vec<_> = files.filter(is_left).filter_map(|file| Orphan::read(&file)).collect();
    orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
    orphans
}

/// Deletes a recovery file.
pub fn discard(file: &Path) {
    // A file that will not go is offered again, which is the safe way to fail.
    _ = fs::remove_file(file);
    _ = fs::remove_file(file.with_extension("lock"));
}

impl Orphan {
    pub fn read(file: &Path) -> Option<Self> {
        let contents = read_at_most(file, 2 * limits::FILE_BYTES).ok()??;
        let mut parts = contents.splitn(3, |byte| *byte == b'\n');
        parts.next().filter(|line| *line == FIRST_LINE.as_bytes())?;
        let sheet: String = serde_json::from_slice(parts.next()?).ok()?;
        let written = file.metadata().and_then(|found| found.modified()).ok()?;
        Some(Self { file: file.to_owned(), sheet: sheet.into(), bytes: parts.next()?.to_vec(), written })
    }

    pub fn is_of(&self, sheet: &Path) -> bool {
        self.sheet.as_os_str() == absolute(sheet).to_string_lossy().as_ref()
    }
}

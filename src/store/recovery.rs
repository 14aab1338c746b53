//! Keeps unsaved work in the user's state folder.
//!
//! A recovery file is the line `crawlspace recovery 2`, a [`Header`] as JSON on the next line, and
//! then the bytes that saving would have written. In format 1 the second line is only the sheet's
//! path, as a JSON string.
//!
//! Each running editor locks a file beside its recovery file. The system releases the lock however
//! the editor ends, so work is offered for recovery only when its editor is no longer running.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::file::read_at_most;
use super::save::target_of;
use super::{EXTENSION as SHEET_EXTENSION, Expected, StoreError, absolute, save, sheet_name, user};
use crate::sheet::limits;

const FORMAT_1: &str = "crawlspace recovery 1";
const FORMAT_2: &str = "crawlspace recovery 2";
const EXTENSION: &str = "recovery";
const LONGEST_HEADER: u64 = 1 << 16;
/// How many overwritten files are kept.
const MOST_OVERWRITTEN: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The sheet's absolute path.
    pub sheet: String,
    pub base: Base,
    /// Whether the user loaded something else over this work. If not, its editor ended without
    /// saving.
    pub replaced: bool,
}

/// The version of the sheet's file that some work was made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Base {
    NoFile,
    Sha256(String),
    /// It counts as different from every version, so saving the work asks first.
    Unknown,
}

/// The folder that holds recovery files, and copies of what the user has overwritten.
#[derive(Debug, Clone)]
pub struct StateFolder(Option<PathBuf>);

/// Writes the recovery file of one running editor.
#[derive(Debug)]
pub(crate) struct RecoveryWriter {
    folder: StateFolder,
    /// The recovery file and the lock, from the first write on.
    held: Option<(PathBuf, File)>,
}

/// A recovery file that no running editor has locked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecoveryFile {
    pub file: PathBuf,
    pub header: Header,
    pub written: SystemTime,
    /// Where in the file the work starts.
    start: usize,
}

impl Base {
    pub fn of(file: Option<&[u8]>) -> Self {
        file.map_or(Self::NoFile, |bytes| {
            Self::Sha256(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect())
        })
    }
}

impl StateFolder {
    pub(crate) fn of_user() -> Self {
        Self(user::state_folder())
    }

    pub fn at(path: PathBuf) -> Self {
        Self(Some(path))
    }

    /// All the work that is waiting to be recovered, newest first.
    pub(crate) fn recoverable(&self) -> Vec<RecoveryFile> {
        let is_unlocked = |file: &PathBuf| {
            let is_held = File::open(file.with_extension("lock"))
                .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)));
            file.extension().is_some_and(|extension| extension == EXTENSION) && !is_held
        };
        self.newest_first("recovery")
            .into_iter()
            .filter(is_unlocked)
            .filter_map(|file| RecoveryFile::read(&file))
            .collect()
    }

    /// Stores work that the editor is about to replace, and returns its file.
    pub(crate) fn set_aside(&self, header: &Header, bytes: &[u8]) -> Result<PathBuf, StoreError> {
        let mut writer = RecoveryWriter::new(self.clone());
        writer.keep(header, bytes).map(Path::to_owned)
    }

    /// Stores a copy of a sheet that is about to be overwritten, and returns its file.
    pub(crate) fn keep_overwritten(
        &self,
        sheet: &Path,
        bytes: &[u8],
    ) -> Result<PathBuf, StoreError> {
        let folder = self.make("overwritten")?;
        for old in self.newest_first("overwritten").iter().skip(MOST_OVERWRITTEN - 1) {
            _ = fs::remove_file(old);
        }
        write_new(&folder, &format!("{}-", sheet_name(sheet)), SHEET_EXTENSION, bytes)
            .map_err(|error| StoreError::io(&folder, "cannot write", &error))
    }

    fn newest_first(&self, name: &str) -> Vec<PathBuf> {
        let entries =
            self.0.iter().filter_map(|state| state.join(name).read_dir().ok()).flatten().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
        files.sort_by_cached_key(|file| {
            std::cmp::Reverse(file.metadata().and_then(|found| found.modified()).ok())
        });
        files
    }

    /// The folder of that name inside it, which is made if it is not there.
    fn make(&self, name: &str) -> Result<PathBuf, StoreError> {
        let folder = self
            .0
            .as_ref()
            .ok_or_else(|| StoreError::new(Path::new("~"), "there is no home folder"))?
            .join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(&folder)
            .map_err(|error| StoreError::io(&folder, "cannot write", &error))?;
        Ok(folder)
    }
}

impl RecoveryWriter {
    pub(crate) fn new(folder: StateFolder) -> Self {
        Self { folder, held: None }
    }

    /// Writes the work, and returns its file. If the state folder has been deleted, it is made
    /// again.
    pub(crate) fn keep(&mut self, header: &Header, bytes: &[u8]) -> Result<&Path, StoreError> {
        if let Some((file, _)) =
            self.held.take_if(|(file, _)| !file.with_extension("lock").exists())
        {
            discard(&file);
        }
        let held = self.held.take().map_or_else(|| self.create_lock(), Ok)?;
        let (file, _) = self.held.insert(held);
        let heading = format!("{FORMAT_2}\n{}\n", serde_json::json!(header));
        save(file, &[heading.as_bytes(), bytes].concat(), Expected::Anything)?;
        Ok(file)
    }

    /// Whether what it last wrote is still there.
    pub(crate) fn is_intact(&self) -> bool {
        self.held.as_ref().is_some_and(|(file, _)| file.exists())
    }

    /// Deletes the recovery file. Call it when the work has been saved or thrown away.
    pub(crate) fn forget(&mut self) {
        if let Some((file, _)) = self.held.take() {
            discard(&file);
        }
    }

    fn create_lock(&self) -> Result<(PathBuf, File), StoreError> {
        let folder = self.folder.make("recovery")?;
        let create_lock = || -> io::Result<_> {
            let (lock, path) = tempfile::Builder::new()
                .prefix("work-")
                .suffix(".lock")
                .tempfile_in(&folder)?
                .keep()?;
            // Where the file system has no locks, a second editor may offer this work early; none
            // is lost by that.
            _ = lock.try_lock();
            Ok((path.with_extension(EXTENSION), lock))
        };
        create_lock().map_err(|error| StoreError::io(&folder, "cannot write", &error))
    }
}

/// Writes a plain copy of the work beside its sheet, or else in the temporary folder. This is the
/// last resort, for when the editor ends and the state folder cannot be written.
pub(crate) fn rescue(sheet: &Path, bytes: &[u8]) -> Option<PathBuf> {
    let prefix = format!("{}-unsaved-", sheet_name(sheet));
    let mut folders = sheet.parent().map(Path::to_owned).into_iter().chain([std::env::temp_dir()]);
    folders.find_map(|folder| write_new(&folder, &prefix, SHEET_EXTENSION, bytes).ok())
}

fn write_new(folder: &Path, prefix: &str, suffix: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.keep()?.1)
}

/// Deletes a recovery file.
pub(crate) fn discard(file: &Path) {
    // A file that cannot be deleted is offered again, which is the safe way to fail.
    _ = fs::remove_file(file);
    _ = fs::remove_file(file.with_extension("lock"));
}

impl RecoveryFile {
    /// Reads all but the work itself.
    pub fn read(file: &Path) -> Option<Self> {
        let opened = File::open(file).ok()?;
        let written = opened.metadata().and_then(|found| found.modified()).ok()?;
        let mut lines = BufReader::new(opened.take(LONGEST_HEADER)).split(b'\n');
        let first = lines.next()?.ok()?;
        let second = lines.next()?.ok()?;
        let header = match str::from_utf8(&first).ok()? {
            FORMAT_1 => Header {
                sheet: serde_json::from_slice(&second).ok()?,
                base: Base::Unknown,
                replaced: false,
            },
            FORMAT_2 => serde_json::from_slice(&second).ok()?,
            _ => return None,
        };
        Some(Self { file: file.to_owned(), header, written, start: first.len() + second.len() + 2 })
    }

    /// The bytes that saving would have written.
    pub fn work(&self) -> Result<Vec<u8>, StoreError> {
        let contents = read_at_most(&self.file, 2 * limits::FILE_BYTES)?;
        let work = contents.as_ref().and_then(|contents| contents.get(self.start..));
        work.map(<[u8]>::to_vec).ok_or_else(|| StoreError::new(&self.file, "the file is gone"))
    }

    pub fn sheet(&self) -> &Path {
        Path::new(&self.header.sheet)
    }

    /// `sheet` is an absolute path. Either it or the path that the work was done under may be a
    /// symlink.
    pub(crate) fn is_of(&self, sheet: &Path) -> bool {
        let resolved = |path: &Path| absolute(&target_of(path)).to_string_lossy().into_owned();
        self.header.sheet == sheet.to_string_lossy() || resolved(self.sheet()) == resolved(sheet)
    }
}

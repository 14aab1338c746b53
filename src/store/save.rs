//! All saves go through here. A save never replaces contents that the caller has not seen, and a
//! failure loses nothing.

#[cfg_attr(unix, path = "save/unix.rs")]
#[cfg_attr(windows, path = "save/windows.rs")]
mod system;

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::StoreError;

/// What a writer believes that the file holds.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// The bytes that it read.
    Bytes(&'a [u8]),
    NoFile,
    /// The user has said to overwrite whatever is there.
    Anything,
}

/// Why a file was left as it was.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SaveError {
    /// It does not hold what was expected.
    Conflict(PathBuf),
    Failed(StoreError),
}

impl From<SaveError> for StoreError {
    fn from(error: SaveError) -> Self {
        match error {
            SaveError::Conflict(path) => {
                Self::new(&path, "has changed on disk since it was read, and was left as it is")
            }
            SaveError::Failed(error) => error,
        }
    }
}

/// Replaces or makes a file, if it holds what is expected. It follows a symlink, and keeps hard
/// links, the owner, the group, the permissions, the ACL and other extended attributes.
pub(crate) fn save(path: &Path, bytes: &[u8], expected: Expected) -> Result<(), SaveError> {
    let target = target_of(path);
    match while_busy(system::is_busy, std::thread::sleep, || replace(&target, bytes, expected)) {
        Ok(true) => Ok(()),
        Ok(false) => Err(SaveError::Conflict(path.to_owned())),
        Err(error) => Err(SaveError::Failed(StoreError::io(path, "cannot save", &error))),
    }
}

/// Like [`save`], for a file that the user did not ask to change: one that exists is refused unless
/// `force` is given.
pub(crate) fn create(path: &Path, bytes: &[u8], force: bool) -> Result<(), StoreError> {
    save(path, bytes, if force { Expected::Anything } else { Expected::NoFile }).map_err(|error| {
        match error {
            SaveError::Conflict(_) => {
                StoreError::new(path, "is there already; add --force to overwrite it")
            }
            SaveError::Failed(error) => error,
        }
    })
}

/// Where a chain of links ends, even if nothing is there yet.
pub(super) fn target_of(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let is_device = fs::metadata(path).is_ok_and(|found| !found.is_file());
    let links = if is_device { 1 } else { MOST_LINKS };
    std::iter::successors(Some(path.to_owned()), follow).take(links).last().unwrap_or_default()
}

/// Tries again for about two seconds while `is_busy` says that another program is in the way.
fn while_busy<T>(
    is_busy: impl Fn(&io::Error) -> bool,
    mut wait: impl FnMut(Duration),
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for milliseconds in [10, 20, 40, 80, 150, 300, 600, 800] {
        match attempt() {
            Err(error) if is_busy(&error) => wait(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Returns whether the file held what was expected.
fn replace(path: &Path, bytes: &[u8], expected: Expected) -> io::Result<bool> {
    let old = match fs::metadata(path) {
        // A device or a pipe cannot be renamed over, and a folder fails here with its own cause.
        Ok(found) if !found.is_file() => return fs::write(path, bytes).map(|()| true),
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        found => found.ok(),
    };
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, because `tempfile` would make a file private whatever the umask.
    let create = |path: &Path| {
        if old.is_some() { system::create_private(path) } else { File::create_new(path) }
    };
    let mut new =
        tempfile::Builder::new().prefix(".crawlspace-").suffix(".tmp").make_in(folder, create)?;
    // This fails for a file of someone else's, since only root may give a file away.
    let has_same_access =
        old.as_ref().is_none_or(|old| system::copy_access(path, old, &new).is_ok());
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    // The slow part is done, so the comparison comes as close to the replacement as it can.
    let lock = lock(folder);
    if !holds(path, expected)? {
        return Ok(false);
    }
    if !path.try_exists()? {
        new.persist(path)?;
    } else if has_same_access && !system::has_hard_links(path)? {
        system::swap(new, path)?;
    } else {
        overwrite(path, bytes, new)?;
    }
    drop(lock);
    // The rename is done. Syncing the folder only makes it durable sooner, and not every system
    // supports that.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(true)
}

/// Locks a folder, so that two saves into it take turns. It gives up after two seconds, since no
/// save holds a lock that long. It also gives up on a file system that has no locks.
fn lock(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    for _ in 0..1_000 {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            outcome => return outcome.ok().map(|()| folder),
        }
    }
    None
}

fn holds(path: &Path, expected: Expected) -> io::Result<bool> {
    match expected {
        Expected::Anything => Ok(true),
        Expected::NoFile => Ok(!path.try_exists()?),
        Expected::Bytes(bytes) => Ok(path.try_exists()?
            && path.metadata()?.len() == bytes.len() as u64
            && fs::read(path)? == bytes),
    }
}

/// Writes in place, because a rename would break the file's hard links, or change who may use it.
/// That is not atomic, so `copy` stays on the disk until the write has succeeded.
fn overwrite(path: &Path, bytes: &[u8], copy: NamedTempFile) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_length = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(bytes.len().min(old_length as usize));
    // A full disk fails here, while the old bytes are still whole.
    if let Err(error) = file.write_all(tail) {
        return file.set_len(old_length).and(Err(error));
    }
    let mut finish = || {
        file.rewind()?;
        file.write_all(head)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    finish().or_else(|error| {
        Err(io::Error::other(format!(
            "it is half written ({}); all of it is in {}",
            error.kind(),
            copy.keep()?.1.display()
        )))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails so many times with one error. Returns whether it succeeded in the end, and how long it
    /// would have waited.
    fn failing(times: usize, kind: io::ErrorKind) -> (bool, Duration) {
        let mut errors = std::iter::repeat_n(kind, times);
        let mut waited = Duration::ZERO;
        let outcome = while_busy(
            |error| error.kind() == io::ErrorKind::ResourceBusy,
            |pause| waited += pause,
            || errors.next().map_or(Ok(()), |kind| Err(kind.into())),
        );
        (outcome.is_ok(), waited)
    }

    #[test]
    fn a_save_waits_a_short_while_for_a_busy_file_and_not_at_all_for_other_errors() {
        assert_eq!(failing(2, io::ErrorKind::ResourceBusy), (true, Duration::from_millis(30)));
        assert_eq!(
            failing(usize::MAX, io::ErrorKind::ResourceBusy),
            (false, Duration::from_secs(2))
        );
        assert_eq!(failing(1, io::ErrorKind::StorageFull), (false, Duration::ZERO));
    }
}

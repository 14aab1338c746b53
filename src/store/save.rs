//! Writes a file so that, whatever fails and whenever, it is either all old or all new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::StoreError;

/// Replaces or makes a file. It follows a symlink and keeps the permissions.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    replace(&target_of(path), bytes).map_err(|error| StoreError::io(path, "cannot save", &error))
}

/// Like [`save`], for a file that the user did not ask to change: one that exists is refused unless `force` is given.
pub fn create(path: &Path, bytes: &[u8], force: bool) -> Result<(), StoreError> {
    if !force && path.is_file() {
        return Err(StoreError::new(path, "is there already; add --force to overwrite it"));
    }
    save(path, bytes)
}

/// Where a chain of links ends, even if nothing is there yet.
pub(super) fn target_of(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let is_device = fs::metadata(path).is_ok_and(|found| !found.is_file());
    let links = if is_device { 1 } else { MOST_LINKS };
    std::iter::successors(Some(path.to_owned()), follow).take(links).last().unwrap_or_default()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        // A device or a pipe cannot be renamed over, and a folder fails here with its own cause.
        Ok(found) if !found.is_file() => return fs::write(path, bytes),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        found => found.ok(),
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, because `tempfile` would make it private whatever the umask.
    let open = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut new = tempfile::Builder::new().prefix(".crawlspace-").suffix(".tmp").make_in(folder, open)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; anyone else keeps at most the group.
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(new.as_file(), None, Some(old.gid())));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    // The rename is done; this only hurries it to the disk, and not every system can.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

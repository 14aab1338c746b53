//! The parts of a save that are Windows's own.

use std::fs::{self, File, Metadata};
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::{io, ptr};

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
    ERROR_UNABLE_TO_MOVE_REPLACEMENT, ERROR_UNABLE_TO_REMOVE_REPLACED, ERROR_USER_MAPPED_FILE,
};
use windows_sys::Win32::Storage::FileSystem::ReplaceFileW;

/// The file is as private as its folder, until [`swap`] gives it the old file's ACL.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// There is nothing to do, because [`swap`] carries it all over.
pub(crate) fn copy_access(_: &Path, _: &Metadata, _: &NamedTempFile) -> io::Result<()> {
    Ok(())
}

pub(crate) fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(winapi_util::file::information(File::open(path)?)?.number_of_links() > 1)
}

/// Puts `new` in the place of a file that exists. Unlike a rename, it keeps that file's ACL,
/// attributes and named streams.
pub(crate) fn swap(new: NamedTempFile, path: &Path) -> io::Result<()> {
    // Windows opens the new file for itself alone, so it must be closed first.
    let new = new.into_temp_path();
    let replaced = wide(path)?;
    let replacement = wide(&new)?;
    // SAFETY: both names end in a zero and outlive the call, and the other pointers may be null.
    let outcome = unsafe {
        ReplaceFileW(
            replaced.as_ptr(),
            replacement.as_ptr(),
            ptr::null(),
            0,
            ptr::null(),
            ptr::null(),
        )
    };
    if outcome != 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    if path.exists() {
        return Err(error);
    }
    // It failed half way: the old file is gone, so the new one must not be deleted.
    let kept = new.keep()?;
    fs::rename(&kept, path)
        .map_err(|error| io::Error::other(format!("{error}; all of it is in {}", kept.display())))
}

/// The full form of a path, which has no limit on its length, as the system takes it.
fn wide(path: &Path) -> io::Result<Vec<u16>> {
    Ok(dunce::canonicalize(path)?.as_os_str().encode_wide().chain([0]).collect())
}

/// Whether it may have failed because another program, such as a virus scanner or a game engine,
/// has the file open.
pub(crate) fn is_busy(error: &io::Error) -> bool {
    let codes = [
        ERROR_ACCESS_DENIED,
        ERROR_SHARING_VIOLATION,
        ERROR_LOCK_VIOLATION,
        ERROR_USER_MAPPED_FILE,
        ERROR_UNABLE_TO_REMOVE_REPLACED,
        ERROR_UNABLE_TO_MOVE_REPLACEMENT,
    ];
    error.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}

//! The parts of a save that are Unix's own.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;
use xattr::FileExt;

/// Makes a file that nobody else can open, until [`copy_access`] lets them.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Gives `new` the owner, group, extended attributes, ACL and permissions of the `old` file. The
/// permissions come last, so a failure never leaves it open to more people than the old one is.
pub(crate) fn copy_access(old: &Path, metadata: &Metadata, new: &NamedTempFile) -> io::Result<()> {
    let own = new.as_file().metadata()?;
    if own.uid() != metadata.uid() || own.gid() != metadata.gid() {
        fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()))?;
    }
    copy_attributes(old, new.as_file())?;
    #[cfg(target_os = "macos")]
    exacl::setfacl(&[new.path()], &exacl::getfacl(old, None)?, None)?;
    new.as_file().set_permissions(metadata.permissions())
}

/// On Linux the ACL is one of the attributes.
fn copy_attributes(old: &Path, new: &File) -> io::Result<()> {
    let names: Vec<_> = match xattr::list(old) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?.collect(),
    };
    // A new file takes an ACL from its folder, which the old one may not have had.
    for name in new.list_xattr()?.filter(|name| !names.contains(name)) {
        new.remove_xattr(name)?;
    }
    for name in &names {
        let Some(value) = xattr::get(old, name)? else { continue };
        if new.get_xattr(name)?.as_ref() != Some(&value) {
            new.set_xattr(name, &value)?;
        }
    }
    Ok(())
}

pub(crate) fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(path.metadata()?.nlink() > 1)
}

/// Puts `new` in the place of a file that exists, in one step.
pub(crate) fn swap(new: NamedTempFile, path: &Path) -> io::Result<()> {
    new.persist(path)?;
    Ok(())
}

/// Another program's having a file open never stops a save here.
pub(crate) fn is_busy(_: &io::Error) -> bool {
    false
}

//! A save changes nothing about who may use a file.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Folder, report_skip};

const HALL: &str = "...\nstart 0,0";
const ACCESS: &str = "system.posix_acl_access";
const NOBODY: u32 = 65_534;

/// An ACL as the kernel stores it: the owner and one other user may write, and the group may only
/// read.
fn acl() -> Vec<u8> {
    let unused = u32::MAX;
    let entries: [(u16, u16, u32); 5] =
        [(0x01, 6, unused), (0x02, 6, 0), (0x04, 4, unused), (0x10, 6, unused), (0x20, 0, unused)];
    let mut bytes = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        bytes.extend(tag.to_le_bytes());
        bytes.extend(rights.to_le_bytes());
        bytes.extend(id.to_le_bytes());
    }
    bytes
}

/// Returns false where the file system has no such attributes, so that there is nothing to keep.
fn set(path: &Path, name: &str, value: &[u8]) -> bool {
    match xattr::set(path, name, value) {
        Err(error) if error.kind() == std::io::ErrorKind::Unsupported => {
            report_skip("a file system with ACLs and extended attributes");
            false
        }
        outcome => outcome.map(|()| true).unwrap(),
    }
}

fn edit(folder: &Folder) {
    let ran = folder.run(&["apply", "a", "paint water"]);
    assert!(ran.status == 0 && folder.read("a.sheet.toml").contains("~.."), "{}", ran.err);
}

#[test]
fn a_save_keeps_the_acl_and_other_attributes_and_is_still_atomic() {
    let folder = Folder::new();
    let path = folder.sketch("a.sheet.toml", HALL);
    if !set(&path, ACCESS, &acl()) || !set(&path, "user.reviewed", b"yes") {
        return;
    }
    let before = path.metadata().unwrap();
    edit(&folder);
    assert_eq!(xattr::get(&path, ACCESS).unwrap(), Some(acl()));
    assert_eq!(xattr::get(&path, "user.reviewed").unwrap().unwrap(), b"yes");
    assert_eq!(path.metadata().unwrap().mode(), before.mode());
    assert_ne!(path.metadata().unwrap().ino(), before.ino());
}

#[test]
fn a_save_does_not_give_a_file_the_default_acl_of_its_folder() {
    let folder = Folder::new();
    let path = folder.sketch("a.sheet.toml", HALL);
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    if !set(folder.root(), "system.posix_acl_default", &acl()) {
        return;
    }
    edit(&folder);
    assert_eq!(xattr::get(&path, ACCESS).unwrap(), None);
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn a_save_keeps_the_owner_and_group_of_a_file_that_is_someone_elses() {
    // Only root can make such a file.
    if !rustix::process::geteuid().is_root() {
        report_skip("to be run by root");
        return;
    }
    let folder = Folder::new();
    let path = folder.sketch("a.sheet.toml", HALL);
    let owners = || (path.metadata().unwrap().uid(), path.metadata().unwrap().gid());
    chown(&path, Some(1234), Some(NOBODY)).unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o664)).unwrap();
    edit(&folder);
    assert_eq!(owners(), (1234, NOBODY));

    // A member of the file's group cannot give a new file away. The program is copied to where that
    // user can run it.
    fs::set_permissions(folder.root(), Permissions::from_mode(0o777)).unwrap();
    assert!(
        Command::new("cp").arg(BINARY).arg(folder.path("crawlspace")).status().unwrap().success()
    );
    let mut command = Command::new(folder.path("crawlspace"));
    command
        .args(["apply", "a", "paint narrow"])
        .current_dir(folder.root())
        .envs(folder.environment());
    assert!(command.uid(NOBODY).gid(NOBODY).output().unwrap().status.success());
    assert!(!folder.read("a.sheet.toml").contains('~'));
    assert_eq!(owners(), (1234, NOBODY));
}

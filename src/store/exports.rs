//! Writes exports. One replaces only the very bytes that an export wrote, which its folder's record
//! lists.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::export_record::{ExportRecord, RecordEntry, listed_name};
use super::save::target_of;
use super::{Expected, SaveError, StoreError, save};

/// The exports of one format, wherever they are.
#[derive(Clone, Copy)]
pub(crate) struct ExportFiles {
    /// It names their records.
    pub format: &'static str,
}

/// What a file holds, beside the export that is meant for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetState {
    Missing,
    /// The export itself.
    Fresh,
    /// An earlier export.
    Outdated,
    Foreign(ForeignFile),
}

/// Why a file is not for an export to replace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ForeignFile {
    #[error("has been changed since it was exported")]
    Edited,
    #[error("is there already, and no export is recorded as having written it")]
    Unrecorded,
}

impl ExportFiles {
    /// Looks at `target`, and changes nothing.
    pub(crate) fn state(self, target: &Path, bytes: &[u8]) -> Result<TargetState, StoreError> {
        Ok(self.look(&target_of(target), bytes)?.0)
    }

    /// Makes `target` hold `bytes`, unless it is foreign and `overwrites` is false. Returns how it
    /// was found.
    ///
    /// A file that is right already is not touched, so that a game engine does not import it again.
    pub(crate) fn write(
        self,
        target: &Path,
        bytes: &[u8],
        overwrites: bool,
    ) -> Result<TargetState, StoreError> {
        if fs::metadata(target).is_ok_and(|found| !found.is_file()) {
            // A device or a pipe keeps nothing, so there is nothing to record.
            save(target, bytes, Expected::Anything)?;
            return Ok(TargetState::Missing);
        }
        // The record is beside the bytes, wherever a symlink has them.
        let target = &target_of(target);
        let record = self.record_of(target);
        let entry = RecordEntry::new(target, bytes);
        loop {
            let (state, old) = self.look(target, bytes)?;
            if matches!(state, TargetState::Foreign(_)) && !overwrites {
                return Ok(state);
            }
            if state != TargetState::Fresh {
                // The record lists both versions meanwhile, so a run that is killed here leaves
                // nothing unrecorded.
                let listed = record.change(|entries| _ = entries.insert(entry.clone()));
                // The usual cause is the folder, and the user knows the export's name better than
                // the record's.
                listed.map_err(|error| {
                    if record.is_there() { error } else { StoreError::new(target, error.cause) }
                })?;
                match save(target, bytes, old.as_deref().map_or(Expected::NoFile, Expected::Bytes))
                {
                    Ok(()) => {}
                    Err(SaveError::Failed(error)) => return Err(error),
                    Err(SaveError::Conflict(_)) => continue,
                }
            }
            record.change(|entries| {
                let is_settled =
                    entries.iter().filter(|other| other.name == entry.name).eq([&entry]);
                // If another run has replaced the file since, the entry is for that run to settle.
                if !is_settled
                    && contents(target).is_ok_and(|now| now.is_some_and(|now| is_same(&now, bytes)))
                {
                    entries.retain(|other| other.name != entry.name);
                    entries.insert(entry.clone());
                }
            })?;
            return Ok(state);
        }
    }

    /// The files under `folder` that hold an export and are none of the `wanted` ones.
    pub(crate) fn left_over(
        self,
        folder: &Path,
        wanted: &BTreeSet<PathBuf>,
    ) -> Result<Vec<PathBuf>, StoreError> {
        let mut left_over = Vec::new();
        for folder in folders_under(folder) {
            let entries = ExportRecord::in_folder(&folder, self.format).entries()?;
            for file in files_in(&folder) {
                if wanted.contains(&file) || !has_name(&entries, &file) {
                    continue;
                }
                if contents(&file)?.is_some_and(|bytes| is_listed(&entries, &file, &bytes)) {
                    left_over.push(file);
                }
            }
        }
        Ok(left_over)
    }

    /// Takes the files that have been deleted out of the records under `folder`.
    pub(crate) fn forget_deleted(self, folder: &Path) -> Result<(), StoreError> {
        for folder in folders_under(folder) {
            ExportRecord::in_folder(&folder, self.format).keep_only(&files_in(&folder))?;
        }
        Ok(())
    }

    fn record_of(self, target: &Path) -> ExportRecord {
        ExportRecord::in_folder(target.parent().unwrap_or(Path::new("")), self.format)
    }

    /// The state of `target`, and the contents that it was judged by.
    fn look(
        self,
        target: &Path,
        bytes: &[u8],
    ) -> Result<(TargetState, Option<Vec<u8>>), StoreError> {
        loop {
            let Some(old) = contents(target)? else { return Ok((TargetState::Missing, None)) };
            if is_same(&old, bytes) {
                return Ok((TargetState::Fresh, Some(old)));
            }
            let entries = self.record_of(target).entries()?;
            if is_listed(&entries, target, &old) {
                return Ok((TargetState::Outdated, Some(old)));
            }
            // Another run may have replaced both the file and its entry between the two reads.
            if contents(target)?.as_ref() == Some(&old) {
                let why = if has_name(&entries, target) {
                    ForeignFile::Edited
                } else {
                    ForeignFile::Unrecorded
                };
                return Ok((TargetState::Foreign(why), Some(old)));
            }
        }
    }
}

/// `None` if there is no such file, or only a device or a pipe. An export may be larger than any
/// sheet.
fn contents(file: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    if fs::metadata(file).is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    match fs::read(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(StoreError::io(file, "cannot read", &error)),
    }
}

fn is_same(on_disk: &[u8], export: &[u8]) -> bool {
    on_disk == export || *as_committed(on_disk) == *export
}

fn has_name(entries: &BTreeSet<RecordEntry>, file: &Path) -> bool {
    let name = listed_name(file);
    entries.iter().any(|entry| entry.name == name)
}

fn is_listed(entries: &BTreeSet<RecordEntry>, file: &Path, on_disk: &[u8]) -> bool {
    entries.contains(&RecordEntry::new(file, on_disk))
        || entries.contains(&RecordEntry::new(file, &as_committed(on_disk)))
}

/// On Windows, git checks text out with CRLF. That is nobody's edit.
fn as_committed(on_disk: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(on_disk) {
        Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").into_bytes().into(),
        _ => on_disk.into(),
    }
}

/// A folder and those below it that are not hidden, in order.
fn folders_under(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || (entry.file_type().is_dir() && !is_hidden)
    });
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_dir()).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
    walk.into_iter().flatten().map(walkdir::DirEntry::into_path).collect()
}

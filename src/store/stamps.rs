//! Finds a project's stamps: the sheets in its `stamps` folder, and the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EXTENSION, Project, StoreError, read, sheet_name, sheets_under};
use crate::edit::{Snapshot, Stamp};
use crate::sheet::Rules;

const FOLDER: &str = "stamps";

pub const BUILT_IN: [(&str, &str); 5] = [
    ("guard-room", include_str!("../../sheets/stamps/guard-room.sheet.toml")),
    ("house", include_str!("../../sheets/stamps/house.sheet.toml")),
    ("pillared-hall", include_str!("../../sheets/stamps/pillared-hall.sheet.toml")),
    ("round-tower", include_str!("../../sheets/stamps/round-tower.sheet.toml")),
    ("vault", include_str!("../../sheets/stamps/vault.sheet.toml")),
];

/// It is beside the sheet's rules file, or with none, beside the sheet.
fn folder(sheet: &Path) -> PathBuf {
    let rules = Project::candidates(sheet).into_iter().find(|file| file.is_file());
    let beside = rules.as_deref().unwrap_or(sheet);
    beside
        .parent()
        .filter(|parent| parent.ends_with(FOLDER))
        .map_or_else(|| beside.with_file_name(FOLDER), Path::to_owned)
}

/// Whether this is where the sheets beside it keep their stamps. Any other folder called `stamps`
/// holds levels.
pub(super) fn is_folder(folder: &Path) -> bool {
    if !folder.ends_with(FOLDER) {
        return false;
    }
    if folder.with_file_name(Project::FILE_NAME).is_file() {
        return true;
    }
    let rules = Project::candidates(&folder.join(Project::FILE_NAME));
    !rules.iter().any(|file| file.is_file())
}

/// Where the stamp of this name is kept, for the sheet at `sheet`.
pub(crate) fn path(sheet: &Path, name: &str) -> PathBuf {
    folder(sheet).join(format!("{name}{EXTENSION}"))
}

/// The project's own come first, and hide any built-in stamps of the same name.
pub(crate) fn all(sheet: &Path, project: &Arc<Rules>) -> Vec<Result<Stamp, StoreError>> {
    let files = sheets_under(&folder(sheet), usize::MAX).unwrap_or_default();
    let built_in =
        BUILT_IN.iter().filter(|(name, _)| files.iter().all(|file| sheet_name(file) != *name));
    let built_in = built_in.map(|(name, text)| (PathBuf::from(name), Ok(text.as_bytes().to_vec())));
    let stamp = |(file, bytes): (PathBuf, Result<Vec<u8>, StoreError>)| {
        let snapshot =
            Snapshot::read(bytes?, project).map_err(|error| StoreError::in_text(&file, error))?;
        Stamp::new(sheet_name(&file), snapshot.plan())
            .map_err(|cause| StoreError::new(&file, cause))
    };
    files.iter().map(|file| (file.clone(), read(file))).chain(built_in).map(stamp).collect()
}

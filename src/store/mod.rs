//! The disk: atomic saves, the rules lookup, sibling sheets, watching and recovery.

mod export_record;
mod exports;
mod file;
pub(crate) mod git;
mod new_sheet;
mod open;
mod paths;
mod project;
pub(crate) mod recovery;
mod relink;
mod save;
mod siblings;
pub(crate) mod stamps;
pub(crate) mod user;
mod watch;
mod working_folder;

pub(crate) use exports::{ExportFiles, TargetState};
pub use file::StoreError;
pub(crate) use file::{absolute, read, read_if_there};
pub(crate) use new_sheet::new_sheet;
pub(crate) use open::Opened;
pub use open::{open, open_checked, run_in_parallel};
pub use paths::paths_starting;
pub(crate) use paths::{
    EXTENSION, expand_home, is_same_file, path_in_repository, sheet_name, sheet_within, sheets_in,
    sheets_under, sibling_path, with_extension,
};
pub use project::Project;
pub(crate) use relink::{IdChanges, Relink};
pub(crate) use save::{Expected, SaveError, create, save};
pub(crate) use siblings::{SiblingCache, read_sibling};
pub(crate) use watch::Watcher;
pub(crate) use working_folder::WorkingFolder;

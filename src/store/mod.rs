//! The disk: atomic saves, the rules lookup, sibling sheets, watching and recovery.

mod export_record;
mod exports;
mod file;
pub mod git;
mod new_sheet;
mod open;
mod paths;
mod project;
pub mod recovery;
mod relink;
mod save;
mod siblings;
pub mod stamps;
pub mod user;
mod watch;
mod working_folder;

pub use exports::{ExportFiles, ForeignFile, TargetState};
pub use file::{StoreError, absolute, read, read_if_there};
pub use new_sheet::new_sheet;
pub use open::{Opened, open, open_checked, run_in_parallel};
pub use paths::{
    EXTENSION, expand_home, is_same_file, path_in_repository, paths_starting, sheet_name,
    sheet_within, sheets_in, sheets_under, sibling_path, with_extension,
};
pub use project::Project;
pub use relink::{IdChanges, Relink};
pub use save::{Expected, SaveError, create, save};
pub use siblings::SiblingCache;
pub use watch::Watcher;
pub use working_folder::WorkingFolder;

//! The disk: atomic saves, the rules lookup, sibling sheets, watching and recovery.

mod file;
mod open;
mod paths;
mod project;
pub mod recovery;
mod samples;
mod save;
pub mod user;
mod watch;

pub use file::{StoreError, absolute, read, read_if_there};
pub use open::{Opened, finish_checks, open, open_checked, siblings};
pub use paths::{
    EXTENSION, is_same_file, paths_starting, sheet_name, sheets_in, sheets_under, sibling_path, with_extension,
};
pub use project::Project;
pub use samples::{SAMPLES, new_sheet};
pub use save::{create, save};
pub use watch::Watcher;

//! Finds the levels that a command's paths name.

use std::path::PathBuf;

use super::output;
use crate::store::{self, StoreError};

/// The levels, with an error in the place of a path that names none. It says which stamps it passes
/// over, so that a level which has strayed among them is noticed.
pub(crate) fn find(paths: &[PathBuf]) -> Vec<Result<PathBuf, StoreError>> {
    let found = store::sheets_in(paths);
    for stamps in &found.stamps {
        output::print_error(format_args!("note: {stamps}"));
    }
    found.levels
}

//! Reads the open sheet as its last commit has it.

use std::sync::Arc;

use super::file::SheetFile;
use crate::edit::Snapshot;
use crate::editor::{OpenSheet, Outcome};
use crate::store::git;

impl SheetFile {
    pub(super) fn read_last_commit(&self, open: &mut OpenSheet) -> Outcome {
        let bytes =
            git::last_committed(&self.path).map_err(|error| self.shortened(error).to_string())?;
        let committed = Snapshot::read(bytes, open.checked.document().project_rules());
        open.committed = Some(Arc::new(
            committed.map_err(|error| format!("the last commit cannot be read: {error}"))?,
        ));
        Ok(())
    }
}

//! Follows the sheet and its rules when something else changes them on disk.

use std::path::PathBuf;

use super::file::{SheetFile, lineage};
use crate::checks::Siblings;
use crate::editor::{DiskChange, OpenSheet, Reply};
use crate::store::recovery::{self, Header};
use crate::store::{self, Project, StoreError};
use crate::text;

impl SheetFile {
    /// Takes the file's bytes as the sheet, in one undo step.
    pub(super) fn load(&mut self, open: &mut OpenSheet, bytes: Vec<u8>) -> Result<(), StoreError> {
        self.replace_text(
            open,
            bytes.clone(),
            format!("loaded {} from disk; undo takes that back", self.title()),
        )?;
        self.mark_in_sync(open, bytes);
        Ok(())
    }

    /// Reads other bytes as the sheet, and says so. Unsaved work that they replace is set aside for
    /// `recover`.
    pub(super) fn replace_text(
        &mut self,
        open: &mut OpenSheet,
        bytes: Vec<u8>,
        said: String,
    ) -> Result<(), StoreError> {
        let work = self.unsaved_work(open);
        let lineage = lineage(open);
        let replaced =
            open.has_unsaved_work().then(|| work.snapshot.bytes()).filter(|mine| *mine != bytes);
        open.replace_text(bytes).map_err(|error| StoreError::in_text(&self.path, error))?;
        self.last_recovered = None;
        self.replies.push(Reply::Say(said));
        if let Some(mine) = replaced {
            let reply =
                match self.state.set_aside(&Header { replaced: true, ..work.header() }, &mine) {
                    Ok(file) => {
                        self.set_aside.push((lineage, file));
                        Reply::SayAlso(":recover has the work that it replaced".to_owned())
                    }
                    Err(error) => Reply::Error(match recovery::rescue(&self.path, &mine) {
                        Some(copy) => {
                            format!(
                                "the work that this replaced is in {}: {error}",
                                self.folder.shorten(&copy).display()
                            )
                        }
                        None => format!("only undo has the work that this replaced: {error}"),
                    }),
                };
            self.replies.push(reply);
        }
        self.replies.push(Reply::SheetChanged);
        Ok(())
    }

    /// Compares the rules file and the sheet with what is known of them. While the user `is_busy`,
    /// it loads neither.
    ///
    /// It never asks anything, since an unexpected question would take keys that were meant for
    /// something else.
    pub(super) fn look_at_disk(&mut self, open: &mut OpenSheet, is_busy: bool) {
        (self.has_deferred_change, open.disk_change) = (false, None);
        let rules = self.refresh_rules(open, is_busy);
        let sheet = self.refresh_sheet(open, is_busy);
        open.is_only_copy = sheet.is_err();
        let error = sheet.and(rules).err().map(|error| self.shortened(error));
        open.file_error = error.map(|error| format!("{error}; showing the last good version"));
    }

    fn refresh_rules(&mut self, open: &mut OpenSheet, is_busy: bool) -> Result<(), StoreError> {
        let rules = Project::of(&self.path)?.rules;
        let has_changed = rules != *open.checked.document().project_rules();
        if has_changed && is_busy {
            (self.has_deferred_change, open.disk_change) = (true, Some(DiskChange::RulesDeferred));
        } else if has_changed {
            open.checked
                .set_project_rules(rules)
                .map_err(|error| StoreError::new(&self.path, error.to_string()))?;
            open.follow_changes();
            self.replies
                .push(Reply::Say(format!("the rules in {} have changed", Project::FILE_NAME)));
            self.replies.push(Reply::SheetChanged);
        }
        Ok(())
    }

    fn refresh_sheet(&mut self, open: &mut OpenSheet, is_busy: bool) -> Result<(), StoreError> {
        let now = store::read_if_there(&self.path)?;
        if now == self.known.bytes {
            return Ok(());
        }
        let bytes = now.ok_or_else(|| StoreError::new(&self.path, "the file is gone"))?;
        let document = open.checked.document();
        let is_new = self.newer.as_ref() != Some(&bytes);
        let loses_nothing =
            !document.is_modified() || (is_new && document.snapshot().bytes() == bytes);
        if loses_nothing && !is_busy {
            return self.load(open, bytes);
        }
        if is_new {
            text::read(bytes.clone()).map_err(|error| StoreError::in_text(&self.path, error))?;
        }
        open.disk_change =
            Some(if loses_nothing { DiskChange::SheetDeferred } else { DiskChange::Conflict });
        self.has_deferred_change |= loses_nothing;
        self.newer = Some(bytes).filter(|_| !loses_nothing);
        Ok(())
    }

    /// The files whose changes matter: the sheet, wherever its rules could be, and the sheets that
    /// it waits on or leads to.
    pub(crate) fn watched(&self, siblings: &Siblings) -> Vec<PathBuf> {
        let named = siblings.depended_on().map(|name| store::sibling_path(&self.path, name));
        named.chain(Project::candidates(&self.path)).chain([self.path.clone()]).collect()
    }
}

//! Follows the sheet and its rules when something else changes them on disk.

use std::path::PathBuf;

use super::Desk;
use crate::checks::Siblings;
use crate::store::{self, Project, StoreError};
use crate::text;

impl Desk {
    /// Takes the file's bytes as the sheet, in one undoable step.
    pub(super) fn load(&mut self, bytes: Vec<u8>) -> Result<(), StoreError> {
        self.swap_in(bytes.clone())?;
        self.editor.bench.set_saved(true);
        (self.known, self.editor.trouble, self.editor.is_adrift) = (Some(bytes), None, false);
        self.editor.say(format!("loaded {} from disk; undo takes that back", self.editor.title));
        Ok(())
    }

    pub(super) fn swap_in(&mut self, bytes: Vec<u8>) -> Result<(), StoreError> {
        let editor = &mut self.editor;
        editor.bench.seal(Some(editor.cursor));
        editor.bench.reload(bytes).map_err(|error| StoreError::in_text(&self.path, error))?;
        editor.catch_up();
        editor.bench.seal(Some(editor.cursor));
        editor.is_stroking = false;
        Ok(())
    }

    /// Compares the rules file and the sheet with what the editor knows of them. Call it whenever they may have changed.
    pub fn look_at_disk(&mut self) {
        let rules = self.refresh_rules();
        let sheet = self.refresh_sheet();
        self.editor.is_adrift = sheet.is_err();
        self.editor.trouble = sheet.and(rules).err().map(|error| format!("{error}; showing the last good version"));
    }

    fn refresh_rules(&mut self) -> Result<(), StoreError> {
        let rules = Project::of(&self.path)?.rules;
        if rules != *self.editor.bench.document().project_rules() {
            self.editor
                .bench
                .set_project_rules(rules)
                .map_err(|error| StoreError::new(&self.path, error.to_string()))?;
            self.editor.catch_up();
            self.editor.say(format!("the rules in {} have changed", Project::FILE_NAME));
        }
        Ok(())
    }

    fn refresh_sheet(&mut self) -> Result<(), StoreError> {
        let now = store::read_if_there(&self.path)?;
        if now == self.known {
            return Ok(());
        }
        let bytes = now.ok_or_else(|| StoreError::new(&self.path, "the file is gone"))?;
        let document = self.editor.bench.document();
        if !document.is_modified() || document.snapshot().bytes() == bytes {
            return self.load(bytes);
        }
        text::read(bytes.clone()).map_err(|error| StoreError::in_text(&self.path, error))?;
        if self.declined.replace(bytes.clone()) != Some(bytes) {
            let answers =
                vec![('y', "load it; undo brings yours back", Some("reload".to_owned())), ('n', "keep mine", None)];
            _ = self.editor.ask(
                format!("{} has changed on disk, and you have unsaved changes. Load it?", self.editor.title),
                answers,
            );
        }
        Ok(())
    }

    /// The files whose changes matter: the sheet, wherever its rules could be, and the sheets that it names.
    pub fn watched(&self, siblings: &Siblings) -> Vec<PathBuf> {
        let named = siblings.0.keys().map(|name| store::sibling_path(&self.path, name));
        named.chain(Project::candidates(&self.path)).chain([self.path.clone()]).collect()
    }
}

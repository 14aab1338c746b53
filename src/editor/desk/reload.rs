//! Follows the sheet and its rules when something else changes them on disk.

use std::path::PathBuf;

use super::Desk;
use crate::checks::Siblings;
use crate::store::recovery::Header;
use crate::store::{self, Project, StoreError};
use crate::text;

impl Desk {
    /// Takes the file's bytes as the sheet, in one undoable step.
    pub(super) fn load(&mut self, bytes: Vec<u8>) -> Result<(), StoreError> {
        self.swap_in(bytes.clone(), format!("loaded {} from disk; undo takes that back", self.editor.title))?;
        self.agree_with_file(bytes);
        Ok(())
    }

    /// Puts other bytes on the screen, and says so. Unsaved work that they replace is set aside for `recover`.
    pub(super) fn swap_in(&mut self, bytes: Vec<u8>, said: String) -> Result<(), StoreError> {
        let (work, lineage) = (self.work(), self.lineage());
        let replaced = self.editor.has_unsaved_work().then(|| work.snapshot.bytes()).filter(|mine| *mine != bytes);
        let editor = &mut self.editor;
        editor.checked.end_step(Some(editor.cursor));
        editor.checked.reload(bytes).map_err(|error| StoreError::in_text(&self.path, error))?;
        editor.catch_up();
        editor.checked.end_step(Some(editor.cursor));
        (editor.is_stroking, self.taken_up) = (false, None);
        editor.say(said);
        match replaced.map(|mine| self.state.set_aside(&Header { replaced: true, ..work.header() }, &mine)) {
            Some(Ok(file)) => {
                self.set_aside.push((lineage, file));
                editor.say_also(":recover has the work that it replaced".to_owned());
            }
            Some(Err(error)) => editor.report(Err(format!("only undo has the work that this replaced: {error}"))),
            None => {}
        }
        editor.mention_dropped_steps();
        Ok(())
    }

    /// Compares the rules file and the sheet with what the editor knows of them. Call it whenever they may have changed.
    ///
    /// It never asks anything, since a question that comes unbidden would take keys that were meant for something else.
    pub fn look_at_disk(&mut self) {
        (self.has_put_off_change, self.editor.change_on_disk) = (false, None);
        let rules = self.refresh_rules();
        let sheet = self.refresh_sheet();
        self.editor.is_adrift = sheet.is_err();
        let error = sheet.and(rules).err().map(|error| self.shortened(error));
        self.editor.trouble = error.map(|error| format!("{error}; showing the last good version"));
    }

    /// Takes up a change on disk that was put off, once the user has finished what they were doing.
    pub fn catch_up_with_disk(&mut self) {
        if self.has_put_off_change && !self.editor.is_busy() {
            self.look_at_disk();
        }
    }

    fn refresh_rules(&mut self) -> Result<(), StoreError> {
        let rules = Project::of(&self.path)?.rules;
        let has_changed = rules != *self.editor.checked.document().project_rules();
        if has_changed && self.editor.is_busy() {
            self.has_put_off_change = true;
            self.editor.change_on_disk = Some("the rules have changed; they apply when you finish here".to_owned());
        } else if has_changed {
            self.editor
                .checked
                .set_project_rules(rules)
                .map_err(|error| StoreError::new(&self.path, error.to_string()))?;
            self.editor.catch_up();
            self.editor.say(format!("the rules in {} have changed", Project::FILE_NAME));
        }
        Ok(())
    }

    fn refresh_sheet(&mut self) -> Result<(), StoreError> {
        let now = store::read_if_there(&self.path)?;
        if now == self.known.bytes {
            return Ok(());
        }
        let bytes = now.ok_or_else(|| StoreError::new(&self.path, "the file is gone"))?;
        let (document, is_busy) = (self.editor.checked.document(), self.editor.is_busy());
        let is_new = self.newer.as_ref() != Some(&bytes);
        let loses_nothing = !document.is_modified() || (is_new && document.snapshot().bytes() == bytes);
        if loses_nothing && !is_busy {
            return self.load(bytes);
        }
        if is_new {
            text::read(bytes.clone()).map_err(|error| StoreError::in_text(&self.path, error))?;
        }
        let (title, key) = (&self.editor.title, |line| self.editor.key_for(line));
        self.editor.change_on_disk = Some(if loses_nothing {
            format!("{title} has changed on disk; it is loaded when you finish here")
        } else {
            let (reload, save) = (key("reload"), key("write"));
            format!(
                "{title} has changed on disk. {reload} loads it; or keep yours and draw on, and {save} asks before overwriting"
            )
        });
        self.has_put_off_change |= loses_nothing;
        self.newer = Some(bytes).filter(|_| !loses_nothing);
        Ok(())
    }

    /// The files whose changes matter: the sheet, wherever its rules could be, and the sheets that it names.
    pub fn watched(&self, siblings: &Siblings) -> Vec<PathBuf> {
        let named = siblings.0.keys().map(|name| store::sibling_path(&self.path, name));
        named.chain(Project::candidates(&self.path)).chain([self.path.clone()]).collect()
    }
}

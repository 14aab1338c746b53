//! Writing the sheet and its exports, without overwriting anything unasked.

use std::path::Path;

use super::file::{SheetFile, lineage, title};
use super::renames::KnownIds;
use crate::editor::{Choice, Command, Effect, OpenSheet, Outcome, Question, Reply};
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::store::{self, Expected, SaveError, StoreError, TargetState, recovery};
use crate::text;

impl SheetFile {
    pub(super) fn save(&mut self, open: &mut OpenSheet) -> Result<(), StoreError> {
        self.write(open, &self.path.clone(), false).map_err(|error| self.shortened(error.into()))
    }

    /// Saves to the sheet's own file or to another. Without `force`, it overwrites only what the
    /// work was made from.
    fn write(&mut self, open: &mut OpenSheet, path: &Path, force: bool) -> Result<(), SaveError> {
        let fail = |cause: String| SaveError::Failed(StoreError::new(path, cause));
        if self.is_source(path) {
            return Err(fail(
                "is the map that this sheet was imported from; choose another name".to_owned(),
            ));
        }
        let bytes = open.checked.document().snapshot().bytes();
        // Whatever else goes wrong, a file that cannot be opened again is never written.
        text::read(bytes.clone()).map_err(|error| fail(format!("cannot save: {}", error.cause)))?;
        let is_own = path == self.path;
        if is_own && self.known.bytes.is_some() {
            // A checkout may have taken the folder along with the file. If this fails, the save
            // says why.
            _ = path.parent().map(std::fs::create_dir_all);
        }
        let there = store::read_if_there(path).map_err(SaveError::Failed);
        let there = if force { there.unwrap_or_default() } else { there? };
        let base = self.base(open).filter(|_| is_own).and_then(|version| version.bytes.as_ref());
        let unseen = there.as_ref().filter(|there| **there != bytes && Some(*there) != base);
        let copy = match unseen {
            Some(_) if !force => return Err(SaveError::Conflict(path.to_owned())),
            unseen => unseen.map(|theirs| self.state.keep_overwritten(path, theirs)),
        };
        let expected = there.as_deref().map_or(Expected::NoFile, Expected::Bytes);
        store::save(path, &bytes, if force { Expected::Anything } else { expected })?;

        if !is_own {
            // The other sheets go on naming the old file.
            self.renames = KnownIds::default();
        }
        (open.title, self.path) = (title(path), path.to_owned());
        open.end_step();
        self.mark_in_sync(open, bytes);
        self.delete_recovered();
        let lineage = lineage(open);
        for (_, file) in self.set_aside.extract_if(.., |(replaced, _)| *replaced == lineage) {
            recovery::discard(&file);
        }
        self.replies.push(Reply::Say(format!("saved {}", self.folder.shorten(path).display())));
        self.replies.extend(copy.map(|copy| match copy {
            Ok(copy) => Reply::SayAlso(format!("what it overwrote is in {}", copy.display())),
            Err(error) => Reply::SayAlso(format!("what it overwrote was not kept: {error}")),
        }));
        // Under a new name the sheet may be under other rules.
        self.look_at_disk(open, false);
        Ok(())
    }

    pub(super) fn write_or_ask(
        &mut self,
        open: &mut OpenSheet,
        path: Option<&Path>,
        force: bool,
        then: Option<&Command>,
    ) -> Outcome {
        let path = path
            .map_or(self.path.clone(), |typed| store::with_extension(&self.folder.resolve(typed)));
        match self.write(open, &path, force) {
            Ok(()) => {
                self.update_other_sheets(open)?;
                self.replies.extend(then.cloned().map(Reply::Run));
            }
            Err(SaveError::Failed(error)) => {
                return Err(format!("NOT SAVED. {}", self.shortened(error)));
            }
            Err(SaveError::Conflict(_)) => {
                let why = if path == self.path {
                    "has changed on disk since your work began"
                } else {
                    "is there already"
                };
                let text = format!("{} {why}.\nOverwrite it?", title(&path));
                let overwrite = Effect::Write {
                    path: Some(path),
                    force: true,
                    then: then.cloned().map(Box::new),
                };
                self.ask_to_overwrite(text, overwrite, "leave it; :w NAME saves yours beside it");
            }
        }
        Ok(())
    }

    fn ask_to_overwrite(&mut self, text: String, overwrite: Effect, no: &'static str) {
        let answers =
            vec![('y', "overwrite it", Choice::Confirm(overwrite)), ('n', no, Choice::Nothing)];
        self.replies.push(Reply::Ask(Question { text, answers }));
    }

    fn is_source(&self, path: &Path) -> bool {
        self.source.as_ref().is_some_and(|source| store::is_same_file(source, path))
    }

    pub(super) fn export(
        &mut self,
        open: &mut OpenSheet,
        format: ExportFormat,
        path: Option<&Path>,
        force: bool,
    ) -> Outcome {
        let beside = |tail| {
            self.path.with_file_name(format!(
                "{}{tail}.{}",
                store::sheet_name(&self.path),
                format.extension()
            ))
        };
        let path = path.map_or_else(
            || beside(if self.is_source(&beside("")) { "-export" } else { "" }),
            |typed| self.folder.resolve(typed),
        );
        if self.is_source(&path) || path == self.path || store::is_same_file(&path, &self.path) {
            return Err(
                "an export cannot go over the sheet, or over the map that it was imported from"
                    .to_owned(),
            );
        }
        let bytes = exchange::export(
            &mut open.checked,
            format,
            &ExportOptions { force, ..ExportOptions::default() },
        )
        .map_err(|error| match error {
            ExportError::Faulty(_) => format!("{error}; :export! writes it anyway"),
            other => other.to_string(),
        })?;
        match format
            .files()
            .write(&path, &bytes, force)
            .map_err(|error| self.shortened(error).to_string())?
        {
            TargetState::Foreign(why) if !force => {
                let text = format!("{} {why}.\nOverwrite it?", title(&path));
                self.ask_to_overwrite(
                    text,
                    Effect::Export { format, path: Some(path), force: true },
                    "leave it",
                );
            }
            _ => self
                .replies
                .push(Reply::Say(format!("exported {}", self.folder.shorten(&path).display()))),
        }
        Ok(())
    }
}

//! Writing the sheet and its exports, without overwriting anything unasked.

use std::path::Path;

use super::{Desk, title};
use crate::editor::Outcome;
use crate::editor::args::quote;
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::store::{self, Expected, SaveError, StoreError, recovery};
use crate::text;

impl Desk {
    /// Saves with nobody to ask: a file that has changed meanwhile is an error.
    pub fn save(&mut self) -> Result<(), StoreError> {
        self.write(&self.path.clone(), false).map_err(|error| self.shortened(error.into()))
    }

    /// Saves to the sheet's own file or to another. Without `force`, it overwrites only what the work was made from.
    fn write(&mut self, path: &Path, force: bool) -> Result<(), SaveError> {
        let fail = |cause: String| SaveError::Failed(StoreError::new(path, cause));
        if self.is_source(path) {
            return Err(fail("is the map that this sheet was imported from; choose another name".to_owned()));
        }
        let bytes = self.editor.checked.document().snapshot().bytes();
        // Whatever else goes wrong, a file that cannot be opened again is never written.
        text::read(bytes.clone()).map_err(|error| fail(format!("cannot save: {}", error.cause)))?;
        let is_own = path == self.path;
        if is_own && self.known.bytes.is_some() {
            // A checkout may have taken the folder along with the file. If this fails, the save says why.
            _ = path.parent().map(std::fs::create_dir_all);
        }
        let there = store::read_if_there(path).map_err(SaveError::Failed);
        let there = if force { there.unwrap_or_default() } else { there? };
        let base = self.base().filter(|_| is_own).and_then(|version| version.bytes.as_ref());
        let unseen = there.as_ref().filter(|there| **there != bytes && Some(*there) != base);
        let copy = match unseen {
            Some(_) if !force => return Err(SaveError::Conflict(path.to_owned())),
            unseen => unseen.map(|theirs| self.state.keep_overwritten(path, theirs)),
        };
        let expected = there.as_deref().map_or(Expected::NoFile, Expected::Bytes);
        store::save(path, &bytes, if force { Expected::Anything } else { expected })?;

        (self.editor.title, self.path) = (title(path), path.to_owned());
        self.editor.checked.end_step(Some(self.editor.cursor));
        self.agree_with_file(bytes);
        self.release_recovered();
        let lineage = self.lineage();
        for (_, file) in self.set_aside.extract_if(.., |(replaced, _)| *replaced == lineage) {
            recovery::discard(&file);
        }
        self.editor.say(format!("saved {}", self.folder.shorten(path).display()));
        match copy {
            Some(Ok(copy)) => self.editor.say_also(format!("what it overwrote is in {}", copy.display())),
            Some(Err(error)) => self.editor.say_also(format!("what it overwrote was not kept: {error}")),
            None => {}
        }
        self.look_at_disk();
        Ok(())
    }

    pub(super) fn write_or_ask(&mut self, path: Option<&Path>, force: bool, then: Option<&str>) -> Outcome {
        let path = path.map_or(self.path.clone(), |typed| store::with_extension(&self.folder.resolve(typed)));
        match self.write(&path, force) {
            Ok(()) => then.map_or(Ok(()), |line| self.editor.run(line)),
            Err(SaveError::Failed(error)) => Err(format!("NOT SAVED. {}", self.shortened(error))),
            Err(SaveError::Conflict(_)) => {
                let why =
                    if path == self.path { "has changed on disk since your work began" } else { "is there already" };
                let overwrite = format!("write! {}", quote(&path.to_string_lossy()));
                let answers = vec![
                    ('y', "overwrite it", Some(overwrite)),
                    ('n', "leave it; :w NAME saves yours beside it", None),
                ];
                self.editor.ask_when_idle(format!("{} {why}.\nOverwrite it?", title(&path)), answers);
                Ok(())
            }
        }
    }

    fn is_source(&self, path: &Path) -> bool {
        self.source.as_ref().is_some_and(|source| store::is_same_file(source, path))
    }

    pub(super) fn export(&mut self, format: ExportFormat, path: Option<&Path>, force: bool) -> Outcome {
        let beside =
            |tail| self.path.with_file_name(format!("{}{tail}.{}", store::sheet_name(&self.path), format.extension()));
        let path = path.map_or_else(
            || beside(if self.is_source(&beside("")) { "-export" } else { "" }),
            |typed| self.folder.resolve(typed),
        );
        if self.is_source(&path) || path == self.path || store::is_same_file(&path, &self.path) {
            return Err("an export cannot go over the sheet, or over the map that it was imported from".to_owned());
        }
        let bytes = exchange::export(&mut self.editor.checked, format, &ExportOptions { floor: None, force }).map_err(
            |error| match error {
                ExportError::Faulty(_) => format!("{error}; :export! writes it anyway"),
                other => other.to_string(),
            },
        )?;
        match store::save(&path, &bytes, if force { Expected::Anything } else { Expected::NoFile }) {
            Ok(()) => self.editor.say(format!("exported {}", self.folder.shorten(&path).display())),
            Err(SaveError::Failed(error)) => return Err(self.shortened(error).to_string()),
            Err(SaveError::Conflict(_)) => {
                let again = format!("export! {} {}", format.name(), quote(&path.to_string_lossy()));
                let answers = vec![('y', "overwrite it", Some(again)), ('n', "leave it", None)];
                self.editor.ask_when_idle(format!("{} is there already.\nOverwrite it?", title(&path)), answers);
            }
        }
        Ok(())
    }
}

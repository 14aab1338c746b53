//! Writing the sheet and its exports, without overwriting anything unasked.

use std::path::Path;

use super::{Desk, title};
use crate::editor::Outcome;
use crate::editor::args::quote;
use crate::exchange::{self, ExportError, ExportFormat, ExportOptions};
use crate::store::{self, StoreError};
use crate::text;

impl Desk {
    /// Saves with nobody to ask: a file that has changed meanwhile is an error.
    pub fn save(&mut self) -> Result<(), StoreError> {
        let is_saved = self.write(None, false)?;
        is_saved
            .then_some(())
            .ok_or_else(|| StoreError::new(&self.path, "has changed on disk since it was read, and was left as it is"))
    }

    /// Saves to the sheet's own file or to another, unless that would overwrite what the editor has not seen.
    /// Answers whether it did.
    fn write(&mut self, path: Option<&Path>, force: bool) -> Result<bool, StoreError> {
        let path = path.unwrap_or(&self.path).to_owned();
        if self.is_source(&path) {
            return Err(StoreError::new(&path, "is the map that this sheet was imported from; choose another name"));
        }
        let bytes = self.editor.bench.document().snapshot().bytes();
        // Whatever else goes wrong, a file that cannot be opened again is never written.
        text::read(bytes.clone()).map_err(|error| StoreError::new(&path, format!("cannot save: {}", error.cause)))?;
        let is_own = store::absolute(&path) == store::absolute(&self.path);
        if !force
            && store::read_if_there(&path)?
                .is_some_and(|there| there != bytes && !(is_own && self.known.as_ref() == Some(&there)))
        {
            return Ok(false);
        }
        store::save(&path, &bytes)?;
        (self.editor.title, self.path, self.known) = (title(&path), path, Some(bytes));
        self.editor.bench.seal(Some(self.editor.cursor));
        self.editor.bench.set_saved(true);
        self.release_recovered();
        self.look_at_disk();
        Ok(true)
    }

    pub(super) fn write_or_ask(&mut self, path: Option<&Path>, force: bool, then: Option<&str>) -> Outcome {
        let path = path.map(store::with_extension);
        if self.write(path.as_deref(), force).map_err(|error| format!("NOT SAVED. {error}"))? {
            self.editor.say(format!("saved {}", self.path.display()));
            return then.map_or(Ok(()), |line| self.editor.run(line));
        }
        let (path, why) = path.map_or((self.path.clone(), "has changed on disk since you opened it"), |other| {
            (other, "is there already")
        });
        let overwrite = format!("write! {}", quote(&path.to_string_lossy()));
        let answers =
            vec![('y', "overwrite it", Some(overwrite)), ('n', "leave it; :w NAME saves yours beside it", None)];
        self.editor.ask(format!("{} {why}. Overwrite it?", title(&path)), answers)
    }

    fn is_source(&self, path: &Path) -> bool {
        self.source.as_ref().is_some_and(|source| store::is_same_file(source, path))
    }

    pub(super) fn export(&mut self, format: ExportFormat, path: Option<&Path>, force: bool) -> Outcome {
        let beside =
            |tail| self.path.with_file_name(format!("{}{tail}.{}", store::sheet_name(&self.path), format.extension()));
        let path =
            path.map_or_else(|| beside(if self.is_source(&beside("")) { "-export" } else { "" }), Path::to_owned);
        if self.is_source(&path) || store::absolute(&path) == store::absolute(&self.path) {
            return Err("an export cannot go over the sheet, or over the map that it was imported from".to_owned());
        }
        let bytes = exchange::export(&mut self.editor.bench, format, &ExportOptions { floor: None, force }).map_err(
            |error| match error {
                ExportError::Faulty(_) => format!("{error}; :export! writes it anyway"),
                other => other.to_string(),
            },
        )?;
        if path.exists() && !force {
            let again = format!("export! {} {}", format.name(), quote(&path.to_string_lossy()));
            let answers = vec![('y', "overwrite it", Some(again)), ('n', "leave it", None)];
            return self.editor.ask(format!("{} is there already. Overwrite it?", title(&path)), answers);
        }
        store::save(&path, &bytes).map_err(|error| error.to_string())?;
        self.editor.say(format!("exported {}", path.display()));
        Ok(())
    }
}

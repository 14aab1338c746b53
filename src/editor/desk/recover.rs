//! Offers the work that an earlier editor did not get to save.

use std::path::PathBuf;

use super::Desk;
use crate::editor::Outcome;
use crate::store::recovery;

impl Desk {
    /// Asks whether to take up work on this sheet that an earlier editor did not get to save.
    pub fn offer_recovery(&mut self) {
        let (spent, mut orphans): (Vec<_>, Vec<_>) = recovery::orphans()
            .into_iter()
            .filter(|orphan| orphan.is_of(&self.path))
            .partition(|orphan| Some(&orphan.bytes) == self.known.as_ref());
        spent.iter().for_each(|orphan| recovery::discard(&orphan.file));
        orphans.retain(|orphan| Some(&orphan.file) != self.recovered.as_ref());
        self.orphan = orphans.into_iter().next();
        let Some(orphan) = &self.orphan else { return };
        let is_newer =
            self.path.metadata().and_then(|found| found.modified()).is_ok_and(|saved| saved > orphan.written);
        let warning = if is_newer { " The file has changed since then." } else { "" };
        let answers = vec![
            ('y', "recover it", Some("recover".to_owned())),
            // `n` is also the key for the next fault, and a likely first one, so it must lose nothing.
            ('n', "leave it; :recover discard deletes it", None),
        ];
        _ = self.editor.ask(
            format!(
                "There is unsaved work on {} from an editor that was cut off.{warning} Recover it?",
                self.editor.title
            ),
            answers,
        );
    }

    pub(super) fn recover(&mut self, wanted: bool) -> Outcome {
        let orphan = self.orphan.clone().ok_or("there is no unsaved work to recover")?;
        if wanted {
            self.swap_in(orphan.bytes)
                .map_err(|error| format!("{error}; the work is still in {}", orphan.file.display()))?;
            self.editor.say("recovered, and not saved yet; undo shows the file as it is");
            self.recovered = Some(orphan.file);
        } else {
            recovery::discard(&orphan.file);
            self.editor.say("deleted the unsaved work");
        }
        self.orphan = None;
        Ok(())
    }

    /// Hands over the file that work was recovered from, for whoever writes the next recovery file to delete.
    pub fn take_recovered(&mut self) -> Option<PathBuf> {
        self.recovered.take()
    }

    pub(super) fn release_recovered(&mut self) {
        self.take_recovered().iter().for_each(|file| recovery::discard(file));
    }
}

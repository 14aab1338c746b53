//! Offers the work that was never saved: an editor's that was cut off, or what a reload replaced.

use std::path::PathBuf;
use std::sync::Arc;

use super::Desk;
use super::base::FileVersion;
use crate::edit::Snapshot;
use crate::editor::Outcome;
use crate::editor::menu::Item;
use crate::sheet::words;
use crate::store::recovery::{self, Base, Header, RecoveryFile};

/// The work on the screen, cheap to take and safe to send to the thread that keeps it.
pub struct Work {
    pub sheet: PathBuf,
    pub snapshot: Snapshot,
    base: Option<Arc<FileVersion>>,
}

impl Work {
    pub fn header(&self) -> Header {
        let base = self.base.as_ref().map_or(Base::Unknown, |version| version.base().clone());
        Header { sheet: self.sheet.to_string_lossy().into_owned(), base, replaced: false }
    }
}

impl Desk {
    pub fn work(&self) -> Work {
        Work {
            sheet: self.path.clone(),
            snapshot: self.editor.checked.document().snapshot(),
            base: self.base().cloned(),
        }
    }

    /// Asks whether to take up unsaved work on this sheet, if there is any.
    pub fn offer_recovery(&mut self) {
        let Some(orphan) = self.orphans().into_iter().next() else { return };
        let whence = if orphan.header.replaced { "that a reload replaced" } else { "from an editor that was cut off" };
        let warning = match &orphan.header.base {
            base if base == self.known.base() => "",
            Base::Unknown => " The file may have changed since then.",
            _ => " The file has changed since then.",
        };
        let answers = vec![
            ('y', "recover it", Some("recover 1".to_owned())),
            // `n` is also the key for the next fault, and a likely first one, so it must lose nothing.
            ('n', "leave it; :recover discard deletes it", None),
        ];
        let text = format!("There is unsaved work on {} {whence}.{warning}\nRecover it?", self.editor.title);
        self.editor.ask_when_idle(text, answers);
    }

    /// The unsaved work on this sheet, newest first. Any that the file holds already is deleted.
    fn orphans(&self) -> Vec<RecoveryFile> {
        let mut orphans = self.state.recoverable();
        orphans.retain(|orphan| orphan.is_of(&self.path) && !self.recovered.contains(&orphan.file));
        let is_saved = |orphan: &mut RecoveryFile| orphan.work().is_ok_and(|work| Some(work) == self.known.bytes);
        for spent in orphans.extract_if(.., is_saved) {
            recovery::discard(&spent.file);
        }
        orphans
    }

    /// `number` counts from 1 for the newest. With none and several to choose from, the user chooses.
    pub(super) fn recover(&mut self, number: Option<usize>) -> Outcome {
        let orphans = self.orphans();
        if number.is_none() && orphans.len() > 1 {
            let items = (1..).zip(&orphans).map(|(number, orphan)| {
                let whence = if orphan.header.replaced { "replaced by a reload" } else { "its editor was cut off" };
                Item::running(age(orphan), whence, format!("recover {number}"))
            });
            return self.editor.offer("Recover unsaved work", items.collect());
        }
        let orphan = orphans.get(number.unwrap_or(1) - 1).ok_or("there is no unsaved work to recover")?;
        let work = orphan.work().map_err(|error| error.to_string())?;
        let is_current = orphan.header.base == *self.known.base();
        let said = if is_current {
            "recovered, and not saved yet; undo takes that back"
        } else {
            "recovered, and not saved yet; the file has its own changes, so saving asks first"
        };
        self.swap_in(work, said.to_owned())
            .map_err(|error| format!("{}; the work is still in {}", self.shortened(error), orphan.file.display()))?;
        if is_current {
            self.made_from_known.push(self.lineage());
        }
        self.recovered.push(orphan.file.clone());
        self.taken_up = Some((self.lineage(), self.work()));
        Ok(())
    }

    /// Undoing a recovery must not lose the work, whose old file may be gone by now.
    pub(super) fn keep_undone_recovery(&mut self) {
        let now = self.lineage();
        if let Some((lineage, work)) = self.taken_up.take_if(|(lineage, _)| *lineage != now)
            && let Ok(file) = self.state.set_aside(&work.header(), &work.snapshot.bytes())
        {
            self.release_recovered();
            self.set_aside.push((lineage, file));
        }
    }

    pub(super) fn discard_recovery(&mut self) -> Outcome {
        let orphans = self.orphans();
        let (newest, older) = orphans.split_first().ok_or("there is no unsaved work to delete")?;
        recovery::discard(&newest.file);
        self.editor.say("deleted the unsaved work");
        if !older.is_empty() {
            self.editor.say_also(format!(":recover has {} more", older.len()));
        }
        Ok(())
    }

    /// Hands over the files that work was recovered from, for whoever writes the next recovery file to delete.
    pub fn take_recovered(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.recovered)
    }

    pub(super) fn release_recovered(&mut self) {
        for file in self.take_recovered() {
            recovery::discard(&file);
        }
    }
}

/// `3 minutes ago`.
fn age(orphan: &RecoveryFile) -> String {
    let seconds = orphan.written.elapsed().unwrap_or_default().as_secs() as usize;
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (each, unit) = units.into_iter().find(|(each, _)| seconds >= *each).unwrap_or((1, "second"));
    format!("{} ago", words::count(seconds / each, unit))
}

//! Offers the work that was never saved: an editor's that was cut off, or what a reload replaced.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::{SheetFile, lineage};
use super::version::FileVersion;
use crate::edit::Snapshot;
use crate::editor::command::{Count, RecoverWhich};
use crate::editor::{
    Choice, Command, Menu, MenuItem, OpenSheet, Outcome, Overlay, Question, Reply,
};
use crate::sheet::words;
use crate::store::recovery::{self, Base, Header, RecoveryFile};

/// The work on the screen, cheap to take and safe to send to the thread that keeps it.
pub(crate) struct UnsavedWork {
    pub sheet: PathBuf,
    pub snapshot: Snapshot,
    base: Option<Arc<FileVersion>>,
}

impl UnsavedWork {
    pub(crate) fn header(&self) -> Header {
        let base = self.base.as_ref().map_or(Base::Unknown, |version| version.base().clone());
        Header { sheet: self.sheet.to_string_lossy().into_owned(), base, replaced: false }
    }
}

impl SheetFile {
    pub(super) fn unsaved_work(&self, open: &OpenSheet) -> UnsavedWork {
        UnsavedWork {
            sheet: self.path.clone(),
            snapshot: open.checked.document().snapshot(),
            base: self.base(open).cloned(),
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        let Some(found) = self.recoverable().into_iter().next() else { return };
        let whence = if found.header.replaced {
            "that a reload replaced"
        } else {
            "from an editor that was cut off"
        };
        let warning = match &found.header.base {
            base if base == self.known.base() => "",
            Base::Unknown => " The file may have changed since then.",
            _ => " The file has changed since then.",
        };
        let answers = vec![
            ('y', "recover it", Choice::Run(recover_command(1))),
            // `n` is also the key for the next fault, and a likely first one, so it must lose
            // nothing.
            ('n', "leave it; :recover discard deletes it", Choice::Nothing),
        ];
        let text =
            format!("There is unsaved work on {} {whence}.{warning}\nRecover it?", self.title());
        self.replies.push(Reply::Ask(Question { text, answers }));
    }

    /// The unsaved work on this sheet, newest first. Any that the file holds already is deleted.
    fn recoverable(&self) -> Vec<RecoveryFile> {
        let mut recoverable = self.state.recoverable();
        recoverable
            .retain(|found| found.is_of(&self.path) && !self.recovered.contains(&found.file));
        let is_saved = |found: &mut RecoveryFile| {
            found.work().is_ok_and(|work| Some(work) == self.known.bytes)
        };
        for spent in recoverable.extract_if(.., is_saved) {
            recovery::discard(&spent.file);
        }
        recoverable
    }

    /// `number` counts from 1 for the newest. With none and several to choose from, the user
    /// chooses.
    pub(super) fn recover(&mut self, open: &mut OpenSheet, number: Option<usize>) -> Outcome {
        let recoverable = self.recoverable();
        if number.is_none() && recoverable.len() > 1 {
            let items = (1..).zip(&recoverable).map(|(number, found)| {
                let whence = if found.header.replaced {
                    "replaced by a reload"
                } else {
                    "its editor was cut off"
                };
                MenuItem::running(age(found), whence, recover_command(number))
            });
            self.replies.push(Reply::Show(Overlay::Menu(Menu::new(
                "Recover unsaved work",
                items.collect(),
            ))));
            return Ok(());
        }
        let found = recoverable
            .get(number.unwrap_or(1) - 1)
            .ok_or("there is no unsaved work to recover")?;
        let work = found.work().map_err(|error| error.to_string())?;
        let is_current = found.header.base == *self.known.base();
        let said = if is_current {
            "recovered, and not saved yet; undo takes that back"
        } else {
            "recovered, and not saved yet; the file has its own changes, so saving asks first"
        };
        self.replace_text(open, work, said.to_owned()).map_err(|error| {
            format!("{}; the work is still in {}", self.shortened(error), found.file.display())
        })?;
        if is_current {
            self.made_from_known.push(lineage(open));
        }
        self.recovered.push(found.file.clone());
        self.last_recovered = Some((lineage(open), self.unsaved_work(open)));
        Ok(())
    }

    /// Undoing a recovery must not lose the work, whose old file may be gone by now.
    pub(super) fn keep_undone_recovery(&mut self, open: &OpenSheet) {
        let now = lineage(open);
        if let Some((lineage, work)) = self.last_recovered.take_if(|(lineage, _)| *lineage != now)
            && let Ok(file) = self.state.set_aside(&work.header(), &work.snapshot.bytes())
        {
            self.delete_recovered();
            self.set_aside.push((lineage, file));
        }
    }

    pub(super) fn discard_recovery(&mut self) -> Outcome {
        let recoverable = self.recoverable();
        let (newest, older) =
            recoverable.split_first().ok_or("there is no unsaved work to delete")?;
        recovery::discard(&newest.file);
        self.replies.push(Reply::Say("deleted the unsaved work".to_owned()));
        if !older.is_empty() {
            self.replies.push(Reply::SayAlso(format!(":recover has {} more", older.len())));
        }
        Ok(())
    }

    /// Hands over the files that work was recovered from, for whoever writes the next recovery file
    /// to delete.
    pub(crate) fn take_recovered(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.recovered)
    }

    pub(super) fn delete_recovered(&mut self) {
        for file in self.take_recovered() {
            recovery::discard(&file);
        }
    }
}

fn recover_command(number: usize) -> Command {
    Command::Recover(Some(RecoverWhich::Number(Count(number))))
}

/// `3 minutes ago`.
fn age(found: &RecoveryFile) -> String {
    let seconds = found.written.elapsed().unwrap_or_default().as_secs() as usize;
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (each, unit) =
        units.into_iter().find(|(each, _)| seconds >= *each).unwrap_or((1, "second"));
    format!("{} ago", words::count(seconds / each, unit))
}

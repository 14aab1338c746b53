//! An editor together with its file.
//!
//! The [`Session`] takes the editor's effects and has the [`SheetFile`] perform them. That sees
//! only the open sheet, never the editor, and leaves replies, which the session hands back.

mod browse;
mod fetch;
mod file;
mod recover;
mod relink;
mod reload;
mod renames;
mod save;
mod stamps;
mod team;
mod version;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

pub(crate) use file::SheetFile;
pub(crate) use recover::UnsavedWork;

use crate::editor::{Editor, Effect, Outcome, Reply, SheetSource};
use crate::sheet::Place;
use crate::store::recovery::StateFolder;
use crate::store::{self, StoreError, WorkingFolder};
use fetch::{Fetched, fetch};

pub struct Session {
    pub editor: Editor,
    pub file: SheetFile,
}

/// An effect that only the terminal's owner can perform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    Theme(String),
    Play(Option<Place>),
    Redraw,
    Suspend,
    Quit,
}

/// A seed for new ids that differs from run to run.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(0)
}

impl Session {
    pub fn open(source: &SheetSource, state: StateFolder) -> Result<Self, StoreError> {
        fetch(source, Path::new("")).map(|fetched| Self::new(fetched, state))
    }

    /// Opens a sheet that must be there already.
    pub fn open_sheet(path: &Path) -> Result<Self, StoreError> {
        Ok(Self::new(Fetched::file(path, store::read(path)?)?, StateFolder::of_user()))
    }

    fn new(fetched: Fetched, state: StateFolder) -> Self {
        let (file, checked) = SheetFile::new(fetched, WorkingFolder::current(), state);
        let mut session = Self { editor: Editor::new(checked, file.title(), random_seed()), file };
        session.editor.user.find_paths = store::paths_starting;
        session.deliver_replies();
        session
    }

    /// Saves with nobody to ask: a file that has changed meanwhile is an error.
    pub fn save(&mut self) -> Result<(), StoreError> {
        let outcome = self.file.save(&mut self.editor.open);
        self.deliver_replies();
        outcome
    }

    /// Like [`Session::save`], if there is anything to save, and mends the other sheets that a
    /// `relink` has asked for. Returns their names.
    pub(crate) fn save_with_other_sheets(&mut self) -> Outcome<Option<String>> {
        let outcome = self.file.save_with_other_sheets(&mut self.editor.open);
        self.deliver_replies();
        outcome
    }

    /// Asks whether to recover unsaved work on this sheet, if there is any.
    pub(crate) fn offer_recovery(&mut self) {
        self.file.offer_recovery();
        self.deliver_replies();
    }

    /// Shows a menu of what could be opened.
    pub(crate) fn browse(&mut self) {
        self.editor.receive(Reply::Show(browse::menu(&self.file.state)));
    }

    /// Call it whenever the sheet's file or its rules may have changed.
    pub fn look_at_disk(&mut self) {
        self.file.look_at_disk(&mut self.editor.open, self.editor.input.is_busy());
        self.deliver_replies();
    }

    /// Loads a change on disk that was deferred, once the user has finished what they were doing.
    pub fn load_deferred_change(&mut self) {
        if self.file.has_deferred_change && !self.editor.input.is_busy() {
            self.look_at_disk();
        }
    }

    pub(crate) fn unsaved_work(&self) -> UnsavedWork {
        self.file.unsaved_work(&self.editor.open)
    }

    /// Performs what the commands have asked for, and returns what needs the terminal.
    pub fn perform_effects(&mut self) -> Vec<Request> {
        self.file.keep_undone_recovery(&self.editor.open);
        let mut requests = Vec::new();
        while let effects @ [_, ..] = self.editor.take_effects().as_mut_slice() {
            for effect in effects {
                if let Some(path) = effect.path_mut() {
                    *path = store::expand_home(path);
                }
                let outcome = self.perform(effect).map(|request| requests.extend(request));
                self.deliver_replies();
                self.editor.report(outcome);
            }
        }
        requests
    }

    /// Performs one effect with nobody to ask, and returns what there is to say of it.
    pub(crate) fn perform_unattended(&mut self, effect: &Effect) -> Outcome<Option<String>> {
        self.perform(effect)?;
        if let Some(Reply::Ask(question)) = self.file.replies.last() {
            return Err(question
                .text
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_lowercase());
        }
        self.deliver_replies();
        self.editor
            .input
            .status
            .take()
            .map(|status| if status.is_error { Err(status.text) } else { Ok(status.text) })
            .transpose()
    }

    fn perform(&mut self, effect: &Effect) -> Outcome<Option<Request>> {
        let file = &mut self.file;
        let open = &mut self.editor.open;
        match effect {
            Effect::Write { path, force, then } => {
                file.write_or_ask(open, path.as_deref(), *force, then.as_deref())?
            }
            Effect::Open(source) => {
                let beside = file.path.parent().unwrap_or(Path::new(""));
                let fetched =
                    fetch(source, beside).map_err(|error| file.shortened(error).to_string())?;
                self.replace_sheet(fetched);
            }
            Effect::OpenSibling { sheet, id } => self.open_sibling(sheet, id)?,
            Effect::Browse => self.browse(),
            Effect::Reload => {
                let outcome = store::read(&file.path).and_then(|bytes| file.load(open, bytes));
                outcome.map_err(|error| file.shortened(error).to_string())?;
            }
            Effect::Recover(number) => file.recover(open, *number)?,
            Effect::DiscardRecovery => file.discard_recovery()?,
            Effect::Export { format, path, force } => {
                file.export(open, *format, path.as_deref(), *force)?
            }
            Effect::OfferRelink(old, new) => file.offer_relink(open, old, new)?,
            Effect::Relink(old, new) => file.relink(open, old, new)?,
            Effect::ReadStamps(name) => file.read_stamps(open, name.as_deref())?,
            Effect::KeepStamp { name, text, about, force } => {
                file.keep_stamp(name, text, about, *force)?
            }
            Effect::ReadLastCommit => file.read_last_commit(open)?,
            Effect::Theme(name) => return Ok(Some(Request::Theme(name.clone()))),
            Effect::Play(from) => return Ok(Some(Request::Play(*from))),
            Effect::Redraw => return Ok(Some(Request::Redraw)),
            Effect::Suspend => return Ok(Some(Request::Suspend)),
            Effect::Quit => {
                file.delete_recovered();
                return Ok(Some(Request::Quit));
            }
        }
        Ok(None)
    }

    fn replace_sheet(&mut self, fetched: Fetched) {
        let file = &mut self.file;
        file.delete_recovered();
        let checked;
        (*file, checked) = SheetFile::new(fetched, file.folder.clone(), file.state.clone());
        self.editor.open_sheet(checked, file.title());
        file.offer_recovery();
    }

    /// A sheet that lacks the id is opened all the same, since that is where to mend it.
    fn open_sibling(&mut self, sheet: &str, id: &str) -> Outcome {
        let path = store::sibling_path(&self.file.path, sheet);
        let fetched = Fetched::file(&path, store::read_sibling(&path)?)
            .map_err(|error| self.file.shortened(error).to_string())?;
        self.replace_sheet(fetched);
        let (key, _) = self.editor.plan().named(id)?;
        self.editor.open.jump_to_thing(key)
    }

    fn deliver_replies(&mut self) {
        for reply in self.file.replies.drain(..) {
            self.editor.receive(reply);
        }
    }
}

//! An editor together with its file: it performs the effects that need the disk, and keeps the two in step.

mod base;
mod fetch;
mod recover;
mod reload;
mod save;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use recover::Work;

use super::args::quote;
use super::menu::Item;
use super::{Editor, Effect, Outcome, Row, Source};
use crate::sheet::words;
use crate::store::recovery::StateFolder;
use crate::store::{self, Opened, SAMPLES, StoreError, WorkingFolder};
use base::{FileVersion, Lineage};
use fetch::{Fetched, fetch};

/// How many folders down the `open` menu looks.
const BROWSED_DEPTH: usize = 3;

pub struct Desk {
    pub editor: Editor,
    /// From the root, so that it still leads to the file when the working folder has been replaced.
    pub path: PathBuf,
    pub folder: WorkingFolder,
    pub state: StateFolder,
    /// The other tool's map that this sheet was imported from, which is never written to.
    source: Option<PathBuf>,
    known: Arc<FileVersion>,
    /// The lines of work that were made from `known`. Saving any other would drop what that version added.
    made_from_known: Vec<Lineage>,
    /// A newer version of the file, which reads but has not been loaded.
    newer: Option<Vec<u8>>,
    /// Whether a change on disk waits for the user to finish what they are doing.
    has_put_off_change: bool,
    /// Recovery files whose work is on the screen. They go when that work is safe elsewhere.
    recovered: Vec<PathBuf>,
    /// The work that was last recovered, until it is saved, replaced or undone.
    taken_up: Option<(Lineage, Work)>,
    /// The recovery files of work that was replaced. Each goes if the user returns to that work and saves it.
    set_aside: Vec<(Lineage, PathBuf)>,
}

/// An effect that only the terminal's owner can perform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    Theme(String),
    Redraw,
    Suspend,
    Quit,
}

impl Desk {
    pub fn open(source: &Source, state: StateFolder) -> Result<Self, StoreError> {
        fetch(source, Path::new("")).map(|fetched| Self::of(fetched, None, WorkingFolder::current(), state))
    }

    /// A seed for new ids that differs from run to run.
    pub fn seed() -> u64 {
        RandomState::new().hash_one(0)
    }

    /// Opens a sheet that must be there already.
    pub fn open_sheet(path: &Path) -> Result<Self, StoreError> {
        let fetched = Fetched::file(path, store::read(path)?)?;
        Ok(Self::of(fetched, None, WorkingFolder::current(), StateFolder::of_user()))
    }

    /// `before` is the editor that this one takes over from.
    fn of(
        Fetched { opened, known, imported }: Fetched,
        before: Option<&mut Editor>,
        folder: WorkingFolder,
        state: StateFolder,
    ) -> Self {
        let Opened { path, checked, .. } = opened;
        let path = folder.resolve(&path);
        let mut editor = match before {
            Some(before) => before.carried_over(checked, title(&path)),
            None => Editor::new(checked, title(&path), Self::seed()),
        };
        editor.catalogue.paths = Some(store::paths_starting);
        let (source, report) = imported.unzip();
        if let Some(report) = report {
            _ = editor.show_page("Imported, and not saved yet", report.into_iter().map(Row::Text).collect());
        }
        if let Some(missing) = path.parent().filter(|parent| !parent.is_dir()) {
            let missing = Some(folder.shorten(missing)).filter(|short| *short != Path::new("")).unwrap_or(missing);
            editor.report(Err(format!("there is no folder {}; make it before you save", missing.display())));
        }
        Self {
            source: source.map(|source| folder.resolve(&source)),
            known: FileVersion::new(known),
            made_from_known: vec![Lineage::of(editor.checked.document())],
            newer: None,
            has_put_off_change: false,
            recovered: Vec::new(),
            taken_up: None,
            set_aside: Vec::new(),
            editor,
            path,
            folder,
            state,
        }
    }

    /// The error with its file as the user would name it.
    fn shortened(&self, error: StoreError) -> StoreError {
        StoreError { path: self.folder.shorten(&error.path).to_owned(), ..error }
    }

    fn lineage(&self) -> Lineage {
        Lineage::of(self.editor.checked.document())
    }

    /// The version of the file that the work on the screen was made from, if that is the one last seen.
    fn base(&self) -> Option<&Arc<FileVersion>> {
        self.made_from_known.contains(&self.lineage()).then_some(&self.known)
    }

    /// The sheet on the screen is now exactly these bytes of its file.
    fn agree_with_file(&mut self, bytes: Vec<u8>) {
        self.editor.checked.set_saved(true);
        (self.known, self.made_from_known) = (FileVersion::new(Some(bytes)), vec![self.lineage()]);
        (self.newer, self.taken_up, self.editor.is_adrift) = (None, None, false);
        (self.editor.trouble, self.editor.change_on_disk) = (None, None);
    }

    /// Performs what the commands have asked for, and hands back what needs the terminal.
    pub fn perform_effects(&mut self) -> Vec<Request> {
        self.keep_undone_recovery();
        let mut requests = Vec::new();
        while let effects @ [_, ..] = self.editor.take_effects().as_slice() {
            for effect in effects {
                let outcome = self.perform(effect).map(|request| requests.extend(request));
                self.editor.report(outcome);
            }
        }
        requests
    }

    fn perform(&mut self, effect: &Effect) -> Outcome<Option<Request>> {
        match effect {
            Effect::Write { path, force, then } => self.write_or_ask(path.as_deref(), *force, then.as_deref())?,
            Effect::Open(source) => {
                let beside = self.path.parent().unwrap_or(Path::new(""));
                let fetched = fetch(source, beside).map_err(|error| self.shortened(error).to_string())?;
                self.release_recovered();
                *self = Self::of(fetched, Some(&mut self.editor), self.folder.clone(), self.state.clone());
                self.offer_recovery();
            }
            Effect::Browse => self.browse(),
            Effect::Reload => {
                let outcome = store::read(&self.path).and_then(|bytes| self.load(bytes));
                outcome.map_err(|error| self.shortened(error).to_string())?;
            }
            Effect::Recover(number) => self.recover(*number)?,
            Effect::DiscardRecovery => self.discard_recovery()?,
            Effect::Export { format, path, force } => self.export(*format, path.as_deref(), *force)?,
            Effect::Theme(name) => return Ok(Some(Request::Theme(name.clone()))),
            Effect::Redraw => return Ok(Some(Request::Redraw)),
            Effect::Suspend => return Ok(Some(Request::Suspend)),
            Effect::Quit => {
                self.release_recovered();
                return Ok(Some(Request::Quit));
            }
        }
        Ok(None)
    }

    /// Offers unsaved work, the samples, a new sheet, and the sheets under this folder.
    pub fn browse(&mut self) {
        let open = |path: &Path| format!("open {}", quote(&path.to_string_lossy()));
        let mut orphans = self.state.recoverable();
        let mut seen = std::collections::HashSet::new();
        orphans.retain(|orphan| seen.insert(orphan.header.sheet.clone()));
        let mut items: Vec<_> = orphans
            .iter()
            .map(|orphan| Item::running(title(orphan.sheet()), "unsaved work to recover", open(orphan.sheet())))
            .collect();
        items.extend(SAMPLES.iter().map(|sample| {
            Item::running(sample.name, format!("sample: {}", sample.about), format!("sample {}", sample.name))
        }));
        items.push(Item::running("new", "a new sheet", "new".to_owned()));
        items.push(Item::running("generate", "a new dungeon, from a seed", "generate".to_owned()));
        let sheets = store::sheets_under(Path::new("."), BROWSED_DEPTH).unwrap_or_default();
        items.extend(sheets.iter().map(|path| Item::running(path.to_string_lossy(), "", open(path))));

        _ = self.editor.offer("Open", items);
    }
}

fn title(path: &Path) -> String {
    words::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).into_owned()
}

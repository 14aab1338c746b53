//! An editor together with its file: it performs the effects that need the disk, and keeps the two in step.

mod fetch;
mod recover;
mod reload;
mod save;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::args::quote;
use super::menu::Item;
use super::{Editor, Effect, Outcome, Row, Source};
use crate::sheet::words;
use crate::store::recovery::{self, Orphan};
use crate::store::{self, Opened, SAMPLES, StoreError};
use fetch::{Fetched, fetch};

/// How many folders down the `open` menu looks.
const BROWSED_DEPTH: usize = 3;

pub struct Desk {
    pub editor: Editor,
    pub path: PathBuf,
    /// The other tool's map that this sheet was imported from, which is never written to.
    source: Option<PathBuf>,
    /// The bytes that the editor last read from the file or wrote to it; `None` if there has been no file.
    known: Option<Vec<u8>>,
    /// Other bytes that the user has been asked about already.
    declined: Option<Vec<u8>>,
    /// Work that has been offered for recovery.
    orphan: Option<Orphan>,
    /// A recovery file whose work is on the screen. It goes when that work is safe elsewhere.
    recovered: Option<PathBuf>,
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
    pub fn open(source: &Source) -> Result<Self, StoreError> {
        fetch(source, Path::new("")).map(|fetched| Self::of(fetched, None))
    }

    /// A seed for new ids that differs from run to run.
    pub fn seed() -> u64 {
        RandomState::new().hash_one(0)
    }

    /// Opens a sheet that must be there already.
    pub fn open_sheet(path: &Path) -> Result<Self, StoreError> {
        Fetched::file(path, store::read(path)?).map(|fetched| Self::of(fetched, None))
    }

    /// `before` is the editor that this one takes over from.
    fn of(Fetched { opened, known, imported }: Fetched, before: Option<&mut Editor>) -> Self {
        let Opened { path, bench, .. } = opened;
        let mut editor = match before {
            Some(before) => before.carried_over(bench, title(&path)),
            None => Editor::new(bench, title(&path), Self::seed()),
        };
        editor.catalogue.paths = Some(store::paths_starting);
        let (source, report) = imported.unzip();
        if let Some(report) = report {
            _ = editor.show_page("Imported, and not saved yet", report.into_iter().map(Row::Text).collect());
        }
        if let Some(folder) = path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
            editor.report(Err(format!("there is no folder {}; make it before you save", folder.display())));
        }
        Self { editor, path, source, known, declined: None, orphan: None, recovered: None }
    }

    /// Performs what the commands have asked for, and hands back what needs the terminal.
    pub fn perform_effects(&mut self) -> Vec<Request> {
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
                let fetched =
                    fetch(source, self.path.parent().unwrap_or(Path::new(""))).map_err(|error| error.to_string())?;
                self.release_recovered();
                *self = Self::of(fetched, Some(&mut self.editor));
                self.offer_recovery();
            }
            Effect::Browse => self.browse(),
            Effect::Reload => {
                store::read(&self.path).and_then(|bytes| self.load(bytes)).map_err(|error| error.to_string())?
            }
            Effect::Recover(wanted) => self.recover(*wanted)?,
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
        let orphans = recovery::orphans();
        let mut items: Vec<_> = orphans
            .iter()
            .map(|orphan| Item::running(title(&orphan.sheet), "unsaved work to recover", open(&orphan.sheet)))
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

//! An editor together with its file: it performs the effects that need the disk, and keeps the two in step.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::args::quote;
use super::menu::Item;
use super::{Editor, Effect, Outcome, Row, Source};
use crate::checks::Siblings;
use crate::sheet::words;
use crate::store::recovery::{self, Orphan};
use crate::store::{self, EXTENSION, Opened, Project, SAMPLES, StoreError};
use crate::text;

/// How many folders down the `open` menu looks.
const BROWSED_DEPTH: usize = 3;

pub struct Desk {
    pub editor: Editor,
    pub path: PathBuf,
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

/// A sheet that is ready to go on the desk.
struct Fetched {
    opened: Opened,
    known: Option<Vec<u8>>,
    report: Vec<String>,
}

impl Desk {
    pub fn open(source: &Source) -> Result<Self, StoreError> {
        fetch(source).map(Self::of)
    }

    /// A seed for new ids that differs from run to run.
    pub fn seed() -> u64 {
        RandomState::new().hash_one(0)
    }

    /// Opens a sheet that must be there already.
    pub fn open_sheet(path: &Path) -> Result<Self, StoreError> {
        let bytes = store::read(path)?;
        Ok(Self::of(Fetched {
            opened: Opened::from_bytes(path, bytes.clone())?,
            known: Some(bytes),
            report: Vec::new(),
        }))
    }

    fn of(Fetched { opened, known, report }: Fetched) -> Self {
        let editor = Editor::new(opened.bench, title(&opened.path), Self::seed());
        Self::with(editor, opened.path, known, report)
    }

    fn with(mut editor: Editor, path: PathBuf, known: Option<Vec<u8>>, report: Vec<String>) -> Self {
        if !report.is_empty() {
            _ = editor.show_page("Imported, and not saved yet", report.into_iter().map(Row::Text).collect());
        }
        Self { editor, path, known, declined: None, orphan: None, recovered: None }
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
                let Fetched { opened, known, report } = fetch(source).map_err(|error| error.to_string())?;
                self.release_recovered();
                *self =
                    Self::with(self.editor.carried_over(opened.bench, title(&opened.path)), opened.path, known, report);
                self.offer_recovery();
            }
            Effect::Browse => self.browse(),
            Effect::Reload => {
                store::read(&self.path).and_then(|bytes| self.load(bytes)).map_err(|error| error.to_string())?
            }
            Effect::Recover(wanted) => self.recover(*wanted)?,
            Effect::Export { format, path, force } => self.export(format, path.as_deref(), *force)?,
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

    fn export(&mut self, _format: &str, _path: Option<&Path>, _force: bool) -> Outcome {
        Err("EXPORT".to_owned())
    }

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

    fn write_or_ask(&mut self, path: Option<&Path>, force: bool, then: Option<&str>) -> Outcome {
        let path = path.map(with_extension);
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

    /// Takes the file's bytes as the sheet, in one undoable step.
    fn load(&mut self, bytes: Vec<u8>) -> Result<(), StoreError> {
        self.swap_in(bytes.clone())?;
        self.editor.bench.set_saved(true);
        (self.known, self.editor.trouble, self.editor.is_adrift) = (Some(bytes), None, false);
        self.editor.say(format!("loaded {} from disk; undo takes that back", self.editor.title));
        Ok(())
    }

    fn swap_in(&mut self, bytes: Vec<u8>) -> Result<(), StoreError> {
        let editor = &mut self.editor;
        editor.bench.seal(Some(editor.cursor));
        editor.bench.reload(bytes).map_err(|error| StoreError::in_text(&self.path, error))?;
        editor.catch_up();
        editor.bench.seal(Some(editor.cursor));
        editor.is_stroking = false;
        Ok(())
    }

    /// Compares the rules file and the sheet with what the editor knows of them. Call it whenever they may have changed.
    pub fn look_at_disk(&mut self) {
        let rules = self.refresh_rules();
        let sheet = self.refresh_sheet();
        self.editor.is_adrift = sheet.is_err();
        self.editor.trouble = sheet.and(rules).err().map(|error| format!("{error}; showing the last good version"));
    }

    fn refresh_rules(&mut self) -> Result<(), StoreError> {
        let rules = Project::of(&self.path)?.rules;
        if rules != *self.editor.bench.document().project_rules() {
            self.editor
                .bench
                .set_project_rules(rules)
                .map_err(|error| StoreError::new(&self.path, error.to_string()))?;
            self.editor.catch_up();
            self.editor.say(format!("the rules in {} have changed", Project::FILE_NAME));
        }
        Ok(())
    }

    fn refresh_sheet(&mut self) -> Result<(), StoreError> {
        let now = store::read_if_there(&self.path)?;
        if now == self.known {
            return Ok(());
        }
        let bytes = now.ok_or_else(|| StoreError::new(&self.path, "the file is gone"))?;
        let document = self.editor.bench.document();
        if !document.is_modified() || document.snapshot().bytes() == bytes {
            return self.load(bytes);
        }
        text::read(bytes.clone()).map_err(|error| StoreError::in_text(&self.path, error))?;
        if self.declined.replace(bytes.clone()) != Some(bytes) {
            let answers =
                vec![('y', "load it; undo brings yours back", Some("reload".to_owned())), ('n', "keep mine", None)];
            _ = self.editor.ask(
                format!("{} has changed on disk, and you have unsaved changes. Load it?", self.editor.title),
                answers,
            );
        }
        Ok(())
    }

    /// The files whose changes matter: the sheet, wherever its rules could be, and the sheets that it names.
    pub fn watched(&self, siblings: &Siblings) -> Vec<PathBuf> {
        let named = siblings.0.keys().map(|name| self.path.with_file_name(format!("{name}{EXTENSION}")));
        named.chain(Project::candidates(&self.path)).chain([self.path.clone()]).collect()
    }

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
            ('n', "delete it", Some("recover discard".to_owned())),
        ];
        _ = self.editor.ask(
            format!(
                "There is unsaved work on {} from an editor that was cut off.{warning} Recover it?",
                self.editor.title
            ),
            answers,
        );
    }

    fn recover(&mut self, wanted: bool) -> Outcome {
        let orphan = self.orphan.clone().ok_or("there is no unsaved work to recover")?;
        if wanted {
            self.swap_in(orphan.bytes)
                .map_err(|error| format!("{error}; the work is still in {}", orphan.file.display()))?;
            self.editor.say("recovered, and not saved yet; undo shows the file as it is");
            self.recovered = Some(orphan.file);
        } else {
            recovery::discard(&orphan.file);
        }
        self.orphan = None;
        Ok(())
    }

    /// Hands over the file that work was recovered from, for whoever writes the next recovery file to delete.
    pub fn take_recovered(&mut self) -> Option<PathBuf> {
        self.recovered.take()
    }

    fn release_recovered(&mut self) {
        self.take_recovered().iter().for_each(|file| recovery::discard(file));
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
        let sheets = store::sheets_under(Path::new("."), BROWSED_DEPTH).unwrap_or_default();
        items.extend(sheets.iter().map(|path| Item::running(path.to_string_lossy(), "", open(path))));
        self.editor.catalogue.sheets = sheets.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        _ = self.editor.offer("Open", items);
    }
}

fn title(path: &Path) -> String {
    words::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).into_owned()
}

/// `crypt` means `crypt.sheet.toml`, unless there is a file called `crypt`.
fn with_extension(path: &Path) -> PathBuf {
    if path.extension().is_some() || path.exists() { path.to_owned() } else { path.with_extension(&EXTENSION[1..]) }
}

/// A path in this folder, named for `name`, that nothing has yet.
fn unused_path(name: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut paths = std::iter::once(name.to_owned()).chain(numbered).map(|name| PathBuf::from(name + EXTENSION));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

fn fetch(source: &Source) -> Result<Fetched, StoreError> {
    let blank = |path: &Path, text: String| {
        Ok(Fetched { opened: Opened::from_bytes(path, text.into_bytes())?, known: None, report: Vec::new() })
    };
    let unsaved = |name: &str, text: String, report| {
        let mut fetched: Fetched = blank(&unused_path(name), text)?;
        fetched.opened.bench.set_saved(false);
        Ok(Fetched { report, ..fetched })
    };
    match source {
        Source::File(path) => {
            let path = with_extension(path);
            match store::read_if_there(&path)? {
                Some(bytes) => Ok(Fetched {
                    opened: Opened::from_bytes(&path, bytes.clone())?,
                    known: Some(bytes),
                    report: Vec::new(),
                }),
                None => blank(&path, store::new_sheet(&path, None)),
            }
        }
        Source::Sample(name) => {
            let sample = SAMPLES.iter().find(|sample| sample.name == name).unwrap_or(&SAMPLES[0]);
            blank(&unused_path(sample.name), sample.text.to_owned())
        }
        Source::New => fetch(&Source::File(unused_path("untitled"))),
        Source::Import(path, _) => Err(StoreError::new(path, "IMPORT")),
        Source::Unsaved { name, text } => unsaved(name, text.clone(), Vec::new()),
    }
}

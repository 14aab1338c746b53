//! What is known of the open sheet's file. `save`, `reload` and `recover` are the three things done
//! with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::UnsavedWork;
use super::fetch::Fetched;
use super::renames::KnownIds;
use super::version::{FileVersion, Lineage};
use crate::checks::CheckedDocument;
use crate::editor::{OpenSheet, Overlay, Page, PageRow, Reply};
use crate::sheet::words;
use crate::store::recovery::StateFolder;
use crate::store::{Opened, StoreError, WorkingFolder};

pub struct SheetFile {
    /// Absolute, so that it still leads to the file when the working folder has been replaced.
    pub path: PathBuf,
    pub folder: WorkingFolder,
    pub state: StateFolder,
    /// What the editor has yet to be told.
    pub(super) replies: Vec<Reply>,
    /// The other tool's map that this sheet was imported from, which is never written to.
    pub(super) source: Option<PathBuf>,
    pub(super) known: Arc<FileVersion>,
    /// The lineages that were made from `known`. Saving any other would drop what that version
    /// added.
    pub(super) made_from_known: Vec<Lineage>,
    /// A newer version of the file, which reads but has not been loaded.
    pub(super) newer: Option<Vec<u8>>,
    /// Whether a change on disk waits for the user to finish what they are doing.
    pub(super) has_deferred_change: bool,
    /// Recovery files whose work is on the screen. They are deleted when that work is safe
    /// elsewhere.
    pub(super) recovered: Vec<PathBuf>,
    /// The work that was last recovered, until it is saved, replaced or undone.
    pub(super) last_recovered: Option<(Lineage, UnsavedWork)>,
    /// The recovery files of work that was replaced. Each is deleted if the user returns to that
    /// work and saves it.
    pub(super) set_aside: Vec<(Lineage, PathBuf)>,
    pub(super) renames: KnownIds,
}

impl SheetFile {
    pub(super) fn new(
        fetched: Fetched,
        folder: WorkingFolder,
        state: StateFolder,
    ) -> (Self, CheckedDocument) {
        let Opened { path, checked, .. } = fetched.opened;
        let path = folder.resolve(&path);
        let (source, report) = fetched.imported.unzip();
        let mut replies = Vec::new();
        if let Some(report) = report {
            let rows = report.into_iter().map(PageRow::Text).collect();
            replies
                .push(Reply::Show(Overlay::Page(Page::new("Imported, and not saved yet", rows))));
        }
        if let Some(missing) = path.parent().filter(|parent| !parent.is_dir()) {
            let missing = Some(folder.shorten(missing))
                .filter(|short| *short != Path::new(""))
                .unwrap_or(missing);
            replies.push(Reply::Error(format!(
                "there is no folder {}; make it before you save",
                missing.display()
            )));
        }
        let file = Self {
            source: source.map(|source| folder.resolve(&source)),
            known: FileVersion::new(fetched.known),
            made_from_known: vec![Lineage::of(checked.document())],
            newer: None,
            has_deferred_change: false,
            recovered: Vec::new(),
            last_recovered: None,
            set_aside: Vec::new(),
            renames: KnownIds::default(),
            replies,
            path,
            folder,
            state,
        };
        (file, checked)
    }

    pub(super) fn title(&self) -> String {
        title(&self.path)
    }

    /// The error with its file as the user would name it.
    pub(super) fn shortened(&self, error: StoreError) -> StoreError {
        StoreError { path: self.folder.shorten(&error.path).to_owned(), ..error }
    }

    /// The version of the file that the open sheet was made from, if that is the one last seen.
    pub(super) fn base(&self, open: &OpenSheet) -> Option<&Arc<FileVersion>> {
        self.made_from_known.contains(&lineage(open)).then_some(&self.known)
    }

    /// Records that the open sheet is now exactly these bytes of its file.
    pub(super) fn mark_in_sync(&mut self, open: &mut OpenSheet, bytes: Vec<u8>) {
        open.checked.set_saved(true);
        if self.known.bytes.as_ref() != Some(&bytes) {
            (self.known, self.made_from_known) = (FileVersion::new(Some(bytes)), Vec::new());
        }
        self.made_from_known.push(lineage(open));
        (self.newer, self.last_recovered) = (None, None);
        (open.is_only_copy, open.file_error, open.disk_change) = (false, None, None);
    }
}

pub(crate) fn lineage(open: &OpenSheet) -> Lineage {
    Lineage::of(open.checked.document())
}

/// A file's name, safe to show.
pub(crate) fn title(path: &Path) -> String {
    words::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).into_owned()
}

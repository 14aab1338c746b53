//! The file that lists, with their hashes, the exports that were written into one folder.
//!
//! It is meant to be committed. It is sorted, and a blank line between its entries lets git merge
//! changes to two neighbours.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Expected, SaveError, StoreError, read_if_there, save};
use crate::text;

const HEADING: &str = "# What `crawlspace export` wrote in this folder, and so may replace. \
                       Commit it with the exports.\n";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
const HASH_DIGITS: usize = 64;

/// A file's name with the hash of bytes that were written to it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RecordEntry {
    /// As [`listed_name`] gives it.
    pub name: String,
    hash: String,
}

pub(crate) struct ExportRecord {
    path: PathBuf,
}

impl RecordEntry {
    pub(crate) fn new(file: &Path, bytes: &[u8]) -> Self {
        let hash = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { name: listed_name(file), hash }
    }

    fn parse(line: &str) -> Option<Self> {
        let (hash, name) = line.split_once(char::is_whitespace)?;
        if hash.len() != HASH_DIGITS || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self { name: name.trim().to_owned(), hash: hash.to_ascii_lowercase() })
    }
}

impl ExportRecord {
    /// Each `format` has a record of its own, so that a project can commit some formats and ignore
    /// others.
    pub(crate) fn in_folder(folder: &Path, format: &str) -> Self {
        Self { path: folder.join(format!(".crawlspace-{format}.sha256")) }
    }

    pub(crate) fn is_there(&self) -> bool {
        self.path.exists()
    }

    /// A record that is not there is empty.
    pub(crate) fn entries(&self) -> Result<BTreeSet<RecordEntry>, StoreError> {
        self.parse(read_if_there(&self.path)?.unwrap_or_default())
    }

    /// Applies `edit` and saves the result. If another run changes the record meanwhile, it starts
    /// again from that.
    pub(crate) fn change(
        &self,
        edit: impl Fn(&mut BTreeSet<RecordEntry>),
    ) -> Result<(), StoreError> {
        loop {
            let old = read_if_there(&self.path)?;
            let before = self.parse(old.clone().unwrap_or_default())?;
            let mut entries = before.clone();
            edit(&mut entries);
            let mut lines = old.as_deref().unwrap_or_default().split(|byte| *byte == b'\n');
            let has_conflict = lines.any(|line| line.starts_with(CONFLICT_MARKERS[0].as_bytes()));
            if entries == before && !has_conflict {
                return Ok(());
            }
            let mut text = HEADING.to_owned();
            for RecordEntry { name, hash } in &entries {
                text += &format!("\n{hash}  {name}\n");
            }
            match save(
                &self.path,
                text.as_bytes(),
                old.as_deref().map_or(Expected::NoFile, Expected::Bytes),
            ) {
                Ok(()) => return Ok(()),
                Err(SaveError::Failed(error)) => return Err(error),
                Err(SaveError::Conflict(_)) => {}
            }
        }
    }

    /// Takes out the entries of every file but these.
    pub(crate) fn keep_only(&self, files: &[PathBuf]) -> Result<(), StoreError> {
        let names: BTreeSet<_> = files.iter().map(|file| listed_name(file)).collect();
        // Another run may have made a file since `files` were listed.
        let is_there = |name: &str| names.contains(name) || self.path.with_file_name(name).exists();
        self.change(|entries| entries.retain(|entry| is_there(&entry.name)))
    }

    /// Both sides of a git conflict count, since an export wrote each.
    fn parse(&self, bytes: Vec<u8>) -> Result<BTreeSet<RecordEntry>, StoreError> {
        let (text, _) =
            text::decode(bytes).map_err(|error| StoreError::in_text(&self.path, error))?;
        let mut entries = BTreeSet::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            let is_marker = CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker));
            if line.is_empty() || line.starts_with('#') || is_marker {
                continue;
            }
            let Some(entry) = RecordEntry::parse(line) else {
                let cause = format!(
                    "line {number} is not a hash and a file's name; delete that line, or the file"
                );
                return Err(StoreError::new(&self.path, cause));
            };
            entries.insert(entry);
        }
        Ok(entries)
    }
}

/// A file's name, on one line.
pub(crate) fn listed_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.replace('\n', "\\n").replace('\r', "\\r").trim().to_owned()
}

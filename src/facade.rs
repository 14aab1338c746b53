//! The public API. It is a promise kept for good, so it is small, and none of its types is an
//! internal one.

#![warn(missing_docs)]

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use crate::checks::{CheckedDocument, Fix};
use crate::editor::{Editor, Effect};
use crate::session::{Session, random_seed};
use crate::sheet::{self, Rules};
use crate::store::SiblingCache;

/// One dungeon or building with all its floors, open for checking and editing.
pub struct Sheet(Home);

enum Home {
    File(Box<Session>),
    Memory(Box<Editor>),
}

/// One fault of a sheet.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The check's code, such as `crawl-step`.
    pub code: &'static str,
    /// How bad it is, after `[checks]` has had its say.
    pub severity: Severity,
    /// The square that it is at, if it has one.
    pub at: Option<Place>,
    /// The other squares that it involves.
    pub related: Vec<Place>,
    /// What is wrong, with the figures. The wording may change between releases.
    pub message: String,
    /// What its fix would do, if it has one.
    pub fix: Option<String>,
    /// Whether that fix is safe, so that `fix-all` applies it. Any other could change what the
    /// designer meant.
    pub fixable: bool,
    /// The index, in the same list, of the fault that is its likely cause. Mend that one first.
    pub caused_by: Option<usize>,
}

/// How bad a fault is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The sheet does not work as drawn.
    Error,
    /// It is probably not what was meant.
    Warning,
    /// It is worth knowing.
    Info,
}

/// A square of a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// East from 0.
    pub x: i32,
    /// South from 0.
    pub y: i32,
    /// From 1, in file order.
    pub floor: usize,
}

/// Why something could not be done. It displays as one line that names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn error(cause: impl ToString) -> Error {
    Error(cause.to_string())
}

impl Sheet {
    /// Opens a sheet file, under the nearest `crawlspace.toml`.
    ///
    /// # Errors
    /// If the sheet or its rules file cannot be read. The message gives the file, line, column and
    /// cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Session::open_sheet(path.as_ref())
            .map(|session| Self(Home::File(Box::new(session))))
            .map_err(error)
    }

    /// Reads a sheet that has no file, under the built-in rules and its own.
    ///
    /// # Errors
    /// If the text cannot be read as a sheet. The message gives the line, column and cause.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let checked =
            CheckedDocument::read(text.as_bytes().to_vec(), Rules::built_in()).map_err(error)?;
        Ok(Self(Home::Memory(Box::new(Editor::new(checked, String::new(), random_seed())))))
    }

    /// Runs every check, and gives the faults worst first.
    pub fn check(&mut self) -> Vec<Diagnostic> {
        if let Home::File(session) = &mut self.0 {
            SiblingCache::default()
                .finish_checks(&session.file.path, &mut session.editor.open.checked);
        }
        let checked = &mut self.editor().open.checked;
        checked.finish();
        let place = |at: sheet::Place| Place {
            x: at.square.x,
            y: at.square.y,
            floor: checked.sheet().floor_number(at.floor),
        };
        let mut faults: Vec<_> = checked.faults().collect();
        faults.sort_by_key(|found| found.fault.severity);
        let indices: BTreeMap<_, _> =
            faults.iter().enumerate().map(|(index, found)| (found.fault, index)).collect();
        let diagnostics = faults.iter().map(|found| {
            let message = found.message();
            let fix = found.fix();
            Diagnostic {
                code: found.fault.check.code,
                severity: match found.fault.severity {
                    sheet::Severity::Error => Severity::Error,
                    sheet::Severity::Warning => Severity::Warning,
                    sheet::Severity::Info => Severity::Info,
                },
                at: found.square().map(place),
                related: message.related.into_iter().map(place).collect(),
                message: message.text,
                fixable: fix.as_ref().is_some_and(Fix::is_safe),
                fix: fix.map(|fix| fix.title),
                caused_by: found
                    .fault
                    .cause
                    .as_deref()
                    .and_then(|cause| indices.get(cause))
                    .copied(),
            }
        });
        diagnostics.collect()
    }

    /// Runs one editor command, as typed after `:`, such as `goto 3,2`, `paint crawl` or `undo`.
    ///
    /// # Errors
    /// If the command is refused, or is one that reads or writes files. The sheet is then as it
    /// was.
    pub fn apply(&mut self, command: &str) -> Result<(), Error> {
        let outcome = self.editor().run_unattended(&command.parse().map_err(error)?);
        if self
            .editor()
            .take_effects()
            .iter()
            .any(|effect| !matches!(effect, Effect::OfferRelink(..)))
        {
            return Err(error(
                "`apply` takes no command about files or the terminal; call `save` or `open`",
            ));
        }
        outcome.map(drop).map_err(error)
    }

    /// The bytes that saving writes: those that were read, changed only where the sheet has
    /// changed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let editor = match &self.0 {
            Home::File(session) => &session.editor,
            Home::Memory(editor) => editor,
        };
        editor.open.checked.document().snapshot().bytes()
    }

    /// Saves to the file that it was opened from, atomically.
    ///
    /// # Errors
    /// If it has no file, the file has changed since it was read, or it cannot be written. The file
    /// is then as it was.
    pub fn save(&mut self) -> Result<(), Error> {
        match &mut self.0 {
            Home::File(session) => session.save().map_err(error),
            Home::Memory(_) => Err(error("this sheet has no file; write `to_bytes` to one")),
        }
    }

    fn editor(&mut self) -> &mut Editor {
        match &mut self.0 {
            Home::File(session) => &mut session.editor,
            Home::Memory(editor) => editor,
        }
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if let Home::File(session) = &self.0 { Some(&session.file.path) } else { None };
        f.debug_struct("Sheet").field("path", &path).finish_non_exhaustive()
    }
}

//! What a command asks of the world outside the editor.

use std::path::PathBuf;

use super::Command;
use crate::exchange::{ExportFormat, ImportOptions};
use crate::generate::Options;
use crate::sheet::{Id, Place};

#[derive(Debug, Clone)]
pub enum Effect {
    /// Saves, under a new name if one is given. Without `force`, a file that is not ours is asked
    /// about first.
    Write {
        path: Option<PathBuf>,
        force: bool,
        /// What to run once it is saved.
        then: Option<Box<Command>>,
    },
    /// Replaces the sheet. The editor has already asked about unsaved work.
    Open(SheetSource),
    /// The same for another sheet of the folder, which must be there. The cursor goes to the thing
    /// that has the id.
    OpenSibling {
        sheet: String,
        id: String,
    },
    /// Offers what could be opened.
    Browse,
    /// Loads the file again, as an undoable step.
    Reload,
    /// Takes up unsaved work by its number, from 1 for the newest. With none, it offers all that
    /// there is.
    Recover(Option<usize>),
    /// Deletes the newest unsaved work.
    DiscardRecovery,
    Export {
        format: ExportFormat,
        path: Option<PathBuf>,
        force: bool,
    },
    /// Says that a thing has a new id, so that other sheets which name the old one can be mended.
    OfferRelink(Id, Id),
    /// Saves, and points the other sheets that name the first id at the thing that has the second.
    /// They follow that thing at each later save, through undo and redo.
    Relink(Id, Id),
    /// Reads the stamps, to place the one named or to offer them all.
    ReadStamps(Option<String>),
    /// Writes a stamp's sheet. Without `force`, one of that name is asked about first.
    KeepStamp {
        name: String,
        text: String,
        about: String,
        force: bool,
    },
    /// Reads the sheet as the last commit has it.
    ReadLastCommit,
    /// Plays the sheet in Godot as it is now, from a square or else from its start.
    Play(Option<Place>),
    Theme(String),
    Redraw,
    Suspend,
    /// The editor has already asked about unsaved work.
    Quit,
}

/// Where a sheet comes from.
#[derive(Debug, Clone)]
pub enum SheetSource {
    /// A sheet, another tool's map, or the name of a new sheet.
    File(PathBuf),
    Sample(String),
    New,
    Import(PathBuf, ImportOptions),
    Generated(Options),
}

impl Effect {
    /// The file that the user named, if any.
    pub(crate) fn path_mut(&mut self) -> Option<&mut PathBuf> {
        match self {
            Self::Write { path, .. } | Self::Export { path, .. } => path.as_mut(),
            Self::Open(SheetSource::File(path) | SheetSource::Import(path, _)) => Some(path),
            _ => None,
        }
    }
}

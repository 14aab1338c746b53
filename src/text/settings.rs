//! TOML files that are read and never written: rules, themes, the user's config.

use std::sync::OnceLock;

use super::piece::{HEAVIEST, Piece, TOO_HEAVY};
use super::position::Lines;
use super::{Position, ReadError, decode, outline};

/// A parsed file that can still say where each of its keys stands.
#[derive(Debug)]
pub struct Settings {
    pub table: toml::Table,
    text: String,
    lines: OnceLock<Lines>,
}

impl Settings {
    pub fn read(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let (text, _) = decode(bytes)?;
        if outline::total_weight(&text) > HEAVIEST {
            return Err(ReadError::at(&text, 0, TOO_HEAVY));
        }
        let piece = Piece::whole(&text);
        let table = piece.table(&piece.parse()?)?;
        Ok(Self { table, text, lines: OnceLock::new() })
    }

    /// Where the key at each path is written. One parse serves them all.
    pub fn positions<'a>(&self, paths: impl IntoIterator<Item = &'a [String]>) -> Vec<Position> {
        let piece = Piece::whole(&self.text);
        let root = piece.parse().unwrap_or_default();
        let lines = self.lines.get_or_init(|| Lines::of(&self.text));
        paths.into_iter().map(|path| lines.position(&self.text, piece.offset_of(&root, path))).collect()
    }

    /// A complaint about the key at `path`.
    pub fn refuse(&self, path: &[String], cause: impl Into<String>) -> ReadError {
        ReadError { position: self.positions([path])[0], cause: cause.into() }
    }
}

//! Positions in a text, and the error that carries one.

use crate::sheet::Square;

/// A line and a column, both from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The position of a byte offset in `text`.
    pub(super) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let lines_before = before.bytes().filter(|byte| *byte == b'\n').count();
        let columns_before = before[line_start(text, offset)..].chars().count();
        Self { line: lines_before + 1, column: columns_before + 1 }
    }

    /// The position of a square's character, if the first row starts at `self`.
    pub(super) fn moved(self, square: Square) -> Self {
        let x = square.x.max(0) as usize;
        let y = square.y.max(0) as usize;
        let first_column = if y == 0 { self.column } else { 1 };
        Self { line: self.line + y, column: first_column + x }
    }
}

/// Why text cannot be read, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {cause}", position.line, position.column)]
pub struct ReadError {
    pub position: Position,
    pub cause: String,
}

impl ReadError {
    pub(super) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self { position: Position::of(text, offset), cause: cause.into() }
    }
}

/// Where each line starts, for when many positions are wanted.
#[derive(Debug)]
pub(super) struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub(crate) fn of(text: &str) -> Self {
        let mut starts = vec![0];
        for newline in memchr::memchr_iter(b'\n', text.as_bytes()) {
            starts.push(newline as u32 + 1);
        }
        Self { starts }
    }

    pub(crate) fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.starts.partition_point(|start| *start as usize <= offset);
        let start = self.starts[line - 1] as usize;
        Position { line, column: text[start..offset].chars().count() + 1 }
    }
}

/// Where the line that holds `offset` starts.
pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let before = &text[..text.floor_char_boundary(offset)];
    before.rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line after the one that holds `offset` starts, unless that one has no line end.
pub(super) fn next_line_start(text: &str, offset: usize) -> Option<usize> {
    let newline = text[offset..].find('\n')?;
    Some(offset + newline + 1)
}

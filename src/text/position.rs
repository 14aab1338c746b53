//! Positions in a text, and the error that carries one.

use crate::sheet::Square;

/// A line and a column, both from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Why text cannot be read, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {cause}", position.line, position.column)]
pub struct ReadError {
    pub position: Position,
    pub cause: String,
}

/// Where each line starts, for when many positions are wanted.
#[derive(Debug)]
pub(super) struct LineIndex(Vec<u32>);

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// The position of a square's character, if the first row starts at `self`.
    pub(super) fn moved(self, square: Square) -> Self {
        let [x, y] = [square.x, square.y].map(|at| at.max(0) as usize);
        Self { line: self.line + y, column: x + if y == 0 { self.column } else { 1 } }
    }

    pub(super) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: before.bytes().filter(|byte| *byte == b'\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

impl ReadError {
    pub(super) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self { position: Position::of(text, offset), cause: cause.into() }
    }
}

impl LineIndex {
    pub fn of(text: &str) -> Self {
        Self(
            std::iter::once(0)
                .chain(
                    memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline as u32 + 1),
                )
                .collect(),
        )
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.0.partition_point(|start| *start as usize <= offset);
        Position { line, column: text[self.0[line - 1] as usize..offset].chars().count() + 1 }
    }
}

//! The versions of the sheet format.

use std::fmt;

/// A sheet keeps the format that it was read with, until an edit needs a later one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SheetFormat {
    #[default]
    One = 1,
    /// Adds mechanisms.
    Two = 2,
}

impl SheetFormat {
    pub const ALL: [Self; 2] = [Self::One, Self::Two];
    pub const NEWEST: Self = Self::Two;

    pub fn number(self) -> i64 {
        self as i64
    }

    pub fn numbered(number: i64) -> Result<Self, String> {
        match number {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            ..1 => Err("formats count from 1".to_owned()),
            _ => Err(format!(
                "this sheet is format {number} and needs a newer crawlspace; this one reads up to \
                 format {}",
                Self::NEWEST
            )),
        }
    }
}

impl fmt::Display for SheetFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

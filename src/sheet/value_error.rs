//! Why a value cannot be read, and the same with the key that held it.

use std::fmt::Display;

use super::limits::Limit;
use super::words::quoted;
use super::{Kind, SheetFormat, UnknownFormat};

/// Why a value in a file, or one that a user has typed, is refused. Whoever knows where the value
/// stands adds that.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    /// It is not the sort of value that is wanted.
    #[error("expected {wanted}, found {found}")]
    Mismatch { wanted: String, found: String },
    /// It is a word that names none of the choices. `help` suggests one, or lists them.
    #[error("unknown {what} {}; {help}", quoted(word))]
    UnknownName { what: String, word: String, help: String },
    /// It is text that does not have the form that is wanted.
    #[error("{} {problem}", quoted(text))]
    Malformed { text: String, problem: &'static str },
    #[error("{rule}, not {found}")]
    OutOfRange { rule: String, found: String },
    /// It breaks a rule that needs no figures to state.
    #[error("{0}")]
    Invalid(&'static str),
    #[error("{} {}", super::words::one(kind.name()), format.how_to_get())]
    KindNeedsFormat { kind: Kind, format: SheetFormat },
    #[error(transparent)]
    Format(#[from] UnknownFormat),
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl ValueError {
    pub(super) fn mismatch(wanted: impl Display, found: impl Display) -> Self {
        Self::Mismatch { wanted: wanted.to_string(), found: found.to_string() }
    }

    pub(super) fn malformed(text: &str, problem: &'static str) -> Self {
        Self::Malformed { text: text.to_owned(), problem }
    }

    pub(super) fn out_of_range(rule: impl Display, found: impl Display) -> Self {
        Self::OutOfRange { rule: rule.to_string(), found: found.to_string() }
    }

    pub(crate) fn in_key(self, key: &str) -> KeyError {
        KeyError { key: key.to_owned(), cause: self }
    }
}

/// A value that its key cannot take.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", quoted(key))]
pub struct KeyError {
    pub key: String,
    pub cause: ValueError,
}

impl From<ValueError> for String {
    fn from(error: ValueError) -> Self {
        error.to_string()
    }
}

impl From<KeyError> for String {
    fn from(error: KeyError) -> Self {
        error.to_string()
    }
}

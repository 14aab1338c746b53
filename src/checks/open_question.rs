//! Why a sheet in which no fault was found may still have one.

use std::fmt;

/// While there is one of these, nothing may say that a sheet has no faults. It is kept apart from
/// the diagnostics, which `allow` and `[checks]` can silence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OpenQuestion {
    /// The checks on play have not been run on the sheet as it is now.
    PlayPending,
    /// Nor have the checks on the sheets that it names.
    SiblingsPending,
    /// The party has nowhere to start from, so nothing was played.
    NoStart,
    /// `[checks]` turns off every check that plays the sheet.
    PlayTurnedOff,
    OutOfBudget,
    /// The search of this other sheet, which the locks depend on, ran out of budget.
    SiblingOutOfBudget(String),
    /// This other sheet cannot be played, so a deadlock with it cannot be ruled out.
    SiblingHasNoStart(String),
    /// The same, for one that cannot be read.
    SiblingUnreadable(String),
}

impl OpenQuestion {
    /// Whether the answer is on its way.
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self, Self::PlayPending | Self::SiblingsPending)
    }

    /// The check that reports it, unless that is silenced.
    pub fn code(&self) -> Option<&'static str> {
        match self {
            Self::NoStart => Some("no-start"),
            Self::OutOfBudget | Self::SiblingOutOfBudget(_) => Some("not-proven"),
            Self::PlayPending
            | Self::SiblingsPending
            | Self::PlayTurnedOff
            | Self::SiblingHasNoStart(_)
            | Self::SiblingUnreadable(_) => None,
        }
    }
}

impl fmt::Display for OpenQuestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PlayPending => write!(f, "the checks on play have not finished"),
            Self::SiblingsPending => {
                write!(f, "the sheets that this one names have not been checked yet")
            }
            Self::NoStart => {
                write!(f, "the party has no start to stand on, so the checks on play were skipped")
            }
            Self::PlayTurnedOff => write!(f, "[checks] turns off the checks on play"),
            Self::OutOfBudget => write!(f, "the search for plays ran out of budget"),
            Self::SiblingOutOfBudget(name) => {
                write!(f, "the search for plays in {name} ran out of budget")
            }
            Self::SiblingUnreadable(name) => {
                write!(f, "{name} cannot be read, so a deadlock with it is not ruled out")
            }
            Self::SiblingHasNoStart(name) => {
                write!(f, "{name} has no start, so a deadlock with it is not ruled out")
            }
        }
    }
}

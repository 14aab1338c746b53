//! The checks: one file each, holding its manual page, its test of the plan, and its fix.
//!
//! A [`CheckedDocument`] is an open sheet whose diagnostics are kept up to date. The editor and the
//! command line both use it.

use crate::sheet::{ValueError, words};

mod across;
mod causes;
mod check;
mod checked_document;
mod destination;
mod diagnostics;
mod fault;
mod fix;
mod floor;
mod open_question;
mod play;
mod removal;
mod run;
mod siblings;
pub(crate) mod sketch;
pub(crate) mod waiting;

pub(crate) use check::{Check, Message};
pub use checked_document::CheckedDocument;
pub(crate) use checked_document::{Revision, Verdict};
pub(crate) use destination::{ArrivalSquare, Destination};
pub(crate) use diagnostics::{Diagnostics, MOST_FAULTS};
pub use fault::Fault;
pub(crate) use fault::{FaultRef, Location, Replay, Subject};
pub(crate) use fix::{Fix, Safety};
pub use open_question::OpenQuestion;
pub(crate) use run::{PlayReport, check_play};
pub(crate) use siblings::{Sibling, Siblings};

/// The checks under the headings that the manual gives them.
pub static GROUPS: [(&str, &[&Check]); 3] = [
    ("On one floor", floor::CHECKS),
    ("Across the sheet", across::CHECKS),
    ("On play", play::CHECKS),
];

/// Every check, in the manual's order.
pub fn all() -> impl Iterator<Item = &'static Check> {
    GROUPS.iter().flat_map(|(_, checks)| checks.iter().copied())
}

/// The check that a user names, or a complaint.
pub(crate) fn named(code: &str) -> Result<&'static Check, ValueError> {
    words::choose("check", code, &all().collect::<Vec<_>>(), |check| check.code)
}

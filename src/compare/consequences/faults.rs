//! The faults that one version has and the other has not.
//!
//! Two faults are the same if they have the same **identity**, which is the check's code and what
//! the fault is about, in new terms.

use rustc_hash::FxHashMap;

use crate::checks::{CheckedDocument, FaultRef, Subject};
use crate::compare::{OldAndNew, Pairing};
use crate::sheet::Place;

#[derive(PartialEq, Eq, Hash)]
struct FaultIdentity {
    code: &'static str,
    about: FaultTarget,
}

#[derive(PartialEq, Eq, Hash)]
enum FaultTarget {
    /// A thing or an expectation.
    Subject(Subject),
    Place(Place),
    /// A fault that has no such subject and no place is known by its message.
    Message(String),
    /// An old thing, expectation or floor that the new version does not have.
    Deleted,
}

/// The faults that only the old sheet has, and those that only the new sheet has.
pub(crate) fn faults_only_in<'a>(
    old: &'a CheckedDocument,
    new: &'a CheckedDocument,
    pairing: &Pairing,
) -> OldAndNew<Vec<FaultRef<'a>>> {
    let old_identity = |fault: FaultRef| FaultIdentity::of(fault).in_new_terms(pairing);
    OldAndNew {
        old: unmatched(old, old_identity, new.faults().map(FaultIdentity::of)),
        new: unmatched(new, FaultIdentity::of, old.faults().map(old_identity)),
    }
}

/// The faults of `document` that are left when each of `others` has cancelled one equal fault.
fn unmatched(
    document: &CheckedDocument,
    identity: impl Fn(FaultRef) -> FaultIdentity,
    others: impl Iterator<Item = FaultIdentity>,
) -> Vec<FaultRef<'_>> {
    let mut counts: FxHashMap<FaultIdentity, usize> = FxHashMap::default();
    for other in others {
        *counts.entry(other).or_default() += 1;
    }
    let mut left = Vec::new();
    for fault in document.faults() {
        match counts.get_mut(&identity(fault)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(fault),
        }
    }
    left
}

impl FaultIdentity {
    /// The identity of a fault in the terms of its own version.
    fn of(found: FaultRef) -> Self {
        let fault = found.fault;
        let about = if matches!(fault.subject, Subject::Thing(_) | Subject::Expect(_)) {
            FaultTarget::Subject(fault.subject)
        } else if let Some(place) = fault.at {
            FaultTarget::Place(place)
        } else {
            FaultTarget::Message(found.message().brief)
        };
        Self { code: fault.check.code, about }
    }

    fn in_new_terms(self, pairing: &Pairing) -> Self {
        let about = self.about.in_new_terms(pairing).unwrap_or(FaultTarget::Deleted);
        Self { code: self.code, about }
    }
}

impl FaultTarget {
    /// `None` if the new version does not have this old target.
    fn in_new_terms(self, pairing: &Pairing) -> Option<Self> {
        Some(match self {
            Self::Subject(Subject::Thing(key)) => {
                Self::Subject(Subject::Thing(pairing.twin(key)?.key))
            }
            Self::Subject(Subject::Expect(key)) => {
                Self::Subject(Subject::Expect(*pairing.expects.get(&key)?))
            }
            Self::Place(place) => Self::Place(pairing.place_in_new_terms(place)?),
            unchanged => unchanged,
        })
    }
}

//! The faults of a sheet, indexed by place so that drawing visits only the viewport.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use rustc_hash::FxHashMap;

use super::check::{CheckContext, Violation};
use super::{Check, Fault, Message, Subject};
use crate::sheet::{ExpectKey, FloorKey, Place, Rect, Severity, Sheet, Square, ThingKey};
use std::sync::Arc;

/// The most faults that are kept for one check. The limit is for each check, so that a flood of
/// warnings hides no error.
pub(crate) const MOST_FAULTS: usize = 100_000;

#[derive(Debug, Default)]
pub struct Diagnostics {
    ordered: BTreeSet<Fault>,
    /// What each finder's question produced, so that asking again can replace it. Squares are found
    /// by place.
    batches: FxHashMap<Batch, Vec<Fault>>,
    /// By severity: those that are not folded, then those that are.
    counts: [[usize; 3]; 2],
    /// How many faults are folded under each cause.
    followers: BTreeMap<Arc<Fault>, usize>,
    /// How many faults each expectation has.
    of_expects: FxHashMap<ExpectKey, usize>,
    /// By the check's code.
    tallies: FxHashMap<&'static str, Tally>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    kept: usize,
    /// How often a fault was found when there was no room for it.
    left_out: usize,
}

/// The faults that are found together and replaced together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Batch {
    Thing(ThingKey),
    Expects,
    Sheet,
    Always,
    Overflow,
    Play,
}

/// Sorts before every real check, to bound a range with.
static BOUND: Check = Check {
    code: "",
    severity: Severity::Error,
    doc: "",
    bad: "",
    good: "",
    finders: &[],
    has_fix: false,
};

impl Diagnostics {
    /// Worst first, then in file order and reading order. The folded ones come last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Fault> {
        self.ordered.iter()
    }

    pub fn len(&self) -> usize {
        self.ordered.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ordered.is_empty()
    }

    /// Folded faults are not counted.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts[0][severity as usize]
    }

    pub(crate) fn count_folded(&self, severity: Severity) -> usize {
        self.counts[1][severity as usize]
    }

    /// How many faults are folded under this one.
    pub fn followers(&self, cause: &Fault) -> usize {
        self.followers.get(cause).copied().unwrap_or(0)
    }

    /// Whether any fault is about an expectation.
    pub(crate) fn concerns(&self, expect: ExpectKey) -> bool {
        self.of_expects.get(&expect).is_some_and(|count| *count > 0)
    }

    /// The codes of the checks that found more faults than are kept, in order.
    pub fn overflowed(&self) -> Vec<&'static str> {
        let mut codes: Vec<_> = self
            .tallies
            .iter()
            .filter(|(_, tally)| tally.left_out > 0)
            .map(|(code, _)| *code)
            .collect();
        codes.sort_unstable();
        codes
    }

    /// Whether so many faults of an overflowed check have gone that it is time to look for those
    /// left out.
    pub(super) fn has_room_again(&self) -> bool {
        self.tallies.values().any(|tally| tally.left_out > 0 && tally.kept < MOST_FAULTS / 2)
    }

    /// A count that falls only when the faults that are not on play do, even where some are left
    /// out.
    pub(super) fn count_off_play(&self) -> usize {
        let found: usize = self.tallies.values().map(|tally| tally.kept + tally.left_out).sum();
        found - self.batch(Batch::Play).len()
    }

    pub(super) fn batch(&self, batch: Batch) -> &[Fault] {
        self.batches.get(&batch).map_or(&[], Vec::as_slice)
    }

    /// The fault as it stands now, if it still does.
    pub fn current(&self, fault: &Fault) -> Option<&Fault> {
        self.ordered.get(fault)
    }

    /// Those after `fault` in the list, which need not be in it any longer.
    pub(crate) fn after(&self, fault: &Fault) -> impl Iterator<Item = &Fault> + use<'_> {
        self.ordered.range((Bound::Excluded(fault), Bound::Unbounded))
    }

    /// Those before it, nearest first.
    pub(crate) fn before(&self, fault: &Fault) -> impl Iterator<Item = &Fault> + use<'_> {
        self.ordered.range(..fault).rev()
    }

    /// The faults in a rectangle of a floor, worst first, and then the folded ones.
    pub fn within(
        &self,
        sheet: &Sheet,
        floor: FloorKey,
        area: Rect,
    ) -> impl Iterator<Item = &Fault> + use<'_> {
        let floor_number = sheet.floor_number(floor) as u16;
        let groups = [false, true]
            .into_iter()
            .flat_map(|is_folded| Severity::ALL.map(|severity| (is_folded, severity)));
        let groups = groups.filter(|(is_folded, severity)| {
            self.counts[usize::from(*is_folded)][*severity as usize] > 0
        });
        groups.flat_map(move |(is_folded, severity)| {
            let mut any = Fault {
                check: &BOUND,
                severity,
                subject: Subject::Square,
                at: None,
                cause: None,
                floor_number,
                serial: 0,
                violation: Arc::new(RangeBound),
                words: None,
            };
            any.cause = is_folded.then(|| Arc::new(any.clone()));
            let bound = move |x, y| Fault { at: Some(Square::new(x, y).on(floor)), ..any.clone() };
            (area.first.y..=area.last.y).flat_map(move |y| {
                self.ordered.range(bound(area.first.x, y)..bound(area.last.x + 1, y))
            })
        })
    }

    pub fn at(&self, sheet: &Sheet, place: Place) -> impl Iterator<Item = &Fault> + use<'_> {
        self.within(sheet, place.floor, Rect::of(place.square))
    }

    pub(super) fn replace(&mut self, batch: Batch, mut faults: Vec<Fault>) {
        self.take(batch);
        faults.retain(|fault| self.insert(fault.clone()));
        if !faults.is_empty() {
            faults.shrink_to_fit();
            self.batches.insert(batch, faults);
        }
    }

    pub(super) fn take(&mut self, batch: Batch) -> Vec<Fault> {
        let faults = self.batches.remove(&batch).unwrap_or_default();
        if batch == Batch::Play {
            self.followers.clear();
        }
        for fault in &faults {
            self.remove(fault);
            if batch == Batch::Play {
                // Its checks have no faults in any other batch, so nothing of theirs is left out
                // now.
                self.tallies.entry(fault.check.code).or_default().left_out = 0;
            }
        }
        faults
    }

    /// Removes what the square finders found at a place.
    pub(super) fn clear_square(&mut self, sheet: &Sheet, place: Place) {
        let found: Vec<_> = self
            .at(sheet, place)
            .filter(|fault| fault.subject == Subject::Square)
            .cloned()
            .collect();
        for fault in &found {
            self.remove(fault);
        }
    }

    pub(super) fn extend(&mut self, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            self.insert(fault);
        }
    }

    /// Returns whether it was kept.
    fn insert(&mut self, fault: Fault) -> bool {
        let severity = fault.severity;
        let tally = self.tallies.entry(fault.check.code).or_default();
        if tally.kept == MOST_FAULTS {
            tally.left_out += 1;
            return false;
        }
        let cause = fault.cause.clone();
        let subject = fault.subject;
        if !self.ordered.insert(fault) {
            return false;
        }
        tally.kept += 1;
        self.counts[usize::from(cause.is_some())][severity as usize] += 1;
        if let Subject::Expect(key) = subject {
            *self.of_expects.entry(key).or_default() += 1;
        }
        if let Some(cause) = cause {
            *self.followers.entry(cause).or_default() += 1;
        }
        true
    }

    fn remove(&mut self, fault: &Fault) {
        if self.ordered.remove(fault) {
            self.counts[usize::from(fault.is_folded())][fault.severity as usize] -= 1;
            self.tallies.entry(fault.check.code).or_default().kept -= 1;
            if let Subject::Expect(key) = fault.subject {
                *self.of_expects.entry(key).or_default() -= 1;
            }
        }
    }
}

/// Stands in the faults that are made only to mark the ends of a range.
struct RangeBound;

impl Violation for RangeBound {
    fn message(&self, _: CheckContext) -> Message {
        Message::new("", String::new())
    }
}

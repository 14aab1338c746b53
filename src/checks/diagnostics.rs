//! The faults of a sheet, indexed by place so that drawing visits only the viewport.

use std::collections::BTreeSet;
use std::ops::Bound;

use rustc_hash::FxHashMap;

use super::fault::Detail;
use super::{Account, Check, Fault, Subject};
use crate::sheet::{FloorKey, Place, Rect, Severity, Sheet, Square, ThingKey};

#[derive(Debug, Default)]
pub struct Diagnostics {
    ordered: BTreeSet<Fault>,
    /// What each finder's question produced, so that asking again can replace it. Squares are found by place.
    batches: FxHashMap<Batch, Vec<Fault>>,
    counts: [usize; 3],
}

/// The faults that are found together and replaced together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Batch {
    Thing(ThingKey),
    Expects,
    Sheet,
    Always,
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
    tell: |_| Account::new("", String::new()),
    fix: None,
};

impl Diagnostics {
    /// Worst first, then in file order and reading order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Fault> {
        self.ordered.iter()
    }

    pub fn len(&self) -> usize {
        self.ordered.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ordered.is_empty()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// The fault as it stands now, if it still does.
    pub fn current(&self, fault: &Fault) -> Option<&Fault> {
        self.ordered.get(fault)
    }

    /// Those after `fault` in the list, which need not be in it any longer.
    pub fn after(&self, fault: &Fault) -> impl Iterator<Item = &Fault> + use<'_> {
        self.ordered.range((Bound::Excluded(fault), Bound::Unbounded))
    }

    /// Those before it, nearest first.
    pub fn before(&self, fault: &Fault) -> impl Iterator<Item = &Fault> + use<'_> {
        self.ordered.range(..fault).rev()
    }

    /// The faults in a rectangle of a floor, worst first.
    pub fn within(&self, sheet: &Sheet, floor: FloorKey, area: Rect) -> impl Iterator<Item = &Fault> + use<'_> {
        let floor_number = sheet.floor_number(floor) as u16;
        let severities = Severity::ALL.into_iter().filter(|severity| self.count(*severity) > 0);
        severities.flat_map(move |severity| {
            let bound = move |x, y| Fault {
                check: &BOUND,
                severity,
                subject: Subject::Square,
                at: Some(Square::new(x, y).on(floor)),
                floor_number,
                serial: 0,
                detail: Detail::None,
            };
            (area.first.y..=area.last.y)
                .flat_map(move |y| self.ordered.range(bound(area.first.x, y)..bound(area.last.x + 1, y)))
        })
    }

    pub fn at(&self, sheet: &Sheet, place: Place) -> impl Iterator<Item = &Fault> + use<'_> {
        self.within(sheet, place.floor, Rect::of(place.square))
    }

    pub(super) fn replace(&mut self, batch: Batch, faults: Vec<Fault>) {
        self.batches.remove(&batch).iter().flatten().for_each(|fault| self.remove(fault));
        if !faults.is_empty() {
            self.extend(faults.iter().cloned());
            self.batches.insert(batch, faults);
        }
    }

    /// Removes what the square finders found at a place.
    pub(super) fn clear_square(&mut self, sheet: &Sheet, place: Place) {
        let found: Vec<_> = self.at(sheet, place).filter(|fault| fault.subject == Subject::Square).cloned().collect();
        found.iter().for_each(|fault| self.remove(fault));
    }

    pub(super) fn extend(&mut self, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            let severity = fault.severity;
            self.counts[severity as usize] += usize::from(self.ordered.insert(fault));
        }
    }

    fn remove(&mut self, fault: &Fault) {
        self.counts[fault.severity as usize] -= usize::from(self.ordered.remove(fault));
    }
}

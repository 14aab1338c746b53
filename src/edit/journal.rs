//! The changes that take an edit back. However long the edit, they take about two copies of the
//! sheet at most.

use super::change::{Change, Run};
use crate::plan::Touched;
use crate::sheet::{FloorKey, Sheet, Thing};

/// A journal under this many bytes is never worth closing.
const SMALL: usize = 1 << 20;

/// Inverse changes, oldest first. Once they outweigh the sheet, a copy of the sheet closes the
/// journal: that copy takes back whatever comes later.
#[derive(Debug, Default)]
pub(crate) struct Journal {
    changes: Vec<Change>,
    bytes: usize,
}

impl Journal {
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(crate) fn footprint(&self) -> usize {
        self.bytes
    }

    /// Adds the inverse of a change that has just left the sheet as it is.
    pub(crate) fn push(&mut self, inverse: Change, sheet: &Sheet) {
        self.add(inverse);
        self.close_if_heavy(sheet);
    }

    /// Like [`Journal::push`], without a list for each run.
    pub(crate) fn push_run(&mut self, floor: FloorKey, inverse: Run, sheet: &Sheet) {
        match self.changes.last_mut() {
            Some(Change::Sheet(_)) => {}
            Some(Change::Cells(same, runs)) if *same == floor => {
                runs.push(inverse);
                self.bytes += size_of::<Run>();
            }
            _ => self.add(Change::Cells(floor, vec![inverse])),
        }
        self.close_if_heavy(sheet);
    }

    /// Adds the journal of a later edit, which has left the sheet as it is.
    pub(crate) fn append(&mut self, later: Self, sheet: &Sheet) {
        self.changes.reserve_exact(if self.is_empty() { later.changes.len() } else { 0 });
        for mut change in later.changes {
            if let Change::Cells(_, runs) = &mut change {
                runs.shrink_to_fit();
            }
            self.add(change);
        }
        self.close_if_heavy(sheet);
    }

    /// Takes the edit back, and gives the journal that does it again.
    pub(crate) fn unwind(self, sheet: &mut Sheet, touched: &mut Touched) -> Self {
        let changes: Vec<_> =
            self.changes.into_iter().rev().map(|change| change.apply(sheet, touched)).collect();
        Self { bytes: changes.iter().map(Change::footprint).sum(), changes }
    }

    fn is_closed(&self) -> bool {
        matches!(self.changes.last(), Some(Change::Sheet(_)))
    }

    fn add(&mut self, inverse: Change) {
        if !self.is_closed() {
            self.bytes += inverse.footprint();
            self.changes.push(inverse);
        }
    }

    fn close_if_heavy(&mut self, sheet: &Sheet) {
        // Rougher than `Sheet::footprint`, which visits every thing.
        let sheet_bytes =
            || sheet.area() * size_of::<u32>() + sheet.things.len() * size_of::<Thing>();
        if self.bytes > SMALL && !self.is_closed() && self.bytes > sheet_bytes() {
            self.add(Change::Sheet(Box::new(sheet.clone())));
        }
    }
}

//! Runs and patches. A **run** is some squares that lie side by side in one row. A **patch** is a
//! group of runs that are joined to each other through their sides.

use std::ops::Range;

use crate::sheet::{Rect, Square};

/// A run, with a value that all its squares share.
#[derive(Clone, PartialEq)]
pub(crate) struct RowRun<T> {
    pub y: i32,
    pub columns: Range<i32>,
    pub value: T,
}

impl<T> RowRun<T> {
    pub(crate) fn rect(&self) -> Rect {
        Rect {
            first: Square::new(self.columns.start, self.y),
            last: Square::new(self.columns.end - 1, self.y),
        }
    }

    pub(super) fn with_value<U>(self, value: U) -> RowRun<U> {
        RowRun { y: self.y, columns: self.columns, value }
    }

    /// Whether `next` starts on the square just east of this run's last.
    pub(super) fn is_followed_by(&self, next: &Self) -> bool {
        self.y == next.y && self.columns.end == next.columns.start
    }
}

/// Groups runs into patches. Two runs are in one patch if they touch at a side and their values
/// `belong_together`. The runs must be in reading order, and the patches are in that order too.
pub(crate) fn patches_of_runs<T>(
    runs: Vec<RowRun<T>>,
    belong_together: impl Fn(&T, &T) -> bool,
) -> Vec<Vec<RowRun<T>>> {
    let mut sets = RunSets::new(runs.len());
    for (index, run) in runs.iter().enumerate() {
        for above in touching_from_above(&runs, run) {
            if belong_together(&runs[above].value, &run.value) {
                sets.join(index, above);
            }
        }
        if let Some(west) = index.checked_sub(1)
            && runs[west].is_followed_by(run)
            && belong_together(&runs[west].value, &run.value)
        {
            sets.join(index, west);
        }
    }
    let mut patches: Vec<Vec<RowRun<T>>> = runs.iter().map(|_| Vec::new()).collect();
    for (index, run) in runs.into_iter().enumerate() {
        let root = sets.root(index);
        patches[root].push(run);
    }
    patches.retain(|patch| !patch.is_empty());
    patches
}

/// The indices of the runs in the row above `run` that share a column with it.
fn touching_from_above<T>(runs: &[RowRun<T>], run: &RowRun<T>) -> Range<usize> {
    let y = run.y - 1;
    let first =
        runs.partition_point(|other| (other.y, other.columns.end) <= (y, run.columns.start));
    let touching = runs[first..]
        .iter()
        .take_while(|other| other.y == y && other.columns.start < run.columns.end);
    first..first + touching.count()
}

/// A union-find over the indices of runs. The root of each set is its lowest index.
struct RunSets {
    parents: Vec<usize>,
}

impl RunSets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            let grandparent = self.parents[self.parents[index]];
            self.parents[index] = grandparent;
            index = grandparent;
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other)] = one.min(other);
    }
}

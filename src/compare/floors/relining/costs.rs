//! What each step of a [path](super::path) costs on one floor.
//!
//! The unit is a point that only one version has. Painting a rectangle makes four corners, so any
//! other edit costs four too.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::sketch::{Sketch, SketchPoint, SketchSpot, ThingMark, corners};

pub(crate) type Cost = u32;

pub(crate) const EDIT: Cost = 4;

/// Whether points must be equally far along their lines to count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Places {
    Count,
    /// For when nothing is known yet about the other axis.
    AreIgnored,
}

pub(crate) struct SketchCosts<'a> {
    pub old: &'a Sketch,
    places: Places,
    new_length: i32,
    /// For each boundary of the new sketch.
    new_corners: Vec<Vec<SketchPoint>>,
    /// How many corners the new sketch has before each boundary.
    corners_before: Vec<Cost>,
    /// By line.
    old_marks: Vec<ThingMark>,
    new_marks: FxHashSet<(i32, SketchPoint)>,
}

impl Places {
    fn apply(self, point: SketchPoint) -> SketchPoint {
        if self == Self::Count { point } else { SketchPoint { place: 0, ..point } }
    }
}

impl<'a> SketchCosts<'a> {
    pub(crate) fn new(old: &'a Sketch, new: &Sketch, places: Places) -> Self {
        let mut old_marks = old.marks.clone();
        old_marks.sort_by_key(|mark| mark.line);
        let mut costs = Self {
            old,
            places,
            new_length: new.length(),
            new_corners: Vec::new(),
            corners_before: vec![0],
            old_marks,
            new_marks: new.marks.iter().map(|it| (it.line, places.apply(it.point))).collect(),
        };
        let mut count = 0;
        for line in 0..=new.length() {
            let corners = costs.corners(new.line(line - 1), new.line(line));
            count += corners.len() as Cost;
            costs.corners_before.push(count);
            costs.new_corners.push(corners);
        }
        costs
    }

    /// The corners between two lines, ready for [`Self::mismatch`].
    pub(crate) fn corners(&self, before: &[SketchSpot], after: &[SketchSpot]) -> Vec<SketchPoint> {
        let mut corners = corners(before, after);
        if self.places == Places::AreIgnored {
            corners = corners.into_iter().map(|corner| self.places.apply(corner)).collect();
            corners.sort_unstable();
        }
        corners
    }

    /// How many corners are either `expected` or on the boundary of a new line, and are not both.
    pub(crate) fn mismatch(&self, expected: &[SketchPoint], new_line: i32) -> Cost {
        let found = usize::try_from(new_line).ok().and_then(|line| self.new_corners.get(line));
        let found = found.map_or(&[][..], Vec::as_slice);
        let mut shared = 0;
        let mut expected_index = 0;
        let mut found_index = 0;
        while expected_index < expected.len() && found_index < found.len() {
            match expected[expected_index].cmp(&found[found_index]) {
                Ordering::Less => expected_index += 1,
                Ordering::Greater => found_index += 1,
                Ordering::Equal => {
                    shared += 1;
                    expected_index += 1;
                    found_index += 1;
                }
            }
        }
        (expected.len() + found.len() - 2 * shared) as Cost
    }

    /// How many corners there are on the boundaries of some new lines.
    pub(crate) fn drawn_on(&self, new_lines: Range<i32>) -> Cost {
        let before = |line: i32| self.corners_before[line.clamp(0, self.new_length + 1) as usize];
        before(new_lines.end) - before(new_lines.start)
    }

    /// The cost of the marks on a line that is kept. The last line also pays for growing or
    /// cropping the floor after it.
    pub(crate) fn of_keeping(&self, line: i32, shift: i32) -> Cost {
        let marks = self.marks_on(line..line + 1);
        let mut edits = marks.filter(|mark| !self.is_on(mark, line + shift)).count() as Cost;
        if line == self.old.length() - 1 && line + shift != self.new_length - 1 {
            edits += 1;
        }
        EDIT * edits
    }

    /// The same for some lines that are deleted. `next` is the new line that comes after them.
    pub(crate) fn of_deleting(&self, lines: Range<i32>, next: i32) -> Cost {
        let has_moved_up =
            |mark: &ThingMark| mark.refuge.is_some_and(|by| self.is_on(mark, next + by));
        let mut edits = self.marks_on(lines.clone()).filter(|it| !has_moved_up(it)).count() as Cost;
        if lines.contains(&(self.old.length() - 1)) && next != self.new_length {
            edits += 1;
        }
        EDIT * edits
    }

    fn marks_on(&self, lines: Range<i32>) -> impl Iterator<Item = &ThingMark> {
        let start = self.old_marks.partition_point(|mark| mark.line < lines.start);
        self.old_marks[start..].iter().take_while(move |mark| mark.line < lines.end)
    }

    fn is_on(&self, mark: &ThingMark, new_line: i32) -> bool {
        self.new_marks.contains(&(new_line, self.places.apply(mark.point)))
    }
}

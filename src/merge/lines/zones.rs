//! Decides whether the cuts of the two sides get in each other's way.
//!
//! A **zone** is a range of the base's boundaries between lines, in which a side has made a cut or
//! may have. Cuts in different zones are independent. In one zone, the two sides must have made the
//! very same cuts, which then count once.

use std::ops::RangeInclusive;

use crate::compare::{CutFloors, Relining};
use crate::edit::Lines;
use crate::sheet::{Axis, Square};

pub(crate) struct CutZone {
    axis: Axis,
    /// A boundary has the number of the line after it.
    boundaries: RangeInclusive<i32>,
    /// Those of the best explanation.
    cuts: Vec<Lines>,
}

impl CutZone {
    pub(crate) fn all(group: &CutFloors) -> Vec<Self> {
        let mut zones = Vec::new();
        for axis in Axis::ALL {
            let cuts =
                || group.explanations().flat_map(|it| it.cuts.iter()).filter(|it| it.axis == axis);
            let Some(last) = cuts().map(Lines::first_after).max() else { continue };
            let is_in_a_zone = |boundary: &i32| {
                cuts().any(|lines| (lines.first..=lines.first_after()).contains(boundary))
                    || is_line_in_doubt(group, axis, *boundary)
            };
            let inside: Vec<i32> = (0..=last).filter(is_in_a_zone).collect();
            for run in inside.chunk_by(|one, next| one + 1 == *next) {
                let mut zone = Self { axis, boundaries: run[0]..=run[run.len() - 1], cuts: vec![] };
                zone.cuts = group.best.cuts.iter().filter(|lines| zone.touches(*lines)).collect();
                zones.push(zone);
            }
        }
        zones
    }

    pub(crate) fn touches(&self, lines: Lines) -> bool {
        self.overlaps(lines.axis, &(lines.first..=lines.first_after()))
    }

    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.overlaps(other.axis, &other.boundaries) && self.cuts != other.cuts
    }

    fn overlaps(&self, axis: Axis, boundaries: &RangeInclusive<i32>) -> bool {
        self.axis == axis
            && self.boundaries.start() <= boundaries.end()
            && boundaries.start() <= self.boundaries.end()
    }
}

/// Whether the explanations disagree about where a line has gone.
fn is_line_in_doubt(group: &CutFloors, axis: Axis, line: i32) -> bool {
    let probe = Lines { axis, first: line, count: 0 };
    let square = probe.on_line(Square::default(), line);
    let new_line = |it: &Relining| probe.line_of(it.cuts.carry_or_nearest(square) + it.shift);
    group.rivals.iter().any(|rival| new_line(rival) != new_line(&group.best))
}

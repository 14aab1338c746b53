//! Tracks the squares that rooms and tunnels take up, so that they do not run into each other.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::edit::dig::Polyline;
use crate::sheet::{Rect, Square};

pub(crate) struct Occupancy {
    /// Nothing may be placed outside this.
    area: Rect,
    occupied: FixedBitSet,
}

impl Occupancy {
    pub(crate) fn new(area: Rect) -> Self {
        Self { area, occupied: FixedBitSet::with_capacity(area.size().area()) }
    }

    /// Marks a rectangle as occupied. It must lie in the area.
    pub(crate) fn occupy(&mut self, rect: Rect) {
        for y in rect.first.y..=rect.last.y {
            self.occupied.insert_range(self.row(rect, y));
        }
    }

    pub(crate) fn is_free(&self, rect: Rect) -> bool {
        encloses(self.area, rect)
            && !(rect.first.y..=rect.last.y)
                .any(|y| self.occupied.contains_any_in_range(self.row(rect, y)))
    }

    /// Whether a tunnel between two doorways would have rock on both sides all the way.
    pub(crate) fn fits_tunnel(&self, line: &Polyline) -> bool {
        surroundings(line).all(|around| self.is_free(around))
    }

    fn row(&self, rect: Rect, y: i32) -> Range<usize> {
        let Square { x: west, y: north } = self.area.first;
        let start = ((y - north) * self.area.size().width + rect.first.x - west) as usize;
        start..start + rect.size().width as usize
    }
}

/// The 3x3 area round each square of a tunnel, except the two squares at each end, which touch its
/// rooms.
pub(crate) fn surroundings(line: &Polyline) -> impl Iterator<Item = Rect> {
    line[2..line.len() - 2].iter().map(|square| Rect::of(*square).widened(1))
}

pub(crate) fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.first) && outer.contains(inner.last)
}

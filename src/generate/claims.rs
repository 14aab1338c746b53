//! The rock that is spoken for, which keeps rooms and tunnels from running into each other.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::edit::dig::Polyline;
use crate::sheet::{Rect, Square};

pub struct Claims {
    /// Nothing may be claimed outside this.
    area: Rect,
    claimed: FixedBitSet,
}

impl Claims {
    pub fn new(area: Rect) -> Self {
        Self { area, claimed: FixedBitSet::with_capacity(area.size().area()) }
    }

    /// Claims a rectangle that lies in the area.
    pub fn claim(&mut self, rect: Rect) {
        for y in rect.first.y..=rect.last.y {
            self.claimed.insert_range(self.row(rect, y));
        }
    }

    pub fn is_free(&self, rect: Rect) -> bool {
        encloses(self.area, rect)
            && !(rect.first.y..=rect.last.y).any(|y| self.claimed.contains_any_in_range(self.row(rect, y)))
    }

    /// Whether a tunnel between two doorways would have rock on both sides all the way.
    pub fn admits(&self, line: &Polyline) -> bool {
        surroundings(line).all(|around| self.is_free(around))
    }

    fn row(&self, rect: Rect, y: i32) -> Range<usize> {
        let Square { x: west, y: north } = self.area.first;
        let start = ((y - north) * self.area.size().width + rect.first.x - west) as usize;
        start..start + rect.size().width as usize
    }
}

/// The nine squares round each square of a tunnel, but for those that touch its two rooms.
pub fn surroundings(line: &Polyline) -> impl Iterator<Item = Rect> {
    line[2..line.len() - 2].iter().map(|square| Rect::of(*square).widened(1))
}

pub fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.first) && outer.contains(inner.last)
}

//! Which parts of a floor's map have something drawn on them, so that labels can keep clear.

use rustc_hash::FxHashSet;

/// The side of the cells in which space is counted, in pixels.
const CELL: i32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct PixelBox {
    pub middle: [i32; 2],
    pub half: [i32; 2],
}

#[derive(Default)]
pub(crate) struct MapSpace {
    taken: FxHashSet<[i32; 2]>,
}

impl MapSpace {
    pub(crate) fn take(&mut self, place: PixelBox) {
        self.taken.extend(place.cells());
    }

    pub(crate) fn is_free(&self, place: PixelBox) -> bool {
        place.cells().all(|cell| !self.taken.contains(&cell))
    }
}

impl PixelBox {
    pub(crate) fn corners(self) -> [[i32; 2]; 4] {
        let [x, y] = self.middle;
        let [across, down] = self.half;
        [
            [x - across, y - down],
            [x + across, y - down],
            [x - across, y + down],
            [x + across, y + down],
        ]
    }

    /// The cells whose north-west corners it covers.
    fn cells(self) -> impl Iterator<Item = [i32; 2]> {
        let [first, .., last] = self.corners();
        let span = move |axis: usize| {
            (first[axis] + CELL - 1).div_euclid(CELL)..=last[axis].div_euclid(CELL)
        };
        span(1).flat_map(move |y| span(0).map(move |x| [x, y]))
    }
}

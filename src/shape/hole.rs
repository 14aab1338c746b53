//! A hole in a square's floor or ceiling.

use super::{OpenSpace, Point, Sweep, UP, millimetres};
use crate::sheet::{Direction, Rules};

/// Its sides, in millimetres east and south of the middle of the square.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hole {
    pub west: f64,
    pub east: f64,
    pub north: f64,
    pub south: f64,
}

/// How deep a pit is, if it has no shaft to the floor below. The party cannot climb out of it.
pub(crate) fn pit_depth(rules: &Rules) -> f64 {
    millimetres(rules.party.height + rules.measures.step)
}

impl Hole {
    pub(crate) fn in_the_middle(width: f64) -> Self {
        let half = width / 2.0;
        Self { west: -half, east: half, north: -half, south: half }
    }

    /// The ground that a box stands on.
    pub(super) fn under((least, most): (Point, Point)) -> Self {
        Self { west: least[0], east: most[0], north: least[2], south: most[2] }
    }

    pub(crate) fn contains(self, east: f64, south: f64) -> bool {
        (self.west..=self.east).contains(&east) && (self.north..=self.south).contains(&south)
    }

    /// The corners of the box that it is between two levels.
    pub(crate) fn between(self, [bottom, top]: [f64; 2]) -> (Point, Point) {
        ([self.west, bottom, self.north], [self.east, top, self.south])
    }

    /// The floor of a square's middle, as four strips round the hole.
    pub(crate) fn rim(self, space: OpenSpace) -> [Sweep; 4] {
        let half = space.width / 2.0;
        let strip = |side: Direction, near: f64, ends: [f64; 2]| {
            let [from, to] =
                [near, half].map(|out| ends.map(|aside| space.point(side, out, aside)));
            Sweep { from, to, facing: UP }
        };
        [
            strip(Direction::North, -self.north, [-half, half]),
            strip(Direction::East, self.east, [self.north, self.south]),
            strip(Direction::South, self.south, [-half, half]),
            strip(Direction::West, -self.west, [self.north, self.south]),
        ]
    }
}

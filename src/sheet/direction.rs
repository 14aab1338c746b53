//! The four ways that a square faces, and the two axes.

use std::str::FromStr;

use super::{Offset, Square, ValueError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    #[inline]
    pub fn offset(self) -> Offset {
        let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        Offset { x, y }
    }

    pub fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub(crate) fn axis(self) -> Axis {
        if matches!(self, Self::East | Self::West) { Axis::X } else { Axis::Y }
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

impl FromStr for Direction {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        super::words::choose("direction", text, &Self::ALL, Self::name)
    }
}

impl Axis {
    pub const ALL: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }

    /// East or south: the way that coordinates grow.
    pub(crate) fn forward(self) -> Direction {
        if self == Self::X { Direction::East } else { Direction::South }
    }

    /// The two squares next to `square` along this axis, the lower coordinate first.
    pub fn either_side(self, square: Square) -> [Square; 2] {
        [square.toward(self.forward().opposite()), square.toward(self.forward())]
    }

    pub fn name(self) -> &'static str {
        if self == Self::X { "x" } else { "y" }
    }
}

//! How large a rectangle of squares is, and the order that its squares come in.

use std::fmt;
use std::str::FromStr;

use fixedbitset::FixedBitSet;

use super::square::two_numbers;
use super::{Direction, Side, Square, ValueError, limits};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// A size from numbers that a user gave: at least 1, and within the limit on a side.
    pub(crate) fn within_limits(width: i64, height: i64) -> Result<Self, ValueError> {
        if width < 1 || height < 1 {
            return Err(ValueError::out_of_range(
                "a size is at least 1x1",
                format!("{width}x{height}"),
            ));
        }
        if width.max(height) > i64::from(limits::SIDE) {
            return Err(limits::Limit::Side.into());
        }
        Ok(Self::new(width as i32, height as i32))
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Where a square comes in reading order, if it lies inside.
    #[inline]
    pub fn index(self, square: Square) -> Option<usize> {
        let inside =
            (square.x as u32) < self.width as u32 && (square.y as u32) < self.height as u32;
        inside.then(|| square.y as usize * self.width as usize + square.x as usize)
    }

    /// The squares joined to `first` by their sides that `belongs` admits, nearest first, with
    /// `first` if it is one. Those in `seen` are passed over, and those found are added to it.
    pub(crate) fn flood(
        self,
        first: Square,
        seen: &mut FixedBitSet,
        belongs: impl Fn(Square) -> bool,
    ) -> Vec<Square> {
        self.flood_across(first, seen, belongs, |_| true)
    }

    /// The same, across only the edges that `is_crossed` admits.
    pub(crate) fn flood_across(
        self,
        first: Square,
        seen: &mut FixedBitSet,
        belongs: impl Fn(Square) -> bool,
        is_crossed: impl Fn(Side) -> bool,
    ) -> Vec<Square> {
        let mut add = |square: Square, found: &mut Vec<Square>| {
            if let Some(index) = self.index(square)
                && !seen[index]
                && belongs(square)
            {
                seen.insert(index);
                found.push(square);
            }
        };
        let mut found = Vec::new();
        add(first, &mut found);
        let mut done = 0;
        while let Some(square) = found.get(done).copied() {
            for side in Direction::ALL.map(|direction| square.side(direction)) {
                if is_crossed(side) {
                    add(side.beyond(), &mut found);
                }
            }
            done += 1;
        }
        found
    }

    /// The inverse of [`Size::index`].
    pub fn square(self, index: usize) -> Square {
        Square::new((index % self.width as usize) as i32, (index / self.width as usize) as i32)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (width, height) = two_numbers(text, &['x', 'X', '×', ','])
            .ok_or_else(|| ValueError::malformed(text, "is not a size; write WxH, as in 32x20"))?;
        Self::within_limits(width, height)
    }
}

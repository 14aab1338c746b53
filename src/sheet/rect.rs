//! Rectangles of squares.

use super::{Direction, Offset, Size, Square};

/// A rectangle of squares, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rect {
    pub first: Square,
    pub last: Square,
}

impl Rect {
    /// The rectangle with these two opposite corners, in any order.
    pub fn between(a: Square, b: Square) -> Self {
        Self {
            first: Square::new(a.x.min(b.x), a.y.min(b.y)),
            last: Square::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    pub fn of(square: Square) -> Self {
        Self { first: square, last: square }
    }

    pub fn sized(first: Square, size: Size) -> Self {
        Self { first, last: first + Offset { x: size.width - 1, y: size.height - 1 } }
    }

    /// The smallest rectangle that holds all of `squares`.
    pub fn around(squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        squares.into_iter().map(Self::of).reduce(Self::union)
    }

    pub fn size(self) -> Size {
        Size::new(self.last.x - self.first.x + 1, self.last.y - self.first.y + 1)
    }

    #[inline]
    pub fn contains(self, square: Square) -> bool {
        (self.first.x..=self.last.x).contains(&square.x)
            && (self.first.y..=self.last.y).contains(&square.y)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: Square::new(self.first.x.min(other.first.x), self.first.y.min(other.first.y)),
            last: Square::new(self.last.x.max(other.last.x), self.last.y.max(other.last.y)),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let first = Square::new(self.first.x.max(other.first.x), self.first.y.max(other.first.y));
        let last = Square::new(self.last.x.min(other.last.x), self.last.y.min(other.last.y));
        (first.x <= last.x && first.y <= last.y).then_some(Self { first, last })
    }

    /// Whether the two have a square in common.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// How many squares further than `other` it extends on one side. This is negative if it stops
    /// short of `other`.
    pub(crate) fn overhang(self, other: Self, side: Direction) -> i32 {
        match side {
            Direction::North => other.first.y - self.first.y,
            Direction::East => self.last.x - other.last.x,
            Direction::South => self.last.y - other.last.y,
            Direction::West => other.first.x - self.first.x,
        }
    }

    /// Whether all of `other` is in it.
    pub(crate) fn holds(self, other: Self) -> bool {
        self.contains(other.first) && self.contains(other.last)
    }

    /// Up to four rectangles, which together are what is left of it when `other` is taken away.
    pub(crate) fn without(self, other: Self) -> Vec<Self> {
        let Some(cut) = self.intersection(other) else { return vec![self] };
        let north = Self { last: Square::new(self.last.x, cut.first.y - 1), ..self };
        let south = Self { first: Square::new(self.first.x, cut.last.y + 1), ..self };
        let west = Self {
            first: Square::new(self.first.x, cut.first.y),
            last: Square::new(cut.first.x - 1, cut.last.y),
        };
        let east = Self {
            first: Square::new(cut.last.x + 1, cut.first.y),
            last: Square::new(self.last.x, cut.last.y),
        };
        let has_squares = |part: &Self| part.first.x <= part.last.x && part.first.y <= part.last.y;
        [north, south, west, east].into_iter().filter(has_squares).collect()
    }

    /// Its columns, on row `y`.
    pub fn row(self, y: i32) -> Self {
        Self { first: Square::new(self.first.x, y), last: Square::new(self.last.x, y) }
    }

    /// This rectangle with `rings` more rings of squares round it.
    pub fn widened(self, rings: i32) -> Self {
        let by = Offset { x: rings, y: rings };
        Self { first: self.first + -by, last: self.last + by }
    }

    /// Its outermost row or column on one side.
    pub fn side(self, side: Direction) -> Self {
        let Self { mut first, mut last } = self;
        match side {
            Direction::North => last.y = first.y,
            Direction::East => first.x = last.x,
            Direction::South => first.y = last.y,
            Direction::West => last.x = first.x,
        }
        Self { first, last }
    }

    pub fn shifted(self, by: Offset) -> Self {
        Self { first: self.first + by, last: self.last + by }
    }

    /// The square of the rectangle that is nearest to `square`.
    pub(crate) fn clamp(self, square: Square) -> Square {
        Square::new(
            square.x.clamp(self.first.x, self.last.x),
            square.y.clamp(self.first.y, self.last.y),
        )
    }

    /// Its squares in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (self.first.y..=self.last.y)
            .flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Square::new(x, y)))
    }
}

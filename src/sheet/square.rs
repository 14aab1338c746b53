//! Squares and the ways between them. x runs east, y runs south, and both may be negative.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use super::{Direction, FloorKey, ValueError, limits};

/// A position on a floor. Squares order as text is read: by row, then by column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub y: i32,
    pub x: i32,
}

/// A square of a particular floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub floor: FloorKey,
    pub square: Square,
}

/// How far one square is from another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Offset {
    pub x: i32,
    pub y: i32,
}

impl Square {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn toward(self, direction: Direction) -> Self {
        self + direction.offset()
    }

    /// The squares on its four sides.
    pub fn sides(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.toward(direction))
    }

    pub fn on(self, floor: FloorKey) -> Place {
        Place { floor, square: self }
    }

    /// The number of straight moves between two squares.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// The side of this square that `other` lies on, if it is next to it.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|direction| self.toward(*direction) == other)
    }

    /// The squares after this one on the line from centre to centre, up to and with `goal`.
    /// A move is diagonal only where the line goes exactly through a corner.
    pub(crate) fn line_to(self, goal: Self) -> impl Iterator<Item = Self> {
        let whole = goal - self;
        let nx = i64::from(whole.x.abs());
        let ny = i64::from(whole.y.abs());
        std::iter::successors(Some(self), move |&here| {
            let made = here - self;
            let ix = i64::from(made.x.abs());
            let iy = i64::from(made.y.abs());
            let lean = ((1 + 2 * ix) * ny).cmp(&((1 + 2 * iy) * nx));
            let x = if lean.is_le() { whole.x.signum() } else { 0 };
            let y = if lean.is_ge() { whole.y.signum() } else { 0 };
            (here != goal).then(|| here + Offset { x, y })
        })
        .skip(1)
    }
}

impl Place {
    pub fn toward(self, direction: Direction) -> Self {
        self.square.toward(direction).on(self.floor)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

pub(super) fn two_numbers(text: &str, separators: &[char]) -> Option<(i64, i64)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

impl FromStr for Square {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (x, y) = two_numbers(text, &[','])
            .ok_or_else(|| ValueError::malformed(text, "is not a square; write X,Y, as in 3,2"))?;
        Ok(Self::new(limits::check_coordinate(x)?, limits::check_coordinate(y)?))
    }
}

impl Add<Offset> for Square {
    type Output = Self;

    fn add(self, by: Offset) -> Self {
        Self::new(self.x + by.x, self.y + by.y)
    }
}

impl Sub for Square {
    type Output = Offset;

    fn sub(self, other: Self) -> Offset {
        Offset { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Offset {
    pub fn times(self, count: i32) -> Self {
        Self { x: self.x * count, y: self.y * count }
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        self.times(-1)
    }
}

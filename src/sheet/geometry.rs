//! Squares and the ways between them. x runs east, y runs south, and both may be negative.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use super::words::quoted;
use super::{FloorKey, limits};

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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Offset {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

/// A rectangle of squares, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub first: Square,
    pub last: Square,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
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
    pub fn line_to(self, goal: Self) -> impl Iterator<Item = Self> {
        let whole = goal - self;
        let (nx, ny) = (i64::from(whole.x.abs()), i64::from(whole.y.abs()));
        std::iter::successors(Some(self), move |&here| {
            let made = here - self;
            let (ix, iy) = (i64::from(made.x.abs()), i64::from(made.y.abs()));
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

fn two_numbers(text: &str, separators: &[char]) -> Option<(i64, i64)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

impl FromStr for Square {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (x, y) = two_numbers(text, &[','])
            .ok_or_else(|| format!("{} is not a square; write X,Y, as in 3,2", quoted(text)))?;
        Ok(Self::new(limits::admit_coordinate(x)?, limits::admit_coordinate(y)?))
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

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// A size from numbers that a user gave: at least 1, and within the limit on a side.
    pub fn admitted(width: i64, height: i64) -> Result<Self, String> {
        if width < 1 || height < 1 {
            return Err(format!("a size is at least 1x1, not {width}x{height}"));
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
        let inside = (square.x as u32) < self.width as u32 && (square.y as u32) < self.height as u32;
        inside.then(|| square.y as usize * self.width as usize + square.x as usize)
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
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = two_numbers(text, &['x', 'X', '×', ','])
            .ok_or_else(|| format!("{} is not a size; write WxH, as in 32x20", quoted(text)))?;
        Self::admitted(width, height)
    }
}

impl Rect {
    /// The rectangle with these two opposite corners, in any order.
    pub fn between(a: Square, b: Square) -> Self {
        Self { first: Square::new(a.x.min(b.x), a.y.min(b.y)), last: Square::new(a.x.max(b.x), a.y.max(b.y)) }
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
        (self.first.x..=self.last.x).contains(&square.x) && (self.first.y..=self.last.y).contains(&square.y)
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
    pub fn clamp(self, square: Square) -> Square {
        Square::new(square.x.clamp(self.first.x, self.last.x), square.y.clamp(self.first.y, self.last.y))
    }

    /// Its squares in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (self.first.y..=self.last.y).flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Square::new(x, y)))
    }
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

    pub fn axis(self) -> Axis {
        if matches!(self, Self::East | Self::West) { Axis::X } else { Axis::Y }
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

impl FromStr for Direction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        super::words::choose("direction", text, &Self::ALL, Self::name)
    }
}

impl Axis {
    pub const ALL: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }

    /// East or south: the way that coordinates grow.
    pub fn forward(self) -> Direction {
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

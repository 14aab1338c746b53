//! The squares that a corridor follows.

use std::ops::Deref;

use crate::sheet::{Direction, Offset, Square};

/// One square or more, each beside the last. It dereferences to them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Polyline(Vec<Square>);

impl Polyline {
    pub(crate) fn at(first: Square) -> Self {
        Self(vec![first])
    }

    pub(crate) fn start(&self) -> Square {
        self.0[0]
    }

    pub(crate) fn end(&self) -> Square {
        self.0[self.0.len() - 1]
    }

    /// This line carried on for some squares.
    pub(crate) fn then(mut self, direction: Direction, squares: i32) -> Self {
        let end = self.end();
        self.0.extend((1..=squares).map(|count| end + direction.offset().times(count)));
        self
    }

    /// This line carried on to `goal`, along x and then along y.
    pub(crate) fn then_to(self, goal: Square) -> Self {
        let Offset { x, y } = goal - self.end();
        self.then(if x < 0 { Direction::West } else { Direction::East }, x.abs())
            .then(if y < 0 { Direction::North } else { Direction::South }, y.abs())
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// This line without its last square, unless that is its only one.
    pub(crate) fn stopped_short(&self) -> Self {
        Self(self[..(self.len() - 1).max(1)].to_vec())
    }

    pub(crate) fn shifted(&self, by: Offset) -> Self {
        Self(self.iter().map(|square| *square + by).collect())
    }

    /// The way that it runs through the square at `index`; `None` at a bend or an end.
    pub(crate) fn heading(&self, index: usize) -> Option<Direction> {
        let before = self[index.checked_sub(1)?];
        let here = self[index];
        let after = *self.get(index + 1)?;
        before.direction_to(here).filter(|heading| here.toward(*heading) == after)
    }

    pub(crate) fn bends(&self) -> usize {
        (1..self.len() - 1).filter(|index| self.heading(*index).is_none()).count()
    }

    /// The sides of the square at `index` that the line neither comes in nor leaves by.
    pub(crate) fn flanks(&self, index: usize) -> impl Iterator<Item = Direction> {
        let near = &self[index.saturating_sub(1)..self.len().min(index + 2)];
        Direction::ALL.into_iter().filter(move |side| !near.contains(&self[index].toward(*side)))
    }
}

impl Deref for Polyline {
    type Target = [Square];

    fn deref(&self) -> &[Square] {
        &self.0
    }
}

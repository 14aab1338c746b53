//! Cuts a floor's rows into stretches of squares that join freely, so that a search can take a
//! whole stretch at once.

use std::iter::Peekable;
use std::ops::Range;

use fixedbitset::IntoOnes;

use super::{FloorPlan, Footing};
use crate::sheet::{Direction, Square};

/// Squares side by side in one row: some rock, a run of plain squares that join freely, or any
/// other square by itself. A thin wall on its south runs all along it, or not at all.
pub(crate) struct Stretch {
    pub columns: Range<i32>,
    pub is_open: bool,
    pub footing: Footing,
}

impl Stretch {
    fn goes_on_with(&self, next: &Self) -> bool {
        self.footing.joins_freely(Direction::East, next.footing)
            && self.footing.walls().south == next.footing.walls().south
    }
}

/// Cuts one row after another, from the top of a floor down.
pub(crate) struct RowCutter<'a> {
    floor: FloorPlan<'a>,
    /// The squares that do not count as plain whatever their cell, as indices in reading order.
    apart: Peekable<IntoOnes>,
}

impl<'a> RowCutter<'a> {
    /// `apart` has squares that the caller needs by themselves, even if they are plain.
    pub(crate) fn new(floor: FloorPlan<'a>, apart: impl Iterator<Item = Square>) -> Self {
        let mut indices = floor.index.obstructed.clone();
        indices.extend(apart.filter_map(|square| floor.size().index(square)));
        Self { floor, apart: indices.into_ones().peekable() }
    }

    /// Fills `row` with the stretches of row `y`, from west to east.
    pub(crate) fn cut(&mut self, y: i32, row: &mut Vec<Stretch>) {
        row.clear();
        for (run, cell) in self.floor.floor.grid.runs(y) {
            let footing = Footing::of(cell);
            if !cell.terrain.is_open() {
                row.push(Stretch { columns: run, is_open: false, footing });
                continue;
            }
            let mut x = run.start;
            while x < run.end {
                let end = self.next_apart(Square::new(x, y)).min(run.end);
                let stretch = if end == x || footing == Footing::NotPlain {
                    Stretch { columns: x..x + 1, is_open: true, footing: Footing::NotPlain }
                } else {
                    let end = if cell.walls.west { x + 1 } else { end };
                    Stretch { columns: x..end, is_open: true, footing }
                };
                x = stretch.columns.end;
                match row.last_mut() {
                    // A square with a wall on its west begins the stretch, and is a run of its own.
                    Some(last) if last.goes_on_with(&stretch) => last.columns.end = x,
                    _ => row.push(stretch),
                }
            }
        }
    }

    /// The column of the first square that is set apart, from this one eastward. If the row has no
    /// more, it is a column beyond the row's end.
    fn next_apart(&mut self, from: Square) -> i32 {
        let row_start = from.y * self.floor.size().width;
        while let Some(index) = self.apart.peek() {
            let column = *index as i32 - row_start;
            if column >= from.x {
                return column;
            }
            self.apart.next();
        }
        i32::MAX
    }
}

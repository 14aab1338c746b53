//! How much larger a block may have been than it looks. For example, the plain street round a house
//! looks the same whether or not it was turned with the house.
//!
//! A square is in a block's **reach** if the area could be widened to include it without taking in
//! any square or thing that speaks against the motion.

use std::iter;
use std::ops::RangeInclusive;

use super::fit::BlockFit;
use super::trial::Trial;
use crate::sheet::{Rect, Square};

/// The squares of all the rectangles that a block may have been.
#[derive(Debug, Clone)]
pub(crate) struct BlockReach {
    /// A square outside these bounds is judged by the nearest square inside them.
    bounds: Rect,
    top: i32,
    /// The columns of each row, from `top` down.
    rows: Vec<RangeInclusive<i32>>,
}

impl BlockReach {
    /// A reach that is no larger than the area itself.
    pub(crate) fn of_area(area: Rect) -> Self {
        let rows = vec![area.first.x..=area.last.x; area.size().height as usize];
        Self { bounds: area.widened(1), top: area.first.y, rows }
    }

    pub(crate) fn of_fit(fit: &BlockFit) -> Self {
        let BlockFit { trial, area, .. } = *fit;
        let bounds = trial.from.old.map_or(area, |floor| floor.bounds().union(area));
        // A wider block has all the rows of the area, so they all reach equally far.
        let mut columns = bounds.first.x..=bounds.last.x;
        for y in area.first.y..=area.last.y {
            columns = widen(trial, area.row(y), &columns);
        }
        let above = rows_outward(fit, &columns, (bounds.first.y..area.first.y).rev());
        let below = rows_outward(fit, &columns, area.last.y + 1..=bounds.last.y);

        let top = area.first.y - above.len() as i32;
        let mut rows = above;
        rows.reverse();
        rows.extend(iter::repeat_n(columns, area.size().height as usize));
        rows.extend(below);
        Self { bounds, top, rows }
    }

    pub(crate) fn contains(&self, square: Square) -> bool {
        let Square { x, y } = self.bounds.clamp(square);
        let Ok(index) = usize::try_from(y - self.top) else { return false };
        self.rows.get(index).is_some_and(|columns| columns.contains(&x))
    }
}

/// The columns of each row that the block may have held, going away from its area through `ys`. No
/// row is wider than the one before it, and the first is no wider than `columns`.
fn rows_outward(
    fit: &BlockFit,
    columns: &RangeInclusive<i32>,
    ys: impl Iterator<Item = i32>,
) -> Vec<RangeInclusive<i32>> {
    let mut rows = Vec::new();
    for y in ys {
        let row = fit.area.row(y);
        if !row.squares().all(|square| may_have_moved(fit.trial, square)) {
            break;
        }
        let limit = rows.last().unwrap_or(columns);
        rows.push(widen(fit.trial, row, limit));
    }
    rows
}

/// The columns to which a row can be widened, without going past `limit`.
fn widen(trial: Trial, row: Rect, limit: &RangeInclusive<i32>) -> RangeInclusive<i32> {
    let y = row.first.y;
    let mut west = row.first.x;
    while west > *limit.start() && may_have_moved(trial, Square::new(west - 1, y)) {
        west -= 1;
    }
    let mut east = row.last.x;
    while east < *limit.end() && may_have_moved(trial, Square::new(east + 1, y)) {
        east += 1;
    }
    trial.budget.spend((east - west) as usize);
    west..=east
}

/// Whether neither a square, nor its walls, nor any thing on it speaks against the motion.
fn may_have_moved(trial: Trial, square: Square) -> bool {
    let mut things = trial.from.old_things_in(Rect::of(square));
    trial.square_credit(square) >= 0
        && !trial.leaves_a_wall_behind(square)
        && things.all(|thing| trial.edits_saved_on(thing) >= 0)
}

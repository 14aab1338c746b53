//! How much larger a block may have been than it looks. Plain street round a house looks the same
//! whether it was turned with the house or not.

use std::ops::RangeInclusive;

use super::fit::BlockFit;
use super::trial::Trial;
use crate::sheet::{Rect, Square};

/// The squares of all the rectangles that a block may have been.
#[derive(Debug, Clone)]
pub struct BlockReach {
    /// A square beyond this is judged by the nearest one within it.
    bounds: Rect,
    top: i32,
    /// From `top` down.
    rows: Vec<RangeInclusive<i32>>,
}

impl BlockReach {
    /// Just this rectangle.
    pub fn of_area(area: Rect) -> Self {
        let rows = vec![area.first.x..=area.last.x; area.size().height as usize];
        Self { bounds: area.widened(1), top: area.first.y, rows }
    }

    /// Every square whose rectangle with the fit's has nothing more that speaks against the motion.
    pub fn of_fit(fit: &BlockFit) -> Self {
        let BlockFit { trial, area, .. } = *fit;
        let bounds = trial.from.old.map_or(area, |floor| floor.bounds().union(area));
        let mut middle = bounds.first.x..=bounds.last.x;
        for y in area.first.y..=area.last.y {
            middle = widen(trial, area.row(y), middle);
        }
        let outward = |ys: &mut dyn Iterator<Item = i32>| {
            let mut rows: Vec<RangeInclusive<i32>> = Vec::new();
            for y in ys {
                if !area.row(y).squares().all(|square| may_have_moved(trial, square)) {
                    break;
                }
                rows.push(widen(trial, area.row(y), rows.last().unwrap_or(&middle).clone()));
            }
            rows
        };
        let mut rows = outward(&mut (bounds.first.y..area.first.y).rev());
        let top = area.first.y - rows.len() as i32;
        rows.reverse();
        rows.extend(vec![middle.clone(); area.size().height as usize]);
        rows.extend(outward(&mut (area.last.y + 1..=bounds.last.y)));
        Self { bounds, top, rows }
    }

    pub fn contains(&self, square: Square) -> bool {
        let Square { x, y } = self.bounds.clamp(square);
        let row = usize::try_from(y - self.top).ok().and_then(|index| self.rows.get(index));
        row.is_some_and(|row| row.contains(&x))
    }
}

/// The columns to which a row can be widened, within `most`.
fn widen(trial: Trial, row: Rect, most: RangeInclusive<i32>) -> RangeInclusive<i32> {
    let is_possible = |x: &i32| may_have_moved(trial, Square::new(*x, row.first.y));
    let west =
        (*most.start()..row.first.x).rev().take_while(is_possible).last().unwrap_or(row.first.x);
    let east = (row.last.x + 1..=*most.end()).take_while(is_possible).last().unwrap_or(row.last.x);
    trial.budget.spend((east - west) as usize);
    west..=east
}

fn may_have_moved(trial: Trial, square: Square) -> bool {
    let mut things = trial.from.old_things_in(Rect::of(square));
    trial.square_credit(square) >= 0 && things.all(|thing| trial.edits_saved_on(thing) >= 0)
}

//! Counts the plain edits that a block saves.
//!
//! Credit says where a block is, and the **tally** says whether to believe in it. A thousand
//! squares earn much credit, but they may be only two strokes of the brush. A block's **lead** is
//! how many more edits it would take to explain the change without it.

use std::mem;

use rustc_hash::FxHashMap;

use super::fit::BlockFit;
use super::versions::FloorVersions;
use super::walls::WallTally;
use crate::compare::Layers;
use crate::sheet::{Rect, Square};

/// What a tally costs from the budget, for each square of the area.
const BUDGET_PER_SQUARE: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(crate) struct EditTally {
    /// The rectangles that would otherwise have had to be painted, and the walls to be drawn.
    pub paints: i64,
    /// The moves and turns of things that would otherwise have had to be made.
    pub moves: i64,
    /// The edits that must have come after the block moved, and that put something back as it was.
    pub undone: i64,
    /// The commands that moving the block took: two if it was both turned and shifted, or else one.
    commands: i64,
    is_shift: bool,
}

impl EditTally {
    pub(crate) fn of(fit: &BlockFit) -> Self {
        Self::beyond(fit, &[])
    }

    /// The tally of a fit, in which nothing that one of `others` explains counts as saved.
    pub(crate) fn beyond(fit: &BlockFit, others: &[BlockFit]) -> Self {
        let trial = fit.trial;
        let commands = if fit.is_one_command() { 1 } else { 2 };
        let mut tally = Self { paints: 0, moves: 0, undone: 0, commands, is_shift: fit.is_shift() };

        let back = trial.motion.inverse();
        let landing_credit = |square| trial.square_credit(back.square(square));
        tally.add_squares(trial.to, fit.landing(), others, landing_credit);
        let gap_credit = |square| trial.gap_credit(square, fit.gap.fill);
        for part in trial.gap_parts(fit.area) {
            tally.add_squares(trial.from, part, others, gap_credit);
        }
        let walls = WallTally::of(fit, others);
        tally.paints += walls.saved;
        tally.undone += walls.undone;
        trial.budget.spend(BUDGET_PER_SQUARE * fit.area.size().area());

        for thing in trial.from.old_things_in(fit.area) {
            let saved = trial.edits_saved_on(thing);
            if saved < 0 {
                tally.undone += 1;
            } else if !others.iter().any(|other| other.explains_thing(trial.from, thing)) {
                tally.moves += saved;
            }
        }
        tally
    }

    /// How many plain edits the block stands for.
    pub(crate) fn explained(self) -> i64 {
        self.paints + self.moves
    }

    pub(crate) fn lead(self) -> i64 {
        // One `move` shifts any number of things, so many shifted things prove no more than two do.
        let moves = if self.is_shift { self.moves.min(2) } else { self.moves };
        self.paints + moves - self.undone - self.commands
    }

    /// The lead with every thing counted, for weighing one block against another.
    pub(crate) fn saving(self) -> i64 {
        self.explained() - self.undone - self.commands
    }

    /// A lead of one edit may well be chance, and so may a block that was partly put back.
    pub(crate) fn is_convincing(self) -> bool {
        self.lead() - self.undone >= 2
    }

    /// Whether so much speaks against the block that its credit is probably chance. Any room earns
    /// some credit when it is laid over any other room.
    pub(crate) fn is_sloppy(self) -> bool {
        5 * self.undone > self.explained()
    }

    /// Adds the paints that the block saves on some squares, and those that it needs undone there.
    fn add_squares(
        &mut self,
        floor: &FloorVersions,
        squares: Rect,
        others: &[BlockFit],
        credit: impl Fn(Square) -> i64,
    ) {
        let is_saved = |square| {
            credit(square) > 0 && !others.iter().any(|other| other.explains_square(floor, square))
        };
        self.paints += count_paints(floor, squares, is_saved);
        self.undone += count_paints(floor, squares, |square| credit(square) < 0);
    }
}

#[derive(PartialEq)]
struct SquareToPaint {
    new_value: Option<Layers>,
    needs_paint: bool,
}

/// About how many rectangles must be painted to give their new values to the squares for which
/// `needs_paint` is true. A painter may keep to exactly those squares, or may also paint over
/// neighbours that already have the value. This counts both ways, and takes the lower.
fn count_paints(floor: &FloorVersions, area: Rect, needs_paint: impl Fn(Square) -> bool) -> i64 {
    let to_paint = |square| SquareToPaint {
        new_value: floor.new_at(square),
        needs_paint: needs_paint(square),
    };
    let mut exact = PaintCounter::default();
    let mut broad = PaintCounter::default();
    for y in area.first.y..=area.last.y {
        let row: Vec<SquareToPaint> = area.row(y).squares().map(to_paint).collect();
        exact.add_row(row.chunk_by(|one, other| one == other));
        broad.add_row(row.chunk_by(|one, other| one.new_value == other.new_value));
    }
    exact.count.min(broad.count)
}

/// Stacks the equal runs of successive rows into rectangles, and counts the rectangles in which
/// some square needs paint.
#[derive(Default)]
struct PaintCounter {
    /// For each run of the latest row, whether its rectangle has been counted.
    latest_row: FxHashMap<PaintedRun, bool>,
    count: i64,
}

#[derive(PartialEq, Eq, Hash)]
struct PaintedRun {
    start: usize,
    length: usize,
    value: Option<Layers>,
}

impl PaintCounter {
    fn add_row<'a>(&mut self, runs: impl Iterator<Item = &'a [SquareToPaint]>) {
        let row_above = mem::take(&mut self.latest_row);
        let mut start = 0;
        for squares in runs {
            let run = PaintedRun { start, length: squares.len(), value: squares[0].new_value };
            let was_counted = row_above.get(&run) == Some(&true);
            let needs_paint = squares.iter().any(|square| square.needs_paint);
            if needs_paint && !was_counted {
                self.count += 1;
            }
            self.latest_row.insert(run, was_counted || needs_paint);
            start += squares.len();
        }
    }
}

//! Counts the plain edits that a block stands for. Credit says where a block is, and this says
//! whether to believe in it: a thousand squares may be only two strokes of the brush.

use rustc_hash::FxHashMap;

use super::fit::BlockFit;
use super::trial::mismatch;
use super::versions::{FloorVersions, Landmark};
use crate::compare::Layers;
use crate::sheet::{Rect, Square};

#[derive(Debug, Clone, Copy, Default)]
pub struct EditTally {
    /// Rectangles that would otherwise have had to be painted.
    pub paints: i64,
    /// Moves and turns of things that would otherwise have had to be made.
    pub moves: i64,
    /// Edits that must have come after the block moved, and that put something back as it was.
    pub undone: i64,
    /// 1 if the block was only shifted, flipped or turned, and 2 if it was shifted as well.
    commands: i64,
    is_shift: bool,
}

impl EditTally {
    /// Whatever one of `others` accounts for is not counted as saved.
    pub fn of(fit: &BlockFit, others: &[BlockFit]) -> Self {
        let trial = fit.trial;
        let commands = if fit.is_one_command() { 1 } else { 2 };
        let mut tally = Self { commands, is_shift: fit.is_shift(), ..Self::default() };
        let back = trial.motion.inverse();
        tally.add_squares(trial.to, fit.landing(), others, |square| {
            trial.square_credit(back.square(square))
        });
        for part in trial.vacated(fit.area) {
            tally.add_squares(trial.from, part, others, |square| {
                trial.gap_credit(square, fit.gap.fill)
            });
        }
        trial.budget.spend(8 * fit.area.size().area());
        for thing in trial.from.old_things_in(fit.area) {
            let saved = trial.edits_saved_on(thing);
            if saved < 0 {
                tally.undone += 1;
            } else if !others.iter().any(|other| other.accounts_for_thing(trial.from, thing)) {
                tally.moves += saved;
            }
        }
        tally
    }

    /// How many more edits it would take to do without the block.
    pub fn lead(self) -> i64 {
        // One `move` shifts any number of things, so many say little more than two.
        let moves = if self.is_shift { self.moves.min(2) } else { self.moves };
        self.paints + moves - self.undone - self.commands
    }

    /// The same, for weighing one block against another.
    pub fn saving(self) -> i64 {
        self.paints + self.moves - self.undone - self.commands
    }

    /// A lead of one edit may well be chance, and so may a block that was partly put back.
    pub fn is_convincing(self) -> bool {
        self.lead() - self.undone >= 2
    }

    /// Whether so much speaks against the block that its credit is likely to be chance, as that of
    /// any room for another is.
    pub fn is_sloppy(self) -> bool {
        5 * self.undone > self.paints + self.moves
    }

    fn add_squares(
        &mut self,
        floor: &FloorVersions,
        area: Rect,
        others: &[BlockFit],
        credit: impl Fn(Square) -> i64,
    ) {
        let is_saved = |square| {
            credit(square) > 0 && !others.iter().any(|it| it.accounts_for_square(floor, square))
        };
        self.paints += paints(floor, area, is_saved);
        self.undone += paints(floor, area, |square| credit(square) < 0);
    }
}

impl BlockFit<'_> {
    /// Whether the block leaves a square as the new floor has it, or at least nearer to that.
    pub fn accounts_for_square(&self, floor: &FloorVersions, square: Square) -> bool {
        if std::ptr::eq(floor, self.trial.to) && self.landing().contains(square) {
            return self.trial.square_credit(self.trial.motion.inverse().square(square)) > 0;
        }
        std::ptr::eq(floor, self.trial.from)
            && self.area.contains(square)
            && mismatch(self.gap.fill, floor.now(square)) == 0
    }

    pub fn accounts_for_thing(&self, floor: &FloorVersions, thing: &Landmark) -> bool {
        std::ptr::eq(floor, self.trial.from)
            && self.area.contains(thing.at)
            && self.trial.edits_saved_on(thing) > 0
    }
}

/// About how few rectangles must be painted to give the squares that `need` it their new values. A
/// painter may keep to those squares, or paint over their like too, so this counts both ways.
fn paints(floor: &FloorVersions, area: Rect, need: impl Fn(Square) -> bool) -> i64 {
    let mut narrow = Rectangles::default();
    let mut broad = Rectangles::default();
    for y in area.first.y..=area.last.y {
        let row: Vec<_> =
            area.row(y).squares().map(|square| (floor.now(square), need(square))).collect();
        narrow.add_row(row.chunk_by(|one, other| one == other));
        broad.add_row(row.chunk_by(|one, other| one.0 == other.0));
    }
    narrow.count.min(broad.count)
}

/// Stacks equal stretches of rows into rectangles, and counts those that have a square which needs
/// painting.
#[derive(Default)]
struct Rectangles {
    /// For each stretch of the last row, by its start, length and value: whether its rectangle has
    /// been counted.
    above: FxHashMap<(usize, usize, Option<Layers>), bool>,
    count: i64,
}

impl Rectangles {
    fn add_row<'a>(&mut self, stretches: impl Iterator<Item = &'a [(Option<Layers>, bool)]>) {
        let above = std::mem::take(&mut self.above);
        let mut start = 0;
        for stretch in stretches {
            let key = (start, stretch.len(), stretch[0].0);
            let was_counted = above.get(&key) == Some(&true);
            let is_needed = stretch.iter().any(|(_, needs_paint)| *needs_paint);
            if is_needed && !was_counted {
                self.count += 1;
            }
            self.above.insert(key, was_counted || is_needed);
            start += stretch.len();
        }
    }
}

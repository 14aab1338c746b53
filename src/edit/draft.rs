//! An edit while it is being made.

use std::ops::Range;

use super::change::{Change, Run};
use super::journal::Journal;
use crate::plan::Touched;
use crate::sheet::limits::Limit;
use crate::sheet::{
    Cell, Floor, FloorKey, Ground, Layer, Length, Letter, Mark, Place, Sheet, Square,
};

/// Why an edit was not made, in words for the user.
pub type Refusal = String;

/// Changes a sheet at once, so that each step sees the last, and keeps what takes each step back.
///
/// Its other methods are in `things`, `floors`, `growth`, `paint`, `walls`, `lines`, `paste`,
/// `spare`, `stamp` and `resolve`.
pub struct Draft<'a> {
    sheet: &'a mut Sheet,
    inverses: Journal,
    touched: Touched,
}

impl<'a> Draft<'a> {
    /// Edits a sheet that has no history yet, such as one being generated or imported. On a refusal
    /// it is as it was.
    pub fn build<T>(
        sheet: &mut Sheet,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        Draft::run(sheet, edit).1.map(|(_, outcome)| outcome)
    }

    pub(super) fn run<T>(
        sheet: &'a mut Sheet,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> (Touched, Result<(Journal, T), Refusal>) {
        let mut draft = Self { sheet, inverses: Journal::default(), touched: Touched::default() };
        let outcome = edit(&mut draft);
        let Self { sheet, mut inverses, mut touched } = draft;
        if outcome.is_err() {
            std::mem::take(&mut inverses).unwind(sheet, &mut touched);
        }
        (touched, outcome.map(|outcome| (inverses, outcome)))
    }

    pub fn sheet(&self) -> &Sheet {
        self.sheet
    }

    /// # Panics
    /// If the floor is not in the sheet.
    pub fn floor(&self, key: FloorKey) -> &Floor {
        self.sheet.floor(key).expect("the floor is in the sheet")
    }

    pub(super) fn apply(&mut self, change: Change) {
        let inverse = change.apply(self.sheet, &mut self.touched);
        self.inverses.push(inverse, self.sheet);
    }

    /// Gives a square its terrain, height and ceiling, as [`Draft::change_row`] does.
    pub fn set_ground(
        &mut self,
        Place { floor, square }: Place,
        ground: Ground,
    ) -> Result<(), Refusal> {
        self.change_row(floor, square.y, square.x..square.x + 1, |_| Ok(ground))
    }

    /// Changes some squares of a row, a stretch of equal ones at a time. A layer whose value stays
    /// keeps its character. Beyond the edge this does nothing: [`Draft::grow_to_hold`] makes room
    /// first.
    pub(crate) fn change_row(
        &mut self,
        key: FloorKey,
        y: i32,
        columns: Range<i32>,
        mut change: impl FnMut(Ground) -> Result<Ground, Refusal>,
    ) -> Result<(), Refusal> {
        self.change_cells(key, y, columns, |draft, cell| {
            let ground = change(draft.floor(key).ground_of(cell))?;
            draft.cell_for(key, cell, ground)
        })
    }

    pub(super) fn change_cells(
        &mut self,
        key: FloorKey,
        y: i32,
        columns: Range<i32>,
        mut change: impl FnMut(&mut Self, Cell) -> Result<Cell, Refusal>,
    ) -> Result<(), Refusal> {
        let mut first = Square::new(columns.start.max(0), y);
        while first.x < columns.end && self.floor(key).contains(first) {
            let grid = &self.floor(key).grid;
            let old = grid.get(first);
            let end = grid.end_of_run(first, columns.end);
            let cell = change(self, old)?;
            if cell != old {
                self.raise_format(self.sheet.format.with_cell(cell))?;
                let inverse = Run { y, columns: first.x..end, cell }.apply(
                    key,
                    self.sheet,
                    &mut self.touched,
                );
                self.inverses.push_run(key, inverse, self.sheet);
            }
            first.x = end;
        }
        Ok(())
    }

    /// The cell that a square which has `old` needs, to be `ground`.
    fn cell_for(&mut self, key: FloorKey, old: Cell, mut ground: Ground) -> Result<Cell, Refusal> {
        if ground.ceiling <= Length::ZERO && ground.terrain.has_ceiling() {
            ground.ceiling = self.floor(key).plain(ground.terrain).ceiling;
        }
        let mut cell = Cell { terrain: ground.terrain, ..old };
        for (layer, value) in [(Layer::Heights, ground.height), (Layer::Ceilings, ground.ceiling)] {
            if self.floor(key).value(layer, cell.mark(layer)) != value {
                *cell.mark_mut(layer) =
                    self.mark_for(key, layer, value.within_limits()?, cell.height)?;
            }
        }
        Ok(cell)
    }

    /// A mark for `value`: one that exists, else a new letter, else an unused letter other than
    /// `spoken_for`.
    fn mark_for(
        &mut self,
        key: FloorKey,
        layer: Layer,
        value: Length,
        spoken_for: Mark,
    ) -> Result<Mark, Refusal> {
        let floor = self.floor(key);
        if floor.value(layer, Mark::DEFAULT) == value {
            return Ok(Mark::DEFAULT);
        }
        if let Some(mark) = floor.key.mark_for(layer, value) {
            return Ok(mark);
        }
        let (slot, character) = match floor.key.spare_character() {
            Some(character) => (floor.key.letters.len(), character),
            None => {
                let mut unused = vec![true; floor.key.letters.len()];
                let marks = (0..floor.size().height)
                    .flat_map(|y| floor.grid.row(y))
                    .flat_map(|cell| [cell.height, cell.ceiling]);
                for slot in marks.chain([spoken_for]).filter_map(Mark::slot) {
                    unused[slot] = false;
                }
                let slot = unused.iter().position(|unused| *unused).ok_or(Limit::KeyValues)?;
                (slot, floor.key.letters[slot].character)
            }
        };
        self.apply(Change::Letter(key, slot, Some(Letter { character, value })));
        Ok(Mark::letter(slot))
    }
}

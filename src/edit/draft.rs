//! An edit while it is being made.

use super::change::{Change, unwind};
use crate::plan::Touched;
use crate::sheet::limits::Limit;
use crate::sheet::{Cell, Floor, FloorKey, Ground, Layer, Length, Letter, Mark, Place, Sheet};

/// Why an edit was not made, in words for the user.
pub type Refusal = String;

/// Changes a sheet at once, so that each step sees the last, and keeps what takes each step back.
///
/// Its other methods are in `things`, `floors`, `growth`, `paint` and `clip`.
pub struct Draft<'a> {
    sheet: &'a mut Sheet,
    inverses: Vec<Change>,
    touched: Touched,
}

impl<'a> Draft<'a> {
    /// Edits a sheet that has no history yet, such as one being generated or imported. On a refusal it is as it was.
    pub fn build<T>(sheet: &mut Sheet, edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>) -> Result<T, Refusal> {
        Draft::run(sheet, edit).1.map(|(_, outcome)| outcome)
    }

    pub(super) fn run<T>(
        sheet: &'a mut Sheet,
        edit: impl FnOnce(&mut Draft) -> Result<T, Refusal>,
    ) -> (Touched, Result<(Vec<Change>, T), Refusal>) {
        let mut draft = Self { sheet, inverses: Vec::new(), touched: Touched::default() };
        let outcome = edit(&mut draft);
        let Self { sheet, mut inverses, mut touched } = draft;
        if outcome.is_err() {
            unwind(std::mem::take(&mut inverses), sheet, &mut touched);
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
        match (change.apply(self.sheet, &mut self.touched), self.inverses.last_mut()) {
            (Change::Cells(floor, cells), Some(Change::Cells(same, earlier))) if floor == *same => {
                earlier.extend(cells)
            }
            (inverse, _) => self.inverses.push(inverse),
        }
    }

    /// Gives a square its terrain, height and ceiling. A layer whose value stays keeps its character.
    /// Beyond the edge this does nothing: [`Draft::hold`] makes room first.
    pub fn set_ground(&mut self, place: Place, mut ground: Ground) -> Result<(), Refusal> {
        let floor = self.floor(place.floor);
        if !floor.contains(place.square) {
            return Ok(());
        }
        if ground.ceiling <= Length::ZERO && ground.terrain.has_ceiling() {
            ground.ceiling = floor.plain(ground.terrain).ceiling;
        }
        let mut cell = Cell { terrain: ground.terrain, ..floor.grid.get(place.square) };
        for (layer, value) in [(Layer::Heights, ground.height), (Layer::Ceilings, ground.ceiling)] {
            if self.floor(place.floor).value(layer, cell.mark(layer)) != value {
                *cell.mark_mut(layer) = self.mark_for(place.floor, layer, value.admitted()?, cell.height)?;
            }
        }
        self.set_cell(place, cell);
        Ok(())
    }

    pub(super) fn set_cell(&mut self, place: Place, cell: Cell) {
        if self.floor(place.floor).grid.get(place.square) != cell {
            self.apply(Change::Cells(place.floor, vec![(place.square, cell)]));
        }
    }

    /// A mark for `value`: one that exists, else a new letter, else an unused letter other than `spoken_for`.
    fn mark_for(&mut self, key: FloorKey, layer: Layer, value: Length, spoken_for: Mark) -> Result<Mark, Refusal> {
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
                marks.chain([spoken_for]).filter_map(Mark::slot).for_each(|slot| unused[slot] = false);
                let slot = unused.iter().position(|unused| *unused).ok_or(Limit::KeyValues)?;
                (slot, floor.key.letters[slot].character)
            }
        };
        self.apply(Change::Letter(key, slot, Some(Letter { character, value })));
        Ok(Mark::letter(slot))
    }
}

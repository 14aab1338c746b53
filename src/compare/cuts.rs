//! The rows and columns that were inserted and deleted between two versions of a floor.
//!
//! A **cut** is one insertion or deletion. To **reline** a floor is to make some cuts in it, as the
//! editor would. Once the old floor has been relined, it lines up with the new one by a shift
//! alone.

use std::cmp::Reverse;

use crate::edit::{Draft, Lines, Refusal};
use crate::sheet::{FloorKey, Offset, Sheet, Side, Square, ThingKey};

/// The cuts in one floor, each with the numbers that the lines had before any was made.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cuts(
    /// The last comes first, so that making one does not renumber the rest.
    Vec<Lines>,
);

/// One explanation of how an old floor lines up with a new one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Relining {
    pub cuts: Cuts,
    /// What to add to a square after the cuts.
    pub shift: Offset,
}

/// Some floors that are tied, and so were cut together.
#[derive(Debug, Clone)]
pub(crate) struct CutFloors {
    /// Their keys in the old sheet.
    pub floors: Vec<FloorKey>,
    /// It has no cuts if growing and painting the floors explains them as well as a rival does.
    pub best: Relining,
    /// The explanations that are as good. Where a cut may be anywhere in a stretch of equal lines,
    /// `best` has it at one end of the stretch, and a rival has it at the other.
    pub rivals: Vec<Relining>,
}

impl FromIterator<Lines> for Cuts {
    fn from_iter<T: IntoIterator<Item = Lines>>(lines: T) -> Self {
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|lines| Reverse((lines.axis as u8, lines.first)));
        lines.dedup();
        Self(lines)
    }
}

impl Cuts {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The columns from the west, and then the rows from the north.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Lines> {
        self.0.iter().rev().copied()
    }

    /// Where a square is afterwards. `None` if it is deleted.
    pub(crate) fn carry(&self, square: Square) -> Option<Square> {
        self.0.iter().try_fold(square, |square, lines| lines.carry(square))
    }

    pub(crate) fn carry_or_nearest(&self, square: Square) -> Square {
        self.0.iter().fold(square, |square, lines| lines.carry_or_nearest(square))
    }

    /// Where an edge is afterwards, as it is stored. `None` if both its squares are deleted.
    pub(crate) fn carry_side(&self, side: Side) -> Option<Side> {
        side.squares().into_iter().find_map(|square| self.carry(square))?;
        let carried = self.0.iter().try_fold(side, |side, lines| lines.carry_side(side));
        carried.map(Side::as_stored)
    }

    /// Where a square was before. `None` if it was inserted.
    pub(crate) fn carry_back(&self, square: Square) -> Option<Square> {
        self.iter().try_fold(square, |square, lines| lines.reversed().carry(square))
    }

    /// A copy of a sheet with some of its floors relined.
    pub(crate) fn made_in(&self, sheet: &Sheet, floors: &[FloorKey]) -> Result<Sheet, Refusal> {
        let mut sheet = sheet.clone();
        for floor in floors {
            Draft::build(&mut sheet, |draft| self.make(draft, *floor))?;
        }
        Ok(sheet)
    }

    /// Relines one floor. Returns the things that needed a deleted line, and are now beside it.
    pub(crate) fn make(
        &self,
        draft: &mut Draft,
        floor: FloorKey,
    ) -> Result<Vec<ThingKey>, Refusal> {
        let mut displaced = Vec::new();
        for lines in &self.0 {
            displaced.extend(draft.force_lines(floor, *lines)?);
        }
        Ok(displaced)
    }
}

impl Relining {
    /// The new square for an old one. `None` if it was deleted.
    pub(crate) fn carry(&self, square: Square) -> Option<Square> {
        Some(self.cuts.carry(square)? + self.shift)
    }
}

impl CutFloors {
    /// The best explanation, and then its rivals.
    pub(crate) fn explanations(&self) -> impl Iterator<Item = &Relining> {
        std::iter::once(&self.best).chain(&self.rivals)
    }
}

//! Merges floors.
//!
//! The steps are to decide which floors the merged sheet has ([`selection`]), put them in
//! [`order`], merge their [`squares`] and [`walls`], decide their [`frames`], and then build them.
//!
//! Until it is built, a merged floor counts its squares as the base's floor does, or as its own
//! side does if the base has no such floor. Its **frame** is its bounds in those coordinates, so a
//! floor that has grown to the west has a frame that starts at a negative x.

mod frames;
mod order;
mod selection;
mod squares;
mod walls;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use toml::{Table, Value};

use self::squares::MergedSquares;
use self::walls::MergedWalls;
use super::keys::{self, MergedTable};
use super::{FloorPlacement, MergeError, Merger, Sides};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{
    Conflict, ConflictScope, Floor, FloorKey, MergeSide, Offset, Rect, Side, Square,
};
use crate::text::Owner;

/// A floor of the merged sheet, with the versions that it is made from.
struct MergedFloor<'a> {
    /// `None` if the floor was added, or is kept whole.
    base: Option<&'a Floor>,
    sides: Sides<Option<SideFloor<'a>>>,
    frame: Rect,
    /// The squares that are a conflict if the sides differ there at all, whatever the base has.
    doubted: FxHashSet<Square>,
    /// The same for edges.
    doubted_walls: FxHashSet<Side>,
    /// The conflict of a floor that is kept whole as one side has it.
    version_conflict: Option<Conflict>,
}

/// One side's version of a merged floor.
#[derive(Clone, Copy)]
struct SideFloor<'a> {
    floor: &'a Floor,
    /// What to add to its squares to get those of the [`MergedFloor`].
    offset: Offset,
}

impl<'a> SideFloor<'a> {
    fn unshifted(floor: &'a Floor) -> Self {
        Self { floor, offset: Offset::default() }
    }

    fn bounds(self) -> Rect {
        self.floor.bounds().shifted(self.offset)
    }
}

impl<'a> MergedFloor<'a> {
    fn of_one_side(side: MergeSide, floor: &'a Floor, version_conflict: Option<Conflict>) -> Self {
        let mut sides = Sides::default();
        sides[side] = Some(SideFloor::unshifted(floor));
        Self {
            base: None,
            sides,
            frame: floor.bounds(),
            doubted: FxHashSet::default(),
            doubted_walls: FxHashSet::default(),
            version_conflict,
        }
    }

    /// The version that the others are merged into, which is ours if we have the floor.
    fn primary(&self) -> SideFloor<'a> {
        self.sides.ours.or(self.sides.theirs).expect("at least one side has each merged floor")
    }

    /// The floor's key in the merged sheet.
    fn key(&self) -> FloorKey {
        self.primary().floor.handle
    }

    fn floor_in(&self, side: MergeSide) -> Option<&'a Floor> {
        self.sides[side].map(|version| version.floor)
    }

    fn storey_in(&self, side: MergeSide) -> Option<i32> {
        self.floor_in(side)?.heading.storey
    }

    /// Whether a side's floor is one of this floor's versions.
    fn is_made_from(&self, side: MergeSide, key: FloorKey) -> bool {
        self.floor_in(side).is_some_and(|floor| floor.handle == key)
    }

    fn is_kept_whole(&self) -> bool {
        self.version_conflict.is_some()
    }

    /// What to add to a square to get its coordinates on the built floor, which starts at 0,0.
    fn offset_when_built(&self) -> Offset {
        Square::default() - self.frame.first
    }
}

impl Merger<'_> {
    pub(super) fn merge_floors(&mut self) -> Result<(), MergeError> {
        let mut floors = self.select_floors();
        let order_conflict = self.sort_floors(&mut floors);
        let squares: Vec<MergedSquares> =
            floors.iter().map(|floor| MergedSquares::of(floor, &self.pairings)).collect();
        self.set_frames(&mut floors, &squares);
        for (floor, squares) in floors.iter().zip(&squares) {
            self.record_placements(floor);
            self.build_floor(floor, squares)?;
        }
        self.mark_shared_storeys(&floors);
        if floors.len() > limits::FLOORS {
            return Err(Limit::Floors.into());
        }
        if let Some(conflict) = order_conflict {
            self.note_on_sheet(conflict);
        }
        Ok(())
    }

    /// Records where each version of a floor is in the merged sheet.
    fn record_placements(&mut self, floor: &MergedFloor) {
        let base = floor.base.map(SideFloor::unshifted);
        for version in [base, floor.sides.ours, floor.sides.theirs].into_iter().flatten() {
            let key = version.floor.handle;
            let offset = version.offset + floor.offset_when_built();
            self.placements.insert(key, FloorPlacement { floor: floor.key(), offset });
            self.owners.insert(Owner::Floor(key), Owner::Floor(floor.key()));
        }
    }

    /// Adds a floor to the merged sheet, with the notes for its conflicts.
    fn build_floor(
        &mut self,
        floor: &MergedFloor,
        squares: &MergedSquares,
    ) -> Result<(), MergeError> {
        let mut built = floor.primary().floor.clone();
        let mut key_conflicts = Vec::new();
        if let Some(sides) = floor.sides.both() {
            let merged = self.merge_floor_keys(floor.base, sides);
            built.set_table(merged.table).map_err(MergeError::InvalidKeys)?;
            key_conflicts = merged.conflicts;
        }
        if let Some(base) = floor.base
            && let Some(theirs) = floor.floor_in(MergeSide::Theirs)
        {
            squares::adopt_letters(&mut built, theirs, base);
        }

        self.notes.extend(squares.conflict_notes(floor, &built));
        self.merged.floors.push(Arc::new(built));
        squares.draw(floor, &mut self.merged).map_err(MergeError::Refused)?;
        let walls = MergedWalls::of(floor, &self.pairings, squares);
        self.notes.extend(walls.conflict_notes(floor));
        walls.draw(floor, &mut self.merged).map_err(MergeError::Refused)?;

        if let Some(conflict) = &floor.version_conflict {
            self.note_on_floor(floor.key(), conflict.clone());
        }
        for conflict in key_conflicts {
            self.note_on_floor(floor.key(), conflict);
        }
        Ok(())
    }

    fn merge_floor_keys(&self, base: Option<&Floor>, sides: Sides<SideFloor>) -> MergedTable {
        let mut base_table = Table::new();
        if let Some(base) = base {
            base_table = base.to_table();
            self.reopened.forget_floor_keys(base.handle, &mut base_table);
        }
        let tables = sides.map(|version| version.floor.to_table());
        keys::merge(&base_table, &tables, ConflictScope::Floor)
    }

    /// It is a conflict if the merge has put two floors on one storey, and neither side had both of
    /// them there. The conflict goes on the floor that we did not have on that storey.
    fn mark_shared_storeys(&mut self, floors: &[MergedFloor]) {
        for floor in floors {
            let Some(storey) = self.merged_storey(floor) else { continue };
            let is_new_on_storey = |floor: &MergedFloor, side: MergeSide| {
                !floor.is_kept_whole()
                    && floor.storey_in(side) != Some(storey)
                    && self.merged_storey(floor) == Some(storey)
            };
            if is_new_on_storey(floor, MergeSide::Ours)
                && floors.iter().any(|other| is_new_on_storey(other, MergeSide::Theirs))
            {
                let conflict = Conflict::Key {
                    of: ConflictScope::Floor,
                    path: vec!["storey".to_owned()],
                    ours: floor.storey_in(MergeSide::Ours).map(Value::from),
                    theirs: floor.storey_in(MergeSide::Theirs).map(Value::from),
                };
                self.note_on_floor(floor.key(), conflict);
            }
        }
    }

    fn merged_storey(&self, floor: &MergedFloor) -> Option<i32> {
        self.merged.floor(floor.key())?.heading.storey
    }
}

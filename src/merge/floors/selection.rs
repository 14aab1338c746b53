//! Decides which floors the merged sheet has, and which versions each is made from.
//!
//! A floor of the base is merged if both sides have it and their versions can be **lined up**,
//! which means that it is known which square is which. It is deleted if one side has deleted it and
//! the other has not touched it. Otherwise it is kept whole.

use rustc_hash::FxHashSet;

use super::{MergedFloor, SideFloor};
use crate::compare::{Pairing, Picture};
use crate::merge::{FloorPlacement, Merger, Sides};
use crate::sheet::{ConflictScope, Floor, MergeSide, Side, Square};

impl<'a> Merger<'a> {
    /// The floors that come from the base, and then those that the sides have added.
    pub(super) fn select_floors(&mut self) -> Vec<MergedFloor<'a>> {
        let mut floors = self.select_old_floors();
        let added = self.select_added_floors(&floors);
        floors.extend(added);
        floors
    }

    fn select_old_floors(&mut self) -> Vec<MergedFloor<'a>> {
        // A sheet needs a floor, so if the sides have deleted them all between them, someone must
        // choose.
        let may_delete = self.has_a_floor_after_deletions();
        let mut floors = Vec::new();
        for base in &self.base.floors {
            let sides = Sides::from_fn(|side| self.side_floor(side, base));
            if sides.both().is_some_and(|sides| self.can_line_up(base, sides)) {
                floors.push(MergedFloor {
                    base: Some(base),
                    sides,
                    frame: base.bounds(),
                    doubted: self.doubted_squares(base),
                    doubted_walls: self.doubted_walls(base),
                    version_conflict: None,
                });
            } else if may_delete
                && sides.both().is_none()
                && MergeSide::BOTH.iter().all(|&side| !self.has_edited(side, base))
            {
                self.delete_floor(base, sides);
            } else {
                self.keep_floor_whole(base, sides, &mut floors);
            }
        }
        floors
    }

    /// Whether both sides still have some floor of the base, or either has added one.
    fn has_a_floor_after_deletions(&self) -> bool {
        let Sides { ours, theirs } = &self.pairings;
        let shares_a_floor = ours.floors.iter().any(|pair| theirs.pair_of_old(pair.old).is_some());
        let has_added = |pairing: &Pairing| pairing.floors.len() < pairing.new.floors.len();
        shares_a_floor || has_added(ours) || has_added(theirs)
    }

    fn side_floor(&self, side: MergeSide, base: &Floor) -> Option<SideFloor<'a>> {
        let paired = self.pairings[side].paired_floor(base.handle)?;
        Some(SideFloor { floor: paired.new, offset: -paired.shift })
    }

    /// Whether a side still has a floor, and has done more to it than grow it or crop it.
    fn has_edited(&self, side: MergeSide, base: &Floor) -> bool {
        let pairing = &self.pairings[side];
        pairing.pair_of_old(base.handle).is_some_and(|pair| !pairing.is_untouched(pair))
    }

    fn can_line_up(&self, base: &Floor, sides: Sides<SideFloor>) -> bool {
        if self.doubts.is_torn(base.handle) {
            return false;
        }
        // If one side's shift is not sure, it is not known where the other side's edits belong.
        let can_take_other_side = |side: MergeSide| {
            let pair = self.pairings[side].pair_of_old(base.handle);
            pair.is_some_and(|pair| pair.is_sure) || !self.has_edited(side.other(), base)
        };
        if MergeSide::BOTH.into_iter().all(can_take_other_side) {
            return true;
        }
        // That does not matter if both sides have redrawn the floor in just the same way.
        let Sides { ours, theirs } = sides;
        ours.offset == theirs.offset
            && have_same_squares(ours.floor, theirs.floor)
            && !have_same_squares(ours.floor, base)
    }

    fn doubted_squares(&self, base: &Floor) -> FxHashSet<Square> {
        let mut doubted: FxHashSet<Square> = self.reopened.squares(base.handle).collect();
        // The doubts were found before the floor was grown to make room for a block.
        for square in self.doubts.squares_on(base.handle) {
            doubted.insert(square + base.shift_since_read);
        }
        doubted
    }

    fn doubted_walls(&self, base: &Floor) -> FxHashSet<Side> {
        let mut doubted: FxHashSet<Side> = self.reopened.walls(base.handle).collect();
        for edge in self.doubts.walls_on(base.handle) {
            doubted.insert(edge.shifted(base.shift_since_read));
        }
        doubted
    }

    /// Places what is left of a deleted floor on the base's floor. Its things then compare as
    /// unchanged on the side that still has them, and are deleted too.
    fn delete_floor(&mut self, base: &Floor, sides: Sides<Option<SideFloor>>) {
        for side in MergeSide::BOTH {
            if let Some(SideFloor { floor, offset }) = sides[side] {
                self.placements.insert(floor.handle, FloorPlacement { floor: base.handle, offset });
            }
        }
    }

    fn keep_floor_whole(
        &mut self,
        base: &Floor,
        sides: Sides<Option<SideFloor<'a>>>,
        floors: &mut Vec<MergedFloor<'a>>,
    ) {
        let conflicts = self.new_version_conflicts(ConflictScope::Floor);
        for side in MergeSide::BOTH {
            if let Some(version) = sides[side] {
                let conflict = conflicts[side].clone();
                floors.push(MergedFloor::of_one_side(side, version.floor, Some(conflict)));
            }
            self.pairings[side].unpair_floor(base.handle);
        }
    }

    /// Both sides may have added what is meant to be the same floor. It is one floor if they drew
    /// it alike, and otherwise both versions are kept whole.
    fn select_added_floors(&mut self, old_floors: &[MergedFloor]) -> Vec<MergedFloor<'a>> {
        let sheets = self.sheets();
        let is_added = |side: MergeSide, floor: &Floor| {
            !old_floors.iter().any(|old| old.is_made_from(side, floor.handle))
                && self.pairings[side].pair_of_new(floor.handle).is_none()
        };
        let mut added = Vec::new();
        for ours in sheets.ours.floors.iter().filter(|floor| is_added(MergeSide::Ours, floor)) {
            added.push(MergedFloor::of_one_side(MergeSide::Ours, ours, None));
        }
        let mut their_floors: Vec<_> = sheets.theirs.floors.iter().enumerate().collect();
        their_floors.retain(|(_, floor)| is_added(MergeSide::Theirs, floor));

        for (their_index, theirs) in their_floors {
            let Some(index) = self.find_counterpart(&added, theirs, their_index) else {
                added.push(MergedFloor::of_one_side(MergeSide::Theirs, theirs, None));
                continue;
            };
            if have_same_squares(added[index].primary().floor, theirs) {
                added[index].sides.theirs = Some(SideFloor::unshifted(theirs));
            } else {
                let conflicts = self.new_version_conflicts(ConflictScope::Floor);
                added[index].version_conflict = Some(conflicts.ours);
                let conflict = Some(conflicts.theirs);
                added.push(MergedFloor::of_one_side(MergeSide::Theirs, theirs, conflict));
            }
        }
        added
    }

    /// The index in `added` of our floor that is meant to be the same as one that they added. If
    /// the base has no floors at all, floors with the same number are meant to be the same.
    fn find_counterpart(
        &self,
        added: &[MergedFloor],
        theirs: &Floor,
        their_index: usize,
    ) -> Option<usize> {
        for (index, floor) in added.iter().enumerate() {
            let is_unmatched = floor.sides.theirs.is_none() && !floor.is_kept_whole();
            let is_same_by_number = self.base.floors.is_empty() && index == their_index;
            if is_unmatched && (is_same_by_number || seem_one_floor(floor.primary().floor, theirs))
            {
                return Some(index);
            }
        }
        None
    }
}

/// Whether two floors have one name, or one storey, or equal headings and equal squares.
fn seem_one_floor(one: &Floor, other: &Floor) -> bool {
    (one.heading.name.is_some() && one.heading.name == other.heading.name)
        || (one.heading.storey.is_some() && one.heading.storey == other.heading.storey)
        || (one.heading == other.heading && have_same_squares(one, other))
}

fn have_same_squares(one: &Floor, other: &Floor) -> bool {
    one.size() == other.size() && Picture::of(one) == Picture::of(other)
}

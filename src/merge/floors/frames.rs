//! Decides the frame of each merged floor, which is how far it extends in each direction.
//!
//! Each edge is merged three ways. The frame is then widened to hold whatever a side has drawn, and
//! to keep **tied** floors, which are those that lie one over the other, in line.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::squares::MergedSquares;
use super::{MergedFloor, SideFloor};
use crate::edit::tied_floors;
use crate::merge::{Merger, Sides};
use crate::sheet::{Floor, FloorKey, MergeSide, Offset, Rect, Sheet, Square};

/// Two merged floors that a side has tied together. They are given by index.
struct FloorTie {
    side: MergeSide,
    one: usize,
    other: usize,
}

/// The floors of one sheet, in groups that are tied together.
struct TiedGroups(Vec<BTreeSet<FloorKey>>);

impl Merger<'_> {
    /// `squares` has the merged squares of each of the `floors`.
    pub(super) fn set_frames(&self, floors: &mut [MergedFloor], squares: &[MergedSquares]) {
        for (floor, squares) in floors.iter_mut().zip(squares) {
            let Some(base) = floor.base else { continue };
            let Some(sides) = floor.sides.both() else { continue };
            floor.frame = merged_bounds(base.bounds(), sides.map(SideFloor::bounds));
            for side in MergeSide::BOTH {
                floor.frame = self.holding_work(floor.frame, side, sides[side], squares);
            }
        }
        if floors.len() > 1 {
            let ties = self.ties_to_keep(floors);
            keep_ties(floors, &ties);
        }
    }

    /// Widens a frame to hold what a side has drawn or placed. The other side may have cropped away
    /// the rock in which that was done.
    fn holding_work(
        &self,
        mut frame: Rect,
        side: MergeSide,
        version: SideFloor,
        squares: &MergedSquares,
    ) -> Rect {
        if frame.holds(version.bounds()) {
            return frame;
        }
        let mut work = self.newly_placed(side, version);
        if let Some(drawn) = squares.drawn[side] {
            // Open squares need a wall round them.
            work.push(drawn.widened(1));
        }
        for area in work {
            if let Some(on_floor) = area.intersection(version.bounds()) {
                frame = frame.union(on_floor);
            }
        }
        frame
    }

    /// The squares of each thing that a side has added to its floor, or has moved or resized there.
    fn newly_placed(&self, side: MergeSide, version: SideFloor) -> Vec<Rect> {
        let pairing = &self.pairings[side];
        let mut unmoved = FxHashSet::default();
        for (&key, base) in self.base.things.iter() {
            let Some(twin) = pairing.twin(key) else { continue };
            let thing = &pairing.new.things[&twin.key];
            if pairing.place_in_new_terms(base.place()) == Some(thing.place())
                && base.size == thing.size
            {
                unmoved.insert(twin.key);
            }
        }
        let mut areas = Vec::new();
        for (key, thing) in pairing.new.things_on(version.floor.handle) {
            if !unmoved.contains(&key) {
                areas.push(thing.rect().shifted(version.offset));
            }
        }
        areas
    }

    fn ties_to_keep(&self, floors: &[MergedFloor]) -> Vec<FloorTie> {
        let base_groups = TiedGroups::of(self.base);
        let side_groups = self.sheets().map(TiedGroups::of);
        let mut ties = Vec::new();
        for side in MergeSide::BOTH {
            let other_side = side.other();
            for tie in side_groups[side].ties(side, floors) {
                let one = &floors[tie.one];
                let other = &floors[tie.other];
                // If the other side knows of this tie and has shifted the two floors differently,
                // it has undone the tie or lined it up another way, and that stands.
                let other_side_knows = base_groups.are_tied(one.base, other.base)
                    || side_groups[other_side]
                        .are_tied(one.floor_in(other_side), other.floor_in(other_side));
                if !other_side_knows || one.offset_in(other_side) == other.offset_in(other_side) {
                    ties.push(tie);
                }
            }
        }
        ties
    }
}

/// Grows floors on the north and the west until the two floors of each tie lie one over the other
/// again. This matters where one side has added a storey while the other grew the building.
fn keep_ties(floors: &mut [MergedFloor], ties: &[FloorTie]) {
    // Growing a floor for one tie may break another, but no chain of ties is longer than this.
    for _ in 0..floors.len() {
        for &FloorTie { side, one, other } in ties {
            let one_margin = floors[one].margin_in(side);
            let other_margin = floors[other].margin_in(side);
            let widest =
                Offset { x: one_margin.x.max(other_margin.x), y: one_margin.y.max(other_margin.y) };
            floors[one].set_margin_in(side, widest);
            floors[other].set_margin_in(side, widest);
        }
    }
}

impl MergedFloor<'_> {
    fn offset_in(&self, side: MergeSide) -> Offset {
        self.sides[side].map(|version| version.offset).unwrap_or_default()
    }

    /// How far the frame extends to the west and the north of a side's own top left square.
    fn margin_in(&self, side: MergeSide) -> Offset {
        self.offset_in(side) + self.offset_when_built()
    }

    fn set_margin_in(&mut self, side: MergeSide, margin: Offset) {
        self.frame.first = Square::default() + self.offset_in(side) + -margin;
    }
}

impl TiedGroups {
    fn of(sheet: &Sheet) -> Self {
        let mut groups: Vec<BTreeSet<FloorKey>> = Vec::new();
        for floor in &sheet.floors {
            if !groups.iter().any(|group| group.contains(&floor.handle)) {
                groups.push(tied_floors(sheet, floor.handle));
            }
        }
        Self(groups)
    }

    /// A floor that the sheet does not have is `None`, and is tied to nothing.
    fn are_tied(&self, one: Option<&Floor>, other: Option<&Floor>) -> bool {
        let Some(one) = one else { return false };
        let Some(other) = other else { return false };
        self.0.iter().any(|group| group.contains(&one.handle) && group.contains(&other.handle))
    }

    /// A tie from each merged floor to the next one in its group. The groups are those of `side`.
    fn ties(&self, side: MergeSide, floors: &[MergedFloor]) -> Vec<FloorTie> {
        let mut ties = Vec::new();
        for group in &self.0 {
            let mut previous = None;
            for (index, floor) in floors.iter().enumerate() {
                if floor.floor_in(side).is_some_and(|floor| group.contains(&floor.handle)) {
                    if let Some(previous) = previous {
                        ties.push(FloorTie { side, one: previous, other: index });
                    }
                    previous = Some(index);
                }
            }
        }
        ties
    }
}

/// Each edge is where the side that moved it has put it. If both sides moved an edge, it is the
/// further out of the two. If that leaves no squares, the bounds hold all of both sides' bounds.
fn merged_bounds(base: Rect, sides: Sides<Rect>) -> Rect {
    let outer = sides.ours.union(sides.theirs);
    let merged_edge =
        |edge: fn(Rect) -> i32| sides.map(edge).merged(&edge(base)).unwrap_or(edge(outer));
    let west = merged_edge(|bounds| bounds.first.x);
    let north = merged_edge(|bounds| bounds.first.y);
    let east = merged_edge(|bounds| bounds.last.x);
    let south = merged_edge(|bounds| bounds.last.y);
    if west <= east && north <= south {
        Rect { first: Square::new(west, north), last: Square::new(east, south) }
    } else {
        outer
    }
}

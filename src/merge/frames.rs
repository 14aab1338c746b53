//! Decides how far each merged floor reaches on each side.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::floors::MergedFloor;
use super::squares::MergedSquares;
use super::{Merger, Sides};
use crate::edit::tied_floors;
use crate::sheet::{Floor, FloorKey, MergeSide, Offset, Rect, Sheet, Square};

impl Merger<'_> {
    pub(super) fn set_frames(&self, floors: &mut [MergedFloor], patches: &[MergedSquares]) {
        for (floor, patch) in floors.iter_mut().zip(patches) {
            let (Some(base), Sides { ours: Some(ours), theirs: Some(theirs) }) =
                (floor.base, floor.sides)
            else {
                continue;
            };
            let bounds = Sides { ours, theirs }.map(|(floor, by)| floor.bounds().shifted(by));
            floor.frame = merged_bounds(base.bounds(), bounds);
            // One side may have cropped away the rock in which the other has since drawn.
            for (side, (own, by)) in MergeSide::BOTH.into_iter().zip([ours, theirs]) {
                if floor.frame.union(bounds[side]) != floor.frame {
                    let things = self.newly_placed(side, own.handle).map(|area| area.shifted(by));
                    let drawn =
                        patch.drawn[side].map(|area| area.widened(1)).into_iter().chain(things);
                    floor.frame = drawn
                        .filter_map(|area| area.intersection(bounds[side]))
                        .fold(floor.frame, Rect::union);
                }
            }
        }
        if floors.len() > 1 {
            self.keep_ties(floors);
        }
    }

    /// The squares of the things that a side has added to one of its floors, or moved there.
    fn newly_placed(&self, side: MergeSide, floor: FloorKey) -> impl Iterator<Item = Rect> {
        let pairing = &self.pairings[side];
        let old = self.base.things.iter().filter_map(|(key, it)| {
            Some((pairing.twin(*key)?.key, pairing.carry(it.place())?, it.size))
        });
        let old: FxHashSet<_> = old.collect();
        pairing
            .new
            .things_on(floor)
            .filter(move |(key, it)| !old.contains(&(*key, it.place(), it.size)))
            .map(|(_, it)| it.rect())
    }

    /// Grows floors on the north and the west until those that a side has one over the other are so
    /// again. It matters where one side has added a storey while the other grew the building.
    fn keep_ties(&self, floors: &mut [MergedFloor]) {
        let (groups, base_groups) = (self.sheets().map(tied_groups), tied_groups(self.base));
        let mut ties = Vec::new();
        for side in MergeSide::BOTH {
            for group in &groups[side] {
                let members = (0..floors.len())
                    .filter(|it| group.iter().any(|key| floors[*it].is(side, *key)));
                let members: Vec<_> = members.collect();
                // A tie that the other side has undone, or has made with another alignment, is not
                // this side's to keep.
                let is_kept = |pair: &&[usize]| {
                    let (pair, other) = ([&floors[pair[0]], &floors[pair[1]]], side.other());
                    let is_known = are_tied(pair.map(|it| it.base), &base_groups)
                        || are_tied(pair.map(|it| Some(it.sides[other]?.0)), &groups[other]);
                    !is_known || offset(pair[0], other) == offset(pair[1], other)
                };
                ties.extend(
                    members.windows(2).filter(is_kept).map(|pair| (side, [pair[0], pair[1]])),
                );
            }
        }
        for _ in 0..floors.len() {
            for &(side, pair) in &ties {
                let margins = pair.map(|it| {
                    (Square::default() + offset(&floors[it], side)) - floors[it].frame.first
                });
                let widest =
                    Offset { x: margins[0].x.max(margins[1].x), y: margins[0].y.max(margins[1].y) };
                for (index, margin) in pair.into_iter().zip(margins) {
                    floors[index].frame.first = floors[index].frame.first + margin + -widest;
                }
            }
        }
    }
}

fn offset(floor: &MergedFloor, side: MergeSide) -> Offset {
    floor.sides[side].map_or(Offset::default(), |(_, by)| by)
}

fn tied_groups(sheet: &Sheet) -> Vec<BTreeSet<FloorKey>> {
    let mut groups: Vec<BTreeSet<FloorKey>> = Vec::new();
    for floor in &sheet.floors {
        if !groups.iter().any(|group| group.contains(&floor.handle)) {
            groups.push(tied_floors(sheet, floor.handle));
        }
    }
    groups
}

fn are_tied(floors: [Option<&Floor>; 2], groups: &[BTreeSet<FloorKey>]) -> bool {
    groups.iter().any(|group| {
        floors.iter().all(|floor| floor.is_some_and(|floor| group.contains(&floor.handle)))
    })
}

/// Each edge is where the side that moved it put it. Where both did, it is the further out.
fn merged_bounds(base: Rect, sides: Sides<Rect>) -> Rect {
    let outer = sides.ours.union(sides.theirs);
    let edge = |of: fn(Rect) -> i32| sides.map(of).merged(&of(base)).unwrap_or(of(outer));
    let first = Square::new(edge(|it| it.first.x), edge(|it| it.first.y));
    let last = Square::new(edge(|it| it.last.x), edge(|it| it.last.y));
    if first.x <= last.x && first.y <= last.y { Rect { first, last } } else { outer }
}

//! Suggests shifts for a floor.
//!
//! A **feature** is something that can be recognised wherever it is: a thing, the top of a
//! rectangle in the drawing, or the pattern of thin walls round the end of one. A feature that each
//! version has only once or twice **votes** for every shift that takes one of its old squares to
//! one of its new squares.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::view::FloorView;
use crate::compare::OldAndNew;
use crate::sheet::{Offset, Rect, Size, Square};

/// The squares whose thin walls make a pattern. Each gives two bits of it.
const WALL_PATTERN: Size = Size::new(4, 4);

#[derive(Clone, Copy)]
pub(crate) struct VotedShift {
    pub shift: Offset,
    pub votes: usize,
}

/// Up to `count` shifts that most things vote for, with the best first.
pub(crate) fn of_things(old: &FloorView, new: &FloorView, count: usize) -> Vec<VotedShift> {
    most_voted(thing_features(old), thing_features(new), count)
}

/// Up to `count` shifts that most rectangles vote for, and then as many for the thin walls.
pub(crate) fn of_drawing(old: &FloorView, new: &FloorView, count: usize) -> Vec<VotedShift> {
    let mut shifts = most_voted(rectangle_features(old), rectangle_features(new), count);
    shifts.extend(most_voted(wall_features(old), wall_features(new), count));
    shifts
}

fn thing_features<'a>(view: &FloorView<'a>) -> Vec<(impl Hash + Eq + use<'a>, Square)> {
    view.things.iter().map(|&thing| ((thing.kind, &thing.id, &thing.name), thing.at)).collect()
}

fn rectangle_features(view: &FloorView) -> Vec<(impl Hash + Eq + use<>, Square)> {
    let tops = view.picture.rectangle_tops();
    tops.map(|top| ((top.value, top.columns.len()), top.rect().first)).collect()
}

fn wall_features(view: &FloorView) -> Vec<(u32, Square)> {
    let mut features = Vec::new();
    for start in view.stroke_starts() {
        let mut pattern = 0;
        for square in Rect::sized(start.square, WALL_PATTERN).squares() {
            let walls = view.floor.grid.get(square).walls;
            pattern = pattern << 2 | u32::from(walls.west) << 1 | u32::from(walls.south);
        }
        features.push((pattern, start.square));
    }
    features.dedup();
    features
}

/// Each list has the features of one version, with the square of each.
fn most_voted<F: Hash + Eq>(
    old: Vec<(F, Square)>,
    new: Vec<(F, Square)>,
    count: usize,
) -> Vec<VotedShift> {
    let mut squares_by_feature: FxHashMap<F, OldAndNew<FewSquares>> =
        FxHashMap::with_capacity_and_hasher(old.len(), FxBuildHasher);
    for (feature, square) in old {
        squares_by_feature.entry(feature).or_default().old.add(square);
    }
    for (feature, square) in new {
        squares_by_feature.entry(feature).or_default().new.add(square);
    }

    let mut votes_by_shift: FxHashMap<Offset, usize> = FxHashMap::default();
    for squares in squares_by_feature.values() {
        for &old_square in squares.old.voters() {
            for &new_square in squares.new.voters() {
                *votes_by_shift.entry(new_square - old_square).or_default() += 1;
            }
        }
    }

    let mut shifts: Vec<_> =
        votes_by_shift.into_iter().map(|(shift, votes)| VotedShift { shift, votes }).collect();
    shifts.sort_unstable_by_key(|&VotedShift { shift, votes }| {
        let length = shift.x.abs() + shift.y.abs();
        (Reverse(votes), length, shift.x, shift.y)
    });
    shifts.truncate(count);
    shifts
}

/// Where a feature is in one version. Only its first two squares are stored.
#[derive(Default)]
struct FewSquares {
    squares: [Square; 2],
    count: usize,
}

impl FewSquares {
    fn add(&mut self, square: Square) {
        if let Some(slot) = self.squares.get_mut(self.count) {
            *slot = square;
        }
        self.count += 1;
    }

    /// The feature's squares, or none if it is too common to show where anything went.
    fn voters(&self) -> &[Square] {
        self.squares.get(..self.count).unwrap_or_default()
    }
}

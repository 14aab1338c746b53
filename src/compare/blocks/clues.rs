//! Finds what has gone from one place, and what has appeared in another.
//!
//! A **feature** is something that can be recognised after a motion: a thing, or a corner of the
//! drawing. A **window** is two by two squares, and it is a **corner** unless its squares are all
//! alike or are divided by one straight line. Its thin walls are a corner of their own, if they run
//! both ways. A **sighting** is a place where only one version has some feature. An old sighting
//! and a new sighting of one feature make a [`Clue`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::landmarks::Identity;
use super::versions::FloorVersions;
use super::walls::edges;
use crate::compare::{Layers, OldAndNew};
use crate::edit::{Motion, Turn};
use crate::sheet::{Axis, Offset, Rect, Side, Size, Square};

/// A floor with more redrawn runs than this is not searched for corners.
const MOST_REDRAWN: usize = 100_000;
/// If more corners than this have only risen or sunk, a whole area was raised, and they are no
/// clues.
const MOST_RAISED: usize = 2_000;

/// A feature of the old floor that some motion would take to where the new floor has it.
#[derive(Clone, Copy)]
pub(crate) struct Clue {
    /// The thing's square, or the corner's window.
    pub area: Rect,
    pub is_of_a_thing: bool,
    /// This is 2 for a thing that has also turned as the motion would turn it, and otherwise 1.
    pub votes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DrawnFeature {
    /// The squares of a window in reading order, with their heights counted from the lowest.
    Corner([Option<Layers>; 4]),
    /// The thin walls in and round a window, with one bit for each edge.
    Walls(u32),
    /// A thing, with the size of its footprint.
    Thing(Identity, Size),
}

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    /// The index of the floor.
    pub floor: usize,
    pub area: Rect,
    /// For an old thing, its index among the floor's old things.
    pub thing: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Sightings {
    /// Where only the old version has each feature.
    pub gone: FxHashMap<DrawnFeature, Vec<Sighting>>,
    /// Where only the new version has each feature.
    pub appeared: FxHashMap<DrawnFeature, Vec<Sighting>>,
    /// Whether some floor had changed too much to be searched for corners.
    pub is_cut_short: bool,
}

/// A window that has a redrawn square, and the corner that it is in each version.
struct RedrawnWindow {
    top_left: Square,
    corners: OldAndNew<Option<DrawnFeature>>,
}

impl Sightings {
    pub(crate) fn on(floors: &[FloorVersions]) -> Self {
        let mut sightings = Self::default();
        for (index, floor) in floors.iter().enumerate() {
            sightings.add_things(index, floor);
            if floor.redrawn.len() + floor.redrawn_walls.len() <= MOST_REDRAWN {
                sightings.add_corners(index, floor);
            } else {
                sightings.is_cut_short = true;
            }
        }
        sightings
    }

    fn add_things(&mut self, floor_index: usize, floor: &FloorVersions) {
        let mut kept = FxHashSet::default();
        for (index, thing) in floor.old_things.iter().enumerate() {
            if floor.has_kept(thing) {
                kept.insert(thing.key());
                continue;
            }
            let feature = DrawnFeature::Thing(thing.identity, thing.footprint.size());
            let sighting =
                Sighting { floor: floor_index, area: thing.footprint, thing: Some(index) };
            self.gone.entry(feature).or_default().push(sighting);
        }
        for thing in floor.new_things.keys() {
            if !kept.contains(thing) {
                let feature = DrawnFeature::Thing(thing.identity, thing.footprint.size());
                let sighting = Sighting { floor: floor_index, area: thing.footprint, thing: None };
                self.appeared.entry(feature).or_default().push(sighting);
            }
        }
    }

    fn add_corners(&mut self, floor_index: usize, floor: &FloorVersions) {
        for RedrawnWindow { top_left, corners } in
            changed_corners(floor).into_iter().chain(changed_wall_corners(floor))
        {
            let sighting = Sighting { floor: floor_index, area: window(top_left), thing: None };
            if let Some(old) = corners.old {
                self.gone.entry(old).or_default().push(sighting);
            }
            if let Some(new) = corners.new {
                self.appeared.entry(new).or_default().push(sighting);
            }
        }
    }
}

/// The windows whose corner has changed its shape, and then those whose corner has only risen or
/// sunk, unless there are too many of those.
fn changed_corners(floor: &FloorVersions) -> Vec<RedrawnWindow> {
    let mut reshaped = Vec::new();
    let mut raised = Vec::new();
    for top_left in windows_at_run_ends(&floor.redrawn) {
        let squares = window_squares(top_left);
        let old = corner(squares.map(|square| floor.old_at(square)));
        let new = corner(squares.map(|square| floor.new_at(square)));
        let window = RedrawnWindow { top_left, corners: OldAndNew { old, new } };
        if old != new {
            reshaped.push(window);
        } else if old.is_some() && raised.len() <= MOST_RAISED {
            raised.push(window);
        }
    }
    if raised.len() <= MOST_RAISED {
        reshaped.extend(raised);
    }
    reshaped
}

/// The windows whose thin walls have changed.
fn changed_wall_corners(floor: &FloorVersions) -> Vec<RedrawnWindow> {
    let mut top_lefts = Vec::new();
    for square in floor.redrawn_walls.iter().flat_map(|side| side.squares()) {
        top_lefts.extend(window_squares(square + Offset { x: -1, y: -1 }));
    }
    top_lefts.sort_unstable();
    top_lefts.dedup();

    let mut windows = Vec::new();
    for top_left in top_lefts {
        let old = wall_corner(top_left, |side| floor.had_wall(side));
        let new = wall_corner(top_left, |side| floor.has_wall(side));
        if old != new {
            windows.push(RedrawnWindow { top_left, corners: OldAndNew { old, new } });
        }
    }
    windows
}

/// `None` unless the window has walls that run both ways.
fn wall_corner(top_left: Square, has_wall: impl Fn(Side) -> bool) -> Option<DrawnFeature> {
    let walls: Vec<Side> = edges(window(top_left), None).filter(|side| has_wall(*side)).collect();
    let has_wall_across = |axis| walls.iter().any(|side| side.direction.axis() == axis);
    if !Axis::ALL.into_iter().all(has_wall_across) {
        return None;
    }
    Some(DrawnFeature::Walls(walls.iter().map(|side| wall_bit(top_left, *side)).sum()))
}

/// The bit for one edge of a window. As they are stored, those belong to three by three squares.
fn wall_bit(top_left: Square, side: Side) -> u32 {
    let Side { square, direction } = side.as_stored();
    let Offset { x, y } = square - top_left;
    1 << (2 * (3 * (y + 1) + x) + direction.axis() as i32)
}

/// The top left square of each window that lies across an end of one of the runs.
fn windows_at_run_ends(runs: &[Rect]) -> Vec<Square> {
    let mut top_lefts = Vec::new();
    for run in runs {
        for x in [run.first.x - 1, run.last.x] {
            top_lefts.push(Square::new(x, run.first.y - 1));
            top_lefts.push(Square::new(x, run.first.y));
        }
    }
    top_lefts.sort_unstable();
    top_lefts.dedup();
    top_lefts
}

fn window(top_left: Square) -> Rect {
    Rect::sized(top_left, Size::new(2, 2))
}

/// The squares of a window in reading order.
fn window_squares(top_left: Square) -> [Square; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| top_left + Offset { x, y })
}

/// `None` if the window is no corner. Such a window would match in too many places.
fn corner(mut squares: [Option<Layers>; 4]) -> Option<DrawnFeature> {
    let [north_west, north_east, south_west, south_east] = squares;
    let has_even_rows = north_west == north_east && south_west == south_east;
    let has_even_columns = north_west == south_west && north_east == south_east;
    if has_even_rows || has_even_columns {
        return None;
    }
    let lowest = squares.iter().flatten().map(|layers| layers.height).min()?;
    for layers in squares.iter_mut().flatten() {
        layers.height = layers.height - lowest;
    }
    Some(DrawnFeature::Corner(squares))
}

impl DrawnFeature {
    pub(crate) fn turned(self, turn: Turn) -> Self {
        let origin = Square::default();
        match self {
            Self::Corner(squares) => {
                let motion = Motion::laying(window(origin), turn, origin);
                let mut turned = [None; 4];
                for (square, layers) in window_squares(origin).into_iter().zip(squares) {
                    let Square { x, y } = motion.square(square);
                    turned[(2 * y + x) as usize] = layers.map(|layers| layers.turned(turn));
                }
                Self::Corner(turned)
            }
            Self::Walls(bits) => {
                let motion = Motion::laying(window(origin), turn, origin);
                let walls =
                    edges(window(origin), None).filter(|side| bits & wall_bit(origin, *side) != 0);
                Self::Walls(walls.map(|side| wall_bit(origin, motion.side(side))).sum())
            }
            Self::Thing(identity, size) => {
                let area = Rect::sized(origin, size);
                let motion = Motion::laying(area, turn, origin);
                Self::Thing(identity, motion.rect(area).size())
            }
        }
    }
}

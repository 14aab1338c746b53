//! Finds the motions that are worth trying. A corner of the drawing, or a thing, that has gone from
//! one place and appeared in another is a clue, and votes for each motion that would take it there.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::{FloorVersions, Identity};
use crate::compare::Layers;
use crate::edit::{Motion, Turn};
use crate::sheet::{Offset, Rect, Size, Square};

/// Past this many votes, only a sample of the commonest features is used.
const MOST_VOTES: usize = 300_000;
/// With no more votes than this in all, a turn or the motion of a thing is tried even if it has
/// only one.
const FEW_VOTES: usize = 3_000;
/// A floor with more redrawn stretches than this is not searched for corners.
const MOST_REDRAWN: usize = 100_000;
/// When more corners than this have only risen or sunk, a whole area was raised, and they are no
/// clues.
const MOST_RAISED: usize = 2_000;

/// A motion from one floor to another, which are given by index, and the clues that vote for it.
pub struct VotedMotion {
    pub from: usize,
    pub to: usize,
    pub motion: Motion,
    pub clues: Vec<Clue>,
}

#[derive(Clone, Copy)]
pub struct Clue {
    /// The thing's square, or the four squares round the corner.
    pub area: Rect,
    pub is_of_a_thing: bool,
    /// A thing that has both moved and turned has two.
    pub votes: usize,
}

pub struct VotedMotions {
    /// Those with most come first.
    pub list: Vec<VotedMotion>,
    /// Whether some clues were left out, because there were too many.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum DrawnFeature {
    /// Two by two squares in reading order, with heights counted from the lowest.
    Corner([Option<Layers>; 4]),
    Thing(Identity, Size),
}

/// Where a feature is.
#[derive(Clone, Copy)]
struct Sighting {
    floor: usize,
    area: Rect,
    /// For an old thing, its index among the floor's.
    thing: Option<usize>,
}

#[derive(Default)]
struct Sightings {
    gone: FxHashMap<DrawnFeature, Vec<Sighting>>,
    appeared: FxHashMap<DrawnFeature, Vec<Sighting>>,
}

pub fn candidates(floors: &[FloorVersions]) -> VotedMotions {
    let mut sightings = Sightings::default();
    let mut is_cut_short = false;
    for (index, floor) in floors.iter().enumerate() {
        sightings.add_things(index, floor);
        if floor.redrawn.len() <= MOST_REDRAWN {
            sightings.add_corners(index, floor);
        } else {
            is_cut_short = true;
        }
    }
    let mut matches = Vec::new();
    for (feature, gone) in &sightings.gone {
        for turn in Turn::all() {
            if let Some(appeared) = sightings.appeared.get(&feature.turned(turn)) {
                matches.push((turn, gone, appeared));
            }
        }
    }
    matches.sort_by_key(|(turn, gone, appeared)| {
        (gone.len() * appeared.len(), gone[0].floor, gone[0].area.first, *turn)
    });

    let mut votes = Vec::new();
    for (done, (turn, gone, appeared)) in matches.iter().enumerate() {
        let share = MOST_VOTES.saturating_sub(votes.len()) / (matches.len() - done);
        let stride = (gone.len() * appeared.len()).div_ceil(share.max(1));
        is_cut_short |= stride > 1 && gone.len() > 1;
        for old in gone.iter().step_by(stride) {
            for new in appeared.iter() {
                votes.push(vote(floors, *old, *turn, *new));
            }
        }
    }
    votes.sort_by_key(|(route, clue)| (route.order(), clue.area.first));
    let mut list = Vec::new();
    for group in votes.chunk_by(|(one, _), (other, _)| one == other) {
        let (FloorMotion { from, to, motion }, first) = group[0];
        let is_worth_a_try = first.is_of_a_thing || (from == to && motion.turn != Turn::NONE);
        if group.len() > 1 || first.votes > 1 || (is_worth_a_try && votes.len() <= FEW_VOTES) {
            list.push(VotedMotion {
                from,
                to,
                motion,
                clues: group.iter().map(|(_, clue)| *clue).collect(),
            });
        }
    }
    list.sort_by_key(|candidate| Reverse(candidate.clues.len()));
    VotedMotions { list, is_cut_short }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct FloorMotion {
    from: usize,
    to: usize,
    motion: Motion,
}

impl FloorMotion {
    fn order(self) -> impl Ord {
        (self.from, self.to, self.motion.turn, self.motion.shift.x, self.motion.shift.y)
    }
}

fn vote(floors: &[FloorVersions], old: Sighting, turn: Turn, new: Sighting) -> (FloorMotion, Clue) {
    let motion = Motion::laying(old.area, turn, new.area.first);
    let mut clue = Clue { area: old.area, is_of_a_thing: old.thing.is_some(), votes: 1 };
    if let Some(index) = old.thing {
        let thing = &floors[old.floor].old_things[index];
        let turned = thing.bearing.turned(turn);
        clue.area = Rect::of(thing.at);
        if turned != thing.bearing && floors[new.floor].find(thing, motion) == Some(turned) {
            clue.votes = 2;
        }
    }
    (FloorMotion { from: old.floor, to: new.floor, motion }, clue)
}

impl Sightings {
    fn add_things(&mut self, index: usize, floor: &FloorVersions) {
        let mut kept = FxHashSet::default();
        for (number, thing) in floor.old_things.iter().enumerate() {
            if floor.has_kept(thing) {
                kept.insert((thing.identity, thing.footprint));
            } else {
                let sighting =
                    Sighting { floor: index, area: thing.footprint, thing: Some(number) };
                self.gone
                    .entry(DrawnFeature::Thing(thing.identity, thing.footprint.size()))
                    .or_default()
                    .push(sighting);
            }
        }
        for (identity, area) in floor.new_things.keys().filter(|thing| !kept.contains(thing)) {
            let sighting = Sighting { floor: index, area: *area, thing: None };
            self.appeared
                .entry(DrawnFeature::Thing(*identity, area.size()))
                .or_default()
                .push(sighting);
        }
    }

    fn add_corners(&mut self, index: usize, floor: &FloorVersions) {
        let mut windows = Vec::new();
        for run in &floor.redrawn {
            for x in [run.first.x - 1, run.last.x] {
                windows.extend([Square::new(x, run.first.y - 1), Square::new(x, run.first.y)]);
            }
        }
        windows.sort_unstable();
        windows.dedup();
        let mut reshaped = Vec::new();
        let mut raised = Vec::new();
        for first in windows {
            let squares = window(first);
            let old = corner(squares.map(|square| floor.was(square)));
            let new = corner(squares.map(|square| floor.now(square)));
            if old != new {
                reshaped.push((first, old, new));
            } else if old.is_some() && raised.len() <= MOST_RAISED {
                raised.push((first, old, new));
            }
        }
        if raised.len() <= MOST_RAISED {
            reshaped.extend(raised);
        }
        for (first, old, new) in reshaped {
            let sighting =
                Sighting { floor: index, area: Rect::sized(first, Size::new(2, 2)), thing: None };
            if let Some(old) = old {
                self.gone.entry(old).or_default().push(sighting);
            }
            if let Some(new) = new {
                self.appeared.entry(new).or_default().push(sighting);
            }
        }
    }
}

/// The two by two squares whose top left is `first`, in reading order.
fn window(first: Square) -> [Square; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| first + Offset { x, y })
}

/// `None` for squares that are all alike or have one straight edge, which would fit in too many
/// places.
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
    fn turned(self, turn: Turn) -> Self {
        let origin = Square::default();
        match self {
            Self::Corner(squares) => {
                let motion = Motion::laying(Rect::sized(origin, Size::new(2, 2)), turn, origin);
                let mut turned = [None; 4];
                for (square, layers) in window(origin).into_iter().zip(squares) {
                    let Square { x, y } = motion.square(square);
                    turned[(2 * y + x) as usize] = layers.map(|layers| layers.turned(turn));
                }
                Self::Corner(turned)
            }
            Self::Thing(identity, size) => {
                let area = Rect::sized(origin, size);
                Self::Thing(identity, Motion::laying(area, turn, origin).rect(area).size())
            }
        }
    }
}

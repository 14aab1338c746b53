//! What thin walls show about a motion.
//!
//! A block takes along the walls of its **edges**, which are all the edges in and round its area.
//! Inside the landing they replace the walls that were there, and on its border they are added to
//! them. So a wall round a hut belongs to the hut, and says nothing about the street beyond it.

use rustc_hash::FxHashSet;

use super::fit::BlockFit;
use super::trial::Trial;
use super::versions::FloorVersions;
use crate::compare::walls::starts_stroke;
use crate::sheet::{Direction, Rect, Side, Square};

/// The credit for an edge that the motion gets right.
const WALL_CREDIT: i64 = 2;
/// What an edge costs from the budget.
const BUDGET_PER_EDGE: usize = 2;
/// One command draws the walls round a room, so this many strokes count as one edit.
const STROKES_PER_EDIT: usize = 4;

/// What a block's walls add to its [tally](super::tally::EditTally).
#[derive(Default)]
pub(crate) struct WallTally {
    pub saved: i64,
    pub undone: i64,
}

/// The edges of one floor that a block changes.
#[derive(Default)]
struct ChangedEdges {
    drawn: FxHashSet<Side>,
    rubbed_out: FxHashSet<Side>,
    /// Those that are as they were, although the block would have changed them.
    undone: FxHashSet<Side>,
}

impl Trial<'_> {
    fn has_walls(&self) -> bool {
        self.from.has_walls || self.to.has_walls
    }

    /// The credit for where the edges of `area` land, but for those that are also edges of
    /// `except`.
    pub(crate) fn wall_credit(&self, area: Rect, except: Option<Rect>) -> i64 {
        if !self.has_walls() {
            return 0;
        }
        let mut credit = 0;
        for side in edges(area, except) {
            self.budget.spend(BUDGET_PER_EDGE);
            credit += self.edge_credit(side);
        }
        credit
    }

    fn edge_credit(&self, side: Side) -> i64 {
        credit(self.to, self.motion.side(side), self.from.had_wall(side))
    }

    /// The credit for the walls that the block takes out of its gap.
    pub(crate) fn gap_wall_credit(&self, area: Rect) -> i64 {
        let mut sum = 0;
        for side in self.gap_edges(area) {
            self.budget.spend(BUDGET_PER_EDGE);
            sum += credit(self.from, side, false);
        }
        sum
    }

    fn gap_edges(&self, area: Rect) -> Vec<Side> {
        if !self.from.has_walls {
            return Vec::new();
        }
        let landing = if self.is_on_one_floor() { Some(self.motion.rect(area)) } else { None };
        edges(area, landing).collect()
    }

    /// Whether a square had a wall that is missing from where the motion would have put it.
    pub(crate) fn leaves_a_wall_behind(&self, square: Square) -> bool {
        let mut sides = Direction::ALL.into_iter().map(|direction| square.side(direction));
        self.from.has_walls
            && sides.any(|side| self.from.had_wall(side) && self.edge_credit(side) < 0)
    }
}

impl BlockFit<'_> {
    /// Whether the block leaves an edge as the new floor has it.
    pub(crate) fn explains_wall(&self, floor: &FloorVersions, side: Side) -> bool {
        if self.trial.to.is(floor) && is_edge_of(self.landing(), side) {
            return self.trial.edge_credit(self.trial.motion.inverse().side(side)) > 0;
        }
        self.trial.from.is(floor) && is_edge_of(self.area, side) && !floor.has_wall(side)
    }
}

impl WallTally {
    /// Nothing that one of `others` explains counts as saved.
    pub(crate) fn of(fit: &BlockFit, others: &[BlockFit]) -> Self {
        let trial = fit.trial;
        if !trial.has_walls() {
            return Self::default();
        }
        let mut changed = ChangedEdges::default();
        for side in edges(fit.area, None) {
            let landed = trial.motion.side(side);
            let is_wall = trial.from.had_wall(side);
            let is_on_border = !fit.area.contains(side.beyond());
            let is_lifted = trial.is_on_one_floor() && is_edge_of(fit.area, landed);
            if is_wall || is_lifted || !is_on_border {
                changed.add(trial.to, landed, is_wall, others);
            }
        }
        for side in trial.gap_edges(fit.area) {
            changed.add(trial.from, side, false, others);
        }
        let edits = |edges| count_strokes(edges).div_ceil(STROKES_PER_EDIT) as i64;
        Self {
            saved: edits(&changed.drawn) + edits(&changed.rubbed_out),
            undone: edits(&changed.undone),
        }
    }
}

impl ChangedEdges {
    /// `is_wall` is how the block leaves the edge.
    fn add(&mut self, floor: &FloorVersions, side: Side, is_wall: bool, others: &[BlockFit]) {
        let side = side.as_stored();
        let credit = credit(floor, side, is_wall);
        if credit < 0 {
            self.undone.insert(side);
        } else if credit > 0 && !others.iter().any(|other| other.explains_wall(floor, side)) {
            let edges = if is_wall { &mut self.drawn } else { &mut self.rubbed_out };
            edges.insert(side);
        }
    }
}

fn count_strokes(edges: &FxHashSet<Side>) -> usize {
    edges.iter().filter(|side| starts_stroke(**side, |side| edges.contains(&side))).count()
}

/// The credit for an edge on which the motion would have left a wall, or none. An edge that is now
/// beside rock shows nothing.
fn credit(floor: &FloorVersions, side: Side, is_wall: bool) -> i64 {
    let had_wall = floor.had_wall(side);
    if had_wall == is_wall || side.squares().iter().any(|square| floor.new_at(*square).is_none()) {
        0
    } else if floor.has_wall(side) == is_wall {
        WALL_CREDIT
    } else {
        -WALL_CREDIT
    }
}

pub(crate) fn is_edge_of(area: Rect, side: Side) -> bool {
    area.contains(side.square) || area.contains(side.beyond())
}

/// The edges of `area` that are not edges of `except`. Each comes once, as a side of a square of
/// `area`.
pub(crate) fn edges(area: Rect, except: Option<Rect>) -> impl Iterator<Item = Side> {
    let parts = except.map_or(vec![area], |except| area.without(except));
    let squares = parts.into_iter().flat_map(Rect::squares);
    squares.flat_map(|square| Direction::ALL.map(|direction| square.side(direction))).filter(
        move |side| {
            let is_its_turn = *side == side.as_stored() || !area.contains(side.beyond());
            is_its_turn && except.is_none_or(|except| !except.contains(side.beyond()))
        },
    )
}

//! Finds the smallest rectangle for which a motion has most credit.

use std::cmp::Reverse;

use super::clues::Clue;
use super::tally::EditTally;
use super::trial::{Gap, Trial};
use crate::edit::Turn;
use crate::sheet::{Direction, Rect, Square};

/// How far the search moves a rectangle's sides at a time. Outward is positive.
const STEPS: [i32; 4] = [-1, 1, -3, 3];

/// How far beyond a side it looks for more that has moved. What lies further off is still in the
/// block's reach.
const LONGEST_STRETCH: usize = 32;

/// A motion tried on one rectangle of the old floor.
#[derive(Clone, Copy)]
pub struct BlockFit<'a> {
    pub trial: Trial<'a>,
    pub area: Rect,
    landing_credit: i64,
    pub gap: Gap,
}

/// One fit for each group of clues that can be in one rectangle. One that `is_outdone` from the
/// start is left rough.
pub fn fits<'a>(
    trial: Trial<'a>,
    clues: &[Clue],
    is_outdone: impl Fn(&BlockFit) -> bool,
) -> Vec<BlockFit<'a>> {
    // Some of the squares round a corner may lie outside the block.
    let narrowed = |clue: &Clue| {
        let area =
            Rect::around(clue.area.squares().filter(|square| trial.square_credit(*square) > 0));
        Clue { area: area.unwrap_or(clue.area), ..*clue }
    };
    let mut left: Vec<Clue> = clues.iter().map(narrowed).collect();
    let mut found = Vec::new();
    while !left.is_empty() && !trial.budget.is_spent() {
        let mut area = gather(trial, &mut left);
        let votes: usize =
            left.iter().filter(|clue| area.holds(clue.area)).map(|clue| clue.votes).sum();
        let rough = BlockFit::of(trial, area);
        // The edges of a narrow block may cut through all of its corners but one.
        let promising =
            if votes > 1 { Some(rough) } else { rough.followed_up(left[0].is_of_a_thing) };
        if let Some(rough) = promising {
            let fit = if is_outdone(&rough) { rough } else { rough.refined() };
            area = area.union(fit.area);
            found.push(fit);
        }
        left.retain(|clue| !area.holds(clue.area));
    }
    found
}

/// Starts from the first clue, and takes in each other one that adds more credit than the squares
/// between them cost.
fn gather(trial: Trial, clues: &mut [Clue]) -> Rect {
    let mut area = clues[0].area;
    clues.sort_by_key(|clue| clue.area.first.distance(area.first));
    trial.budget.spend(clues.len());
    for clue in clues {
        let wider = area.union(clue.area);
        if wider != area
            && !trial.budget.is_spent()
            && credit_added(trial, area, wider).is_some_and(|it| it > 0)
        {
            area = wider;
        }
    }
    area
}

/// The smallest rectangle round `area` that the motion takes to itself, if there is one.
fn orbit(trial: Trial, mut area: Rect) -> Option<Rect> {
    for _ in 0..3 {
        area = area.union(trial.motion.rect(area));
    }
    (trial.is_on_one_floor() && trial.motion.rect(area) == area).then_some(area)
}

/// The credit for the landing of the squares that `wider` has and `area` has not. `None` if it is
/// hopeless.
fn credit_added(trial: Trial, area: Rect, wider: Rect) -> Option<i64> {
    // About what a corridor costs that was dug again, right across the block.
    let least = -3 * i64::from(area.size().width + area.size().height) - 24;
    wider.without(area).into_iter().map(|part| trial.landing_credit_above(part, least)).sum()
}

impl<'a> BlockFit<'a> {
    pub fn of(trial: Trial<'a>, area: Rect) -> Self {
        let landing_credit = trial.landing_credit(area);
        Self { trial, area, landing_credit, gap: trial.gap(area) }
    }

    pub fn credit(&self) -> i64 {
        self.landing_credit + self.gap.credit
    }

    /// Where the block now is.
    pub fn landing(&self) -> Rect {
        self.trial.motion.rect(self.area)
    }

    pub fn is_shift(&self) -> bool {
        self.trial.motion.turn == Turn::NONE
    }

    /// Whether it is only a shift, or only a flip or a turn, which the editor makes with the top
    /// left corner held still.
    pub fn is_one_command(&self) -> bool {
        let is_in_place = self.trial.is_on_one_floor() && self.landing().first == self.area.first;
        self.is_shift() || is_in_place
    }

    /// The greater is the better explanation.
    pub fn merit(&self) -> impl Ord + use<> {
        (self.credit(), self.is_one_command(), Reverse(self.area.size().area()))
    }

    fn resized(&self, area: Rect) -> Option<Self> {
        let added = credit_added(self.trial, self.area, area)?;
        let removed: i64 =
            self.area.without(area).into_iter().map(|part| self.trial.landing_credit(part)).sum();
        Some(Self {
            area,
            landing_credit: self.landing_credit + added - removed,
            gap: self.trial.gap(area),
            ..*self
        })
    }

    /// What the fit of a lone clue leads to. One clue is often chance, so this must show more than
    /// a fit with two.
    fn followed_up(self, is_of_a_thing: bool) -> Option<Self> {
        let is_near =
            |area: &Rect| area.size().width.max(area.size().height) <= LONGEST_STRETCH as i32;
        let in_place = self.in_place().filter(is_near).and_then(|area| self.resized(area));
        if let Some(fit) = in_place.map(Self::stretched_all_round)
            && fit.credit() > self.landing_credit
        {
            return Some(fit);
        }
        if !is_of_a_thing {
            return None;
        }
        // A chest that was moved to a new niche also looks like a block: some floor, with the chest
        // on it.
        let fit = self.stretched_all_round().best_nearby();
        let least_lead = if fit.gap.credit > 0 { 1 } else { 2 };
        if EditTally::of(&fit, &[]).lead() >= least_lead { Some(fit) } else { None }
    }

    fn stretched_all_round(self) -> Self {
        let mut best = self;
        for side in Direction::ALL {
            best = best.or_better(best.stretched(side));
        }
        best
    }

    fn refined(self) -> Self {
        let best = self.best_nearby();
        // A block that was turned in place may be much larger than its clues, and fit badly until
        // it is whole.
        let whole = orbit(self.trial, self.area).filter(|whole| !best.area.holds(*whole));
        match whole.and_then(|whole| best.resized(whole)).map(Self::best_nearby) {
            Some(other) if other.merit() > best.merit() => other,
            _ => best,
        }
    }

    /// Moves the sides for as long as that makes the fit better.
    fn best_nearby(self) -> Self {
        let mut best = self;
        loop {
            let start = best.area;
            if let Some(area) = best.in_place() {
                best = best.or_better(area);
            }
            best = best.stretched_all_round();
            for step in STEPS {
                for sides in 1..16 {
                    if let Some(area) = with_sides_moved(best.area, sides, step) {
                        best = best.or_better(area);
                    }
                }
            }
            if best.area == start {
                return best;
            }
        }
    }

    /// Its rectangle, out to the last row or column on one side that adds credit before any takes
    /// some away. The far wall of a bare room may have left no clue, and there is nothing on the
    /// way to it.
    fn stretched(&self, side: Direction) -> Rect {
        let mut area = self.area;
        let mut strip = area.side(side);
        for _ in 0..LONGEST_STRETCH {
            strip = strip.shifted(side.offset());
            match self.trial.landing_credit(strip) {
                0 => {}
                1.. => area = area.union(strip),
                _ => break,
            }
        }
        area
    }

    fn or_better(self, area: Rect) -> Self {
        if area == self.area || self.trial.budget.is_spent() {
            return self;
        }
        match self.resized(area) {
            Some(other) if other.merit() > self.merit() => other,
            _ => self,
        }
    }

    /// The smallest rectangle round its own that the motion flips or turns in place, if there is
    /// one.
    fn in_place(&self) -> Option<Rect> {
        let motion = self.trial.motion;
        let mut area = self.area;
        for _ in 0..3 {
            let corner = area.union(motion.rect(area)).first;
            area = area.union(Rect::of(corner)).union(Rect::of(motion.inverse().square(corner)));
        }
        let is_in_place = self.trial.is_on_one_floor() && motion.rect(area).first == area.first;
        is_in_place.then_some(area)
    }
}

/// `sides` has a bit for each direction. `None` if no square would be left.
fn with_sides_moved(area: Rect, sides: u8, step: i32) -> Option<Rect> {
    let [north, east, south, west] =
        Direction::ALL.map(|side| if sides >> side as u8 & 1 == 1 { step } else { 0 });
    let first = Square::new(area.first.x - west, area.first.y - north);
    let last = Square::new(area.last.x + east, area.last.y + south);
    (first.x <= last.x && first.y <= last.y).then_some(Rect { first, last })
}

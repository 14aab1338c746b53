//! Finds the smallest area for which a motion has most credit.
//!
//! The clues that can lie in one area are gathered into a **rough** fit. That is then **refined**
//! by moving its sides for as long as its merit grows. A flip or a turn is **in place** if the
//! landing has the same top left square as the area, which is how the editor makes it.

use std::cmp::Reverse;

use super::clues::Clue;
use super::landmarks::Landmark;
use super::tally::EditTally;
use super::trial::{Gap, Trial, mismatch};
use super::versions::FloorVersions;
use crate::edit::Turn;
use crate::sheet::{Direction, Rect, Square};

/// How many squares refining moves an area's sides at a time. Outward is positive.
const STEPS: [i32; 4] = [-1, 1, -3, 3];

/// How far beyond a side the search looks for more that has moved. What lies further off may still
/// be in the block's reach.
const LONGEST_STRETCH: i32 = 32;

/// A motion tried on one area of the old floor.
#[derive(Clone, Copy)]
pub(crate) struct BlockFit<'a> {
    pub trial: Trial<'a>,
    pub area: Rect,
    landing_credit: i64,
    pub gap: Gap,
}

/// How good an explanation a fit is. The greater is the better, and the fields count in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merit {
    credit: i64,
    is_one_command: bool,
    squares: Reverse<usize>,
}

/// One fit for each group of clues that can lie in one area. A rough fit that `is_outdone` is not
/// refined.
pub(crate) fn fits<'a>(
    trial: Trial<'a>,
    clues: &[Clue],
    is_outdone: impl Fn(&BlockFit) -> bool,
) -> Vec<BlockFit<'a>> {
    let mut unused: Vec<Clue> = clues.iter().map(|clue| narrowed(trial, *clue)).collect();
    let mut found = Vec::new();
    while !unused.is_empty() && !trial.budget.is_spent() {
        let mut area = gather(trial, &mut unused);
        let gathered = unused.iter().filter(|clue| area.holds(clue.area));
        let votes: usize = gathered.map(|clue| clue.votes).sum();
        let rough = BlockFit::of(trial, area);
        // One vote may be all that a real block has, since the edges of a narrow block may cut
        // through all its other corners.
        let promising = if votes > 1 { Some(rough) } else { rough.follow_lone_clue(&unused[0]) };
        if let Some(rough) = promising {
            let fit = if is_outdone(&rough) { rough } else { rough.refined() };
            area = area.union(fit.area);
            found.push(fit);
        }
        unused.retain(|clue| !area.holds(clue.area));
    }
    found
}

/// Some squares of a corner may lie outside the block. This cuts a clue down to the squares that
/// earn credit, if any do.
fn narrowed(trial: Trial, clue: Clue) -> Clue {
    let earning = clue.area.squares().filter(|square| trial.square_credit(*square) > 0);
    Clue { area: Rect::around(earning).unwrap_or(clue.area), ..clue }
}

/// Starts from the first clue, and takes in each other clue that adds more credit than the squares
/// between them cost. It leaves the clues sorted by their distance from the first.
fn gather(trial: Trial, clues: &mut [Clue]) -> Rect {
    let mut area = clues[0].area;
    clues.sort_by_key(|clue| clue.area.first.distance(area.first));
    trial.budget.spend(clues.len());
    for clue in clues {
        let wider = area.union(clue.area);
        if wider != area
            && !trial.budget.is_spent()
            && credit_added(trial, area, wider).is_some_and(|credit| credit > 0)
        {
            area = wider;
        }
    }
    area
}

/// The landing credit of the squares that `resized` has and `area` has not. It is `None` if that is
/// hopelessly low, or if the budget runs out.
fn credit_added(trial: Trial, area: Rect, resized: Rect) -> Option<i64> {
    // This is about the cost of a corridor that was dug again, right across the block.
    let least = -3 * i64::from(area.size().width + area.size().height) - 24;
    let mut added = 0;
    for part in resized.without(area) {
        added += trial.landing_credit_above(part, least)?;
    }
    Some(added + trial.wall_credit(resized, Some(area)))
}

impl<'a> BlockFit<'a> {
    pub(crate) fn of(trial: Trial<'a>, area: Rect) -> Self {
        let landing_credit = trial.landing_credit(area) + trial.wall_credit(area, None);
        let gap = trial.gap(area);
        Self { trial, area, landing_credit, gap }
    }

    pub(crate) fn credit(&self) -> i64 {
        self.landing_credit + self.gap.credit
    }

    pub(crate) fn merit(&self) -> Merit {
        Merit {
            credit: self.credit(),
            is_one_command: self.is_one_command(),
            squares: Reverse(self.area.size().area()),
        }
    }

    pub(crate) fn landing(&self) -> Rect {
        self.trial.motion.rect(self.area)
    }

    pub(crate) fn is_shift(&self) -> bool {
        self.trial.motion.turn == Turn::NONE
    }

    /// Whether the motion is only a shift, or only a flip or a turn in place.
    pub(crate) fn is_one_command(&self) -> bool {
        self.is_shift() || self.trial.is_in_place(self.area)
    }

    /// Whether the area or the landing has any of these squares of `floor`.
    pub(crate) fn touches(&self, floor: &FloorVersions, squares: Rect) -> bool {
        self.starts_on(floor, squares) || self.lands_on(floor, squares)
    }

    /// Whether the two fits have a square in common, in their areas or their landings.
    pub(crate) fn overlaps(&self, other: &BlockFit) -> bool {
        self.touches(other.trial.from, other.area) || self.touches(other.trial.to, other.landing())
    }

    /// Whether the two fits start on the same square, or land on the same square. It is no
    /// collision if one lands where the other started.
    pub(crate) fn collides_with(&self, other: &BlockFit) -> bool {
        self.starts_on(other.trial.from, other.area)
            || self.lands_on(other.trial.to, other.landing())
    }

    fn starts_on(&self, floor: &FloorVersions, squares: Rect) -> bool {
        self.trial.from.is(floor) && self.area.overlaps(squares)
    }

    fn lands_on(&self, floor: &FloorVersions, squares: Rect) -> bool {
        self.trial.to.is(floor) && self.landing().overlaps(squares)
    }

    /// Whether the block leaves a square as the new floor has it, or at least nearer to that.
    pub(crate) fn explains_square(&self, floor: &FloorVersions, square: Square) -> bool {
        if self.trial.to.is(floor) && self.landing().contains(square) {
            let origin = self.trial.motion.inverse().square(square);
            return self.trial.square_credit(origin) > 0;
        }
        let is_in_gap = self.trial.from.is(floor) && self.area.contains(square);
        is_in_gap && mismatch(self.gap.fill, floor.new_at(square)) == 0
    }

    pub(crate) fn explains_thing(&self, floor: &FloorVersions, thing: &Landmark) -> bool {
        self.trial.from.is(floor)
            && self.area.contains(thing.at)
            && self.trial.edits_saved_on(thing) > 0
    }
}

/// Refining.
impl BlockFit<'_> {
    /// Grows the rough fit of a single clue. One clue is often chance, so the result is `None`
    /// unless the larger area gives more evidence.
    fn follow_lone_clue(self, clue: &Clue) -> Option<Self> {
        if let Some(area) = self.area_turned_in_place()
            && area.size().width.max(area.size().height) <= LONGEST_STRETCH
            && let Some(in_place) = self.resized(area)
        {
            let fit = in_place.stretched_all_round();
            if fit.credit() > self.landing_credit {
                return Some(fit);
            }
        }
        if !clue.is_of_a_thing {
            return None;
        }
        // A chest that was moved to a new niche also looks like a block: some floor, with the chest
        // on it. So a fit whose gap shows nothing must save one more edit.
        let fit = self.stretched_all_round().best_nearby();
        let least_lead = if fit.gap.credit > 0 { 1 } else { 2 };
        if EditTally::of(&fit).lead() >= least_lead { Some(fit) } else { None }
    }

    fn refined(self) -> Self {
        let best = self.best_nearby();
        // A block that was turned in place may be much larger than its clues, and may fit badly
        // until its area is whole.
        if let Some(area) = self.area_that_lands_on_itself()
            && !best.area.holds(area)
            && let Some(whole) = best.resized(area)
        {
            return best.or_better(whole.best_nearby());
        }
        best
    }

    /// Moves the sides for as long as that makes the fit better.
    fn best_nearby(self) -> Self {
        let mut best = self;
        loop {
            let start = best.area;
            if let Some(area) = best.area_turned_in_place() {
                best = best.try_area(area);
            }
            best = best.stretched_all_round();
            for step in STEPS {
                for sides in SideSet::all_but_empty() {
                    if let Some(area) = sides.moved(best.area, step) {
                        best = best.try_area(area);
                    }
                }
            }
            if best.area == start {
                return best;
            }
        }
    }

    fn stretched_all_round(self) -> Self {
        let mut best = self;
        for side in Direction::ALL {
            let area = best.stretched_area(side);
            best = best.try_area(area);
        }
        best
    }

    /// The area, stretched on one side to the last row or column that adds credit before any takes
    /// credit away. This finds the far wall of a bare room, which may have left no clue.
    fn stretched_area(&self, side: Direction) -> Rect {
        let mut area = self.area;
        let mut strip = area.side(side);
        for _ in 0..LONGEST_STRETCH {
            let previous = strip;
            strip = strip.shifted(side.offset());
            let credit =
                self.trial.landing_credit(strip) + self.trial.wall_credit(strip, Some(previous));
            if credit < 0 {
                break;
            }
            if credit > 0 {
                area = area.union(strip);
            }
        }
        area
    }

    /// The fit on `area` if that is better, and otherwise this fit.
    fn try_area(self, area: Rect) -> Self {
        if area == self.area || self.trial.budget.is_spent() {
            return self;
        }
        match self.resized(area) {
            Some(other) => self.or_better(other),
            None => self,
        }
    }

    fn or_better(self, other: Self) -> Self {
        if other.merit() > self.merit() { other } else { self }
    }

    /// The same motion on another area, or `None` if that is hopeless. The landing credit is worked
    /// out again only for the squares that are added or removed.
    fn resized(&self, area: Rect) -> Option<Self> {
        let mut landing_credit = self.landing_credit + credit_added(self.trial, self.area, area)?;
        for removed in self.area.without(area) {
            landing_credit -= self.trial.landing_credit(removed);
        }
        landing_credit -= self.trial.wall_credit(self.area, Some(area));
        let gap = self.trial.gap(area);
        Some(Self { trial: self.trial, area, landing_credit, gap })
    }

    /// The smallest rectangle round the area that the motion flips or turns in place, if any does.
    fn area_turned_in_place(&self) -> Option<Rect> {
        let motion = self.trial.motion;
        let mut area = self.area;
        for _ in 0..3 {
            // The top left square must be in the area, and so must the square that lands on it.
            let top_left = area.union(motion.rect(area)).first;
            let its_origin = motion.inverse().square(top_left);
            area = area.union(Rect::of(top_left)).union(Rect::of(its_origin));
        }
        if self.trial.is_in_place(area) { Some(area) } else { None }
    }

    /// The smallest rectangle round the area that is its own landing, if any is.
    fn area_that_lands_on_itself(&self) -> Option<Rect> {
        let motion = self.trial.motion;
        let mut area = self.area;
        // A fourth quarter turn would bring every square back.
        for _ in 0..3 {
            area = area.union(motion.rect(area));
        }
        if self.trial.is_on_one_floor() && motion.rect(area) == area { Some(area) } else { None }
    }
}

/// Some of a rectangle's four sides, with one bit for each [`Direction`].
#[derive(Clone, Copy)]
struct SideSet(u8);

impl SideSet {
    fn all_but_empty() -> impl Iterator<Item = Self> {
        (0b0001..=0b1111).map(Self)
    }

    fn contains(self, side: Direction) -> bool {
        self.0 & (1 << side as u8) != 0
    }

    /// `area` with these sides moved outward by `step`, or `None` if no square would be left.
    fn moved(self, area: Rect, step: i32) -> Option<Rect> {
        let step_of = |side| if self.contains(side) { step } else { 0 };
        let Rect { mut first, mut last } = area;
        first.y -= step_of(Direction::North);
        last.x += step_of(Direction::East);
        last.y += step_of(Direction::South);
        first.x -= step_of(Direction::West);
        if first.x <= last.x && first.y <= last.y { Some(Rect { first, last }) } else { None }
    }
}

//! Finds the blocks that were shifted, flipped or turned as one, such as a house with its furniture.
//!
//! A file does not say that a block moved, or how large it was. So the search goes by what the edits would have been:
//!
//! 1. Corners and things that left one place and appeared in another vote for motions (`clues`).
//! 2. Each motion gets the smallest rectangle that explains most (`trial`, `fit`).
//! 3. A block counts if it saves edits, and is sure if it saves several and has no rival that saves as many (`tally`).
//! 4. The squares round it that would look the same either way are in its reach (`reach`).
//!
//! For example, a hut's doorway has gone from its south wall to its west wall, the door with it, and the bed is in
//! another corner. That is two paints and two moves, or else one turn of the hut. The turn leads by three edits, so it
//! is sure. The street round the hut is in its reach, as far as the first thing that has not moved.

mod clues;
mod fit;
mod reach;
mod tally;
mod trial;
mod versions;

use std::cmp::Reverse;

use self::clues::Candidate;
use self::fit::Fit;
use self::reach::Reach;
use self::tally::Tally;
use self::trial::{Budget, Trial};
use self::versions::FloorVersions;
use super::Pairing;
use crate::edit::{Motion, Turn, tied_floors};
use crate::sheet::{FloorKey, Rect, Square};

/// How many squares the search may look at, and how many more for each square that was redrawn.
const LEAST_BUDGET: usize = 20_000_000;
const BUDGET_PER_SQUARE: usize = 40;
/// A fit of more squares than this is slow to refine.
const LARGE_BLOCK: usize = 400;

/// A block that was moved, or may have been. Floors and squares are those of the old sheet.
#[derive(Debug, Clone)]
pub struct Block {
    pub from: FloorKey,
    /// `None` if it went to a new floor, or if the search gave up before it found out where.
    pub to: Option<FloorKey>,
    /// The squares that it must have held.
    pub area: Rect,
    pub motion: Motion,
    /// False if plain edits or another motion would explain the change about as well.
    pub is_sure: bool,
    reach: Reach,
}

impl Block {
    pub fn landing(&self) -> Rect {
        self.motion.rect(self.area)
    }

    pub fn may_have_held(&self, square: Square) -> bool {
        self.reach.contains(square)
    }
}

/// A fit that counts as a block.
struct Chosen<'a> {
    fit: Fit<'a>,
    tally: Tally,
    is_sure: bool,
}

impl Pairing<'_> {
    /// The sure ones do not overlap each other, neither where they were nor where they are.
    pub fn moved_blocks(&self) -> Vec<Block> {
        let floors = FloorVersions::all(self);
        let redrawn: usize = floors.iter().flat_map(|floor| &floor.redrawn).map(|run| run.size().area()).sum();
        let budget = Budget::of(LEAST_BUDGET + BUDGET_PER_SQUARE * redrawn);
        let candidates = clues::candidates(&floors);
        let fits = fit_all(&floors, &candidates.list, &budget);
        let has_given_up = candidates.is_cut_short || budget.is_spent();
        let mut chosen = choose(fits);
        self.add_other_floors(&floors, &mut chosen);
        let mut blocks: Vec<Block> = chosen.iter().filter_map(Chosen::to_block).collect();
        if has_given_up {
            blocks.extend(floors.iter().filter_map(|floor| unsearched(floor, &chosen)));
        }
        blocks
    }

    /// Settles the floors whose growth was in doubt only because of a block.
    pub fn line_up_by(&mut self, blocks: &[Block]) {
        // With a floor more or less, the doubt may be about which floor is which.
        if self.old.floors.len() != self.new.floors.len() {
            return;
        }
        for pair in self.floors.iter_mut().filter(|pair| !pair.is_sure) {
            let Some((old, new)) = self.old.floor(pair.old).zip(self.new.floor(pair.new)) else { continue };
            // Where everything went with one block, it does not matter on which side the floor grew.
            let is_whole = |block: &Block| {
                let things = self.old.things_on(pair.old).map(|(_, thing)| thing.at);
                old.ends_of_open_runs().chain(things).all(|square| block.may_have_held(square))
            };
            // Nor does it where one part has shifted against the rest by just as much as the floor grew.
            let growth = new.bounds().last - old.bounds().last;
            let is_one_part = |Block { motion: Motion { turn, shift }, .. }: &Block| {
                *turn == Turn::NONE && (shift.x.abs(), shift.y.abs()) == (growth.x.abs(), growth.y.abs())
            };
            let mut own = blocks.iter().filter(|it| it.is_sure && it.from == pair.old && it.to == Some(pair.old));
            pair.is_sure = own.any(|block| is_whole(block) || is_one_part(block));
        }
    }

    /// A selection may take in several floors, and some of them may show little or nothing of its motion.
    fn add_other_floors<'a>(&self, floors: &'a [FloorVersions<'a>], chosen: &mut Vec<Chosen<'a>>) {
        for index in 0..chosen.len() {
            let Chosen { fit: first, is_sure, .. } = chosen[index];
            if floors.len() == 1 || !first.trial.is_on_one_floor() {
                continue;
            }
            let tied = tied_floors(self.new, first.trial.from.new.handle);
            for floor in floors.iter().filter(|floor| !std::ptr::eq(*floor, first.trial.from)) {
                let fit = Fit::of(Trial { from: floor, to: floor, ..first.trial }, first.area);
                let tally = Tally::of(&fit, &[]);
                let is_shown = tally.paints + tally.moves > 0;
                let is_possible =
                    || tied.contains(&floor.new.handle) && first.area.squares().any(|it| floor.was(it).is_some());
                if tally.undone > 0 || !(is_shown || is_possible()) {
                    continue;
                }
                let mut rivals = chosen.iter().filter(|other| overlap(&other.fit, &fit));
                if !rivals.any(|other| other.is_sure || other.tally.lead() > tally.lead()) {
                    let is_sure = is_sure && is_shown && !chosen.iter().any(|other| overlap(&other.fit, &fit));
                    chosen.push(Chosen { fit, tally, is_sure });
                }
            }
        }
    }
}

fn fit_all<'a>(floors: &'a [FloorVersions<'a>], candidates: &[Candidate], budget: &'a Budget) -> Vec<(Fit<'a>, Tally)> {
    let mut fits = Vec::new();
    // The convincing fits so far, each with how many clues its motion had.
    let mut leaders: Vec<(Fit, usize)> = Vec::new();
    for Candidate { from, to, motion, clues } in candidates {
        if budget.is_spent() {
            break;
        }
        let trial = Trial { from: &floors[*from], to: &floors[*to], motion: *motion, budget };
        // A large block makes thousands of chance matches within itself.
        let is_outvoted = |area: Rect| {
            leaders.iter().any(|(leader, votes)| {
                *votes > 3 * clues.len()
                    && covers(leader, trial.from, area)
                    && covers(leader, trial.to, motion.rect(area))
            })
        };
        let open: Vec<_> = clues.iter().copied().filter(|clue| !is_outvoted(clue.area)).collect();
        let is_outdone = |fit: &Fit| {
            let is_far_ahead = |(leader, _): &(Fit, usize)| overlap(leader, fit) && leader.credit() > 2 * fit.credit();
            fit.area.size().area() > LARGE_BLOCK && leaders.iter().any(is_far_ahead)
        };
        for fit in fit::fits(trial, &open, is_outdone) {
            let tally = Tally::of(&fit, &[]);
            if tally.is_convincing() {
                leaders.push((fit, clues.iter().filter(|clue| clue.area.intersection(fit.area).is_some()).count()));
            }
            if tally.lead() > 0 {
                fits.push((fit, tally));
            }
        }
    }
    fits
}

/// Takes the fits from the best down. A later one counts if it explains something more, or the same just as well.
fn choose(mut fits: Vec<(Fit, Tally)>) -> Vec<Chosen> {
    fits.sort_by_key(|(fit, _)| Reverse(fit.merit()));
    let mut chosen: Vec<Chosen> = Vec::new();
    for (fit, whole) in fits {
        let others: Vec<Fit> = chosen.iter().map(|other| other.fit).filter(|other| overlap(other, &fit)).collect();
        let more = if others.is_empty() { whole } else { Tally::of(&fit, &others) };
        let is_new = more.lead() > 0;
        let mut is_rival = false;
        for other in chosen.iter_mut().filter(|other| overlap(&other.fit, &fit)) {
            let is_in_the_way = if is_new { collide(&other.fit, &fit) } else { is_as_good(&fit, whole, more, other) };
            if is_in_the_way {
                other.is_sure = false;
                is_rival = true;
            }
        }
        if is_new || is_rival {
            chosen.push(Chosen { fit, tally: whole, is_sure: !is_rival && more.is_convincing() });
        }
    }
    chosen
}

/// Whether a fit is as good an explanation as one with no less credit. `more` is what it alone explains.
fn is_as_good(fit: &Fit, whole: Tally, more: Tally, other: &Chosen) -> bool {
    let has_an_edge = more.paints + more.moves > 0 || (fit.is_one_command() && !other.fit.is_one_command());
    fit.trial.motion != other.fit.trial.motion
        && whole.saving() >= other.tally.saving()
        && (has_an_edge || fit.credit() == other.fit.credit())
}

/// Whether a block was or is on any of these squares.
fn covers(fit: &Fit, floor: &FloorVersions, area: Rect) -> bool {
    (std::ptr::eq(fit.trial.from, floor) && fit.area.intersection(area).is_some())
        || (std::ptr::eq(fit.trial.to, floor) && fit.landing().intersection(area).is_some())
}

fn overlap(one: &Fit, other: &Fit) -> bool {
    covers(one, other.trial.from, other.area) || covers(one, other.trial.to, other.landing())
}

/// Whether they take the same square, or land on the same square. One may land where the other was.
fn collide(one: &Fit, other: &Fit) -> bool {
    (std::ptr::eq(one.trial.from, other.trial.from) && one.area.intersection(other.area).is_some())
        || (std::ptr::eq(one.trial.to, other.trial.to) && one.landing().intersection(other.landing()).is_some())
}

impl Chosen<'_> {
    fn to_block(&self) -> Option<Block> {
        let Fit { trial, area, .. } = self.fit;
        let to = trial.to.old.map(|floor| floor.handle);
        // Things that moved together, with no square redrawn, are just what `move` does.
        let is_of_things = self.fit.is_shift() && self.tally.paints == 0 && self.tally.moves > 1;
        Some(Block {
            from: trial.from.old?.handle,
            to,
            area,
            motion: trial.motion,
            is_sure: self.is_sure && to.is_some(),
            reach: if is_of_things { Reach::of_area(area) } else { Reach::of_fit(&self.fit) },
        })
    }
}

/// After a search that gave up, a block may be anywhere among the walls and things that moved and are not explained.
fn unsearched(floor: &FloorVersions, chosen: &[Chosen]) -> Option<Block> {
    let mut squares = Vec::new();
    for square in floor.redrawn.iter().map(|run| run.first) {
        let is_wall = floor.was(square).is_some() != floor.now(square).is_some();
        if is_wall && !chosen.iter().any(|block| block.fit.accounts_for_square(floor, square)) {
            squares.push(square);
        }
    }
    for thing in floor.old_things.iter().filter(|thing| !floor.has_kept(thing)) {
        if !chosen.iter().any(|block| block.fit.accounts_for_thing(floor, thing)) {
            squares.push(thing.at);
        }
    }
    let area = Rect::around(squares)?;
    let from = floor.old?.handle;
    Some(Block { from, to: None, area, motion: Motion::default(), is_sure: false, reach: Reach::of_area(area) })
}

//! Finds the blocks that were shifted, flipped or turned as one, such as a house with its
//! furniture.
//!
//! A file does not say that a block moved, or how large it was. So the search goes by what the
//! edits would have been:
//!
//! 1. Corners and things that left one place and appeared in another vote for motions (`clues`).
//! 2. Each motion gets the smallest rectangle that explains most (`trial`, `fit`).
//! 3. A block counts if it saves edits, and is sure if it saves several and has no rival that saves
//!    as many (`tally`, `choice`).
//! 4. The squares round it that would look the same either way are in its reach (`reach`).
//!
//! For example, a hut's doorway has gone from its south wall to its west wall, the door with it,
//! and the bed is in another corner. That is two paints and two moves, or else one turn of the hut.
//! The turn leads by three edits, so it is sure. The street round the hut is in its reach, as far
//! as the first thing that has not moved.

mod choice;
mod clues;
mod fit;
mod lining_up;
mod reach;
mod tally;
mod trial;
mod versions;

use self::choice::{Chosen, add_on_other_floor, choose, covers, overlap};
use self::clues::VotedMotion;
use self::fit::BlockFit;
use self::reach::BlockReach;
use self::tally::EditTally;
use self::trial::{SquareBudget, Trial};
use self::versions::FloorVersions;
use super::Pairing;
use crate::edit::{Motion, tied_floors};
use crate::sheet::{FloorKey, Rect, Square};

/// How many squares the search may look at, and how many more for each square that was redrawn.
const LEAST_BUDGET: usize = 20_000_000;
const BUDGET_PER_SQUARE: usize = 40;
/// A fit of more squares than this is slow to refine.
const LARGE_BLOCK: usize = 400;

/// A block that was moved, or may have been. Floors and squares are those of the old sheet.
#[derive(Debug, Clone)]
pub struct MovedBlock {
    pub from: FloorKey,
    /// `None` if it went to a new floor, or if the search gave up before it found out where.
    pub to: Option<FloorKey>,
    /// The squares that it must have held.
    pub area: Rect,
    pub motion: Motion,
    /// False if plain edits or another motion would explain the change about as well.
    pub is_sure: bool,
    reach: BlockReach,
}

impl MovedBlock {
    pub fn landing(&self) -> Rect {
        self.motion.rect(self.area)
    }

    pub fn may_have_held(&self, square: Square) -> bool {
        self.reach.contains(square)
    }
}

impl Pairing<'_> {
    /// The sure ones do not overlap each other, neither where they were nor where they are.
    fn moved_blocks(&self) -> Vec<MovedBlock> {
        let floors = FloorVersions::all(self);
        let redrawn: usize =
            floors.iter().flat_map(|floor| &floor.redrawn).map(|run| run.size().area()).sum();
        let budget = SquareBudget::of(LEAST_BUDGET + BUDGET_PER_SQUARE * redrawn);
        let candidates = clues::candidates(&floors);
        let fits = fit_all(&floors, &candidates.list, &budget);
        let mut chosen = choose(fits);
        self.add_other_floors(&floors, &mut chosen);
        let mut blocks: Vec<MovedBlock> = chosen.iter().filter_map(Chosen::to_block).collect();
        if candidates.is_cut_short || budget.is_spent() {
            blocks.extend(floors.iter().filter_map(|floor| unsearched(floor, &chosen)));
        }
        blocks
    }

    /// A selection may take in several floors, and some of them may show little or nothing of its
    /// motion.
    fn add_other_floors<'a>(&self, floors: &'a [FloorVersions<'a>], chosen: &mut Vec<Chosen<'a>>) {
        let mut firsts: Vec<(BlockFit, bool)> =
            chosen.iter().map(|block| (block.fit, block.is_sure)).collect();
        firsts.retain(|(fit, _)| floors.len() > 1 && fit.trial.is_on_one_floor());
        firsts.sort_by_key(|(_, is_sure)| !is_sure);
        for (first, is_sure) in firsts {
            let tied = tied_floors(self.new, first.trial.from.new.handle);
            for floor in floors.iter().filter(|floor| !std::ptr::eq(*floor, first.trial.from)) {
                if first.trial.budget.is_spent() {
                    return;
                }
                let fit = BlockFit::of(Trial { from: floor, to: floor, ..first.trial }, first.area);
                let is_tied = tied.contains(&floor.new.handle);
                add_on_other_floor(fit, is_sure, is_tied, chosen);
            }
        }
    }
}

fn fit_all<'a>(
    floors: &'a [FloorVersions<'a>],
    candidates: &[VotedMotion],
    budget: &'a SquareBudget,
) -> Vec<(BlockFit<'a>, EditTally)> {
    let mut fits = Vec::new();
    // The convincing fits so far, each with how many clues its motion had.
    let mut leaders: Vec<(BlockFit, usize)> = Vec::new();
    for VotedMotion { from, to, motion, clues } in candidates {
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
        let is_outdone = |fit: &BlockFit| {
            let is_far_ahead = |(leader, _): &(BlockFit, usize)| {
                overlap(leader, fit) && leader.credit() > 2 * fit.credit()
            };
            fit.area.size().area() > LARGE_BLOCK && leaders.iter().any(is_far_ahead)
        };
        for fit in fit::fits(trial, &open, is_outdone) {
            let tally = EditTally::of(&fit, &[]);
            if tally.is_convincing() {
                leaders.push((
                    fit,
                    clues.iter().filter(|clue| clue.area.intersection(fit.area).is_some()).count(),
                ));
            }
            if tally.lead() > 0 {
                fits.push((fit, tally));
            }
        }
    }
    fits
}

impl Chosen<'_> {
    fn to_block(&self) -> Option<MovedBlock> {
        let BlockFit { trial, area, .. } = self.fit;
        let to = trial.to.old.map(|floor| floor.handle);
        // Things that moved together, with no square redrawn, are just what `move` does.
        let is_of_things = self.fit.is_shift() && self.tally.paints == 0 && self.tally.moves > 1;
        Some(MovedBlock {
            from: trial.from.old?.handle,
            to,
            area,
            motion: trial.motion,
            is_sure: self.is_sure && to.is_some(),
            reach: if is_of_things {
                BlockReach::of_area(area)
            } else {
                BlockReach::of_fit(&self.fit)
            },
        })
    }
}

/// After a search that gave up, a block may be anywhere among the walls and things that moved and
/// are not explained.
fn unsearched(floor: &FloorVersions, chosen: &[Chosen]) -> Option<MovedBlock> {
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
    Some(MovedBlock {
        from,
        to: None,
        area,
        motion: Motion::default(),
        is_sure: false,
        reach: BlockReach::of_area(area),
    })
}

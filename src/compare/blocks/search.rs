//! Runs the steps of the search for blocks, within a budget.
//!
//! The **budget** is the number of squares that the search may look at. If that runs out, or if
//! there are too many clues to use them all, the search **gives up**. Whatever has moved on a floor
//! and is still unexplained then becomes one block that is not sure.

use super::MovedBlock;
use super::choice::{self, Chosen, TalliedFit};
use super::clues::Clue;
use super::fit::{self, BlockFit};
use super::reach::BlockReach;
use super::tally::EditTally;
use super::trial::{SquareBudget, Trial};
use super::versions::FloorVersions;
use super::votes::{self, VotedMotion};
use crate::compare::Pairing;
use crate::edit::{Motion, tied_floors};
use crate::sheet::{Rect, Sheet};

const LEAST_BUDGET: usize = 20_000_000;
/// What is added to the budget for each square that was redrawn.
const BUDGET_PER_SQUARE: usize = 40;
/// A fit of more squares than this is slow to refine.
const LARGE_BLOCK: usize = 400;

/// The blocks that moved between two sheets. No two sure blocks overlap in their areas, or in their
/// landings.
pub(crate) fn moved_blocks(pairing: &Pairing) -> Vec<MovedBlock> {
    let floors = FloorVersions::all(pairing);
    let redrawn: usize = floors.iter().map(FloorVersions::redrawn_squares).sum();
    let budget = SquareBudget::of(LEAST_BUDGET + BUDGET_PER_SQUARE * redrawn);

    let motions = votes::motions(&floors);
    let fits = fit_all(&floors, &motions.list, &budget);
    let mut chosen = choice::choose(fits);
    add_other_floors(pairing.new, &floors, &mut chosen);

    let mut blocks: Vec<MovedBlock> = chosen.iter().filter_map(to_block).collect();
    if motions.is_cut_short || budget.is_spent() {
        blocks.extend(floors.iter().filter_map(|floor| unexplained_block(floor, &chosen)));
    }
    blocks
}

/// The fits of every motion that save at least one edit.
fn fit_all<'a>(
    floors: &'a [FloorVersions<'a>],
    motions: &[VotedMotion],
    budget: &'a SquareBudget,
) -> Vec<TalliedFit<'a>> {
    let mut fits = Vec::new();
    let mut leaders = Leaders::default();
    for VotedMotion { motion, clues } in motions {
        if budget.is_spent() {
            break;
        }
        let from = &floors[motion.from];
        let to = &floors[motion.to];
        let trial = Trial { from, to, motion: motion.motion, budget };
        let mut useful_clues = clues.clone();
        useful_clues.retain(|clue| !leaders.outvote(trial, clue, clues.len()));
        for fit in fit::fits(trial, &useful_clues, |fit| leaders.outdo(fit)) {
            let tally = EditTally::of(&fit);
            if tally.is_convincing() {
                leaders.add(fit, clues);
            }
            if tally.lead() > 0 {
                fits.push(TalliedFit { fit, tally });
            }
        }
    }
    fits
}

/// The convincing fits that have been found so far. A large block makes thousands of chance matches
/// within itself, and these keep the search from spending its budget on them.
#[derive(Default)]
struct Leaders<'a>(Vec<Leader<'a>>);

struct Leader<'a> {
    fit: BlockFit<'a>,
    /// How many of its motion's clues touch its area.
    clue_count: usize,
}

impl<'a> Leaders<'a> {
    fn add(&mut self, fit: BlockFit<'a>, clues: &[Clue]) {
        let clue_count = clues.iter().filter(|clue| clue.area.overlaps(fit.area)).count();
        self.0.push(Leader { fit, clue_count });
    }

    /// Whether a clue starts and ends within a leader that has far more clues than the `clue_count`
    /// of the clue's own motion.
    fn outvote(&self, trial: Trial, clue: &Clue, clue_count: usize) -> bool {
        self.0.iter().any(|leader| {
            leader.clue_count > 3 * clue_count
                && leader.fit.touches(trial.from, clue.area)
                && leader.fit.touches(trial.to, trial.motion.rect(clue.area))
        })
    }

    /// Whether a fit is large, and so far behind a leader that it is not worth refining.
    fn outdo(&self, fit: &BlockFit) -> bool {
        let is_far_ahead =
            |leader: &Leader| leader.fit.overlaps(fit) && leader.fit.credit() > 2 * fit.credit();
        fit.area.size().area() > LARGE_BLOCK && self.0.iter().any(is_far_ahead)
    }
}

/// A selection may take in several floors, and some of them may show little or nothing of its
/// motion. So each block that stayed on its floor is tried on all the other floors too.
fn add_other_floors<'a>(
    new_sheet: &Sheet,
    floors: &'a [FloorVersions<'a>],
    chosen: &mut Vec<Chosen<'a>>,
) {
    if floors.len() < 2 {
        return;
    }
    let mut originals = chosen.clone();
    originals.retain(|block| block.fit.trial.is_on_one_floor());
    // The sure blocks go first.
    originals.sort_by_key(|block| !block.is_sure);
    for original in originals {
        let BlockFit { trial, area, .. } = original.fit;
        let tied = tied_floors(new_sheet, trial.from.new.handle);
        for floor in floors {
            if floor.is(trial.from) {
                continue;
            }
            if trial.budget.is_spent() {
                return;
            }
            let fit = BlockFit::of(Trial { from: floor, to: floor, ..trial }, area);
            let is_tied = tied.contains(&floor.new.handle);
            choice::add_on_other_floor(fit, &original, is_tied, chosen);
        }
    }
}

/// `None` for a fit that starts on a floor which the old sheet does not have.
fn to_block(chosen: &Chosen) -> Option<MovedBlock> {
    let Chosen { fit, tally, is_sure } = *chosen;
    let from = fit.trial.from.old?.handle;
    let to = fit.trial.to.old.map(|floor| floor.handle);
    // Things that moved together, with no square redrawn, are just what `move` gives. They say
    // nothing about the squares round them.
    let is_only_things = fit.is_shift() && tally.paints == 0 && tally.moves > 1;
    let reach =
        if is_only_things { BlockReach::of_area(fit.area) } else { BlockReach::of_fit(&fit) };
    let is_sure = is_sure && to.is_some();
    Some(MovedBlock { from, to, area: fit.area, motion: fit.trial.motion, is_sure, reach })
}

/// After a search that gave up, a block may be anywhere among the walls and things that have moved
/// and that no chosen block explains.
fn unexplained_block(floor: &FloorVersions, chosen: &[Chosen]) -> Option<MovedBlock> {
    let from = floor.old?.handle;
    let mut squares = Vec::new();
    for run in &floor.redrawn {
        let square = run.first;
        let is_dug_or_filled = floor.old_at(square).is_some() != floor.new_at(square).is_some();
        if is_dug_or_filled && !chosen.iter().any(|block| block.fit.explains_square(floor, square))
        {
            squares.push(square);
        }
    }
    for &side in &floor.redrawn_walls {
        if !chosen.iter().any(|block| block.fit.explains_wall(floor, side)) {
            squares.extend(side.squares());
        }
    }
    for thing in &floor.old_things {
        if !floor.has_kept(thing)
            && !chosen.iter().any(|block| block.fit.explains_thing(floor, thing))
        {
            squares.push(thing.at);
        }
    }
    let area = Rect::around(squares)?;
    let reach = BlockReach::of_area(area);
    Some(MovedBlock { from, to: None, area, motion: Motion::default(), is_sure: false, reach })
}

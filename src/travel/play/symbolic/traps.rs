//! Finds the moves that lead from a winning state to a losing one, and makes one trap of those that
//! come to the same.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fixpoint::Reachable;
use super::model::{PlayState, Transition};
use super::plight::Plight;
use super::sets::Sets;
use super::{BUDGET, Prepared, trap_story};
use crate::sheet::{Name, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::Trap;
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::regions::Regions;
use crate::travel::play::rules::BitChange;

/// The most soft-locks that are listed. Each takes searches of its own to put into words.
const MOST_TRAPS: usize = 8;

#[derive(Default)]
pub(crate) struct FoundTraps {
    pub listed: Vec<Trap>,
    /// Whether there is a trap unlike any of those.
    pub has_more: bool,
}

/// What tells one trap from another.
struct Mistake {
    changes: Vec<BitChange>,
    carriers: Vec<ThingKey>,
    /// The type of key that the door which it enters takes.
    lock: Option<Name>,
    /// `None` if it was too much work to find.
    plight: Option<Rc<Plight>>,
}

/// Works out mistakes, on a budget of its own. Past that, traps are merged only if their moves do
/// the same thing.
struct MistakeFinder<'a> {
    sheet: &'a Prepared<'a>,
    budget: Budget<'a>,
    plights: FxHashMap<PlayState, Option<Rc<Plight>>>,
}

pub(crate) fn find(
    sheet: &Prepared,
    sets: &Sets,
    reachable: &Reachable,
    found: &mut FoundTraps,
) -> Result<(), Stopped> {
    let model = sheet.model;
    let winning = reachable.winning(model)?;
    let mut mistakes = MistakeFinder {
        sheet,
        budget: Budget::new(BUDGET / 2, sheet.cancel),
        plights: FxHashMap::default(),
    };
    // One for each listed trap.
    let mut known: Vec<Mistake> = Vec::new();
    // Each with the number of its trap.
    let mut fatal_moves = Vec::new();
    for (id, transition) in model.transitions.iter().enumerate() {
        let (wins_before, wins_after) =
            (&winning[transition.from.index()], &winning[transition.to.index()]);
        if wins_before.is_false() || wins_after == reachable.at(transition.to) {
            continue;
        }
        let losing = sets.difference(reachable.at(transition.to), wins_after)?;
        let doomed = sets.intersection(wins_before, &sets.preimage(&losing, &transition.ops)?)?;
        let Some(settings) = sets.plainest(&doomed) else { continue };
        // Most moves repeat a mistake, which shows without tracing a play to them.
        let lost = PlayState { region: transition.from, settings }
            .after(model, id)
            .expect("a doomed party can make it");
        let mistake = mistakes.of(transition, lost)?;
        if let Some(number) = known.iter().position(|other| other.is_the_same_as(&mistake)) {
            fatal_moves.push((transition, number));
            continue;
        }
        if found.listed.len() == MOST_TRAPS {
            found.has_more = true;
            break;
        }
        let Some(play) = reachable.play_to(transition.from, &doomed)? else { continue };
        let told = trap_story::shortest_telling(sheet, &play, id, &|settings| {
            sets.contains(&doomed, settings)
        })?;
        let mistake =
            mistakes.of(transition, PlayState::of(&told.after, sheet.machine, sheet.regions))?;
        let number =
            known.iter().position(|other| other.is_the_same_as(&mistake)).unwrap_or(known.len());
        fatal_moves.push((transition, number));
        if number == known.len() {
            found.listed.push(trap_story::trap(
                sheet,
                told,
                transition,
                mistake.plight.as_deref(),
            )?);
            known.push(mistake);
        }
    }
    add_squares(sheet.regions, &fatal_moves, &mut found.listed);
    Ok(())
}

/// Gives each trap the other squares that its moves are made from.
fn add_squares(regions: &Regions, fatal_moves: &[(&Transition, usize)], traps: &mut [Trap]) {
    let mut squares = BTreeSet::new();
    let mut plain_moves = FxHashMap::default();
    for &(transition, number) in fatal_moves {
        squares.insert((number, transition.square));
        if transition.carriers.is_empty() {
            plain_moves.insert((Some(transition.from), Some(transition.to)), number);
        }
    }
    // One transition stands for every drop between its two regions.
    for &(from, to) in &regions.drops {
        if let Some(&number) = plain_moves.get(&(regions.at(from), regions.at(to))) {
            squares.insert((number, regions.place(from)));
        }
    }
    for (number, square) in squares {
        if square != traps[number].from_squares[0] {
            traps[number].from_squares.push(square);
        }
    }
}

impl MistakeFinder<'_> {
    /// `lost` is the state that the move leads to.
    fn of(&mut self, transition: &Transition, lost: PlayState) -> Result<Mistake, Cancelled> {
        let plan = self.sheet.plan;
        if !self.plights.contains_key(&lost) {
            let plight = within_budget(Plight::of(self.sheet, &lost, &self.budget))?;
            self.plights.insert(lost.clone(), plight.map(Rc::new));
        }
        let mut doors =
            transition.enters.into_iter().flat_map(|to| plan.floor(to.floor).doors_over(to.square));
        Ok(Mistake {
            changes: transition.ops.iter().flat_map(|op| op.changes()).copied().collect(),
            carriers: transition.carriers.clone(),
            lock: doors.find_map(|(_, door)| door.lock.clone()),
            plight: self.plights[&lost].clone(),
        })
    }
}

impl Mistake {
    fn is_the_same_as(&self, other: &Self) -> bool {
        // One lever, plate, lock or pit is one mistake, from whichever side the party comes to it.
        let does_something = !self.changes.is_empty() || !self.carriers.is_empty();
        if does_something && self.changes == other.changes && self.carriers == other.carriers {
            return true;
        }
        let (Some(own), Some(theirs)) = (&self.plight, &other.plight) else { return false };
        if own.lack != theirs.lack || !own.is_in_the_same_place(theirs) {
            return false;
        }
        // A lack that is not known is taken to be the same if both moves change the same, or spend
        // the same type of key.
        own.lack.is_some()
            || self.changes == other.changes
            || (self.lock.is_some() && self.lock == other.lock)
    }
}

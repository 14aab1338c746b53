//! Makes a list of the traps that a search has found, with one for each mistake.

mod plight;
mod story;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{Budget, within_budget};
use super::model::{PlayState, Prepared, Transition, TransitionId};

use super::rules::BitChange;
use super::{OtherTraps, Trap};
use crate::sheet::{Name, ThingKey};
use crate::travel::Cancelled;
use crate::travel::falls::Carrier;
use plight::Plight;

/// The most soft-locks that are listed. Each takes searches of its own to put into words.
const MOST_TRAPS: usize = 8;
/// The budget for telling traps apart. Past it, they are merged only if their moves do the same.
const PLIGHT_BUDGET: usize = 50_000_000;

#[derive(Default)]
pub(crate) struct FoundTraps {
    pub listed: Vec<Trap>,
    pub others: OtherTraps,
}

/// A play after which the party can win, and a move after which it cannot.
pub(crate) struct Blunder<'a> {
    pub play: &'a [TransitionId],
    pub fatal: TransitionId,
    /// A lock for which the party can then be left with no key, if the search has seen one.
    pub short_at: Option<ThingKey>,
    /// Whether any other state can win, where the search knows that already.
    pub can_win: &'a dyn Fn(&PlayState) -> Option<bool>,
}

pub(crate) struct TrapList<'a> {
    sheet: &'a Prepared<'a>,
    budget: Budget<'a>,
    plights: FxHashMap<PlayState, Option<Rc<Plight>>>,
    listed: Vec<Trap>,
    /// One for each listed trap.
    mistakes: Vec<Mistake>,
    /// Each with the number of its trap.
    fatal_moves: Vec<(&'a Transition, usize)>,
    has_more: bool,
}

/// What tells one trap from another.
struct Mistake {
    changes: Vec<BitChange>,
    carriers: Vec<Carrier>,
    /// The type of key that the door which it enters takes.
    lock: Option<Name>,
    /// `None` if it was too much work to find.
    plight: Option<Rc<Plight>>,
}

impl FoundTraps {
    pub(crate) fn none() -> Self {
        Self { listed: Vec::new(), others: OtherTraps::None }
    }

    /// Whether it is known if the sheet has any trap.
    pub(crate) fn is_settled(&self) -> bool {
        !self.listed.is_empty() || self.others == OtherTraps::None
    }

    pub(crate) fn keep_the_better(&mut self, other: Self) {
        if other.others != OtherTraps::Unknown || other.listed.len() > self.listed.len() {
            *self = other;
        }
    }
}

impl<'a> TrapList<'a> {
    pub(crate) fn new(sheet: &'a Prepared<'a>) -> Self {
        Self {
            sheet,
            budget: Budget::new(PLIGHT_BUDGET, sheet.cancel),
            plights: FxHashMap::default(),
            listed: Vec::new(),
            mistakes: Vec::new(),
            fatal_moves: Vec::new(),
            has_more: false,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.listed.len() == MOST_TRAPS
    }

    /// Notes that there is a trap for which there was no room.
    pub(crate) fn leave_out_the_rest(&mut self) {
        self.has_more = true;
    }

    /// Whether a fatal move that ends in this state is like a listed one. If so, it joins that
    /// trap.
    pub(crate) fn repeats_a_mistake(
        &mut self,
        fatal: TransitionId,
        lost: PlayState,
    ) -> Result<bool, Cancelled> {
        let transition = &self.sheet.model.transitions[fatal];
        let mistake = self.mistake(transition, lost)?;
        let number = self.mistakes.iter().position(|other| other.is_the_same_as(&mistake));
        self.fatal_moves.extend(number.map(|number| (transition, number)));
        Ok(number.is_some())
    }

    pub(crate) fn add(&mut self, blunder: Blunder) -> Result<(), Cancelled> {
        let sheet = self.sheet;
        let told = story::shortest_telling(sheet, &blunder)?;
        let lost = sheet.state_of(&told.after);
        if self.repeats_a_mistake(blunder.fatal, lost.clone())? {
            return Ok(());
        }
        let transition = &sheet.model.transitions[blunder.fatal];
        let mistake = self.mistake(transition, lost)?;
        self.fatal_moves.push((transition, self.listed.len()));
        self.listed.push(story::trap(sheet, told, &blunder, mistake.plight.as_deref())?);
        self.mistakes.push(mistake);
        Ok(())
    }

    /// `is_complete` says whether every trap was offered.
    pub(crate) fn finish(mut self, is_complete: bool) -> FoundTraps {
        add_squares(self.sheet, &self.fatal_moves, &mut self.listed);
        let others = match (self.has_more, is_complete) {
            (true, _) => OtherTraps::Unlisted,
            (false, true) => OtherTraps::None,
            (false, false) => OtherTraps::Unknown,
        };
        FoundTraps { listed: self.listed, others }
    }

    /// `lost` is the state that the move leads to.
    fn mistake(&mut self, transition: &Transition, lost: PlayState) -> Result<Mistake, Cancelled> {
        if !self.plights.contains_key(&lost) {
            let plight = within_budget(Plight::of(self.sheet, &lost, &self.budget))?;
            self.plights.insert(lost.clone(), plight.map(Rc::new));
        }
        let mut doors = transition.barriers.iter().map(|door| self.sheet.plan.thing(*door));
        Ok(Mistake {
            changes: transition.changes().collect(),
            carriers: transition.carriers.clone(),
            lock: doors.find_map(|door| door.lock.clone()),
            plight: self.plights[&lost].clone(),
        })
    }
}

/// Gives each trap the other squares that its moves are made from.
fn add_squares(sheet: &Prepared, fatal_moves: &[(&Transition, usize)], traps: &mut [Trap]) {
    let regions = sheet.regions;
    let mut squares = BTreeSet::new();
    let mut plain_moves = FxHashMap::default();
    for &(transition, number) in fatal_moves {
        squares.insert((number, transition.square));
        let is_through_an_edge =
            transition.barriers.iter().any(|door| sheet.plan.thing(*door).side.is_some());
        if transition.carriers.is_empty() && !is_through_an_edge {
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

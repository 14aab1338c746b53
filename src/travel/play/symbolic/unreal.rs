//! Sets aside states that no play comes to, since their shared locks could be opened in no order.
//!
//! Such a state may owe no key, and yet have come about only by borrowing one for a while.

use std::collections::BTreeSet;

use super::Search;
use super::aim::Taste;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Relation, Set};
use crate::travel::play::model::{PlayState, Transition};
use crate::travel::play::rules::{Bit, Cond};

/// How many kinds of state may be set aside.
const MOST_KINDS: usize = 40;
/// The most regions that a closet has.
const LARGEST_CLOSET: usize = 6;

#[derive(Default)]
pub(super) struct SetAside {
    /// Each lets through the states that have some locks open and some shut.
    kinds: Vec<Relation>,
    /// The shared locks with nothing of use behind them, once they have been looked for.
    closets: Option<BTreeSet<Bit>>,
    /// Whether any was set aside with some orders of its locks untried, and so may be real.
    pub has_a_guess: bool,
}

impl Search<'_> {
    /// Sets states aside until the plainest one that is left looks real.
    pub(super) fn without_the_unreal(
        &mut self,
        mut set: Set,
        aside: &mut SetAside,
    ) -> Result<Set, Stopped> {
        while aside.kinds.len() < MOST_KINDS
            && let Some(state) = self.pick(set, Taste::Plain)?
        {
            // Leaving the closets out makes the search smaller, and what it finds more general.
            let closets = aside.closets.get_or_insert_with(|| self.closets());
            let mut found = self.impossible_locks(&state, closets)?;
            if found.is_none() {
                found = self.impossible_locks(&state, &BTreeSet::new())?;
            }
            let Some((locks, is_proven)) = found else { break };
            let kind = self.space.test(&locks)?;
            aside.kinds.push(kind);
            // A matching knows nothing of a key that was lent, and taken back.
            aside.has_a_guess |= !is_proven || self.shared.has_lent_types();
            set = self.without(set, kind)?;
        }
        Ok(set)
    }

    pub(super) fn without_those_set_aside(
        &mut self,
        set: Set,
        aside: &SetAside,
    ) -> Result<Set, Stopped> {
        let any_kind = self.space.any_of(aside.kinds.clone())?;
        self.without(set, any_kind)
    }

    fn without(&mut self, set: Set, kind: Relation) -> Result<Set, Stopped> {
        let of_that_kind = self.space.forest.image(set, kind)?;
        self.space.forest.difference(set, of_that_kind)
    }

    /// If the locks of a state cannot be matched, whatever else the party does: how those that are
    /// to blame stand, and whether it is proven that they never do. It leaves some closets shut.
    fn impossible_locks(
        &self,
        state: &PlayState,
        closets: &BTreeSet<Bit>,
    ) -> Result<Option<(Cond, bool)>, Stopped> {
        let mut generous = state.clone();
        generous.settings.0.insert_range(..);
        for lock in self.shared.locks() {
            let is_open = state.settings.get(lock) && !closets.contains(&lock);
            generous.settings.0.set(lock.index(), is_open);
        }
        let attempt = self.matching(&generous, &[])?;
        if attempt.is_whole {
            return Ok(None);
        }
        // The search knew nothing of the locks that it did not come to.
        let mut met = BTreeSet::new();
        for transition in &self.sheet.model.transitions {
            if attempt.explored[transition.from.index()] {
                met.extend(self.shared.lock_of(transition));
            }
        }
        let mut parts = Vec::new();
        let mut open = 0;
        for &lock in met.difference(closets) {
            parts.push(Cond::Is(lock, state.settings.get(lock)));
            open += usize::from(state.settings.get(lock));
        }
        if open == attempt.matching.0.len() {
            // Those could all be opened. What cannot be is coming to any other.
            let others = self.shared.locks().filter(|lock| !met.contains(lock));
            parts.push(Cond::any(others.map(Bit::is_set)));
        }
        Ok(Some((Cond::all(parts), attempt.is_exhaustive)))
    }

    /// The shared locks that lead to a few regions with no other way in or out, and nothing to do.
    fn closets(&self) -> BTreeSet<Bit> {
        let model = self.sheet.model;
        let mut closets = BTreeSet::new();
        for way in self.sheet.bound.ways_in.iter().map(|id| &model.transitions[*id]) {
            let Some(lock) = self.shared.lock_of(way) else { continue };
            let mut inside = vec![way.to];
            for index in 0..LARGEST_CLOSET {
                let Some(&region) = inside.get(index) else { break };
                for (_, onward) in model.leaving(region) {
                    if onward.to != way.from && !inside.contains(&onward.to) {
                        inside.push(onward.to);
                    }
                }
            }
            let is_harmless = |it: &Transition| {
                let ends = [it.from, it.to];
                let is_local = ends.iter().all(|end| *end == way.from || inside.contains(end));
                let only_unlocks = it.changes().all(|change| change.bit() == lock);
                !ends.iter().any(|end| inside.contains(end)) || (is_local && only_unlocks)
            };
            if inside.len() <= LARGEST_CLOSET && model.transitions.iter().all(is_harmless) {
                closets.insert(lock);
            }
        }
        closets
    }
}

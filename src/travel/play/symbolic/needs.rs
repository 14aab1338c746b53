//! Proves what a shared lock needs, so that the reachable set has fewer states that are not real.
//!
//! Suppose that some locks open only on a condition each, and all the others for nothing. If the
//! party then never has a key as it stands before such a lock whose condition fails, no real play
//! is the first to open one without its condition. So the conditions hold in every play.

use std::collections::{BTreeMap, BTreeSet};

use super::Search;
use super::matching::Matching;
use super::moves::{Doors, Opens, never};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Relation, Set};
use crate::travel::play::rules::{Bit, Cond};

/// How many times a guess at the locks that never open is revised.
const MOST_REVISIONS: usize = 4;

/// A condition for each of some locks.
#[derive(Default)]
pub(super) struct LockNeeds(BTreeMap<Bit, Cond>);

impl LockNeeds {
    pub(super) fn of(&self, lock: Bit) -> Cond {
        self.0.get(&lock).cloned().unwrap_or(Cond::Always(true))
    }
}

impl Search<'_> {
    /// Finds the types of which the party never has a key to spare, so that each lock needs its own
    /// key. `matched` are the states that the matching comes to. If there are such types, it
    /// returns the states that are then possible.
    pub(super) fn require_own_keys(
        &mut self,
        matching: &Matching,
        matched: Set,
    ) -> Result<Option<Set>, Stopped> {
        let mut guess = LockNeeds::default();
        for lock in self.shared.locks() {
            guess.0.insert(lock, matching.opens(lock));
        }
        let mut possible = matched;
        loop {
            let broken = self.types_that_break(possible, |lock| guess.of(lock).negated())?;
            if broken.is_empty() {
                return self.adopt(guess, possible).map(Some);
            }
            guess.0.retain(|lock, _| !broken.contains(&self.shared.index_of(*lock)));
            if guess.0.is_empty() {
                return Ok(None);
            }
            possible = self.played(|lock| guess.of(lock))?;
        }
    }

    /// Tries to prove that most of the shared locks which no play is known to open never do. If so,
    /// it returns the states that are then possible.
    pub(super) fn rule_out_locks(
        &mut self,
        opened: &BTreeSet<Bit>,
    ) -> Result<Option<Set>, Stopped> {
        let mut guess = LockNeeds::default();
        for lock in self.shared.locks() {
            if !opened.contains(&lock) {
                guess.0.insert(lock, never(lock));
            }
        }
        for _ in 0..MOST_REVISIONS {
            let possible = self.played(|lock| guess.of(lock))?;
            let paired = self.space.forest.paired(possible, self.space.forest.all_rows())?;
            let mut at_hand = BTreeSet::new();
            for &(id, relation) in &self.relations {
                if let Some(lock) = self.shared.lock_of(&self.sheet.model.transitions[id])
                    && guess.0.contains_key(&lock)
                    && self.space.forest.leads_across(&paired, relation)?
                {
                    at_hand.insert(lock);
                }
            }
            let mut is_proven = true;
            for lock in at_hand {
                if !self.types_that_break(possible, |it| Cond::Always(it == lock))?.is_empty() {
                    guess.0.remove(&lock);
                    is_proven = false;
                }
            }
            if is_proven {
                return self.adopt(guess, possible).map(Some);
            }
        }
        Ok(None)
    }

    /// The types of which the party may have a key, at a lock for which `is_forbidden` holds.
    fn types_that_break(
        &mut self,
        set: Set,
        is_forbidden: impl Opens,
    ) -> Result<Vec<usize>, Stopped> {
        let mut broken = Vec::new();
        for (index, unlocking) in
            self.unlocking(Doors::Ignored, is_forbidden)?.into_iter().enumerate()
        {
            if unlocking != Relation::NEVER {
                let before = self.space.leading(set, unlocking, self.space.forest.all_rows())?;
                if self.most_carried(before, index)? > 0 {
                    broken.push(index);
                }
            }
        }
        Ok(broken)
    }

    /// The most keys of one shared type that the party has in any of the states.
    pub(super) fn most_carried(&mut self, set: Set, index: usize) -> Result<i64, Stopped> {
        let keys = &self.shared.types[index];
        let richest = self.space.best(set, &keys.balance)?;
        Ok(richest.map_or(i64::MIN, |state| keys.carried(&state)))
    }

    fn adopt(&mut self, needs: LockNeeds, possible: Set) -> Result<Set, Stopped> {
        for (lock, cond) in needs.0 {
            let both = Cond::all([self.known_needs.of(lock), cond]);
            self.known_needs.0.insert(lock, both);
        }
        self.reachable = self.space.forgetting(possible, &self.watched)?;
        Ok(possible)
    }
}

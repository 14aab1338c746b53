//! The transitions as relations, under each view that is taken of the shared locks.

use super::Search;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Moves, Relation, Set};
use crate::travel::play::model::TransitionId;
use crate::travel::play::rules::{Bit, Cond};

/// Whether moves record the watched doors that they enter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doors {
    Recorded,
    Ignored,
}

/// Says when each shared lock opens. No shared key is counted.
pub(super) trait Opens: Fn(Bit) -> Cond {}

impl<F: Fn(Bit) -> Cond> Opens for F {}

pub(super) fn always(_: Bit) -> Cond {
    Cond::Always(true)
}

pub(super) fn never(_: Bit) -> Cond {
    Cond::Always(false)
}

impl Search<'_> {
    pub(super) fn add_relations(&mut self) -> Result<(), Stopped> {
        for id in self.sheet.bound.transitions.ones() {
            let relation = self.relation(id, &always)?;
            self.relations.push((id, relation));
        }
        Ok(())
    }

    pub(super) fn relation(
        &mut self,
        id: TransitionId,
        opens: &impl Opens,
    ) -> Result<Relation, Stopped> {
        let transition = &self.sheet.model.transitions[id];
        if self.shared.lock_of(transition).is_none() {
            return self.space.transition(transition, &transition.ops);
        }
        let ops = transition.ops_with_keys(&|spare| self.shared.has_key(transition, spare, opens));
        self.space.transition(transition, &ops)
    }

    /// Every move. A shared lock opens only if what is known to be needed for it holds too, so that
    /// no move leads out of the reachable states.
    pub(super) fn moves(&mut self, doors: Doors, opens: impl Opens) -> Result<Moves, Stopped> {
        let mut relations = Vec::with_capacity(self.relations.len());
        for index in 0..self.relations.len() {
            let (id, mut relation) = self.relations[index];
            let transition = &self.sheet.model.transitions[id];
            if let Some(lock) = self.shared.lock_of(transition) {
                let cond = Cond::all([opens(lock), self.known_needs.of(lock)]);
                relation = self.relation(id, &|_| cond.clone())?;
            }
            if doors == Doors::Recorded {
                relation = self.space.entering(relation, &transition.barriers)?;
            }
            relations.push(relation);
        }
        self.space.forest.moves(&relations)
    }

    /// For each shared type, the relation that spends one of its keys.
    pub(super) fn unlocking(
        &mut self,
        doors: Doors,
        opens: impl Opens,
    ) -> Result<Vec<Relation>, Stopped> {
        let mut parts = vec![Vec::new(); self.shared.types.len()];
        for (id, transition) in self.sheet.bound.made(self.sheet.model) {
            if let Some(lock) = self.shared.lock_of(transition)
                && opens(lock) != never(lock)
            {
                let mut relation = self.relation(id, &opens)?;
                if doors == Doors::Recorded {
                    relation = self.space.entering(relation, &transition.barriers)?;
                }
                parts[self.shared.index_of(lock)].push(self.space.setting(relation, lock)?);
            }
        }
        parts.into_iter().map(|parts| self.space.any_of(parts)).collect()
    }

    /// What the states become when the party spends a shared key that it really has.
    pub(super) fn after_spending(
        &mut self,
        set: Set,
        unlocking: &[Relation],
    ) -> Result<Set, Stopped> {
        let forest = &mut self.space.forest;
        let mut after = Set::EMPTY;
        for (keys, relation) in self.shared.types.iter().zip(unlocking) {
            if *relation != Relation::NEVER {
                let with_a_key = keys.carrying(forest, set, 1)?;
                let unlocked = forest.image(with_a_key, *relation)?;
                after = forest.union(after, unlocked)?;
            }
        }
        Ok(after)
    }

    /// The states that plays come to, with a record of the watched doors that they have entered.
    pub(super) fn played(&mut self, opens: impl Opens) -> Result<Set, Stopped> {
        let moves = self.moves(Doors::Recorded, opens)?;
        let start = self.space.only(&self.sheet.model.start)?;
        self.space.forest.saturated(start, &moves)
    }

    /// The reachable states from which plays lead into a set.
    pub(super) fn leading_to(&mut self, set: Set, opens: impl Opens) -> Result<Set, Stopped> {
        let moves = self.moves(Doors::Ignored, opens)?;
        let backwards = self.space.forest.backwards(&moves)?;
        self.space.forest.saturated_within(set, &backwards, self.reachable)
    }
}

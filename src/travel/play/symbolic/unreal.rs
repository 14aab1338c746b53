//! Sets aside states that no play comes to, since their shared locks could be opened in no order.
//!
//! Such a state may owe no key, and yet have come about only by borrowing one for a while.

use std::collections::BTreeSet;

use super::Search;
use super::aim::Taste;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Relation, Set};
use crate::travel::play::model::PlayState;
use crate::travel::play::rules::Cond;

/// How many kinds of state may be set aside.
const MOST_KINDS: usize = 40;

#[derive(Default)]
pub(super) struct SetAside {
    /// Each lets through the states that have some locks open and some shut.
    kinds: Vec<Relation>,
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
            && let Some((locks, is_proven)) = self.impossible_locks(&state)?
        {
            let kind = self.space.test(&locks)?;
            aside.kinds.push(kind);
            aside.has_a_guess |= !is_proven;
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
    /// to blame stand, and whether it is proven that they never do.
    fn impossible_locks(&self, state: &PlayState) -> Result<Option<(Cond, bool)>, Stopped> {
        let mut generous = state.clone();
        generous.settings.0.insert_range(..);
        for &lock in self.shared.types.iter().flat_map(|keys| &keys.locks) {
            generous.settings.0.set(lock.index(), state.settings.get(lock));
        }
        let attempt = self.matching(&generous, &[])?;
        if attempt.is_whole {
            return Ok(None);
        }
        // The search knew nothing of the locks that it did not come to.
        let mut locks = BTreeSet::new();
        for transition in &self.sheet.model.transitions {
            if attempt.explored[transition.from.index()] {
                locks.extend(self.shared.lock_of(transition));
            }
        }
        let open = locks.iter().filter(|lock| state.settings.get(**lock)).count();
        if open == attempt.matching.0.len() {
            // Those could all be opened. What cannot be is coming to the others.
            locks.extend(self.shared.types.iter().flat_map(|keys| &keys.locks));
        }
        let as_they_stand = locks.into_iter().map(|lock| Cond::Is(lock, state.settings.get(lock)));
        Ok(Some((Cond::all(as_they_stand), attempt.is_exhaustive)))
    }
}

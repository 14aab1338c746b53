//! Finds the traps that leave the party short of a shared key.
//!
//! Those locks open for nothing in the diagram, so such a party does not look lost. But it can take
//! and spend only so many keys. So it ends up *stuck*: it can reach no goal and no further key, and
//! has no key for any lock that it can walk to. If no state is like that, there is no such trap.

use super::Search;
use super::aim::{Aim, Taste};
use super::levels::Meaning;
use super::moves::never;
use super::outlook::{CountedMoves, Outlook};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Moves, Relation, Set};
use crate::travel::play::rules::Cond;
use crate::travel::play::traps::TrapList;

/// How many stuck states are traced back, before the rest are left unexplained.
const MOST_TRACED: usize = 3;
/// Among how many of the first shared locks the party is looked for at first.
const FIRST_LOCKS: usize = 12;

impl Search<'_> {
    /// Lists the earliest of those traps. Returns whether it is known that there are no others.
    pub(super) fn list_shortages(
        &mut self,
        outlook: &mut Outlook,
        moves: &CountedMoves,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let backwards = self.space.forest.backwards(&moves.keyless)?;
        let spent_out = self.with_nothing_to_fetch(outlook, &backwards)?;
        let mut locks: Vec<_> = self.shared.types.iter().flat_map(|it| it.locks.clone()).collect();
        locks.sort_by_key(|lock| self.space.levels.of(Meaning::Set(*lock)));
        // Counting keys costs more the further the party has come, and one early trap is enough.
        let mut count = FIRST_LOCKS;
        loop {
            let later = if 2 * count < locks.len() { &locks[count..] } else { &[] };
            let are_shut = Cond::all(later.iter().map(|lock| lock.is_clear()));
            let are_shut = self.space.test(&are_shut)?;
            let early = self.space.forest.image(spent_out, are_shut)?;
            let stuck = self.stuck(early, outlook, moves, &backwards)?;
            let is_explained = self.explain(stuck, outlook, moves, list)?;
            if later.is_empty() {
                return Ok(is_explained);
            }
            if !stuck.is_empty() && !list.is_empty() {
                return Ok(false);
            }
            count *= 2;
        }
    }

    /// The states from which the party can reach no goal and no further key, if it spends none.
    fn with_nothing_to_fetch(
        &mut self,
        outlook: &Outlook,
        backwards: &Moves,
    ) -> Result<Set, Stopped> {
        let picking_up = self.picking_up()?;
        let by_a_key = self.space.leading(self.reachable, picking_up, outlook.hopeful)?;
        let won = self.space.on_a_goal(self.reachable)?;
        let forest = &mut self.space.forest;
        let gains = forest.union(won, by_a_key)?;
        let can_gain = forest.saturated_within(gains, backwards, self.reachable)?;
        forest.difference(self.reachable, can_gain)
    }

    /// Picks up a shared key, and spends none.
    fn picking_up(&mut self) -> Result<Relation, Stopped> {
        let mut parts = Vec::new();
        for (id, transition) in self.sheet.bound.made(self.sheet.model) {
            for bit in transition.changes().map(|change| change.bit()) {
                if self.shared.is_key(bit) {
                    let relation = self.relation(id, &never)?;
                    parts.push(self.space.setting(relation, bit)?);
                }
            }
        }
        self.space.any_of(parts)
    }

    /// Those of some states with nothing to fetch that look hopeful, and in which the party has no
    /// key for any lock that it can walk to. They need not all be real.
    fn stuck(
        &mut self,
        mut states: Set,
        outlook: &Outlook,
        moves: &CountedMoves,
        backwards: &Moves,
    ) -> Result<Set, Stopped> {
        for (keys, &unlocking) in self.shared.types.iter().zip(&moves.unlocking) {
            let with_a_key = keys.carrying(&mut self.space.forest, states, 1)?;
            let by_a_lock = self.space.leading(with_a_key, unlocking, outlook.hopeful)?;
            let can_unlock =
                self.space.forest.saturated_within(by_a_lock, backwards, with_a_key)?;
            states = self.space.forest.difference(states, can_unlock)?;
        }
        states = self.space.forest.intersection(states, outlook.hopeful)?;
        for keys in &self.shared.types {
            states = keys.carrying(&mut self.space.forest, states, 0)?;
        }
        Ok(states)
    }

    /// Lists the moves that lead to the plainest stuck states. Returns whether that explains all.
    fn explain(
        &mut self,
        mut stuck: Set,
        outlook: &mut Outlook,
        moves: &CountedMoves,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let mut is_explained = true;
        for _ in 0..MOST_TRACED {
            let Some(state) = self.pick(stuck, Taste::Plain)? else { break };
            if list.is_full() {
                break;
            }
            self.add_matching(outlook)?;
            let (matching, _) = self.matching(&state, &[])?;
            let aim = Aim { state, matching };
            let fatal = match self.play_to(&aim, stuck, Some(outlook.hopeful))? {
                Some(play) => self.list_the_fatal_move(outlook, moves, &play, list)?,
                None => None,
            };
            is_explained &= fatal.is_some();
            // The states that the party can wander among from there are the same plight.
            let only = self.space.only(&aim.state)?;
            let alike = self.space.forest.saturated(only, &moves.keyless)?;
            stuck = self.space.forest.difference(stuck, alike)?;
        }
        Ok(is_explained && stuck.is_empty())
    }
}

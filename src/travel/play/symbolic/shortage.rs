//! Finds the traps that leave the party short of a shared key.
//!
//! Those locks open for nothing in the diagram, so such a party does not look lost. But it can take
//! and spend only so many keys. So it ends up *stuck*: it can reach no goal and no further key, and
//! has no key for any lock that it can walk to. If no state is like that, there is no such trap.
//!
//! What is only lent can be lent again without end, so lending it counts for nothing here. A party
//! that needs to may then look stuck, and each such state has to be tried.

use super::Search;
use super::aim::{Aim, Taste};
use super::levels::LevelFact;
use super::moves::never;
use super::outlook::{CountedMoves, Outlook};
use super::unreal::SetAside;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Moves, Relation, Set};
use crate::travel::play::model::TransitionId;
use crate::travel::play::rules::Cond;
use crate::travel::play::traps::TrapList;

/// How many stuck states are traced back, before the rest are left unexplained.
const MOST_TRACED: usize = 3;

/// Among how many of the first shared locks the party is looked for at first.
const FIRST_LOCKS: usize = 8;
/// A type is cheap to count among states in which the party never owes more of its keys than this.
const SMALL_DEBT: i64 = 1;

/// States that may be stuck.
#[derive(Clone)]
struct Suspects {
    states: Set,
    /// The shared types whose locks have not been looked at yet.
    types_left: Vec<usize>,
}

/// What it takes to clear suspects.
struct Sieve<'a> {
    /// A move is of no use to the party unless it ends in one of these.
    hopeful: Set,
    unlocking: &'a [Relation],
    /// Every move but the spending of a shared key, made backwards.
    backwards: Moves,
}

impl Search<'_> {
    /// Lists the earliest of those traps. Returns whether it is known that there are no others.
    pub(super) fn list_shortages(
        &mut self,
        outlook: &mut Outlook,
        moves: &CountedMoves,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let backwards = self.space.forest.backwards(&moves.keyless)?;
        let sieve = &Sieve { hopeful: outlook.hopeful, unlocking: &moves.unlocking, backwards };
        let mut suspects = Suspects {
            states: self.with_nothing_to_fetch(sieve)?,
            types_left: (0..self.shared.types.len())
                .filter(|it| !self.shared.types[*it].is_lent)
                .collect(),
        };
        let mut aside = SetAside::default();
        self.clear_by_cheap_types(&mut suspects, sieve)?;
        if suspects.types_left.is_empty() {
            let stuck = self.stuck(suspects, sieve)?;
            let stuck = self.without_the_unreal(stuck, &mut aside)?;
            return Ok(self.explain(stuck, outlook, moves, list)? && !aside.has_a_guess);
        }

        // The other types cost more the further the party has come, and one early trap is enough.
        let mut locks: Vec<_> = self.shared.locks().collect();
        locks.sort_by_key(|lock| self.space.levels.of(LevelFact::Set(*lock)));
        let mut count = FIRST_LOCKS;
        loop {
            let later = locks.get(count..).unwrap_or_default();
            let are_shut = self.space.test(&Cond::all(later.iter().map(|it| it.is_clear())))?;
            let states = self.space.forest.image(suspects.states, are_shut)?;
            let states = self.without_those_set_aside(states, &aside)?;
            let stuck = self.stuck(Suspects { states, ..suspects.clone() }, sieve)?;
            let stuck = self.without_the_unreal(stuck, &mut aside)?;
            let is_explained = self.explain(stuck, outlook, moves, list)?;
            if later.is_empty() {
                return Ok(is_explained && !aside.has_a_guess);
            }
            if !stuck.is_empty() && !list.is_empty() {
                return Ok(false);
            }
            count += count / 4;
        }
    }

    /// The states from which the party can reach no goal and no further key, if it spends none.
    fn with_nothing_to_fetch(&mut self, sieve: &Sieve) -> Result<Set, Stopped> {
        let picking_up = self.picking_up()?;
        let by_a_key = self.space.leading(self.reachable, picking_up, sieve.hopeful)?;
        let won = self.space.on_a_goal(self.reachable)?;
        let forest = &mut self.space.forest;
        let gains = forest.union(won, by_a_key)?;
        let can_gain = forest.saturated_within(gains, &sieve.backwards, self.reachable)?;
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

    /// The suspects that look hopeful, are stuck, and owe no key. They need not all be real.
    fn stuck(&mut self, mut suspects: Suspects, sieve: &Sieve) -> Result<Set, Stopped> {
        loop {
            self.clear_by_cheap_types(&mut suspects, sieve)?;
            let Some(index) = suspects.types_left.pop() else { break };
            suspects.states = self.unable_to_unlock(suspects.states, index, sieve)?;
        }
        let mut stuck = self.space.forest.intersection(suspects.states, sieve.hopeful)?;
        for keys in &self.shared.types {
            stuck = keys.carrying(&mut self.space.forest, stuck, 0)?;
        }
        Ok(stuck)
    }

    /// A party that owes one key has usually skipped a lock, and so has another key to spare. So
    /// clearing the suspects by one type often makes the next one cheap.
    fn clear_by_cheap_types(
        &mut self,
        suspects: &mut Suspects,
        sieve: &Sieve,
    ) -> Result<(), Stopped> {
        loop {
            let count = suspects.types_left.len();
            for index in std::mem::take(&mut suspects.types_left) {
                if self.fewest_carried(suspects.states, index)? < -SMALL_DEBT {
                    suspects.types_left.push(index);
                } else {
                    suspects.states = self.unable_to_unlock(suspects.states, index, sieve)?;
                }
            }
            if suspects.types_left.len() == count {
                return Ok(());
            }
        }
    }

    fn fewest_carried(&mut self, set: Set, index: usize) -> Result<i64, Stopped> {
        let keys = &self.shared.types[index];
        let debt: Vec<_> = keys.balance.iter().map(|worth| -worth).collect();
        Ok(self.space.best(set, &debt)?.map_or(0, |state| keys.carried(&state)))
    }

    /// Those of the states in which the party has no key of a type, or can walk to no lock for it.
    fn unable_to_unlock(
        &mut self,
        states: Set,
        index: usize,
        sieve: &Sieve,
    ) -> Result<Set, Stopped> {
        let with_a_key = self.shared.types[index].carrying(&mut self.space.forest, states, 1)?;
        let by_a_lock = self.space.leading(with_a_key, sieve.unlocking[index], sieve.hopeful)?;
        let forest = &mut self.space.forest;
        let can_unlock = forest.saturated_within(by_a_lock, &sieve.backwards, with_a_key)?;
        forest.difference(states, can_unlock)
    }

    /// Whether a play to a state that looks stuck is known to have lost.
    fn ends_lost(
        &mut self,
        play: &[TransitionId],
        outlook: &Outlook,
        moves: &CountedMoves,
    ) -> Result<bool, Stopped> {
        let end = self.sheet.model.state_after(play);
        Ok(!self.shared.has_lent_types() || self.can_win(outlook, moves, &end)? == Some(false))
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
            let matching = self.matching(&state, &[])?.matching;
            let aim = Aim { state, matching };
            let fatal = match self.play_to(&aim, stuck, outlook.hopeful)? {
                Some(play) if self.ends_lost(&play, outlook, moves)? => {
                    self.list_the_fatal_move(outlook, moves, &play, list)?
                }
                _ => None,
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

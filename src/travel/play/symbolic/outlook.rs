//! Whether the party can still win from a state.

use super::Search;
use super::aim::Taste;
use super::matching::Matching;
use super::moves::{Doors, always, never};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Moves, Relation, Set};
use crate::travel::play::model::PlayState;

/// Through how many shared locks the party is followed, to learn whether it can win.
const MOST_ROUNDS: usize = 32;
/// Most states are settled in this many, which cost less than a matching does.
const ROUNDS_BEFORE_MATCHING: usize = 6;

pub(super) struct Outlook {
    /// The reachable states that can win if shared locks open for nothing. All others are lost.
    pub hopeful: Set,
    /// Those that can win by keeping to the matching, if they have the keys that it counts on.
    pub matched: Set,
    matching: Option<Matching>,
}

/// The moves of a party that counts its shared keys.
pub(super) struct CountedMoves {
    /// Every move but the spending of a shared key.
    pub keyless: Moves,
    /// For each shared type, the spending of one of its keys.
    pub unlocking: Vec<Relation>,
}

impl Search<'_> {
    pub(super) fn outlook(&mut self) -> Result<Outlook, Stopped> {
        let won = self.space.on_a_goal(self.reachable)?;
        let hopeful = self.leading_to(won, always)?;
        if self.shared.is_empty() {
            return Ok(Outlook { hopeful, matched: hopeful, matching: Some(Matching::default()) });
        }
        Ok(Outlook { hopeful, matched: won, matching: None })
    }

    /// Finds a way to share the keys out that wins, by which most states can be judged at a look.
    pub(super) fn add_matching(&mut self, outlook: &mut Outlook) -> Result<(), Stopped> {
        if outlook.matching.is_some() {
            return Ok(());
        }
        let won = self.space.on_a_goal(self.reachable)?;
        if let Some(aim) = self.aim_for(won)? {
            outlook.matched = self.leading_to(won, |lock| aim.matching.opens(lock))?;
            outlook.matching = Some(aim.matching);
        }
        Ok(())
    }

    pub(super) fn counted_moves(&mut self) -> Result<CountedMoves, Stopped> {
        let keyless = self.moves(Doors::Ignored, never)?;
        Ok(CountedMoves { keyless, unlocking: self.unlocking(Doors::Ignored, always)? })
    }

    /// Whether a state can win, if that shows without a search.
    pub(super) fn can_win_at_a_look(&self, outlook: &Outlook, state: &PlayState) -> Option<bool> {
        let has_row = self.space.levels.has_row_for(state, &self.sheet.model.start);
        if !has_row || !self.space.contains(self.reachable, state) {
            return None;
        }
        if !self.space.contains(outlook.hopeful, state) {
            return Some(false);
        }
        if self.space.contains(outlook.matched, state) && self.has_its_keys(outlook, state) {
            return Some(true);
        }
        None
    }

    /// Whether the party has a key for each shut lock whose matched key it has picked up.
    fn has_its_keys(&self, outlook: &Outlook, state: &PlayState) -> bool {
        let mut spare: Vec<_> = self.shared.types.iter().map(|keys| keys.carried(state)).collect();
        for (&lock, &key) in outlook.matching.iter().flat_map(|matching| &matching.0) {
            if state.settings.get(key) && !state.settings.get(lock) {
                spare[self.shared.index_of(lock)] -= 1;
            }
        }
        spare.iter().all(|spare| *spare >= 0)
    }

    /// Whether a real state can win. It follows the party through one more shared lock at a time,
    /// counting its keys, until it wins or has no more hope. `None` if that takes too many.
    pub(super) fn can_win(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        state: &PlayState,
    ) -> Result<Option<bool>, Stopped> {
        if let Some(answer) = self.can_win_at_a_look(outlook, state) {
            return Ok(Some(answer));
        }
        let mut states = self.space.only(state)?;
        let mut seen = Set::EMPTY;
        for round in 0..MOST_ROUNDS {
            if round == ROUNDS_BEFORE_MATCHING && self.wins_by_its_own_matching(state)? {
                return Ok(Some(true));
            }
            states = self.space.forest.saturated(states, &moves.keyless)?;
            states = self.space.forest.intersection(states, outlook.hopeful)?;
            // What is only lent can be lent again, without end.
            if self.shared.has_lent_types() {
                states = self.space.forest.difference(states, seen)?;
                seen = self.space.forest.union(seen, states)?;
            }
            if states.is_empty() {
                return Ok(Some(false));
            }
            let matched = self.space.forest.intersection(states, outlook.matched)?;
            let richest = self.pick(matched, Taste::Thrifty)?;
            let has_won = !self.space.on_a_goal(states)?.is_empty();
            if has_won || richest.is_some_and(|state| self.has_its_keys(outlook, &state)) {
                return Ok(Some(true));
            }
            states = self.after_spending(states, &moves.unlocking)?;
        }
        Ok(None)
    }

    /// The party may have spent a key that the outlook's matching counts on, and still have enough.
    fn wins_by_its_own_matching(&mut self, state: &PlayState) -> Result<bool, Stopped> {
        let won = self.space.on_a_goal(self.reachable)?;
        let Some(mut aim) = self.pick(won, Taste::Generous)? else { return Ok(false) };
        aim.settings.0.union_with(&state.settings.0);
        let attempt = self.matching_from(state, &aim, &[])?;
        if !attempt.explored.ones().any(|region| self.sheet.model.goals[region]) {
            return Ok(false);
        }
        let moves = self.moves(Doors::Ignored, |lock| attempt.matching.opens(lock))?;
        let only = self.space.only(state)?;
        let onward = self.space.forest.saturated(only, &moves)?;
        Ok(!self.space.on_a_goal(onward)?.is_empty())
    }
}

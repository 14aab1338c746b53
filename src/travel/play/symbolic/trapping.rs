//! Finds the moves that lead from a winning state to a lost one.
//!
//! A party that is lost for want of a shared key is not seen in that way, since those locks open
//! for nothing in the diagram. But it can take and spend only so many keys. So it ends up *stuck*:
//! it can reach no goal and no further key, and has no key for any lock that it can walk to. If no
//! state is like that, no party is lost for want of a key.

use super::Search;
use super::aim::{Aim, Taste};
use super::outlook::{CountedMoves, Outlook};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Relation, Set};
use crate::travel::play::model::{PlayState, TransitionId};
use crate::travel::play::rules::Cond;
use crate::travel::play::traps::{Blunder, TrapList};

/// How many stuck states are traced back, before the rest are left unexplained.
const MOST_TRACED: usize = 3;

impl Search<'_> {
    /// Returns whether the list is known to have every trap that it has room for.
    pub(super) fn list_traps(&mut self, list: &mut TrapList) -> Result<bool, Stopped> {
        let mut outlook = self.outlook()?;
        let lost = self.space.forest.difference(self.reachable, outlook.hopeful)?;
        let moves = self.counted_moves()?;
        let stuck = self.stuck(&outlook, &moves)?;
        if lost.is_empty() && stuck.is_empty() {
            return Ok(true);
        }
        if !self.shared.is_empty() {
            self.add_matching(&mut outlook)?;
        }
        let has_all_losses = self.list_losses(&outlook, &moves, lost, list)?;
        let has_all_shortages = self.list_shortages(&outlook, &moves, stuck, list)?;
        Ok(has_all_losses && has_all_shortages)
    }

    /// Lists the moves into states that no number of keys would save.
    fn list_losses(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        lost: Set,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let overlay = self.space.forest.overlay(outlook.hopeful, lost)?;
        let mut is_complete = true;
        for index in 0..self.relations.len() {
            let (id, relation) = self.relations[index];
            if !self.space.forest.leads_across(&overlay, relation)? {
                continue;
            }
            let doomed = self.space.leading(outlook.hopeful, relation, lost)?;
            let surely_doomed = self.space.forest.intersection(doomed, outlook.matched)?;
            let known = self.known_aim(surely_doomed)?;
            let mut aim = match known {
                Some(aim) => aim,
                None => self.aim_for(doomed)?.expect("the relation leads across"),
            };
            aim.state.region = self.sheet.model.transitions[id].from;
            let Some(after) = aim.state.after(self.sheet.model, id) else {
                is_complete = false;
                continue;
            };
            // Most moves repeat a mistake, which shows without tracing a play to them.
            if list.repeats_a_mistake(id, after)? {
                continue;
            }
            if list.is_full() {
                list.leave_out_the_rest(self.shared.is_empty());
                return Ok(self.shared.is_empty());
            }
            // A play that ends anywhere else may not have the keys to be winning.
            let enough = if self.shared.is_empty() { doomed } else { self.space.only(&aim.state)? };
            let Some(mut play) = self.play_to(&aim, enough)? else {
                is_complete = false;
                continue;
            };
            play.push(id);
            is_complete &= self.list_the_fatal_move(outlook, moves, &play, list)? == Some(id);
        }
        Ok(is_complete)
    }

    /// The hopeful states in which the party is stuck, if they are real.
    fn stuck(&mut self, outlook: &Outlook, moves: &CountedMoves) -> Result<Set, Stopped> {
        if self.shared.is_empty() {
            return Ok(Set::EMPTY);
        }
        let backwards = self.space.forest.backwards(&moves.keyless)?;
        let picking_up = self.picking_up()?;
        let by_a_key = self.space.leading(self.reachable, picking_up, outlook.hopeful)?;
        let won = self.space.on_a_goal(self.reachable)?;
        let forest = &mut self.space.forest;
        let gains = forest.union(won, by_a_key)?;
        let can_gain = forest.saturated_within(gains, &backwards, self.reachable)?;
        let mut stuck = forest.difference(self.reachable, can_gain)?;
        for (keys, &unlocking) in self.shared.types.iter().zip(&moves.unlocking) {
            let with_a_key = keys.carrying(&mut self.space.forest, stuck, 1)?;
            let by_a_lock = self.space.leading(with_a_key, unlocking, outlook.hopeful)?;
            let can_unlock = self.space.forest.saturated_within(by_a_lock, &backwards, with_a_key)?;
            stuck = self.space.forest.difference(stuck, can_unlock)?;
        }
        stuck = self.space.forest.intersection(stuck, outlook.hopeful)?;
        for keys in &self.shared.types {
            stuck = keys.carrying(&mut self.space.forest, stuck, 0)?;
        }
        Ok(stuck)
    }

    /// Picks up a shared key, and spends none.
    fn picking_up(&mut self) -> Result<Relation, Stopped> {
        let mut parts = Vec::new();
        for (id, transition) in self.sheet.bound.made(self.sheet.model) {
            for bit in transition.changes().map(|change| change.bit()) {
                if self.shared.is_key(bit) {
                    let relation = self.relation(id, &|_| Cond::Always(false))?;
                    parts.push(self.space.setting(relation, bit)?);
                }
            }
        }
        self.space.any_of(parts)
    }

    /// Lists the moves that leave the party short of a shared key, the earliest first.
    fn list_shortages(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        mut stuck: Set,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let mut is_complete = true;
        for _ in 0..MOST_TRACED {
            let Some(state) = self.pick(stuck, Taste::Plain)? else { break };
let (matching, _) = self.matching(&state, &[])?;
let aim = Aim { state, matching };
            if list.is_full() {
                break;
            }
            let fatal = match self.play_to(&aim, stuck)? {
                Some(play) => self.list_the_fatal_move(outlook, moves, &play, list)?,
                None => None,
            };
            is_complete &= fatal.is_some();
            // The states that the party can wander among from there are the same plight.
            let only = self.space.only(&aim.state)?;
            let alike = self.space.forest.saturated(only, &moves.keyless)?;
            stuck = self.space.forest.difference(stuck, alike)?;
        }
        Ok(is_complete && stuck.is_empty())
    }

    /// Takes a real play that ends lost, and lists the move that lost it. Returns that move, unless
    /// it could not be told.
    fn list_the_fatal_move(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        play: &[TransitionId],
        list: &mut TrapList,
    ) -> Result<Option<TransitionId>, Stopped> {
        let model = self.sheet.model;
        let state_after = |count: usize| -> PlayState { model.state_after(&play[..count]) };
        // The start wins. The fatal move is usually near the end, so the first tries are there.
        let mut winning = 0;
        let mut lost = play.len();
        let mut stride = 1;
        while lost - winning > 1 {
            let count = lost - stride.min((lost - winning) / 2);
            match self.can_win(outlook, moves, &state_after(count))? {
                Some(true) => winning = count,
                Some(false) => lost = count,
                None => return Ok(None),
            }
            stride = stride.saturating_mul(4);
        }
        let Some(&fatal) = play.get(winning) else { return Ok(None) };
        let can_win = |state: &PlayState| self.can_win_at_a_look(outlook, state);
        list.add(Blunder { play: &play[..winning], fatal, can_win: &can_win })?;
        Ok(Some(fatal))
    }
}

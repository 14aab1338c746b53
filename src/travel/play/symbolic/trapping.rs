//! Finds the moves that lead from a winning state to a lost one.

use super::Search;
use super::levels::LevelFact;
use super::moves::never;
use super::outlook::{CountedMoves, Outlook};
use crate::sheet::ThingKey;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::Set;
use crate::travel::play::model::{Bound, PlayState, Prepared, TransitionId};
use crate::travel::play::traps::{Blunder, TrapList};

impl Search<'_> {
    /// Returns whether it is known that there are no other traps.
    pub(super) fn list_traps(&mut self, list: &mut TrapList) -> Result<bool, Stopped> {
        let mut outlook = self.outlook()?;
        let lost = self.space.forest.difference(self.reachable, outlook.hopeful)?;
        let moves = self.counted_moves()?;
        let mut is_complete = true;
        if !lost.is_empty() {
            self.add_matching(&mut outlook)?;
            is_complete = self.list_losses(&outlook, &moves, lost, list)?;
        }
        if !self.shared.is_empty() {
            is_complete &= self.list_shortages(&mut outlook, &moves, list)?;
        }
        Ok(is_complete)
    }

    /// Lists the moves into states that no number of keys would save.
    fn list_losses(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        lost: Set,
        list: &mut TrapList,
    ) -> Result<bool, Stopped> {
        let paired = self.space.forest.paired(outlook.hopeful, lost)?;
        let mut is_complete = true;
        for index in 0..self.relations.len() {
            let (id, relation) = self.relations[index];
            if !self.space.forest.leads_across(&paired, relation)? {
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
                // With shared keys, this one more may not be real.
                if self.shared.is_empty() {
                    list.leave_out_the_rest();
                }
                return Ok(false);
            }
            // A play that ends anywhere else may not have the keys to be winning.
            let enough =
                if self.shared.is_empty() { doomed } else { self.space.only(&aim.state)? };
            let Some(mut play) = self.play_to(&aim, enough, outlook.hopeful)? else {
                is_complete = false;
                continue;
            };
            play.push(id);
            is_complete &= self.list_the_fatal_move(outlook, moves, &play, list)? == Some(id);
        }
        Ok(is_complete)
    }

    /// Takes a real play that ends lost, and lists the move that lost it. Returns that move, unless
    /// it could not be told.
    pub(super) fn list_the_fatal_move(
        &mut self,
        outlook: &Outlook,
        moves: &CountedMoves,
        play: &[TransitionId],
        list: &mut TrapList,
    ) -> Result<Option<TransitionId>, Stopped> {
        let model = self.sheet.model;
        let state_after = |count: usize| model.state_after(&play[..count]);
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
        let short_at = self.lock_left_shut(outlook, fatal, &state_after(play.len()))?;
        let can_win = |state: &PlayState| self.can_win_at_a_look(outlook, state);
        list.add(Blunder { play: &play[..winning], fatal, short_at, can_win: &can_win })?;
        Ok(Some(fatal))
    }

    /// A shut shared lock that a stuck party can walk to. It is of the type that the fatal move
    /// spent if there is such a one, and as far into the dungeon as can be.
    fn lock_left_shut(
        &self,
        outlook: &Outlook,
        fatal: TransitionId,
        stuck: &PlayState,
    ) -> Result<Option<ThingKey>, Stopped> {
        // This party is lost for some other reason.
        if !self.space.contains(outlook.hopeful, stuck) {
            return Ok(None);
        }
        let Prepared { plan, model, .. } = *self.sheet;
        let keyless = self.shared.with_locks_opening(model, &never);
        let near = Bound::from(&keyless, stuck, self.walking)?;
        let spent =
            self.shared.lock_of(&model.transitions[fatal]).map(|it| self.shared.index_of(it));
        let mut furthest = None;
        for transition in model.transitions.iter().filter(|it| near.regions[it.from.index()]) {
            if let Some(lock) = self.shared.lock_of(transition)
                && !near.regions[transition.to.index()]
                && self.shared.type_of(lock).carried(stuck) == 0
            {
                let door = transition.barriers.iter().find(|it| plan.thing(**it).lock.is_some());
                let is_that_type = spent == Some(self.shared.index_of(lock));
                let level = self.space.levels.of(LevelFact::Set(lock));
                furthest = furthest.max(Some((is_that_type, level, door)));
            }
        }
        Ok(furthest.and_then(|(.., door)| door.copied()))
    }
}

//! Picks a state from a set, and finds a real play to it.

use super::Search;
use super::matching::{Attempt, Matching};
use crate::sheet::ThingKey;
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::diagram::Set;
use crate::travel::play::model::{Guide, PlayState, TransitionId};

/// The budget of a walk that has only a rough guide, for each transition of the model.
const ROUGH_WALK: usize = 400;

/// A state, and a way to pay for the shared locks that are open in it.
pub(super) struct Aim {
    pub state: PlayState,
    pub matching: Matching,
}

/// What a shared key is worth in a state, against an opened lock.
#[derive(Clone, Copy)]
pub(super) enum Taste {
    /// The state in which least has happened.
    Plain,
    /// It opens a lock to get a key.
    Generous,
    /// It opens a lock only to get more than one key.
    Thrifty,
}

impl Search<'_> {
    /// The state of a set that best suits a taste, and otherwise is as plain as can be.
    pub(super) fn pick(&mut self, set: Set, taste: Taste) -> Result<Option<PlayState>, Stopped> {
        let outweighing = self.space.levels.height() as i64;
        let (key, lock) = match taste {
            Taste::Plain => (0, 0),
            Taste::Generous => (3, -2),
            Taste::Thrifty => (2, -3),
        };
        let worth = self.space.levels.worth(|bit| match bit {
            _ if self.shared.is_key(bit) => key * outweighing - 1,
            _ if self.shared.is_lock(bit) => lock * outweighing - 1,
            _ => -1,
        });
        self.space.best(set, &worth)
    }

    /// A plain state that is known to be real, or else one that is likely to be.
    pub(super) fn aim_for(&mut self, set: Set) -> Result<Option<Aim>, Stopped> {
        match self.known_aim(set)? {
            Some(aim) => Ok(Some(aim)),
            None => self.likely_aim(set, &[]),
        }
    }

    pub(super) fn known_aim(&mut self, set: Set) -> Result<Option<Aim>, Stopped> {
        for index in 0..self.followed.len() {
            let real = self.space.forest.intersection(set, self.followed[index].1)?;
            if let Some(state) = self.pick(real, Taste::Plain)? {
                let mut matching = self.followed[index].0.clone();
                matching.0.retain(|lock, _| state.settings.get(*lock));
                return Ok(Some(Aim { state, matching }));
            }
        }
        Ok(None)
    }

    /// Tries each taste for a state whose locks can all be matched, by a play that avoids some
    /// doors. If there is none, it gives the one with most locks matched.
    pub(super) fn likely_aim(
        &mut self,
        set: Set,
        avoiding: &[ThingKey],
    ) -> Result<Option<Aim>, Stopped> {
        let mut best: Option<Aim> = None;
        for taste in [Taste::Plain, Taste::Generous, Taste::Thrifty] {
            let Some(state) = self.pick(set, taste)? else { break };
            let Attempt { matching, is_whole, .. } = self.matching(&state, avoiding)?;
            if is_whole {
                return Ok(Some(Aim { state, matching }));
            }
            if best.as_ref().is_none_or(|best| matching.0.len() > best.matching.0.len()) {
                best = Some(Aim { state, matching });
            }
        }
        Ok(best)
    }

    /// A real play to the aim, or to another state of `enough` in the same region. `None` if the
    /// aim's matching does not lead there.
    ///
    /// The states that lead to the aim are a sure guide, but cost a saturation. So it first tries a
    /// `rough` one, which has those states and others too.
    pub(super) fn play_to(
        &mut self,
        aim: &Aim,
        enough: Set,
        rough: Set,
    ) -> Result<Option<Vec<TransitionId>>, Stopped> {
        let opens = |lock| aim.matching.opens(lock);
        let model = self.shared.with_locks_opening(self.sheet.model, &opens);
        let walk = |search: &Self, guide: Set, budget: &Budget| {
            let guide = Guide {
                aim: &aim.state,
                leads_there: &|state| search.space.contains(guide, state),
                is_enough: &|state| search.space.contains(enough, state),
            };
            model.walk(&guide, budget)
        };
        let budget = &Budget::new(ROUGH_WALK * model.transitions.len(), self.sheet.cancel);
        if let Some(play) = within_budget(walk(self, rough, budget))? {
            return Ok(Some(play));
        }
        let only = self.space.only(&aim.state)?;
        let leading = self.leading_to(only, opens)?;
        if !self.space.contains(leading, &model.start) {
            return Ok(None);
        }
        Ok(within_budget(walk(self, leading, self.walking))?)
    }
}

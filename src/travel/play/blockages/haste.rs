//! Finds the timer to blame when the party can work a gate, and cannot get there in time.
//!
//! The timer is made longer on trial, and the search says whether that lets the party by.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::workable_gate;
use crate::plan::Plan;
use crate::sheet::{Kind, Place, ThingKey};
use crate::travel::play::zones::ZonePassage;
use crate::travel::play::{Plays, comes_to};
use crate::travel::{Cancel, Cancelled};

/// How many trials there may be in all. Each is a search of the whole sheet.
const MOST_TRIALS: usize = 40;
/// How many moves more a timer is given, in turn. Most are short by very few.
const EXTRAS: [u8; 5] = [1, 4, 16, 64, u8::MAX];

/// A timer that runs out before the party can get past a gate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ShortTimer {
    pub timer: ThingKey,
    pub gate: ThingKey,
    /// The `moves` with which the party would get past. With one fewer it does not.
    pub needs: u8,
}

pub(super) struct Haste<'a> {
    plan: &'a Plan,
    plays: &'a Plays,
    cancel: &'a Cancel,
    trials_left: usize,
}

impl<'a> Haste<'a> {
    pub(super) fn new(plan: &'a Plan, plays: &'a Plays, cancel: &'a Cancel) -> Self {
        Self { plan, plays, cancel, trials_left: MOST_TRIALS }
    }

    /// If a gate is what stops the party here: the timer that is too short for it.
    pub(super) fn behind(
        &mut self,
        stopped: &ZonePassage,
    ) -> Result<Option<ShortTimer>, Cancelled> {
        let Some(gate) = workable_gate(self.plan, self.plays, stopped) else { return Ok(None) };
        for timer in timers_behind(self.plan, gate) {
            if let Some(needs) = self.moves_needed(timer, stopped.to)? {
                return Ok(Some(ShortTimer { timer, gate, needs }));
            }
        }
        Ok(None)
    }

    /// `None` if no number of moves is found that gets the party to a square.
    fn moves_needed(&mut self, timer: ThingKey, beyond: Place) -> Result<Option<u8>, Cancelled> {
        let Some(moves) = self.plan.thing(timer).moves else { return Ok(None) };
        let mut too_few = moves;
        let mut enough = None;
        let mut longer = EXTRAS.iter().map(|extra| moves.saturating_add(*extra));
        loop {
            let next = match enough {
                Some(enough) => too_few.midpoint(enough),
                None => longer.next().unwrap_or(too_few),
            };
            if next == too_few {
                return Ok(enough);
            }
            match self.is_passed_with(timer, next, beyond)? {
                Some(true) => enough = Some(next),
                Some(false) => too_few = next,
                None => return Ok(None),
            }
        }
    }

    /// `None` if that is not known. No more trials are then made.
    fn is_passed_with(
        &mut self,
        timer: ThingKey,
        moves: u8,
        beyond: Place,
    ) -> Result<Option<bool>, Cancelled> {
        if self.trials_left == 0 {
            return Ok(None);
        }
        let mut sheet = self.plan.sheet().clone();
        let mut longer = self.plan.thing(timer).clone();
        longer.moves = Some(moves);
        Arc::make_mut(&mut sheet.things).insert(timer, Arc::new(longer));
        let answer =
            comes_to(&Plan::new(sheet, Arc::clone(self.plan.rules())), beyond, self.cancel)?;
        self.trials_left = if answer.is_some() { self.trials_left - 1 } else { 0 };
        Ok(answer)
    }
}

/// The timers that have a part in moving a gate either way, the nearest first.
fn timers_behind(plan: &Plan, gate: ThingKey) -> Vec<ThingKey> {
    let mut found = vec![gate];
    let mut seen = BTreeSet::from([gate]);
    let mut done = 0;
    while let Some(&target) = found.get(done) {
        let sources = plan.circuit().wires_into(target).map(|wire| wire.trigger);
        found.extend(sources.filter(|source| seen.insert(*source)));
        done += 1;
    }
    found.retain(|key| plan.thing(*key).kind == Kind::Timer);
    found
}

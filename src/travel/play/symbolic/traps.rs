//! Finds the moves that lead from a winning state to a losing one, and tells how a party comes to make them.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::bound::Bound;
use super::fixpoint::Reachable;
use super::model::{PlayState, Transition, TransitionId};
use super::sets::Sets;
use super::shorten::{self, Ending};
use super::{BUDGET, Prepared};
use crate::sheet::ThingKey;
use crate::travel::Cancelled;
use crate::travel::play::Trap;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::rules::{BitSettings, Cond, Op, Party};

/// The most soft-locks that are reported. One mistake, such as a key too few, can make a trap of every lock.
pub const MOST_TRAPS: usize = 8;
/// How many of the things that happen before the fatal move a story tells.
const STORY_LENGTH: usize = 2;
const MOST_LACKING: usize = 3;

pub fn find(sheet: &Prepared, sets: &Sets, reachable: &Reachable, traps: &mut Vec<Trap>) -> Result<(), Stopped> {
    let model = sheet.model;
    let winning = reachable.winning(model)?;
    let mut causes = FxHashSet::default();
    for (id, transition) in model.transitions.iter().enumerate() {
        let (wins_before, wins_after) = (&winning[transition.from.index()], &winning[transition.to.index()]);
        if wins_before.is_false() || wins_after == reachable.at(transition.to) || causes.contains(&cause(transition)) {
            continue;
        }
        let losing = sets.difference(reachable.at(transition.to), wins_after)?;
        let doomed = sets.intersection(wins_before, &sets.preimage(&losing, &transition.ops)?)?;
        if doomed.is_false() {
            continue;
        }
        let Some(play) = reachable.play_to(transition.from, &doomed)? else { continue };
        traps.push(described(sheet, &play, id, &|settings| sets.contains(&doomed, settings))?);
        causes.insert(cause(transition));
        if traps.len() == MOST_TRAPS {
            break;
        }
    }
    Ok(())
}

/// The trap of making `fatal` after `play`. `is_doomed` says with which settings that move is a trap.
pub fn described(
    sheet: &Prepared,
    play: &[TransitionId],
    fatal: TransitionId,
    is_doomed: &dyn Fn(&BitSettings) -> bool,
) -> Result<Trap, Stopped> {
    let (model, transition) = (sheet.model, &sheet.model.transitions[fatal]);
    let ending = Ending { region: transition.from, holds: is_doomed };
    let mut play = shorten::shortened(model, play, &ending, sheet.cancel).map_err(|Cancelled| Stopped::Cancelled)?;
    play.push(fatal);
    let mut told = shorten::told(sheet.plan, sheet.wiring, model, sheet.start, &play);
    let mut doors = transition.enters.into_iter().flat_map(|to| sheet.plan.floor(to.floor).doors_over(to.square));
    let spends_a_key = doors.any(|(door, _)| !told.before.finds_open(sheet.wiring, door));
    let last = told.phrases.pop().unwrap_or_default();
    let mut earlier = told.phrases.concat();
    earlier.drain(..earlier.len().saturating_sub(STORY_LENGTH));
    Ok(Trap {
        leaves: vec![transition.square],
        fatal: (transition.party_move, told.after.at),
        lacking: if spends_a_key { Vec::new() } else { left_behind(sheet, &told.before, &told.after)? },
        witness: Arc::new(LazyLock::new(Box::new(move || told.witness))),
        story: [last, earlier],
    })
}

/// Moves that do the same thing are one mistake, wherever they are made from. So are plain moves into one region.
fn cause(transition: &Transition) -> (Vec<Op>, Vec<ThingKey>, Option<u32>) {
    let changes = transition.ops.iter().filter(|op| !op.changes().is_empty());
    let changes: Vec<_> = changes.map(|op| Op::When(Cond::Always(true), op.changes().to_vec())).collect();
    let region = (changes.is_empty() && transition.carriers.is_empty()).then_some(transition.to.0);
    (changes, transition.carriers.clone(), region)
}

/// The unfired triggers that the party could have come to before a move, and cannot after.
fn left_behind(sheet: &Prepared, before: &Party, after: &Party) -> Result<Vec<ThingKey>, Stopped> {
    let (wiring, budget) = (sheet.wiring, &Budget::new(BUDGET, sheet.cancel));
    let state = |party| PlayState::of(party, wiring, sheet.regions);
    let [was, is] = [before, after].map(|party| Bound::from(sheet.model, &state(party), budget));
    let (was, is) = (was?, is?);
    let mut lacking: Vec<_> = wiring.live_triggers().filter(|key| !after.has_fired(wiring, *key)).collect();
    lacking.retain(|key| {
        let trigger = sheet.plan.thing(*key);
        let region = sheet.regions.of(trigger.place());
        region.is_some_and(|region| was.regions[region.index()] && !is.regions[region.index()])
    });
    lacking.sort_unstable();
    // With many, none of them stands out as the cause.
    Ok(if lacking.len() > MOST_LACKING { Vec::new() } else { lacking })
}

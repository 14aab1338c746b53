//! Finds the moves that lead from a winning state to a losing one, and tells how a party comes to make them.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::bound::Bound;
use super::fixpoint::Reachable;
use super::greedy::{self, Strategy};
use super::legs::{self, ToldPlay};
use super::model::{PlayState, Transition, TransitionId};
use super::sets::Sets;
use super::shorten::{self, Ending};
use super::{Prepared, win};
use crate::sheet::{Kind, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::Trap;
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::rules::{BitSettings, Cond, Op};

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
    let play = shorten::shortened(model, play, &ending, sheet.cancel).map_err(|Cancelled| Stopped::Cancelled)?;

    let mut told = legs::told(sheet, &play, Some(fatal));
    let mut doors = transition.enters.into_iter().flat_map(|to| sheet.plan.floor(to.floor).doors_over(to.square));
    let spends_a_key = doors.any(|(door, _)| !told.before.finds_open(sheet.wiring, door));
    let lacking = (!spends_a_key).then(|| within_budget(left_behind(sheet, transition, &told)));
    let lacking = lacking.transpose().map_err(|Cancelled| Stopped::Cancelled)?;
    let last = told.phrases.pop().unwrap_or_default();
    let mut earlier = told.phrases.concat();
    earlier.drain(..earlier.len().saturating_sub(STORY_LENGTH));
    Ok(Trap {
        from_squares: vec![transition.square],
        fatal: (transition.party_move, told.after.at),
        lacking: lacking.flatten().unwrap_or_default(),
        witness: Arc::new(LazyLock::new(Box::new(move || told.witness))),
        last_deeds: last,
        earlier_deeds: earlier,
    })
}

/// Moves that do the same thing are one mistake, wherever they are made from. So are plain moves into one region.
fn cause(transition: &Transition) -> (Vec<Op>, Vec<ThingKey>, Option<u32>) {
    let changes = transition.ops.iter().filter(|op| !op.changes().is_empty());
    let changes: Vec<_> = changes.map(|op| Op::When(Cond::Always(true), op.changes().to_vec())).collect();
    let region = (changes.is_empty() && transition.carriers.is_empty()).then_some(transition.to.0);
    (changes, transition.carriers.clone(), region)
}

/// The triggers and weights that the party could have come to before a move, any one of which would have saved it.
fn left_behind(sheet: &Prepared, fatal: &Transition, told: &ToldPlay) -> Result<Vec<ThingKey>, Stopped> {
    let Prepared { plan, wiring, regions, model, cancel, .. } = *sheet;
    let budget = &Budget::new(win::QUICK, cancel);
    let before_the_move = model.without(|other| other.to == fatal.to && other.from != fatal.to);
    let near = Bound::from(&before_the_move, &PlayState::of(&told.before, wiring, regions), budget)?;
    let mut lacking = Vec::new();
    for (key, thing) in plan.sheet().things.iter().filter(|(key, it)| wiring.is_live(**key) || it.kind == Kind::Weight)
    {
        let is_near = regions.of(thing.place()).is_some_and(|region| near.regions[region.index()]);
        let Some(helped) = told.after.helped_by(wiring, plan, *key).filter(|_| is_near) else { continue };
        let state = PlayState::of(&helped, wiring, regions);
        lacking.extend(greedy::find_win(model, &state, Strategy::MostPromising, budget)?.map(|_| *key));
        if lacking.len() == MOST_LACKING {
            break;
        }
    }
    Ok(lacking)
}

//! Tells how a party comes to make a trapping move, with only what has a part in its loss.

use std::sync::{Arc, LazyLock};

use super::bound::Bound;
use super::greedy::{self, Strategy};
use super::legs::{self, Deed, ToldPlay};
use super::model::{PlayState, Transition, TransitionId};
use super::plight::{Lack, Plight};
use super::shorten::{self, Ending};
use super::{Prepared, win};
use crate::sheet::{Kind, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::Trap;
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::rules::BitSettings;

/// How many of the things that happen before the fatal move a story tells.
const STORY_LENGTH: usize = 2;
const MOST_LACKING: usize = 3;

/// A short play that makes `fatal` after doing no more than `play` does. `is_doomed` says with
/// which settings that move is a trap.
pub(crate) fn shortest_telling(
    sheet: &Prepared,
    play: &[TransitionId],
    fatal: TransitionId,
    is_doomed: &dyn Fn(&BitSettings) -> bool,
) -> Result<ToldPlay, Cancelled> {
    let ending = Ending { region: sheet.model.transitions[fatal].from, holds: is_doomed };
    let play = shorten::shortened(sheet.model, play, &ending, sheet.cancel)?;
    Ok(legs::told(sheet, &play, Some(fatal)))
}

/// The trap that a play ends in. `plight` is `None` if it was too much work to find.
pub(crate) fn trap(
    sheet: &Prepared,
    mut told: ToldPlay,
    fatal: &Transition,
    plight: Option<&Plight>,
) -> Result<Trap, Cancelled> {
    let is_dead_end = plight.and_then(|plight| plight.lack.as_ref()).is_some_and(Lack::is_dead_end);
    let mut doors =
        fatal.enters.into_iter().flat_map(|to| sheet.plan.floor(to.floor).doors_over(to.square));
    let spends_a_key = doors.any(|(door, _)| !told.before.finds_open(sheet.machine, door));
    let mut lacking = Vec::new();
    if !spends_a_key && !is_dead_end {
        lacking = within_budget(left_behind(sheet, fatal, &told))?.unwrap_or_default();
    }
    let last_deeds = told.deeds.pop().map(|deed| deed.phrases).unwrap_or_default();
    Ok(Trap {
        from_squares: vec![fatal.square],
        fatal: (fatal.party_move, told.after.at),
        lacking,
        is_dead_end,
        last_deeds,
        earlier_deeds: earlier_deeds(sheet, &told, fatal, plight)?,
        witness: Arc::new(LazyLock::new(Box::new(move || told.witness))),
    })
}

/// The last deeds that bear on the fatal move or on the ways that are then barred. Where it is not
/// known which those are, a deed is told if the party would have been saved without it.
fn earlier_deeds(
    sheet: &Prepared,
    told: &ToldPlay,
    fatal: &Transition,
    plight: Option<&Plight>,
) -> Result<Vec<String>, Cancelled> {
    let mut deciding_bits = plight.map(|plight| plight.deciding_bits.clone()).unwrap_or_default();
    for op in &fatal.ops {
        op.cond().mark_bits(&mut deciding_bits);
    }
    let is_lack_known = plight.is_some_and(|plight| plight.lack.is_some());
    let budget = &Budget::new(win::QUICK, sheet.cancel);
    let wins_without = |deed: &Deed| {
        let mut state = PlayState::of(&told.after, sheet.machine, sheet.regions);
        for bit in &deed.changed {
            state.settings.0.toggle(bit.index());
        }
        let win =
            within_budget(greedy::find_win(sheet.model, &state, Strategy::MostPromising, budget))?;
        Ok(win.flatten().is_some())
    };
    let mut phrases = Vec::new();
    for deed in told.deeds.iter().rev() {
        if phrases.len() >= STORY_LENGTH {
            break;
        }
        let is_deciding = deed.changed.iter().any(|bit| deciding_bits.contains(bit.index()));
        if is_deciding || (!is_lack_known && wins_without(deed)?) {
            phrases.extend(deed.phrases.iter().rev().cloned());
        }
    }
    phrases.truncate(STORY_LENGTH);
    phrases.reverse();
    Ok(phrases)
}

/// The triggers and weights that the party could have come to before a move, any one of which would
/// have saved it.
fn left_behind(
    sheet: &Prepared,
    fatal: &Transition,
    told: &ToldPlay,
) -> Result<Vec<ThingKey>, Stopped> {
    let Prepared { plan, machine, regions, model, cancel, .. } = *sheet;
    let budget = &Budget::new(win::QUICK, cancel);
    let before_the_move = model.without(|other| other.to == fatal.to && other.from != fatal.to);
    let near =
        Bound::from(&before_the_move, &PlayState::of(&told.before, machine, regions), budget)?;
    let mut lacking = Vec::new();
    for (key, thing) in plan
        .sheet()
        .things
        .iter()
        .filter(|(key, it)| machine.is_live(**key) || it.kind == Kind::Weight)
    {
        let is_near = regions.of(thing.place()).is_some_and(|region| near.regions[region.index()]);
        let Some(helped) = told.after.helped_by(machine, plan, *key).filter(|_| is_near) else {
            continue;
        };
        let state = PlayState::of(&helped, machine, regions);
        lacking.extend(
            greedy::find_win(model, &state, Strategy::MostPromising, budget)?.map(|_| *key),
        );
        if lacking.len() == MOST_LACKING {
            break;
        }
    }
    Ok(lacking)
}

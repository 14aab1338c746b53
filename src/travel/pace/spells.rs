//! Cuts a play into spells, in each of which the party could walk off through the same gates.

use std::collections::BTreeSet;
use std::ops::Range;

use super::walks::BarredGates;
use crate::plan::Plan;
use crate::sheet::ThingKey;
use crate::travel::play::{Happening, Party, Playthrough, UnlockOrder};

pub(super) struct Spell {
    /// Its part of the play's path.
    pub steps: Range<usize>,
    /// The latest stage that the play has got into.
    pub stage: usize,
    pub barred: BarredGates,
}

pub(super) fn of(plan: &Plan, play: &Playthrough, order: &UnlockOrder) -> Vec<Spell> {
    let timed = &plan.timed_gates();
    let mut deeds = BTreeSet::from([0]);
    for &(steps, happening) in &play.happenings {
        if !matches!(happening, Happening::Fired(key) if play.machine.is_restless(key)) {
            deeds.insert(steps);
        }
    }
    let mut spells: Vec<Spell> = Vec::new();
    let mut stage = 0;
    let mut barred = BarredGates::default();
    for (steps, &place) in play.path.iter().enumerate() {
        stage = stage.max(order.stage(place).unwrap_or(0));
        let mut is_same = true;
        if deeds.contains(&steps) {
            let now = barred_to(&play.party_after(steps), plan, play, timed);
            is_same = now == barred;
            barred = now;
        }
        match spells.last_mut() {
            Some(spell) if is_same && spell.stage == stage => spell.steps.end += 1,
            _ => spells.push(Spell { steps: steps..steps + 1, stage, barred: barred.clone() }),
        }
    }
    spells
}

/// A party can wait for a gate that never stops moving, and unlock a door whose key it has. It
/// cannot count on a gate that is only open for a while.
fn barred_to(
    party: &Party,
    plan: &Plan,
    play: &Playthrough,
    timed: &BTreeSet<ThingKey>,
) -> BarredGates {
    let machine = &play.machine;
    let mut barred = BarredGates::default();
    for gate in machine.moving_gates().filter(|gate| !machine.is_restless(*gate)) {
        let thing = plan.thing(gate);
        let is_open = party.settings.holds(&machine.is_open(gate, None));
        let is_passable = if timed.contains(&gate) && party.is_timing(machine) {
            false
        } else if thing.kind.is_hazard() {
            is_open == plan.starts_open(gate)
        } else {
            is_open
                || thing.lock.as_ref().is_some_and(|lock| party.count_of(machine, plan, lock) > 0)
        };
        if !is_passable {
            barred.insert(gate);
        }
    }
    barred
}

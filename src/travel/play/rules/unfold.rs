//! What each move of the party's asks and does, step by step.

use super::machine::{KeyBits, Receipt};
use super::{BitChange, Cond, Machine, PartyMove};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::falls::{self, Arrival, Branches, Carrier, Rider};

/// Whoever follows a move as it unfolds: a party carrying it out, or a search writing it down.
pub(crate) trait Follower: Sized {
    /// The follower for whom a condition holds, and the one for whom it does not.
    fn branch(self, cond: Cond) -> Branches<Self>;

    /// Makes changes if a condition holds.
    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>);

    /// Refuses the move unless a condition holds.
    fn require(self, cond: Cond) -> Option<Self> {
        self.branch(cond).holds
    }
}

/// Something that a move brings about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Happening {
    /// A trigger fired for the first time, or acted again.
    Fired(ThingKey),
    /// A key opened this door.
    Unlocked(ThingKey),
    /// Air, a pit or a teleporter moved the party.
    Carried(Carrier),
    TookWeight(Place),
    PutWeight(Place),
}

/// A follower while pits and teleporters carry it.
struct CarriedFollower<'a, F> {
    machine: &'a Machine,
    plan: &'a Plan,
    follower: F,
}

impl<F: Follower> Rider for CarriedFollower<'_, F> {
    fn branch_on_open(self, gate: ThingKey, at: Place) -> Branches<Self> {
        let Self { machine, plan, follower } = self;
        let open = follower.branch(machine.is_open(gate, at));
        Branches {
            holds: open.holds.map(|follower| Self { machine, plan, follower }),
            fails: open.fails.map(|follower| Self { machine, plan, follower }),
        }
    }

    fn land(&mut self, carrier: Carrier) {
        self.follower.when(Cond::Always(true), Vec::new(), Some(Happening::Carried(carrier)));
        self.machine.arrive(self.plan, carrier.landing, &mut self.follower);
    }
}

impl Machine {
    /// Every way that a move can go, each with the square that it ends on.
    pub(crate) fn unfold<F: Follower>(
        &self,
        plan: &Plan,
        from: Place,
        party_move: PartyMove,
        follower: F,
    ) -> Vec<(Place, F)> {
        let arrival = match party_move {
            PartyMove::Step(_) => Arrival::ByStep,
            _ => Arrival::Otherwise,
        };
        match self.begin_move(plan, from, party_move, follower) {
            Some((place, follower)) => self.carry(plan, place, arrival, follower),
            None => Vec::new(),
        }
    }

    /// The beginning of a play: the party arrives on a square, and may fall from it.
    pub(super) fn unfold_arrival<F: Follower>(
        &self,
        plan: &Plan,
        place: Place,
        mut follower: F,
    ) -> Vec<(Place, F)> {
        self.arrive(plan, place, &mut follower);
        self.carry(plan, place, Arrival::Otherwise, follower)
    }

    /// A move up to the moment when pits and teleporters act. `None` if it is refused.
    fn begin_move<F: Follower>(
        &self,
        plan: &Plan,
        from: Place,
        party_move: PartyMove,
        follower: F,
    ) -> Option<(Place, F)> {
        let follower = match party_move {
            PartyMove::Step(_) | PartyMove::Stairs(_) => {
                let to = party_move.target(plan, from)?;
                let follower = self.enter(plan, from, to, party_move, follower)?;
                return Some((to, follower));
            }
            PartyMove::Pull(number) => self.pull(plan, from, number, follower)?,
            PartyMove::Take => self.take(from, follower)?,
            PartyMove::Put => self.put(from, follower)?,
            PartyMove::Wait => follower,
        };
        Some((from, follower))
    }

    /// Goes onto a square, with the gates as they are before the move.
    fn enter<F: Follower>(
        &self,
        plan: &Plan,
        from: Place,
        to: Place,
        party_move: PartyMove,
        mut follower: F,
    ) -> Option<F> {
        for pit in falls::bottomless_pits(plan, to) {
            follower = follower.require(self.is_open(pit, from).negated())?;
        }
        for barrier in party_move.barriers(plan, to) {
            follower = match party_move {
                PartyMove::Step(_) => self.step_through(barrier, from, follower)?,
                // Stairs spend no key.
                _ => follower.require(self.is_open(barrier, from))?,
            };
        }
        self.arrive(plan, to, &mut follower);
        Some(follower)
    }

    /// Steps onto or through a door or a cover. If it is shut and has a lock, that spends a key.
    fn step_through<F: Follower>(&self, barrier: ThingKey, from: Place, follower: F) -> Option<F> {
        let is_open = self.is_open(barrier, from);
        let Some(gate) = self.gates.get(&barrier) else { return follower.require(is_open) };
        let Some(key_type) = &gate.lock else { return follower.require(is_open) };
        let keys = &self.key_types[key_type];
        let open = gate.open.expect("a door that takes a key has a bit");

        let has_key = Cond::any([keys.has_kept(), keys.has_spare.clone()]);
        let is_held = self.is_held(gate, Some(from));
        let can_unlock = Cond::all([is_held.negated(), has_key]);
        let mut follower = follower.require(Cond::any([is_open.clone(), can_unlock]))?;

        let was_shut = is_open.negated();
        let spends_a_key = Cond::all([was_shut.clone(), keys.has_kept().negated()]);
        match gate.receipt {
            Receipt::BeingOpen => {}
            Receipt::OwnBit(bit) => {
                follower.when(spends_a_key, vec![BitChange::Set(bit, true)], None);
            }
            Receipt::Tally => add_to_tally(keys, &spends_a_key, &mut follower),
        }
        follower.when(was_shut, vec![open.make_true()], Some(Happening::Unlocked(barrier)));
        Some(follower)
    }

    /// Fires what arriving on a square fires.
    fn arrive(&self, plan: &Plan, place: Place, follower: &mut impl Follower) {
        for (key, trigger) in plan.floor(place.floor).triggers_fired_from(place.square) {
            if trigger.is_plate() {
                // A plate that is down already cannot go down.
                self.fire(plan, key, &self.has_weight(place).negated(), follower);
            } else if !trigger.is_lever() {
                self.fire(plan, key, &Cond::Always(true), follower);
            }
        }
    }

    /// Fires a trigger, if `is_armed` holds.
    pub(super) fn fire(
        &self,
        plan: &Plan,
        trigger: ThingKey,
        is_armed: &Cond,
        follower: &mut impl Follower,
    ) {
        self.open_gates_that_wait_for(trigger, is_armed, follower);

        let fired = self.fired[&trigger];
        let thing = plan.thing(trigger);
        // A switch can be pulled again even if it has no actions.
        let acts_again = plan.repeats_actions(trigger) || (thing.is_lever() && thing.acts_again());
        let can_act = if acts_again { Cond::Always(true) } else { fired.is_clear() };
        let acts = Cond::all([is_armed.clone(), can_act]);

        let mut changes = self.actions.get(&trigger).cloned().unwrap_or_default();
        changes.push(BitChange::Set(fired, true));
        follower.when(acts, changes, Some(Happening::Fired(trigger)));
    }

    /// Opens each gate for which this trigger is the only one left to fire.
    fn open_gates_that_wait_for(
        &self,
        trigger: ThingKey,
        is_armed: &Cond,
        follower: &mut impl Follower,
    ) {
        let Some(waiting) = self.awaited_by.get(&trigger) else { return };
        let own_bit = self.fired[&trigger];
        for gate in waiting {
            let gate = &self.gates[gate];
            let mut parts = Vec::new();
            for &fired in &gate.waits_for {
                parts.push(if fired == own_bit { fired.is_clear() } else { fired.is_set() });
            }
            let is_the_last = Cond::all([is_armed.clone(), Cond::all(parts)]);
            let open = gate.open.expect("only gates with a bit are listed");
            follower.when(is_the_last, vec![open.make_true()], None);
        }
    }

    fn pull<F: Follower>(
        &self,
        plan: &Plan,
        place: Place,
        number: usize,
        mut follower: F,
    ) -> Option<F> {
        let (switch, _) = plan.floor(place.floor).switches_at(place.square).nth(number)?;
        self.fire(plan, switch, &Cond::Always(true), &mut follower);
        Some(follower)
    }

    /// Takes the top weight of a square's pile.
    pub(super) fn take<F: Follower>(&self, place: Place, follower: F) -> Option<F> {
        let mut follower = follower.require(self.has_weight(place))?;
        let pile = self.piles.get(&place)?;
        for (height, lies) in pile.iter().enumerate() {
            let is_on_top = match pile.get(height + 1) {
                Some(above) => Cond::all([above.is_false(), lies.is_true()]),
                None => lies.is_true(),
            };
            follower.when(is_on_top, vec![lies.make_false()], Some(Happening::TookWeight(place)));
        }
        Some(follower)
    }

    /// Puts a weight on an empty plate.
    fn put<F: Follower>(&self, place: Place, follower: F) -> Option<F> {
        if !self.takes_a_weight(place) {
            return None;
        }
        let lies = self.piles.get(&place)?[0];
        let follower = follower.require(lies.is_false())?;
        let mut follower = follower.require(self.carries_a_weight())?;
        follower.when(
            Cond::Always(true),
            vec![lies.make_true()],
            Some(Happening::PutWeight(place)),
        );
        Some(follower)
    }

    fn carry<F: Follower>(
        &self,
        plan: &Plan,
        place: Place,
        arrival: Arrival,
        follower: F,
    ) -> Vec<(Place, F)> {
        let rider = CarriedFollower { machine: self, plan, follower };
        let ends = falls::carry(plan, place, arrival, rider);
        ends.into_iter().map(|(end, rider)| (end, rider.follower)).collect()
    }
}

/// Counts one more key as spent, if `is_spent` holds. The tally's bits are set from the lowest up.
fn add_to_tally(keys: &KeyBits, is_spent: &Cond, follower: &mut impl Follower) {
    // Each change sees those before it. Going from the top down sets only one new bit.
    for (index, bit) in keys.tally.iter().enumerate().rev() {
        let is_next = match index {
            0 => is_spent.clone(),
            _ => Cond::all([keys.tally[index - 1].is_set(), is_spent.clone()]),
        };
        follower.when(is_next, vec![BitChange::Set(*bit, true)], None);
    }
}

//! What each move of the party's asks and does, step by step.

use super::cascade::Cascade;
use super::machine::{KeyBits, Receipt};
use super::register::Register;
use super::{BitChange, Cond, Machine, PartyMove, Watch};
use crate::plan::Plan;
use crate::sheet::{Place, Presser, ThingKey};
use crate::travel::falls::{self, Arrival, Branches, Carrier, Ride, Rider};

/// Whoever follows a move as it unfolds: a party carrying it out, or a search writing it down.
pub(crate) trait Follower: Sized {
    /// The follower for whom a condition holds, and the one for whom it does not.
    fn branch(self, cond: Cond) -> Branches<Self>;

    /// Makes changes if a condition holds.
    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>);

    /// Follows `then`, which is told whether a condition holds. It may be followed both ways, so it
    /// must not branch.
    fn choose(&mut self, cond: Cond, then: impl FnMut(&mut Self, bool));

    /// Whether it knows that a timer is stopped, and so can be spared the counting.
    fn knows_stopped(&self, _left: &Register) -> bool {
        false
    }

    /// Whether it is to be told of a trigger that acts and changes nothing.
    fn hears_idle_acts(&self) -> bool {
        false
    }

    /// The move sets off too much to follow.
    fn give_up(&mut self);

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
    /// A trigger did its `release`, or a switch was pulled back, or a socket emptied.
    WentOff(ThingKey),
    /// The party tried a switch or a socket that stays on.
    Stuck(ThingKey),
    /// A key opened this door.
    Unlocked(ThingKey),
    /// Air, a pit or a teleporter moved the party.
    Carried(Carrier),
    TookWeight(Place),
    PutWeight(Place),
}

/// The rules of one sheet, for one move.
#[derive(Clone, Copy)]
pub(crate) struct MoveRules<'a> {
    pub machine: &'a Machine,
    pub plan: &'a Plan,
    /// The timers that have still to count down in it, in file order. A search leaves out those that
    /// cannot matter there.
    pub timers: &'a [ThingKey],
}

/// A follower while pits and teleporters carry it.
struct CarriedFollower<'a, F> {
    rules: MoveRules<'a>,
    follower: F,
}

impl<F: Follower> Rider for CarriedFollower<'_, F> {
    fn branch_on_open(self, gate: ThingKey, at: Place) -> Branches<Self> {
        let Self { rules, follower } = self;
        let open = follower.branch(rules.machine.is_open(gate, at));
        Branches {
            holds: open.holds.map(|follower| Self { rules, follower }),
            fails: open.fails.map(|follower| Self { rules, follower }),
        }
    }

    fn land(&mut self, carrier: Carrier) {
        self.follower.when(Cond::Always(true), Vec::new(), Some(Happening::Carried(carrier)));
        self.rules.leave(carrier.from, &mut self.follower);
        self.rules.arrive(carrier.landing, &mut self.follower);
    }
}

impl<'a> MoveRules<'a> {
    /// Every way that a move can go, each with the square that it ends on.
    pub(crate) fn unfold<F: Follower>(
        self,
        from: Place,
        party_move: PartyMove,
        follower: F,
    ) -> Vec<(Place, F)> {
        let arrival = match party_move {
            PartyMove::Step(_) => Arrival::ByStep,
            _ => Arrival::Otherwise,
        };
        let mut ends = Vec::new();
        for (place, follower) in self.begin_move(from, party_move, follower) {
            for ride in self.carry(place, arrival, follower) {
                ends.extend(
                    self.let_time_pass(ride).into_iter().map(|it| (it.at, it.rider.follower)),
                );
            }
        }
        ends
    }

    /// The beginning of a play: the party arrives on a square, and may fall from it.
    pub(super) fn unfold_arrival<F: Follower>(
        self,
        place: Place,
        mut follower: F,
    ) -> Vec<(Place, F)> {
        self.arrive(place, &mut follower);
        let rides = self.carry(place, Arrival::Otherwise, follower);
        rides.into_iter().map(|ride| (ride.at, ride.rider.follower)).collect()
    }

    /// Counts each of its timers down.
    pub(crate) fn count_down(self, follower: &mut impl Follower) {
        for (index, timer) in self.timers.iter().enumerate() {
            let later = &self.timers[index + 1..];
            Cascade::new(self.machine, self.plan, later).count_down(*timer, follower);
        }
    }

    /// The end of a move: the timers count down, and may open a pit under the party.
    fn let_time_pass<F: Follower>(
        self,
        mut ride: Ride<CarriedFollower<'a, F>>,
    ) -> Vec<Ride<CarriedFollower<'a, F>>> {
        if self.timers.is_empty() {
            return vec![ride];
        }
        self.count_down(&mut ride.rider.follower);
        ride.rider.rules.timers = &[];
        ride.go_on(self.plan)
    }

    /// The ways that a move can go, up to the moment when pits and teleporters act.
    fn begin_move<F: Follower>(
        self,
        from: Place,
        party_move: PartyMove,
        follower: F,
    ) -> Vec<(Place, F)> {
        let staying = match party_move {
            PartyMove::Step(_) | PartyMove::Stairs(_) => {
                return Vec::from_iter(self.enter(from, party_move, follower));
            }
            PartyMove::Pull(number) => {
                let switch = self.plan.floor(from.floor).switches_at(from.square).nth(number);
                switch.map_or_else(Vec::new, |(switch, _)| self.work(switch, follower))
            }
            PartyMove::Take => Vec::from_iter(self.take(from, follower)),
            PartyMove::Put => Vec::from_iter(self.put(from, follower)),
            PartyMove::Wait => vec![follower],
        };
        staying.into_iter().map(|follower| (from, follower)).collect()
    }

    /// Goes onto another square, with the gates as they are before the move.
    fn enter<F: Follower>(
        self,
        from: Place,
        party_move: PartyMove,
        mut follower: F,
    ) -> Option<(Place, F)> {
        let to = party_move.target(self.plan, from)?;
        for pit in falls::bottomless_pits(self.plan, to) {
            follower = follower.require(self.machine.is_open(pit, from).negated())?;
        }
        for barrier in party_move.barriers(self.plan, to) {
            follower = match party_move {
                PartyMove::Step(_) => self.step_through(barrier, from, follower)?,
                // Stairs spend no key.
                _ => follower.require(self.machine.is_open(barrier, from))?,
            };
        }
        self.leave(from, &mut follower);
        self.arrive(to, &mut follower);
        Some((to, follower))
    }

    /// Steps onto or through a door or a cover. If it is shut and has a lock, that spends a key.
    pub(super) fn step_through<F: Follower>(
        self,
        barrier: ThingKey,
        from: Place,
        follower: F,
    ) -> Option<F> {
        let machine = self.machine;
        let is_open = machine.is_open(barrier, from);
        let Some(gate) = machine.gates.get(&barrier) else { return follower.require(is_open) };
        let Some(key_type) = &gate.lock else { return follower.require(is_open) };
        let keys = &machine.key_types[key_type];
        let open = gate.open.expect("a door that takes a key has a bit");

        let can_unlock = machine.can_unlock(barrier, from);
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

    /// Lets up the plates that the party was pressing.
    pub(super) fn leave(self, place: Place, follower: &mut impl Follower) {
        for (key, thing) in self.plan.floor(place.floor).things_at(place.square) {
            if thing.is_pressed_by(Presser::Party) {
                let goes_off = self.machine.is_on(key, None).negated();
                self.cascade().release(key, &goes_off, follower);
            }
        }
    }

    /// Fires what arriving on a square fires.
    fn arrive(self, place: Place, follower: &mut impl Follower) {
        for (key, trigger) in self.plan.floor(place.floor).triggers_fired_from(place.square) {
            if trigger.fires_on_arrival() {
                self.meet(key, follower);
            }
        }
        for key in self.machine.watch.into_iter().flat_map(Watch::things) {
            if !self.plan.thing(key).is_trigger() && self.plan.covers(key, place) {
                self.cascade().fire(key, &Cond::Always(true), follower);
            }
        }
    }

    /// Fires a trigger that the party has come to. A plate that is down already cannot go down.
    pub(super) fn meet(self, trigger: ThingKey, follower: &mut impl Follower) {
        self.cascade().fire(trigger, &self.machine.is_on(trigger, None).negated(), follower);
    }

    /// The ways that pulling a switch, or working a socket, can go.
    pub(super) fn work<F: Follower>(self, key: ThingKey, mut follower: F) -> Vec<F> {
        let Some(state) = self.machine.states.get(&key) else {
            self.cascade().fire(key, &Cond::Always(true), &mut follower);
            return vec![follower];
        };
        let thing = self.plan.thing(key);
        let is_on = follower.branch(state.is_on.clone());
        let mut ways = Vec::new();
        let can_go_on = match &thing.takes {
            Some(item) => self.machine.key_types[item].has_spare.clone(),
            None => Cond::Always(thing.is_lever()),
        };
        if let Some(mut follower) = is_on.fails.and_then(|follower| follower.require(can_go_on)) {
            state.register.set(1, &mut follower);
            self.cascade().fire(key, &Cond::Always(true), &mut follower);
            ways.push(follower);
        }
        if let Some(mut follower) = is_on.holds {
            if thing.once {
                follower.when(Cond::Always(true), Vec::new(), Some(Happening::Stuck(key)));
            } else if self.machine.releases.contains_key(&key) {
                state.register.set(0, &mut follower);
                self.cascade().release(key, &Cond::Always(true), &mut follower);
            } else {
                let emptied = state.register.changes_to(0);
                follower.when(Cond::Always(true), emptied, Some(Happening::WentOff(key)));
            }
            ways.push(follower);
        }
        ways
    }

    /// Takes the top weight of a square's pile.
    pub(super) fn take<F: Follower>(self, place: Place, follower: F) -> Option<F> {
        let mut follower = follower.require(self.machine.has_weight(place))?;
        let pile = self.machine.piles.get(&place)?;
        for (height, lies) in pile.iter().enumerate() {
            let is_on_top = match pile.get(height + 1) {
                Some(above) => Cond::all([above.is_false(), lies.is_true()]),
                None => lies.is_true(),
            };
            follower.when(is_on_top, vec![lies.make_false()], Some(Happening::TookWeight(place)));
        }
        for plate in self.plates_for_weights(place) {
            self.cascade().release(plate, &self.machine.has_weight(place).negated(), &mut follower);
        }
        Some(follower)
    }

    /// Puts a weight on an empty plate.
    pub(super) fn put<F: Follower>(self, place: Place, follower: F) -> Option<F> {
        if !self.machine.takes_a_weight(place) {
            return None;
        }
        let lies = self.machine.piles.get(&place)?[0];
        let follower = follower.require(lies.is_false())?;
        let mut follower = follower.require(self.machine.carries_a_weight())?;
        follower.when(
            Cond::Always(true),
            vec![lies.make_true()],
            Some(Happening::PutWeight(place)),
        );
        for plate in self.plates_for_weights(place) {
            self.cascade().fire(plate, &Cond::Always(true), &mut follower);
        }
        Some(follower)
    }

    /// The plates of a square that only a weight presses. The party holds the others down itself
    /// while it moves a weight.
    fn plates_for_weights(self, place: Place) -> impl Iterator<Item = ThingKey> {
        let things = self.plan.floor(place.floor).things_at(place.square);
        things.filter(|(_, thing)| thing.pressed_by == Some(Presser::Weight)).map(|(key, _)| key)
    }

    pub(super) fn cascade(self) -> Cascade<'a> {
        Cascade::new(self.machine, self.plan, self.timers)
    }

    fn carry<F: Follower>(
        self,
        place: Place,
        arrival: Arrival,
        follower: F,
    ) -> Vec<Ride<CarriedFollower<'a, F>>> {
        Ride::new(CarriedFollower { rules: self, follower }, place, arrival).go_on(self.plan)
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

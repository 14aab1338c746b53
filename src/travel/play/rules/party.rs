//! One party in one play: where it stands, what it has changed, and what it holds.

use rustc_hash::FxHashSet;

use super::{BitChange, BitSettings, Cond, Follower, PartyMove, Wiring};
use crate::plan::Plan;
use crate::sheet::{Name, Place, ThingKey, words};
use crate::travel::{Gates, PitRule};

/// Its methods take the wiring and the plan that it began with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Party {
    pub at: Place,
    pub settings: BitSettings,
}

/// Something that a move brings about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Happening {
    /// A trigger fired for the first time, or acted again.
    Fired(ThingKey),
    /// A key opened this door.
    Unlocked(ThingKey),
    /// This pit or teleporter moved the party.
    Carried(ThingKey),
    TookWeight(Place),
    PutWeight(Place),
}

struct PartyRun {
    settings: BitSettings,
    happenings: Vec<Happening>,
}

impl Follower for PartyRun {
    fn split(self, cond: Cond) -> [Option<Self>; 2] {
        if self.settings.holds(&cond) { [Some(self), None] } else { [None, Some(self)] }
    }

    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>) {
        if self.settings.holds(&cond) {
            for change in changes {
                self.settings.change(change);
            }
            self.happenings.extend(happening);
        }
    }
}

impl Party {
    /// The party as it is after arriving on a square, and falling if it must.
    pub fn begin(wiring: &Wiring, plan: &Plan, place: Place) -> (Self, Vec<Happening>) {
        let run = PartyRun { settings: wiring.untouched(), happenings: Vec::new() };
        let (at, run) =
            wiring.unfold_arrival(plan, place, run).pop().expect("an arrival is never refused");
        (Self { at, settings: run.settings }, run.happenings)
    }

    /// The party after a move, unless the move is refused.
    pub fn after(
        &self,
        wiring: &Wiring,
        plan: &Plan,
        party_move: PartyMove,
    ) -> Option<(Self, Vec<Happening>)> {
        let run = PartyRun { settings: self.settings.clone(), happenings: Vec::new() };
        let (at, run) = wiring.unfold(plan, self.at, party_move, run).pop()?;
        Some((Self { at, settings: run.settings }, run.happenings))
    }

    pub fn finds_open(&self, wiring: &Wiring, gate: ThingKey) -> bool {
        self.settings.holds(&wiring.is_open(gate, self.at))
    }

    pub fn has_fired(&self, wiring: &Wiring, trigger: ThingKey) -> bool {
        wiring.fired.get(&trigger).is_some_and(|bit| self.settings.get(*bit))
    }

    /// The gates as the party has left them, for the passage function.
    pub fn gates(&self, wiring: &Wiring, pits: PitRule) -> Gates {
        let forced =
            wiring.moving_gates().map(|gate| (gate, self.finds_open(wiring, gate))).collect();
        Gates { all_open: false, forced, pits }
    }

    /// The gates as they are while it walks about, holding none of them and keeping off every pit.
    pub fn gates_once_off_plates(&self, wiring: &Wiring) -> Gates {
        let forced = wiring
            .moving_gates()
            .map(|gate| (gate, self.settings.holds(&wiring.is_open(gate, None))))
            .collect();
        Gates { all_open: false, forced, pits: PitRule::AllAreFloor }
    }

    /// The party as it would be, where it stands, had it also fired a trigger or taken a weight.
    /// `None` if it has.
    pub fn helped_by(&self, wiring: &Wiring, plan: &Plan, thing: ThingKey) -> Option<Self> {
        let mut run = PartyRun { settings: self.settings.clone(), happenings: Vec::new() };
        if plan.thing(thing).is_trigger() {
            wiring.fire(plan, thing, &Cond::Always(true), &mut run);
        } else {
            run = wiring.take(plan.thing(thing).place(), run)?;
        }
        let is_new = !self.has_fired(wiring, thing) && run.settings != self.settings;
        is_new.then_some(Self { at: self.at, settings: run.settings })
    }

    /// The party with a square's triggers marked as fired, though they have done nothing.
    pub fn having_fired_at(&self, wiring: &Wiring, plan: &Plan, place: Place) -> Self {
        let mut party = self.clone();
        for (trigger, _) in plan.floor(place.floor).triggers_fired_from(place.square) {
            party.settings.change(BitChange::Set(wiring.fired[&trigger], true));
        }
        party
    }

    /// The squares where arriving could do something that matters, or would leave the party holding
    /// a gate.
    pub fn disturbing_squares(&self, wiring: &Wiring, plan: &Plan) -> FxHashSet<Place> {
        let mut squares: FxHashSet<_> =
            wiring.plates().chain(wiring.carriers.iter().copied()).collect();
        for (key, trigger) in wiring.live_triggers().map(|key| (key, plan.thing(key))) {
            let acts_again = trigger.acts_again() && trigger.mechanism.has_actions();
            if !trigger.is_lever() && (acts_again || !self.has_fired(wiring, key)) {
                squares.extend(
                    plan.floor(trigger.floor)
                        .firing_squares(trigger)
                        .map(|square| square.on(trigger.floor)),
                );
            }
        }
        squares
    }

    pub fn weights_on(&self, wiring: &Wiring, place: Place) -> usize {
        wiring
            .piles
            .get(&place)
            .into_iter()
            .flatten()
            .filter(|(bit, lies)| self.settings.get(*bit) == *lies)
            .count()
    }

    /// Whether it has a key of a type that is never spent, and how many others.
    pub fn keys(&self, wiring: &Wiring, key_type: &Name) -> (bool, usize) {
        let Some(keys) = wiring.key_types.get(key_type) else { return (false, 0) };
        let count = |bits: &[_]| bits.iter().filter(|bit| self.settings.get(**bit)).count();
        (count(&keys.kept) > 0, count(&keys.spendable) - count(&keys.spent))
    }

    /// Those of the shut doors over a square that it could unlock, by a step onto it.
    pub fn could_unlock(&self, wiring: &Wiring, plan: &Plan, place: Place) -> Vec<ThingKey> {
        let mut doors = Vec::new();
        let mut spent = Vec::new();
        for (key, door) in plan.floor(place.floor).doors_over(place.square) {
            let (Some(lock), Some(gate)) = (&door.mechanism.lock, wiring.gates.get(&key)) else {
                continue;
            };
            if self.finds_open(wiring, key)
                || self.settings.holds(&wiring.is_held(gate, Some(self.at)))
            {
                continue;
            }
            let (has_kept, spare) = self.keys(wiring, lock);
            if has_kept || spare > spent.iter().filter(|other| **other == lock).count() {
                doors.push(key);
                spent.push(lock);
            }
        }
        doors
    }

    /// What it carries: `2 iron keys and 1 weight`, or `nothing`.
    pub fn holds(&self, wiring: &Wiring) -> String {
        let mut held = Vec::new();
        for name in wiring.key_types.keys() {
            let (has_kept, spare) = self.keys(wiring, name);
            held.extend(has_kept.then(|| format!("the {name} key")));
            held.extend((spare > 0).then(|| words::count(spare, &format!("{name} key"))));
        }
        let weights = wiring.weights
            - wiring.piles().map(|place| self.weights_on(wiring, place)).sum::<usize>();
        held.extend((weights > 0).then(|| words::count(weights, "weight")));
        if held.is_empty() { "nothing".to_owned() } else { words::list(held) }
    }
}

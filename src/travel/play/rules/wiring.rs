//! Gives a bit to everything in a sheet that a play can change, and says in those bits when a gate
//! is open.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bit, BitSettings, Cond};
use crate::plan::Plan;
use crate::sheet::{GateAction, Kind, Name, Place, Thing, ThingKey};

#[derive(Debug, Default)]
pub struct Wiring {
    bits: u32,
    /// The bits below this can change a verdict. The rest are only for showing a play.
    live_bits: u32,
    /// Whether each trigger has fired.
    pub(super) fired: FxHashMap<ThingKey, Bit>,
    /// The gates and covers that are not simply always open.
    pub(super) gates: BTreeMap<ThingKey, WiredGate>,
    /// For a trigger, the gates that wait for it and have a bit of their own.
    pub(super) awaited_by: FxHashMap<ThingKey, Vec<ThingKey>>,
    pub(super) key_types: BTreeMap<Name, KeyType>,
    /// For a square: whether it has a first weight on it, a second, and so on.
    pub(super) piles: BTreeMap<Place, Vec<BitValue>>,
    /// The squares of the plates that hold a gate.
    pub(super) plates: FxHashSet<Place>,
    /// Those, and the squares of the plates that a weight disarms. A weight can be left nowhere
    /// else.
    pub(super) weight_sites: BTreeSet<Place>,
    pub(super) weights: usize,
    /// Whether moving a weight can change a verdict.
    weights_are_live: bool,
    /// The squares of pits and teleporters.
    pub(super) carriers: Vec<Place>,
    /// The triggers whose firing can change a verdict.
    live_triggers: FxHashSet<ThingKey>,
}

/// The bit of the gates that only actions move, by what each trigger does to it: sets it to a
/// value, or flips it.
type SharedBits = FxHashMap<Vec<(ThingKey, Option<bool>)>, Bit>;

/// Something that is true while a bit has this value.
pub(super) type BitValue = (Bit, bool);

#[derive(Debug)]
pub(super) struct WiredGate {
    /// Whether it is open when it is not held. A gate that only waits for triggers needs no bit for
    /// that.
    pub own: Option<BitValue>,
    pub waits_for: Vec<Bit>,
    pub starts_open: bool,
    pub held_by: Vec<Place>,
    /// Only a key ever moves it, so its being open shows that one was spent.
    pub counts_own_key: bool,
    /// It always moves with an earlier gate and shares its bit, so actions on it have nothing more
    /// to change.
    pub shares_bit: bool,
}

/// The keys of one type. What the party carries is worked out from these, which keeps decision
/// diagrams small.
#[derive(Debug, Default)]
pub(super) struct KeyType {
    pub kept: Vec<Bit>,
    pub spendable: Vec<Bit>,
    /// One is set for each key that has been spent: the bits of `tally`, and of the locks that
    /// count their own key.
    pub spent: Vec<Bit>,
    /// Counts, in unary, the keys spent on all other locks.
    pub tally: Vec<Bit>,
}

impl Wiring {
    pub fn of(plan: &Plan) -> Self {
        let (mut wiring, mut shared, things) =
            (Self::default(), SharedBits::default(), &plan.sheet().things);
        for (key, gate) in
            things.iter().filter(|(_, thing)| thing.kind.is_gate() || thing.kind.is_barrier())
        {
            wiring.add_gate(plan, *key, gate, &mut shared);
        }
        wiring.add_tallies();
        for (key, trigger) in
            things.iter().filter(|(_, thing)| thing.is_trigger() && thing.mechanism.has_actions())
        {
            wiring.live_triggers.insert(*key);
            if !trigger.acts_again() {
                wiring.fired_bit(*key);
            }
        }
        let without_weights = wiring.bits;
        wiring.add_weight_sites(plan);
        wiring.add_piles(plan);
        wiring.live_bits = if wiring.weights_are_live { wiring.bits } else { without_weights };
        for (key, _) in things.iter().filter(|(_, thing)| thing.is_trigger()) {
            wiring.fired_bit(*key);
        }
        wiring
    }

    /// Whether each bit means here what it means in another wiring, so that a play can be carried
    /// over an edit.
    pub fn has_same_bits(&self, other: &Self) -> bool {
        let gates = |wiring: &Self| {
            wiring
                .gates
                .iter()
                .filter_map(|(key, gate)| Some((*key, gate.own?)))
                .collect::<Vec<_>>()
        };
        self.bits == other.bits
            && self.fired == other.fired
            && self.piles == other.piles
            && gates(self) == gates(other)
    }

    fn new_bit(&mut self) -> Bit {
        self.bits += 1;
        Bit(self.bits - 1)
    }

    fn fired_bit(&mut self, trigger: ThingKey) -> Bit {
        let next = Bit(self.bits);
        let bit = *self.fired.entry(trigger).or_insert(next);
        self.bits += u32::from(bit == next);
        bit
    }

    fn add_gate(&mut self, plan: &Plan, key: ThingKey, gate: &Thing, shared: &mut SharedBits) {
        self.carriers.extend((!gate.kind.is_barrier()).then(|| gate.place()));
        let triggers: BTreeSet<_> =
            gate.opened_by.iter().filter_map(|link| plan.trigger(link)).collect();
        let plates = gate.mechanism.held_by.iter().filter_map(|link| plan.plate(link));
        let held_by = BTreeSet::from_iter(plates.map(|plate| plan.thing(plate).place()));
        // Triggers of other sheets are taken to have fired.
        let starts_open =
            plan.starts_open(key) || (triggers.is_empty() && !gate.opened_by.is_empty());
        let is_worked = plan.has_format_2() && plan.actions_on(key).next().is_some();
        if plan.starts_open(key) && !is_worked && held_by.is_empty() {
            return;
        }
        let lock = gate.mechanism.lock.as_ref().filter(|_| is_worked || !starts_open);
        let next = Bit(self.bits);
        let bit = if is_worked && lock.is_none() && triggers.is_empty() {
            let value = |action| {
                (action != GateAction::Toggles)
                    .then_some((action == GateAction::Opens) != starts_open)
            };
            let actions = plan.actions_on(key).map(|(trigger, action)| (trigger, value(action)));
            Some(*shared.entry(actions.collect()).or_insert(next))
        } else {
            (is_worked || lock.is_some()).then_some(next)
        };
        self.bits += u32::from(bit == Some(next));
        let (own, shares_bit) =
            (bit.map(|bit| (bit, !starts_open)), bit.is_some_and(|bit| bit != next));
        let waits_for: Vec<_> = triggers.iter().map(|trigger| self.fired_bit(*trigger)).collect();
        for trigger in triggers {
            self.live_triggers.insert(trigger);
            self.awaited_by.entry(trigger).or_default().extend(own.map(|_| key));
        }
        let mut counts_own_key = false;
        if let Some((lock, (bit, _))) = lock.zip(own) {
            let key_type = self.key_type(plan, lock);
            counts_own_key = !is_worked && waits_for.is_empty() && key_type.kept.is_empty();
            if counts_own_key {
                key_type.spent.push(bit);
            } else if key_type.tally.is_empty() {
                // A placeholder for each key, until `add_tallies` numbers them.
                key_type.tally = key_type.spendable.clone();
            }
        }
        self.plates.extend(&held_by);
        let held_by = held_by.into_iter().collect();
        self.gates.insert(
            key,
            WiredGate { own, waits_for, starts_open, held_by, counts_own_key, shares_bit },
        );
    }

    fn key_type(&mut self, plan: &Plan, name: &Name) -> &mut KeyType {
        let mut key_type = self.key_types.remove(name);
        if key_type.is_none() {
            let new = key_type.insert(KeyType::default());
            for key in plan.keys_of(name) {
                let list = if plan.thing(*key).mechanism.keep {
                    &mut new.kept
                } else {
                    &mut new.spendable
                };
                list.push(self.fired_bit(*key));
                self.live_triggers.insert(*key);
            }
        }
        self.key_types.entry(name.clone()).or_insert(key_type.unwrap_or_default())
    }

    fn add_tallies(&mut self) {
        for key_type in self.key_types.values_mut() {
            for bit in &mut key_type.tally {
                (*bit, self.bits) = (Bit(self.bits), self.bits + 1);
            }
            key_type.spent.extend(&key_type.tally);
        }
    }

    fn add_weight_sites(&mut self, plan: &Plan) {
        self.weight_sites.extend(&self.plates);
        for &key in &self.live_triggers {
            let trigger = plan.thing(key);
            if trigger.is_plate() && trigger.acts_again() && trigger.mechanism.has_actions() {
                self.weight_sites.insert(trigger.place());
            }
            self.weights_are_live |= plan.starts_weighed_down(key);
        }
        self.weights_are_live |= !self.weight_sites.is_empty();
    }

    fn add_piles(&mut self, plan: &Plan) {
        for weight in plan.sheet().things.values().filter(|thing| thing.kind == Kind::Weight) {
            let is_still_there = (self.new_bit(), false);
            self.piles.entry(weight.place()).or_default().push(is_still_there);
            self.weights += 1;
        }
        for plate in self.weight_sites.clone() {
            if self.weights > 0 && !self.piles.contains_key(&plate) {
                let was_put_there = (self.new_bit(), true);
                self.piles.insert(plate, vec![was_put_there]);
            }
        }
    }

    /// The settings before anything has happened.
    pub fn untouched(&self) -> BitSettings {
        BitSettings(FixedBitSet::with_capacity(self.bits as usize))
    }

    /// How many bits can change a verdict. They come first.
    pub fn live_bits(&self) -> usize {
        self.live_bits as usize
    }

    /// Whether firing a trigger can change a verdict.
    pub fn is_live(&self, trigger: ThingKey) -> bool {
        self.live_triggers.contains(&trigger)
    }

    /// The triggers whose firing can change a verdict, in no order.
    pub fn live_triggers(&self) -> impl Iterator<Item = ThingKey> {
        self.live_triggers.iter().copied()
    }

    /// The gates and covers that are not simply always open.
    pub fn moving_gates(&self) -> impl Iterator<Item = ThingKey> {
        self.gates.keys().copied()
    }

    pub fn is_moving(&self, gate: ThingKey) -> bool {
        self.gates.contains_key(&gate)
    }

    /// The squares of the plates that hold a gate, in no order.
    pub fn plates(&self) -> impl Iterator<Item = Place> {
        self.plates.iter().copied()
    }

    pub fn holds_a_gate(&self, place: Place) -> bool {
        self.plates.contains(&place)
    }

    /// Whether a weight may be left on a square: it has a plate that holds a gate, or that acts
    /// each time it goes down.
    pub fn takes_a_weight(&self, place: Place) -> bool {
        self.weight_sites.contains(&place)
    }

    /// Whether moving a weight can change a verdict.
    pub fn weights_are_live(&self) -> bool {
        self.weights_are_live
    }

    /// When a trigger has fired.
    pub fn has_fired(&self, trigger: ThingKey) -> Cond {
        Cond::Is(self.fired[&trigger], true)
    }

    /// The squares where a weight can lie.
    pub fn piles(&self) -> impl Iterator<Item = Place> {
        self.piles.keys().copied()
    }

    /// When a gate or a cover is open, with the party on this square.
    pub fn is_open(&self, gate: ThingKey, party: impl Into<Option<Place>>) -> Cond {
        let Some(wired) = self.gates.get(&gate) else { return Cond::Always(true) };
        let unheld = match wired.own {
            Some((bit, value)) => Cond::Is(bit, value),
            None if wired.starts_open || wired.waits_for.is_empty() => {
                Cond::Always(wired.starts_open)
            }
            None => Cond::all(wired.waits_for.iter().map(|bit| Cond::Is(*bit, true))),
        };
        match self.is_held(wired, party.into()) {
            Cond::Always(false) => unheld,
            held if wired.starts_open => Cond::all([held.negated(), unheld]),
            held => Cond::any([held, unheld]),
        }
    }

    pub(super) fn is_held(&self, gate: &WiredGate, party: Option<Place>) -> Cond {
        if gate.held_by.is_empty() {
            return Cond::Always(false);
        }
        Cond::all(
            gate.held_by
                .iter()
                .filter(|plate| Some(**plate) != party)
                .map(|plate| self.has_weight(*plate)),
        )
    }

    pub(super) fn has_weight(&self, place: Place) -> Cond {
        self.piles.get(&place).map_or(Cond::Always(false), |pile| Cond::Is(pile[0].0, pile[0].1))
    }

    /// Fewer weights lie about than the sheet has.
    pub(super) fn carries_a_weight(&self) -> Cond {
        let empty: Vec<_> =
            self.piles.values().flatten().map(|(bit, value)| Cond::Is(*bit, !value)).collect();
        Cond::at_least(empty.len() + 1 - self.weights, empty)
    }
}

impl KeyType {
    pub fn has_kept(&self) -> Cond {
        Cond::any(self.kept.iter().map(|bit| Cond::Is(*bit, true)))
    }

    /// More keys have been picked up than spent.
    pub fn has_spare(&self) -> Cond {
        let found = self.spendable.iter().map(|bit| Cond::Is(*bit, true));
        Cond::at_least(
            self.spent.len() + 1,
            found.chain(self.spent.iter().map(|bit| Cond::Is(*bit, false))),
        )
    }
}

//! Gives a bit to everything in a sheet that a play can change.
//!
//! Each bit can double the work of a search, so a gate gets one only if nothing else shows whether
//! it is open.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::BitFact;
use super::machine::{GateBits, KeyBits, Receipt};
use super::{Bit, BitChange, Cond, KeyType, Machine};
use crate::plan::{Condition, Gate, Plan};
use crate::sheet::{Kind, Name, Place, ThingKey, WireAction};

/// A machine while it is being built.
struct Layout<'a> {
    plan: &'a Plan,
    machine: Machine,
    /// The bit of each gate that only actions move, by what those actions do to the bit. Gates that
    /// always move together share one.
    shared_bits: FxHashMap<Vec<(ThingKey, BitEffect)>, Bit>,
    /// The types of key that need a tally, because some door with that lock can shut again.
    tallied: BTreeSet<&'a Name>,
    /// The gates that stay open once they are.
    opening_for_good: FxHashSet<ThingKey>,
}

/// What an action does to a gate's bit, which is set when the gate is not as it starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BitEffect {
    Sets,
    Clears,
    Flips,
}

/// A gate's conditions, sorted into what the rules of play do with them.
#[derive(Default)]
struct Controls<'a> {
    starts_open: bool,
    awaited: BTreeSet<ThingKey>,
    plates: BTreeSet<Place>,
    actions: Vec<(ThingKey, WireAction)>,
    lock: Option<&'a Name>,
}

impl Machine {
    pub fn of(plan: &Plan) -> Self {
        let mut layout = Layout {
            plan,
            machine: Self::default(),
            shared_bits: FxHashMap::default(),
            tallied: BTreeSet::new(),
            opening_for_good: FxHashSet::default(),
        };
        for (key, gate) in plan.circuit().gates() {
            if gate.can_be_shut() {
                layout.add_gate(key, gate);
            }
        }
        layout.add_tallies();
        for keys in layout.machine.key_types.values_mut() {
            keys.count_spares();
        }
        layout.add_actions();
        layout.add_weight_sites();

        let before_weights = layout.machine.bits;
        layout.add_piles();
        layout.machine.live_bits =
            if layout.machine.weights_are_live { layout.machine.bits } else { before_weights };

        for (key, thing) in plan.sheet().things.iter() {
            if thing.is_trigger() {
                layout.fired_bit(*key);
            }
            if thing.kind.is_hazard() {
                layout.machine.hazards.insert(thing.place());
            }
            if layout.machine.is_live(*key) && !thing.is_lever() {
                for square in plan.floor(thing.floor).firing_squares(thing) {
                    layout.machine.live_from.entry(square.on(thing.floor)).or_default().push(*key);
                }
            }
        }
        layout.machine
    }
}

impl<'a> Controls<'a> {
    fn of(plan: &Plan, gate: &'a Gate) -> Self {
        let mut controls = Self { starts_open: gate.starts_open, ..Self::default() };
        for condition in &gate.conditions {
            match condition {
                // It waits only for other sheets, whose triggers are taken to have fired.
                Condition::AllFired(triggers) if triggers.is_empty() => controls.starts_open = true,
                Condition::AllFired(triggers) => controls.awaited.extend(triggers),
                Condition::AllOn(plates) => {
                    controls.plates.extend(plates.iter().map(|plate| plan.thing(*plate).place()));
                }
                Condition::Acts(trigger, action) | Condition::Releases(trigger, action) => {
                    controls.actions.push((*trigger, *action))
                }
                Condition::KeySpent(key_type) => controls.lock = Some(key_type),
            }
        }
        // A key is of no use on a door that starts open, if no action can shut it.
        if controls.starts_open && controls.actions.is_empty() {
            controls.lock = None;
        }
        controls
    }

    fn only_actions_move_it(&self) -> bool {
        !self.actions.is_empty() && self.lock.is_none() && self.awaited.is_empty()
    }

    /// Whether it starts shut, and no action shuts it once it is open.
    fn only_opens(&self) -> bool {
        !self.starts_open && self.actions.iter().all(|(_, action)| *action == WireAction::Opens)
    }

    fn effects_on_its_bit(&self) -> Vec<(ThingKey, BitEffect)> {
        let mut effects = Vec::new();
        for &(trigger, action) in &self.actions {
            let effect = match (action, self.starts_open) {
                (WireAction::Opens, false) | (WireAction::Shuts, true) => BitEffect::Sets,
                (WireAction::Opens, true) | (WireAction::Shuts, false) => BitEffect::Clears,
                _ => BitEffect::Flips,
            };
            effects.push((trigger, effect));
        }
        effects
    }
}

impl<'a> Layout<'a> {
    fn new_bit(&mut self) -> Bit {
        let bit = Bit(self.machine.bits as u32);
        self.machine.bits += 1;
        bit
    }

    /// The bit that says whether a trigger has fired. It is made the first time it is asked for.
    fn fired_bit(&mut self, trigger: ThingKey) -> Bit {
        if let Some(bit) = self.machine.fired.get(&trigger) {
            return *bit;
        }
        let bit = self.new_bit();
        self.machine.fired.insert(trigger, bit);
        bit
    }

    fn add_gate(&mut self, key: ThingKey, gate: &'a Gate) {
        let controls = Controls::of(self.plan, gate);
        let mut bits = GateBits {
            open: None,
            starts_open: controls.starts_open,
            waits_for: Vec::new(),
            plates: controls.plates.iter().copied().collect(),
            lock: controls.lock.cloned(),
            receipt: Receipt::BeingOpen,
            shares_bit: false,
        };
        self.add_own_bit(&controls, &mut bits);
        for &trigger in &controls.awaited {
            let fired = self.fired_bit(trigger);
            bits.waits_for.push(fired);
            self.machine.live_triggers.insert(trigger);
            if bits.open.is_some() {
                self.machine.awaited_by.entry(trigger).or_default().push(key);
            }
        }
        self.add_lock(&controls, &mut bits);
        if controls.only_opens() {
            self.opening_for_good.insert(key);
        }
        self.machine.plates.extend(&controls.plates);
        self.machine.gates.insert(key, bits);
    }

    /// Gives a gate a bit, if an action or a key moves it.
    fn add_own_bit(&mut self, controls: &Controls, bits: &mut GateBits) {
        if controls.actions.is_empty() && controls.lock.is_none() {
            return;
        }
        let effects = controls.effects_on_its_bit();
        let bit = if !controls.only_actions_move_it() {
            self.new_bit()
        } else if let Some(shared) = self.shared_bits.get(&effects) {
            bits.shares_bit = true;
            *shared
        } else {
            let bit = self.new_bit();
            self.shared_bits.insert(effects, bit);
            bit
        };
        bits.open = Some(BitFact { bit, value: !controls.starts_open });
    }

    /// Chooses how the key that a door takes is counted as spent.
    fn add_lock(&mut self, controls: &Controls<'a>, bits: &mut GateBits) {
        let Some(key_type) = controls.lock else { return };
        let Some(open) = bits.open else { return };
        let keys = self.key_bits(key_type);
        let only_keys_move_it = controls.actions.is_empty() && controls.awaited.is_empty();
        if only_keys_move_it && keys.kept.is_empty() {
            keys.spent.push(open.bit);
        } else if controls.only_opens() {
            let bit = self.new_bit();
            self.key_bits(key_type).spent.push(bit);
            bits.receipt = Receipt::OwnBit(bit);
        } else {
            self.tallied.insert(key_type);
            bits.receipt = Receipt::Tally;
        }
    }

    /// The bits of the keys of one type. They are made the first time they are asked for.
    fn key_bits(&mut self, key_type: &Name) -> &mut KeyBits {
        if !self.machine.key_types.contains_key(key_type) {
            let mut keys = KeyBits {
                key_type: KeyType(self.machine.key_types.len()),
                kept: Vec::new(),
                spendable: Vec::new(),
                spent: Vec::new(),
                tally: Vec::new(),
                has_spare: Cond::Always(false),
            };
            for &key in self.plan.keys_of(key_type) {
                let found = self.fired_bit(key);
                if self.plan.thing(key).keep {
                    keys.kept.push(found);
                } else {
                    keys.spendable.push(found);
                }
                self.machine.live_triggers.insert(key);
            }
            self.machine.key_types.insert(key_type.clone(), keys);
        }
        self.machine.key_types.get_mut(key_type).expect("it is there by now")
    }

    /// A tally has a bit for each key that could be spent.
    fn add_tallies(&mut self) {
        for key_type in std::mem::take(&mut self.tallied) {
            for _ in 0..self.key_bits(key_type).spendable.len() {
                let bit = self.new_bit();
                let keys = self.key_bits(key_type);
                keys.tally.push(bit);
                keys.spent.push(bit);
            }
        }
    }

    fn add_actions(&mut self) {
        let plan = self.plan;
        for (&key, trigger) in plan.sheet().things.iter() {
            if !trigger.is_trigger() || !plan.has_actions(key) {
                continue;
            }
            self.machine.live_triggers.insert(key);
            if !trigger.acts_again() && self.could_change_more_by_acting_again(key) {
                self.fired_bit(key);
            }
            let changes = self.changes_made_by(key);
            self.machine.actions.insert(key, changes);
        }
    }

    /// If not, no verdict depends on whether the trigger has acted already.
    fn could_change_more_by_acting_again(&self, trigger: ThingKey) -> bool {
        let actions = self.plan.circuit().actions_of(trigger);
        actions.iter().any(|(_, gate)| !self.opening_for_good.contains(gate))
    }

    fn changes_made_by(&self, trigger: ThingKey) -> Vec<BitChange> {
        let mut changes = Vec::new();
        for (action, gate) in self.plan.circuit().actions_of(trigger) {
            let gate = &self.machine.gates[&gate];
            if gate.shares_bit {
                continue;
            }
            let open = gate.open.expect("a gate that is acted on has a bit");
            changes.push(match action {
                WireAction::Opens => open.make_true(),
                WireAction::Shuts => open.make_false(),
                _ => BitChange::Flip(open.bit),
            });
        }
        changes
    }

    fn add_weight_sites(&mut self) {
        let machine = &mut self.machine;
        machine.weight_sites.extend(&machine.plates);
        for &key in &machine.live_triggers {
            let trigger = self.plan.thing(key);
            if trigger.is_plate() && self.plan.repeats_actions(key) {
                machine.weight_sites.insert(trigger.place());
            }
            if self.plan.starts_weighed_down(key) {
                machine.weights_are_live = true;
            }
        }
        if !machine.weight_sites.is_empty() {
            machine.weights_are_live = true;
        }
    }

    /// Every bit starts clear. So a weight that starts on a square lies there while its bit is
    /// clear, and one that may be put there lies there while its bit is set.
    fn add_piles(&mut self) {
        for thing in self.plan.sheet().things.values() {
            if thing.kind == Kind::Weight {
                let is_still_there = BitFact { bit: self.new_bit(), value: false };
                self.machine.piles.entry(thing.place()).or_default().push(is_still_there);
                self.machine.weights += 1;
            }
        }
        if self.machine.weights == 0 {
            return;
        }
        for site in self.machine.weight_sites.clone() {
            if !self.machine.piles.contains_key(&site) {
                let was_put_there = BitFact { bit: self.new_bit(), value: true };
                self.machine.piles.insert(site, vec![was_put_there]);
            }
        }
    }
}

//! A sheet's wiring, compiled: every wire with the things at its two ends, and for every gate how
//! it starts and what moves it.
//!
//! A cover opens as a door does, so it counts as a gate here.
//!
//! Whatever asks how a gate works reads this, and never the keys that the sheet has. An edit
//! compiles again only the things that it may have changed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Condition, Gate, Plan};
use crate::sheet::{Thing, ThingKey, WireAction, WireEnd, WireKind};

#[derive(Debug, Default, PartialEq)]
pub struct Circuit {
    /// The wires that are written on each thing, in their order.
    written: FxHashMap<ThingKey, Vec<Wire>>,
    /// The same wires, by the thing that each one names.
    named: FxHashMap<ThingKey, BTreeSet<Wire>>,
    /// The gates and covers that start shut, or have a condition.
    gates: BTreeMap<ThingKey, Gate>,
}

/// A wire that works: both of its ends are in this sheet, and are things that it can join.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wire {
    pub trigger: ThingKey,
    /// A gate, a cover, a counter, a sequence or a timer.
    pub target: ThingKey,
    pub kind: WireKind,
    /// Its place among the wires of the thing that it is written on. A name that stands twice in a
    /// list makes two wires.
    position: usize,
}

impl Wire {
    /// The thing that it names, which is not the one that it is written on.
    fn named(self) -> ThingKey {
        let (_, named) = self.kind.owner_and_named(self.trigger, self.target);
        named
    }
}

impl Circuit {
    /// How a gate or a cover works. Any other thing counts as one that is always open.
    pub fn gate(&self, key: ThingKey) -> &Gate {
        self.gates.get(&key).unwrap_or(Gate::ALWAYS_OPEN)
    }

    /// The gates and covers that start shut or have a condition, in file order.
    pub(crate) fn gates(&self) -> impl Iterator<Item = (ThingKey, &Gate)> {
        self.gates.iter().map(|(key, gate)| (*key, gate))
    }

    /// The wires that are written on a thing, in their order.
    pub(crate) fn wires_on(&self, key: ThingKey) -> &[Wire] {
        self.written.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The wires that have a thing at either end, each once.
    pub(crate) fn wires_at(&self, key: ThingKey) -> impl Iterator<Item = Wire> {
        let naming = self.named.get(&key).into_iter().flatten();
        let from_others = naming.filter(|wire| wire.trigger != wire.target);
        self.wires_on(key).iter().chain(from_others).copied()
    }

    /// The wires by which other things work this one, or it works itself.
    pub(crate) fn wires_into(&self, target: ThingKey) -> impl Iterator<Item = Wire> {
        self.wires_at(target).filter(move |wire| wire.target == target)
    }

    /// The wires by which a trigger works other things, or itself.
    pub(crate) fn wires_from(&self, trigger: ThingKey) -> impl Iterator<Item = Wire> {
        self.wires_at(trigger).filter(move |wire| wire.trigger == trigger)
    }

    /// What a trigger does each time that it acts, and to what, in the order that it is done.
    pub fn actions_of(&self, trigger: ThingKey) -> Vec<(WireAction, ThingKey)> {
        let mut actions = Vec::new();
        for wire in self.wires_on(trigger) {
            if let WireKind::Acts(action) = wire.kind {
                actions.push((action, wire.target));
            }
        }
        actions
    }

    /// The triggers of a sequence, in the order that it wants them.
    pub(crate) fn order_of(&self, sequence: ThingKey) -> Vec<ThingKey> {
        let turns = self.wires_on(sequence).iter().filter(|wire| wire.kind == WireKind::Order);
        turns.map(|wire| wire.trigger).collect()
    }

    fn replace_wires(&mut self, owner: ThingKey, wires: Vec<Wire>) {
        for old in self.written.remove(&owner).unwrap_or_default() {
            let naming = self.named.entry(old.named()).or_default();
            naming.remove(&old);
            if naming.is_empty() {
                self.named.remove(&old.named());
            }
        }
        for new in &wires {
            self.named.entry(new.named()).or_default().insert(*new);
        }
        if !wires.is_empty() {
            self.written.insert(owner, wires);
        }
    }
}

impl Plan {
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// Compiles these things again. With each thing that has changed, they must include the things
    /// that its wires name or named, and those that name it.
    pub(super) fn compile(&mut self, keys: &[ThingKey]) {
        for &key in keys {
            let wires = self.compile_wires(key);
            if wires != self.circuit.wires_on(key) {
                self.circuit.replace_wires(key, wires);
            }
        }
        for &key in keys {
            match self.compile_gate(key) {
                Some(gate) => self.circuit.gates.insert(key, gate),
                None => self.circuit.gates.remove(&key),
            };
        }
    }

    fn compile_wires(&self, key: ThingKey) -> Vec<Wire> {
        let mut wires = Vec::new();
        let Some(thing) = self.sheet.thing(key) else { return wires };
        for (position, (kind, link)) in thing.wires.iter().enumerate() {
            let Some((named, _)) = self.find(link.as_str()) else { continue };
            let wire = match kind.written_on() {
                WireEnd::Trigger => Wire { trigger: key, target: named, kind, position },
                WireEnd::Target => Wire { trigger: named, target: key, kind, position },
            };
            if self.wire_works(kind, self.thing(wire.trigger), self.thing(wire.target)) {
                wires.push(wire);
            }
        }
        wires
    }

    /// Whether a wire of this kind between two things does anything in this sheet.
    pub(crate) fn wire_works(&self, kind: WireKind, trigger: &Thing, target: &Thing) -> bool {
        let format = self.sheet.format;
        let is_too_new = kind == WireKind::HeldBy && format.with_holder(trigger) != format;
        kind.can_join(trigger, target) && !is_too_new
    }

    /// `None` for a thing that is always open, or is no gate or cover.
    fn compile_gate(&self, key: ThingKey) -> Option<Gate> {
        let thing = self.sheet.thing(key)?;
        if !thing.kind.is_gate() && !thing.kind.is_barrier() {
            return None;
        }
        let conditions = self.compile_conditions(key, thing);
        let can_be_opened = conditions.iter().any(Condition::can_open);
        let starts_open = thing.open.unwrap_or(!can_be_opened);
        if starts_open && conditions.is_empty() {
            return None;
        }
        Some(Gate { starts_open, conditions })
    }

    fn compile_conditions(&self, key: ThingKey, gate: &Thing) -> Vec<Condition> {
        let mut awaited = Vec::new();
        let mut holders = Vec::new();
        let mut actions = Vec::new();
        for wire in self.circuit.wires_at(key) {
            match wire.kind {
                WireKind::OpenedBy => awaited.push(wire.trigger),
                WireKind::HeldBy => holders.push(wire.trigger),
                WireKind::Acts(action) => actions.push(Condition::Acts(wire.trigger, action)),
                WireKind::Releases(action) => {
                    actions.push(Condition::Releases(wire.trigger, action))
                }
                WireKind::Order => {}
            }
        }
        actions.sort();

        // A list counts even if none of its wires works, so that a misspelt name leaves the gate
        // shut.
        let mut conditions = Vec::new();
        if gate.wires.has(WireKind::OpenedBy) {
            conditions.push(Condition::AllFired(awaited));
        }
        if gate.wires.has(WireKind::HeldBy) {
            conditions.push(Condition::AllOn(holders));
        }
        conditions.extend(actions);
        if let Some(key_type) = &gate.lock {
            conditions.push(Condition::KeySpent(key_type.clone()));
        }
        conditions
    }
}

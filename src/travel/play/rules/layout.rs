//! Gives a bit to everything in a sheet that a play can change.
//!
//! Each bit can double the work of a search, so a gate gets one only if nothing else shows whether
//! it is open.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::BitFact;
use super::machine::{Effects, GateBits, PlateSite, Receipt, StateBits, Watch};
use super::register::Register;
use super::{Bit, BitChange, Cond, Machine};
use crate::plan::{Condition, Gate, Plan};
use crate::sheet::{Kind, Name, Place, Presser, ThingKey, WireAction, WireKind};

/// A machine while it is being built.
pub(super) struct Layout<'a> {
    pub plan: &'a Plan,
    pub machine: Machine,
    /// The bit of each gate that only actions move, by what those actions do to the bit. Gates that
    /// always move together share one.
    shared_bits: FxHashMap<Vec<(ThingKey, Instant, BitEffect)>, Bit>,
    /// The types of key that need a tally, because some door with that lock can shut again.
    pub tallied: BTreeSet<&'a Name>,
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

/// When a trigger does an action.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Instant {
    GoingOn,
    GoingOff,
}

/// A gate's conditions, sorted into what the rules of play do with them.
#[derive(Default)]
pub(super) struct Controls<'a> {
    starts_open: bool,
    pub awaited: BTreeSet<ThingKey>,
    holders: BTreeSet<ThingKey>,
    pub actions: Vec<(ThingKey, Instant, WireAction)>,
    pub lock: Option<&'a Name>,
}

impl Machine {
    pub fn of(plan: &Plan) -> Self {
        Self::laid_out(plan, |_| {})
    }

    /// A machine with a [`Watch`].
    pub(crate) fn watching(plan: &Plan, first: ThingKey, then: Option<ThingKey>) -> Self {
        Self::laid_out(plan, |layout| layout.add_watch(first, then))
    }

    fn laid_out(plan: &Plan, add_more: impl FnOnce(&mut Layout)) -> Self {
        let mut layout = Layout {
            plan,
            machine: Self::default(),
            shared_bits: FxHashMap::default(),
            tallied: BTreeSet::new(),
            opening_for_good: FxHashSet::default(),
        };
        layout.add_states();
        for (key, gate) in plan.circuit().gates() {
            if gate.can_be_shut() {
                layout.add_gate(key, gate);
            }
        }
        layout.add_sockets();
        layout.add_tallies();
        for keys in layout.machine.key_types.values_mut() {
            keys.count_spares();
        }
        layout.add_actions();
        add_more(&mut layout);
        layout.add_weight_sites();

        let before_weights = layout.machine.bits;
        layout.add_piles();
        layout.count_weights();
        layout.machine.live_bits =
            if layout.machine.weights_are_live { layout.machine.bits } else { before_weights };

        for (key, thing) in plan.sheet().things.iter() {
            if thing.is_trigger() || layout.machine.is_live(*key) {
                layout.fired_bit(*key);
            }
            if thing.kind.is_hazard() {
                layout.machine.hazards.insert(thing.place());
            }
            if layout.machine.is_live(*key) {
                for place in places_that_fire(plan, *key) {
                    layout.machine.live_from.entry(place).or_default().push(*key);
                }
            }
        }
        layout.machine
    }
}

/// The squares on which arriving can fire a live trigger for the first time. For a room that is
/// [watched](Watch), they are its rim and the ends of any stairs into it. A fall or a teleport is
/// followed wherever it lands.
fn places_that_fire(plan: &Plan, key: ThingKey) -> BTreeSet<Place> {
    let thing = plan.thing(key);
    let mut places = BTreeSet::new();
    if thing.fires_on_arrival() {
        let squares = plan.floor(thing.floor).firing_squares(thing);
        places.extend(squares.map(|square| square.on(thing.floor)));
    } else if !thing.is_trigger() {
        let area = plan.extent(key);
        let on_the_floor = area.intersection(plan.floor(thing.floor).bounds());
        for square in on_the_floor.into_iter().flat_map(|area| area.squares()) {
            if !square.sides().into_iter().all(|side| area.contains(side)) {
                places.insert(square.on(thing.floor));
            }
        }
        let stairs = plan.sheet().things.values().filter(|it| it.kind.leads_elsewhere());
        let ends = stairs.filter_map(|stairs| plan.far_end(stairs));
        places.extend(ends.filter(|end| plan.covers(key, *end)));
    }
    places
}

impl<'a> Controls<'a> {
    fn of(gate: &'a Gate) -> Self {
        let mut controls = Self { starts_open: gate.starts_open, ..Self::default() };
        for condition in &gate.conditions {
            match condition {
                // It waits only for other sheets, whose triggers are taken to have fired.
                Condition::AllFired(triggers) if triggers.is_empty() => controls.starts_open = true,
                Condition::AllFired(triggers) => controls.awaited.extend(triggers),
                Condition::AllOn(holders) => controls.holders.extend(holders),
                Condition::Acts(trigger, action) => {
                    controls.actions.push((*trigger, Instant::GoingOn, *action))
                }
                Condition::Releases(trigger, action) => {
                    controls.actions.push((*trigger, Instant::GoingOff, *action))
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
    pub(super) fn only_opens(&self) -> bool {
        !self.starts_open && self.actions.iter().all(|(.., action)| *action == WireAction::Opens)
    }

    fn effects_on_its_bit(&self) -> Vec<(ThingKey, Instant, BitEffect)> {
        let mut effects = Vec::new();
        for &(trigger, instant, action) in &self.actions {
            let effect = match (action, self.starts_open) {
                (WireAction::Opens, false) | (WireAction::Shuts, true) => BitEffect::Sets,
                (WireAction::Opens, true) | (WireAction::Shuts, false) => BitEffect::Clears,
                _ => BitEffect::Flips,
            };
            effects.push((trigger, instant, effect));
        }
        effects
    }
}

impl<'a> Layout<'a> {
    pub(super) fn new_bit(&mut self) -> Bit {
        let bit = Bit(self.machine.bits as u32);
        self.machine.bits += 1;
        bit
    }

    /// The bit that says whether a trigger has fired. It is made the first time it is asked for.
    pub(super) fn fired_bit(&mut self, trigger: ThingKey) -> Bit {
        if let Some(bit) = self.machine.fired.get(&trigger) {
            return *bit;
        }
        let bit = self.new_bit();
        self.machine.fired.insert(trigger, bit);
        bit
    }

    fn add_watch(&mut self, first: ThingKey, then: Option<ThingKey>) {
        let has_met_first = self.fired_bit(first);
        let watch = Watch { first, has_met_first, then: then.map(|then| (then, self.new_bit())) };
        self.machine.live_triggers.extend(watch.things());
        self.machine.watch = Some(watch);
    }

    /// Adds each thing that is on or off.
    fn add_states(&mut self) {
        let plan = self.plan;
        for (&key, thing) in plan.sheet().things.iter() {
            match thing.kind {
                Kind::Plate => {
                    let site = PlateSite {
                        place: thing.place(),
                        feels_party: thing.is_pressed_by(Presser::Party),
                        feels_weights: thing.is_pressed_by(Presser::Weight),
                    };
                    self.machine.plates.insert(key, site);
                }
                Kind::Switch if !plan.has_two_positions(key) => {}
                Kind::Switch | Kind::Socket => self.add_state(key, thing.on.into(), 1, Some(1)),
                Kind::Counter => {
                    let greatest = thing.greatest_count();
                    let needs = thing.needs.filter(|needs| *needs <= greatest).map(usize::from);
                    self.add_state(key, thing.first_count().into(), greatest.into(), needs);
                }
                Kind::Sequence => {
                    let length = plan.circuit().order_of(key).len();
                    self.add_state(key, 0, length, (length > 0).then_some(length));
                }
                Kind::Timer => self.add_timer(key),
                _ => {}
            }
        }
        self.machine.timers.sort_by_key(|timer| plan.file_order(*timer));
        self.machine.restless.extend(plan.restless_things());
    }

    fn add_state(&mut self, key: ThingKey, first: usize, greatest: usize, on_at: Option<usize>) {
        let register = Register::new(first, greatest, || self.new_bit());
        let is_on = on_at.map_or(Cond::Always(false), |value| register.equals(value));
        self.machine.states.insert(key, StateBits { register, on_at, is_on });
    }

    /// In the move that starts it, a timer holds one more than its `moves`.
    fn add_timer(&mut self, key: ThingKey) {
        let timer = self.plan.thing(key);
        let moves = timer.moves.map_or(0, usize::from);
        let register =
            Register::new(if timer.on { moves } else { 0 }, moves + 1, || self.new_bit());
        let is_on = register.equals(0).negated();
        self.machine.states.insert(key, StateBits { register, on_at: None, is_on });
        self.machine.timers.push(key);
    }

    fn add_gate(&mut self, key: ThingKey, gate: &'a Gate) {
        let controls = Controls::of(gate);
        let mut bits = GateBits {
            open: None,
            starts_open: controls.starts_open,
            is_drawn_open: gate.starts_open,
            waits_for: Vec::new(),
            holders: controls.holders.iter().copied().collect(),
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
        for holder in controls.holders.iter().map(|holder| self.plan.thing(*holder)) {
            if holder.is_pressed_by(Presser::Party) {
                self.machine.holding_squares.insert(holder.place());
            }
        }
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

    fn add_actions(&mut self) {
        let plan = self.plan;
        for (&key, trigger) in plan.sheet().things.iter() {
            if !trigger.is_trigger() {
                continue;
            }
            let sequences = plan.sequences_naming(key);
            if sequences.is_empty() && !plan.has_actions(key) {
                continue;
            }
            self.machine.live_triggers.insert(key);
            let effects = Effects { sequences, ..self.effects_of(key, WireKind::Acts) };
            if !trigger.acts_again() && self.could_change_more_by_acting_again(key, &effects) {
                self.fired_bit(key);
            }
            self.machine.actions.insert(key, effects);
            if trigger.wires.has_release() && !trigger.once {
                let effects = self.effects_of(key, WireKind::Releases);
                self.machine.releases.insert(key, effects);
            }
        }
    }

    /// If not, no verdict depends on whether the trigger has acted already.
    fn could_change_more_by_acting_again(&self, trigger: ThingKey, effects: &Effects) -> bool {
        let actions = self.plan.circuit().actions_of(trigger);
        !effects.moves_only_gates()
            || actions.iter().any(|(_, gate)| !self.opening_for_good.contains(gate))
    }

    /// What a trigger does by its wires of one sort: its actions, or its `release`.
    fn effects_of(&self, trigger: ThingKey, sort: fn(WireAction) -> WireKind) -> Effects {
        let mut effects =
            Effects { sequences: Vec::new(), on_gates: Vec::new(), on_logic: Vec::new() };
        for wire in self.plan.circuit().wires_on(trigger) {
            let Some(action) = wire.kind.action().filter(|it| sort(*it) == wire.kind) else {
                continue;
            };
            let Some(gate) = self.machine.gates.get(&wire.target) else {
                effects.on_logic.push((action, wire.target));
                continue;
            };
            if gate.shares_bit {
                continue;
            }
            let open = gate.open.expect("a gate that is acted on has a bit");
            effects.on_gates.push(match action {
                WireAction::Opens => open.make_true(),
                WireAction::Shuts => open.make_false(),
                _ => BitChange::Flip(open.bit),
            });
        }
        effects
    }

    fn add_weight_sites(&mut self) {
        let machine = &mut self.machine;
        for (&key, plate) in &machine.plates {
            if self.plan.takes_a_weight(key) {
                machine.weight_sites.insert(plate.place);
                machine.weights_are_live = true;
            }
            if machine.live_triggers.contains(&key) && self.plan.starts_under_a_weight(key) {
                machine.weights_are_live = true;
            }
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

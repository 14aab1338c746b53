//! Which bit stands for what in one sheet, and what is true when. `layout.rs` numbers the bits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::BitFact;
use super::register::Register;
use super::{Bit, BitChange, BitSettings, Cond, KeyType, SpareKey};
use crate::sheet::{Name, Place, ThingKey, WireAction};

/// A sheet's circuit, keys and weights as a state machine.
///
/// A bit, a trigger or a weight is *live* if it can change a verdict. The rest are only for showing
/// a play.
#[derive(Debug, Default)]
pub struct Machine {
    pub(super) bits: usize,
    /// How many of the bits are live. They come first.
    pub(super) live_bits: usize,
    /// Whether each trigger has fired.
    pub(super) fired: FxHashMap<ThingKey, Bit>,
    pub(super) live_triggers: FxHashSet<ThingKey>,
    /// What each trigger does when it acts, and when it goes off.
    pub(super) actions: FxHashMap<ThingKey, Effects>,
    pub(super) releases: FxHashMap<ThingKey, Effects>,
    /// For a chest or a pack, whether each of the keys that it gives has been found.
    pub(super) gifts: FxHashMap<ThingKey, Vec<Bit>>,
    /// The two-position switches, sockets, counters, sequences and timers.
    pub(super) states: BTreeMap<ThingKey, StateBits>,
    /// In file order.
    pub(super) timers: Vec<ThingKey>,
    /// The timers that may run again and again for ever, and the gates that they move.
    pub(super) restless: FxHashSet<ThingKey>,
    pub(super) plates: FxHashMap<ThingKey, PlateSite>,
    /// For a trigger, the gates that wait for it and have a bit of their own.
    pub(super) awaited_by: FxHashMap<ThingKey, Vec<ThingKey>>,
    /// The gates and covers that a play could find shut.
    pub(super) gates: BTreeMap<ThingKey, GateBits>,
    pub(super) key_types: BTreeMap<Name, KeyBits>,
    /// For a square: that it has a first weight on it, a second, and so on.
    pub(super) piles: BTreeMap<Place, Vec<BitFact>>,
    /// The squares of the plates by which the party can hold a gate.
    pub(super) holding_squares: FxHashSet<Place>,
    /// The squares where a weight can be left.
    pub(super) weight_sites: BTreeSet<Place>,
    /// How many weights the sheet has.
    pub(super) weights: usize,
    /// The weights, counted as a type of key that plates take.
    pub(super) weight_keys: Option<KeyBits>,
    pub(super) weights_are_live: bool,
    /// The squares of the pits and teleporters.
    pub(super) hazards: FxHashSet<Place>,
    /// For a square, the live triggers that arriving there fires.
    pub(super) live_from: FxHashMap<Place, Vec<ThingKey>>,
    pub(super) watch: Option<Watch>,
}

/// What a machine notes besides, for a search that asks what the party can do before it has met a
/// thing. Whatever it watches is a live trigger, and is met when it fires. One that is no trigger in
/// the sheet fires when the party arrives on it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Watch {
    pub first: ThingKey,
    pub has_met_first: Bit,
    /// A second thing, and the bit that is set if it is met while the first has not been.
    pub then: Option<(ThingKey, Bit)>,
}

impl Watch {
    pub(super) fn things(self) -> impl Iterator<Item = ThingKey> {
        let then = self.then.map(|(then, _)| then).filter(|then| *then != self.first);
        std::iter::once(self.first).chain(then)
    }
}

/// What a trigger does, in this order.
#[derive(Debug)]
pub(super) struct Effects {
    /// The sequences that it moves.
    pub sequences: Vec<ThingKey>,
    pub on_gates: Vec<BitChange>,
    /// Its actions on counters, sequences and timers.
    pub on_logic: Vec<(WireAction, ThingKey)>,
}

/// What a thing that is on or off remembers.
#[derive(Debug, PartialEq)]
pub(super) struct StateBits {
    pub register: Register,
    /// The one value at which it is on. A timer has none, and nor has what can never be on.
    pub on_at: Option<usize>,
    pub is_on: Cond,
}

#[derive(Debug)]
pub(super) struct PlateSite {
    pub place: Place,
    pub feels_party: bool,
    pub feels_weights: bool,
}

#[derive(Debug)]
pub(super) struct GateBits {
    /// True while it is open, leaving aside what holds it. A gate that only waits for triggers has
    /// no bit of its own.
    pub open: Option<BitFact>,
    /// True also for one that waits only for other sheets, which are taken to have fired.
    pub starts_open: bool,
    /// Being held opens a gate that the sheet draws shut, and shuts any other.
    pub is_drawn_open: bool,
    /// Whether each of the triggers that it waits for has fired.
    pub waits_for: Vec<Bit>,
    /// The things that hold it while they are all on.
    pub holders: Vec<ThingKey>,
    /// The type of key that opens it.
    pub lock: Option<Name>,
    pub receipt: Receipt,
    /// It always moves with an earlier gate and shares its bit, so actions on it have nothing more
    /// to change.
    pub shares_bit: bool,
}

/// What shows that a key was spent on a door.
#[derive(Debug, Clone, Copy)]
pub(super) enum Receipt {
    /// Only a key ever moves the door, so it is enough that the door is open.
    BeingOpen,
    /// Something else may open it, but nothing shuts it. So it takes one key at most.
    OwnBit(Bit),
    /// It can shut again and take another key, which goes on the tally of that type.
    Tally,
}

/// The keys of one type. What the party carries is worked out from these, which keeps decision
/// diagrams small.
#[derive(Debug)]
pub(crate) struct KeyBits {
    pub key_type: KeyType,
    /// Whether each key that is never spent has been picked up.
    pub kept: Vec<Bit>,
    /// The same for each of the others, and whether each socket that starts full has been emptied.
    pub spendable: Vec<Bit>,
    /// One is set for each key that has been spent: the bits of `tally`, the other receipts, and
    /// whether each socket that starts empty is full.
    pub spent: Vec<Bit>,
    /// Counts, in unary, the keys spent on doors that can shut again.
    pub tally: Vec<Bit>,
    /// When more keys have been picked up than spent.
    pub has_spare: Cond,
    /// Whether one that is spent can be taken back, so that it is only *lent*.
    pub can_come_back: bool,
    /// Whether one can be put back where it was found.
    pub can_go_back: bool,
}

impl Effects {
    pub(super) const NONE: &Self =
        &Self { sequences: Vec::new(), on_gates: Vec::new(), on_logic: Vec::new() };

    pub(super) fn moves_only_gates(&self) -> bool {
        self.sequences.is_empty() && self.on_logic.is_empty()
    }
}

impl Machine {
    pub(crate) fn watch(&self) -> Option<Watch> {
        self.watch
    }

    pub(crate) fn has_weights(&self) -> bool {
        self.weights > 0
    }

    /// Whether there is a key or a weight for the party to carry.
    pub(crate) fn has_items(&self) -> bool {
        self.has_weights() || !self.key_types.is_empty()
    }

    /// Whether each bit means here what it means in another machine, so that a play can be carried
    /// over an edit.
    pub(crate) fn has_same_bits(&self, other: &Self) -> bool {
        self.bits == other.bits
            && self.fired == other.fired
            && self.piles == other.piles
            && self.states == other.states
            && self.gifts == other.gifts
            && self.open_facts().eq(other.open_facts())
    }

    fn open_facts(&self) -> impl Iterator<Item = (ThingKey, BitFact)> {
        self.gates.iter().filter_map(|(key, gate)| Some((*key, gate.open?)))
    }

    /// The settings before anything has happened.
    pub(crate) fn untouched(&self) -> BitSettings {
        BitSettings(FixedBitSet::with_capacity(self.bits))
    }

    /// How many bits can change a verdict. They come first.
    pub(crate) fn live_bits(&self) -> usize {
        self.live_bits
    }

    /// In file order.
    pub(crate) fn timers(&self) -> &[ThingKey] {
        &self.timers
    }

    /// Whether a timer may run again and again for ever, or a gate is moved by one that may.
    pub(crate) fn is_restless(&self, thing: ThingKey) -> bool {
        self.restless.contains(&thing)
    }

    /// The number that a thing which is on or off remembers. It must be no plate and no button.
    pub(crate) fn register(&self, thing: ThingKey) -> &Register {
        &self.states[&thing].register
    }

    /// The things that have a [register](Self::register).
    pub(crate) fn things_with_registers(&self) -> impl Iterator<Item = ThingKey> {
        self.states.keys().copied()
    }

    /// Those, and the plates, in the order of their keys.
    pub(crate) fn things_with_readings(&self) -> BTreeSet<ThingKey> {
        self.states.keys().chain(self.plates.keys()).copied().collect()
    }

    /// The types of key that some lock or socket takes.
    pub(crate) fn key_types(&self) -> impl Iterator<Item = (&Name, &KeyBits)> {
        self.key_types.iter()
    }

    /// All that the party carries and may run short of: each type of key, and the weights.
    pub(crate) fn counted_items(&self) -> impl Iterator<Item = &KeyBits> {
        self.key_types.values().chain(self.weight_keys.iter().filter(|_| self.weights_are_live))
    }

    pub(crate) fn are_weights(&self, items: &KeyBits) -> bool {
        self.weight_keys.as_ref().is_some_and(|it| it.key_type == items.key_type)
    }

    /// The bits that say where the weights lie.
    pub(crate) fn weight_bits(&self) -> impl Iterator<Item = Bit> {
        self.piles.values().flatten().map(|lies| lies.bit)
    }

    /// The triggers and gates that have a bit, each with that bit.
    pub(crate) fn things_with_bits(&self) -> impl Iterator<Item = (ThingKey, Bit)> {
        let gates = self.open_facts().map(|(gate, open)| (gate, open.bit));
        let states =
            self.states.iter().flat_map(|(key, it)| it.register.bits().map(|bit| (*key, bit)));
        gates.chain(states).chain(self.fired.iter().map(|(trigger, bit)| (*trigger, *bit)))
    }

    /// Whether firing a trigger can change a verdict.
    pub(crate) fn is_live(&self, trigger: ThingKey) -> bool {
        self.live_triggers.contains(&trigger)
    }

    /// The squares where arriving may matter to a party, in no order and with repeats.
    pub(crate) fn squares_that_may_disturb(&self) -> impl Iterator<Item = Place> {
        self.live_from.keys().chain(&self.holding_squares).chain(&self.hazards).copied()
    }

    /// The live triggers that arriving on a square fires.
    pub(crate) fn live_triggers_at(&self, place: Place) -> &[ThingKey] {
        self.live_from.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The gates and covers that a play could find shut.
    pub(crate) fn moving_gates(&self) -> impl Iterator<Item = ThingKey> {
        self.gates.keys().copied()
    }

    pub(crate) fn holds_a_gate(&self, place: Place) -> bool {
        self.holding_squares.contains(&place)
    }

    /// Whether a weight may be left on a square.
    pub fn takes_a_weight(&self, place: Place) -> bool {
        self.weight_sites.contains(&place)
    }

    /// Whether moving a weight can change a verdict.
    pub(crate) fn weights_are_live(&self) -> bool {
        self.weights_are_live
    }

    /// The squares where a weight can lie.
    pub(crate) fn piles(&self) -> impl Iterator<Item = Place> {
        self.piles.keys().copied()
    }

    /// The bit that is set while a gate is not as it starts, if it has one of its own.
    pub(crate) fn bit_of_gate(&self, gate: ThingKey) -> Option<Bit> {
        Some(self.gates.get(&gate)?.open?.bit)
    }

    /// When a trigger has fired.
    pub(crate) fn has_fired(&self, trigger: ThingKey) -> Cond {
        self.fired[&trigger].is_set()
    }

    /// When a gate or a cover is open, with the party on this square. `None` stands for a square
    /// that has none of its plates.
    pub fn is_open(&self, gate: ThingKey, party: impl Into<Option<Place>>) -> Cond {
        let Some(gate) = self.gates.get(&gate) else { return Cond::Always(true) };
        let is_held = self.is_held(gate, party.into());
        if gate.is_drawn_open {
            Cond::all([is_held.negated(), gate.is_open_unless_held()])
        } else {
            Cond::any([is_held, gate.is_open_unless_held()])
        }
    }

    /// When a key would open a door for the party, which is on this square.
    pub(super) fn can_unlock(&self, door: ThingKey, party: Place) -> Cond {
        let gate = &self.gates[&door];
        let Some(key_type) = &gate.lock else { return Cond::Always(false) };
        let keys = &self.key_types[key_type];
        let has_key = Cond::any([keys.has_kept(), keys.has_spare.clone()]);
        Cond::all([self.is_held(gate, Some(party)).negated(), has_key])
    }

    /// When everything that holds a gate is on.
    pub(super) fn is_held(&self, gate: &GateBits, party: Option<Place>) -> Cond {
        if gate.holders.is_empty() {
            return Cond::Always(false);
        }
        Cond::all(gate.holders.iter().map(|holder| self.is_on(*holder, party)))
    }

    /// When a thing is on, with the party on this square. Most kinds never are.
    pub(super) fn is_on(&self, thing: ThingKey, party: Option<Place>) -> Cond {
        match self.plates.get(&thing) {
            Some(plate) if plate.feels_party && party == Some(plate.place) => Cond::Always(true),
            Some(plate) if plate.feels_weights => self.has_weight(plate.place),
            _ => self.states.get(&thing).map_or(Cond::Always(false), |state| state.is_on.clone()),
        }
    }

    pub(super) fn has_weight(&self, place: Place) -> Cond {
        match self.piles.get(&place) {
            Some(pile) => pile[0].is_true(),
            None => Cond::Always(false),
        }
    }

    pub(super) fn carries_a_weight(&self) -> Cond {
        self.weight_keys.as_ref().map_or(Cond::Always(false), |weights| weights.has_spare.clone())
    }
}

impl GateBits {
    fn is_open_unless_held(&self) -> Cond {
        if let Some(open) = self.open {
            return open.is_true();
        }
        if self.starts_open || self.waits_for.is_empty() {
            return Cond::Always(self.starts_open);
        }
        Cond::all(self.waits_for.iter().map(|fired| fired.is_set()))
    }
}

impl KeyBits {
    pub(super) fn new(key_type: KeyType) -> Self {
        Self {
            key_type,
            kept: Vec::new(),
            spendable: Vec::new(),
            spent: Vec::new(),
            tally: Vec::new(),
            has_spare: Cond::Always(false),
            can_come_back: false,
            can_go_back: false,
        }
    }

    /// When the party has a key that is never spent.
    pub(crate) fn has_kept(&self) -> Cond {
        Cond::any(self.kept.iter().map(|found| found.is_set()))
    }

    /// Sets `has_spare`, once all the bits are there.
    pub(super) fn count_spares(&mut self) {
        // `found > spent` is the same as `found + unspent > all that could be spent`.
        let found = self.spendable.iter().map(|found| found.is_set());
        let unspent = self.spent.iter().map(|spent| spent.is_clear());
        let counted = Arc::new(Cond::at_least(self.spent.len() + 1, found.chain(unspent)));
        if !self.spendable.is_empty() {
            self.has_spare = Cond::Carries(SpareKey { key_type: self.key_type, counted });
        }
    }
}

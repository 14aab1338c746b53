//! One party in one play: where it stands, what it has changed, and what it holds.

use std::collections::BTreeMap;

use super::register::Register;
use super::{
    Bit, BitChange, BitSettings, Cond, Follower, Happening, Machine, MoveRules, PartyMove,
};
use crate::plan::Plan;
use crate::sheet::{Kind, Name, Place, ThingKey, words};
use crate::travel::falls::Branches;
use crate::travel::{Gates, PitRule};

/// The whole state of a play. Its methods must be given the machine and the plan that it began
/// with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Party {
    pub at: Place,
    pub settings: BitSettings,
}

/// The keys of one type that a party carries.
#[derive(Debug, Clone, Copy, Default)]
pub struct KeysCarried {
    /// Whether it has one that is never spent.
    pub has_kept: bool,
    /// How many others it has.
    pub spare: usize,
}

/// How a plate, a two-position switch, a socket, a counter, a sequence or a timer stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub is_on: bool,
    /// A counter's count, how many of a sequence's triggers have acted in turn, or the moves that a
    /// timer has left. For the others it is 1 while they are on.
    pub number: usize,
}

/// Carries a move out as it unfolds.
struct PartyRun {
    settings: BitSettings,
    happenings: Vec<Happening>,
    has_given_up: bool,
}

impl PartyRun {
    fn new(settings: BitSettings) -> Self {
        Self { settings, happenings: Vec::new(), has_given_up: false }
    }

    fn finish(self, at: Place) -> (Party, Vec<Happening>) {
        (Party { at, settings: self.settings }, self.happenings)
    }
}

impl Follower for PartyRun {
    fn branch(self, cond: Cond) -> Branches<Self> {
        let holds = self.settings.holds(&cond);
        Branches::decided(self, holds)
    }

    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>) {
        if !self.settings.holds(&cond) {
            return;
        }
        for change in changes {
            self.settings.change(change);
        }
        if let Some(happening) = happening {
            self.happenings.push(happening);
        }
    }

    fn choose(&mut self, cond: Cond, mut then: impl FnMut(&mut Self, bool)) {
        let holds = self.settings.holds(&cond);
        then(self, holds);
    }

    fn knows_stopped(&self, left: &Register) -> bool {
        left.value(&self.settings) == 0
    }

    fn give_up(&mut self) {
        self.has_given_up = true;
    }
}

impl Party {
    /// The party as it is after arriving on a square, and falling if it must.
    pub fn begin(machine: &Machine, plan: &Plan, place: Place) -> (Self, Vec<Happening>) {
        let rules = MoveRules { machine, plan, timers: &[] };
        let mut ends = rules.unfold_arrival(place, PartyRun::new(machine.untouched()));
        let (at, run) = ends.pop().expect("an arrival is never refused");
        run.finish(at)
    }

    /// The party after a move, unless the move is refused.
    pub(crate) fn after(
        &self,
        machine: &Machine,
        plan: &Plan,
        party_move: PartyMove,
    ) -> Option<(Self, Vec<Happening>)> {
        self.after_move_by(MoveRules { machine, plan, timers: &machine.timers }, party_move)
    }

    /// The same, where only some timers count.
    pub(crate) fn after_move_by(
        &self,
        rules: MoveRules,
        party_move: PartyMove,
    ) -> Option<(Self, Vec<Happening>)> {
        let run = PartyRun::new(self.settings.clone());
        let (at, run) = rules.unfold(self.at, party_move, run).pop()?;
        if run.has_given_up { None } else { Some(run.finish(at)) }
    }

    /// `None` for a thing that is neither on nor off.
    pub fn reading(&self, machine: &Machine, thing: ThingKey) -> Option<Reading> {
        let is_on = self.settings.holds(&machine.is_on(thing, Some(self.at)));
        match machine.states.get(&thing) {
            Some(state) => Some(Reading { is_on, number: state.register.value(&self.settings) }),
            None => machine.plates.get(&thing).map(|_| Reading { is_on, number: is_on.into() }),
        }
    }

    /// Whether any timer is running.
    pub(crate) fn is_timing(&self, machine: &Machine) -> bool {
        machine.timers.iter().any(|timer| machine.register(*timer).value(&self.settings) > 0)
    }

    pub(crate) fn finds_open(&self, machine: &Machine, gate: ThingKey) -> bool {
        self.settings.holds(&machine.is_open(gate, self.at))
    }

    pub(crate) fn has_fired(&self, machine: &Machine, trigger: ThingKey) -> bool {
        machine.fired.get(&trigger).is_some_and(|bit| self.settings.get(*bit))
    }

    /// The gates as the party has left them, for the passage function.
    pub(crate) fn gates(&self, machine: &Machine, pits: PitRule) -> Gates {
        let mut forced = BTreeMap::new();
        for gate in machine.moving_gates() {
            forced.insert(gate, self.settings.holds(&machine.is_open(gate, self.at)));
        }
        Gates { all_open: false, forced, pits }
    }

    /// The party as it would be, where it stands, had it also fired a trigger or taken a weight.
    /// `None` if it has done so already.
    pub(crate) fn helped_by(
        &self,
        machine: &Machine,
        plan: &Plan,
        thing: ThingKey,
    ) -> Option<Self> {
        if self.has_fired(machine, thing) {
            return None;
        }
        let mut run = PartyRun::new(self.settings.clone());
        let rules = MoveRules { machine, plan, timers: &[] };
        let helper = plan.thing(thing);
        if helper.is_worked_by_hand() {
            run = rules.work(thing, run).pop()?;
        } else if helper.fires_on_arrival() {
            rules.cascade().fire(thing, &Cond::Always(true), &mut run);
        } else if helper.kind == Kind::Weight {
            run = rules.take(helper.place(), run)?;
        }
        if run.settings == self.settings {
            return None;
        }
        Some(Self { at: self.at, settings: run.settings })
    }

    /// The party with the packs that fire from a square marked as fired, though they have done
    /// nothing. A pack fires from several squares, and the way to one of them may lie over another.
    pub(crate) fn ready_for_packs_at(&self, machine: &Machine, plan: &Plan, place: Place) -> Self {
        let mut party = self.clone();
        for key in machine.live_triggers_at(place) {
            if plan.thing(*key).kind == Kind::Pack {
                party.settings.change(BitChange::Set(machine.fired[key], true));
            }
        }
        party
    }

    /// Whether arriving on a square could do something that matters, or would leave the party
    /// holding a gate.
    pub(crate) fn would_disturb(&self, machine: &Machine, plan: &Plan, place: Place) -> bool {
        let can_act = |key: &ThingKey| !self.has_fired(machine, *key) || plan.repeats_actions(*key);
        machine.holds_a_gate(place)
            || machine.hazards.contains(&place)
            || plan.floor(place.floor).is_air(place.square)
            || machine.live_triggers_at(place).iter().any(can_act)
    }

    /// The gates that are open for this party and shut for another, or the other way round.
    pub(crate) fn gates_unlike(&self, other: &Self, machine: &Machine) -> Vec<ThingKey> {
        let differs = |bit: Bit| self.settings.get(bit) != other.settings.get(bit);
        let mut gates = Vec::new();
        for (&key, gate) in &machine.gates {
            let may_differ = !gate.holders.is_empty()
                || gate.open.is_some_and(|open| differs(open.bit))
                || gate.waits_for.iter().copied().any(differs);
            if may_differ && self.finds_open(machine, key) != other.finds_open(machine, key) {
                gates.push(key);
            }
        }
        gates
    }

    pub(crate) fn weights_on(&self, machine: &Machine, place: Place) -> usize {
        let Some(pile) = machine.piles.get(&place) else { return 0 };
        pile.iter().filter(|lies| self.settings.holds(&lies.is_true())).count()
    }

    pub fn keys(&self, machine: &Machine, key_type: &Name) -> KeysCarried {
        let Some(keys) = machine.key_types.get(key_type) else { return KeysCarried::default() };
        KeysCarried {
            has_kept: self.count_set(&keys.kept) > 0,
            spare: self.count_set(&keys.spendable) - self.count_set(&keys.spent),
        }
    }

    fn count_set(&self, bits: &[Bit]) -> usize {
        bits.iter().filter(|bit| self.settings.get(**bit)).count()
    }

    /// Those of the shut doors on the way onto a square for which it has keys.
    pub(crate) fn could_unlock(
        &self,
        machine: &Machine,
        plan: &Plan,
        party_move: PartyMove,
        place: Place,
    ) -> Vec<ThingKey> {
        let mut doors = Vec::new();
        let mut keys_needed: BTreeMap<&Name, usize> = BTreeMap::new();
        for door in party_move.barriers(plan, place) {
            let Some(gate) = machine.gates.get(&door) else { continue };
            let Some(key_type) = &gate.lock else { continue };
            let is_held = self.settings.holds(&machine.is_held(gate, Some(self.at)));
            if is_held || self.finds_open(machine, door) {
                continue;
            }
            let needed = keys_needed.entry(key_type).or_default();
            *needed += 1;
            let carried = self.keys(machine, key_type);
            if carried.has_kept || carried.spare >= *needed {
                doors.push(door);
            }
        }
        doors
    }

    /// How many keys of a type it has, whether or not anything takes them.
    pub(crate) fn count_of(&self, machine: &Machine, plan: &Plan, key_type: &Name) -> usize {
        if let Some(keys) = machine.key_types.get(key_type) {
            return self.count_set(&keys.kept) + self.keys(machine, key_type).spare;
        }
        let givers = plan.keys_of(key_type).iter().filter(|key| self.has_fired(machine, **key));
        givers.flat_map(|giver| plan.thing(*giver).items()).filter(|item| item == key_type).count()
    }

    pub(crate) fn weights_carried(&self, machine: &Machine) -> usize {
        machine.weights
            - machine.piles().map(|place| self.weights_on(machine, place)).sum::<usize>()
    }

    /// What it carries: `2 iron keys and 1 weight`, or `nothing`.
    pub(crate) fn inventory(&self, machine: &Machine, plan: &Plan) -> String {
        let mut items = Vec::new();
        for key_type in machine.key_types.keys() {
            let carried = self.keys(machine, key_type);
            let item = plan.item_name(key_type);
            if carried.has_kept {
                items.push(format!("the {item}"));
            }
            if carried.spare > 0 {
                items.push(words::count(carried.spare, &item));
            }
        }
        let weights = self.weights_carried(machine);
        if weights > 0 {
            items.push(words::count(weights, "weight"));
        }
        if items.is_empty() { "nothing".to_owned() } else { words::list(items) }
    }
}

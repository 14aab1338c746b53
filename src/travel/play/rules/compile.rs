//! The rules of one sheet as programs and conditions, for a game to run. They are the pieces that
//! [`MoveRules`] unfolds a move from, so the game and the proof cannot come apart.

use indexmap::IndexSet;

use super::program::{Objection, Program, Scribe};
use super::{Bit, Cond, KeyBits, Machine, MoveRules, PartyMove};
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, Name, Place, ThingKey};
use crate::travel::hindrances::{Hindrance, hindrances};
use crate::travel::{Body, Mover, Reason, falls};

pub(crate) struct Compiler<'a> {
    plan: &'a Plan,
    machine: Machine,
    /// The squares that a condition asks about. After the machine's bits comes one for each of
    /// them, which is set while the party is there.
    spots: IndexSet<Place>,
}

/// A program for each half of a move. They differ if it starts a timer, since a timer does not
/// count the move that started it.
pub(crate) struct Halves {
    pub before_timers_count: Program,
    pub afterward: Program,
}

/// A number that is worked out from bits.
#[derive(Default)]
pub(crate) struct Sum {
    /// Each adds its weight while it holds.
    pub terms: Vec<(Cond, i32)>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self { plan, machine: Machine::of(plan), spots: IndexSet::new() }
    }

    pub(crate) fn bits(&self) -> usize {
        self.machine.bits
    }

    /// The square that a bit stands for, unless it is one of the machine's.
    pub(crate) fn spot_of(&self, bit: Bit) -> Option<Place> {
        Some(self.spots[bit.index().checked_sub(self.machine.bits)?])
    }

    pub(crate) fn party_is_at(&mut self, place: Place) -> Cond {
        let (index, _) = self.spots.insert_full(place);
        Bit((self.machine.bits + index) as u32).is_set()
    }

    /// When a gate or a cover is open, wherever the party is.
    pub(crate) fn is_open(&mut self, gate: ThingKey) -> Cond {
        let holders = self.plan.circuit().gate(gate).holders();
        self.wherever(holders, |machine, party| machine.is_open(gate, party))
    }

    pub(crate) fn is_on(&mut self, key: ThingKey) -> Cond {
        self.wherever(&[key], |machine, party| machine.is_on(key, party))
    }

    /// Joins up a condition that depends on whether the party stands on any plate among `things`.
    fn wherever(
        &mut self,
        things: &[ThingKey],
        cond: impl Fn(&Machine, Option<Place>) -> Cond,
    ) -> Cond {
        let mut joined = cond(&self.machine, None);
        for plate in things.iter().map(|key| self.plan.thing(*key)).filter(|it| it.is_plate()) {
            let is_there = self.party_is_at(plate.place());
            let elsewhere = Cond::all([is_there.negated(), joined]);
            let there = Cond::all([is_there, cond(&self.machine, Some(plate.place()))]);
            joined = Cond::any([there, elsewhere]);
        }
        joined
    }

    pub(crate) fn has_fired(&self, key: ThingKey) -> Cond {
        self.machine.fired.get(&key).map_or(Cond::Always(false), |bit| bit.is_set())
    }

    /// A counter's count, a sequence's place or a timer's moves. For a weight it is 1 while that
    /// lies where it began, and for a plate while a weight has been brought to it.
    pub(crate) fn number_of(&self, key: ThingKey) -> Sum {
        if let Some(state) = self.machine.states.get(&key) {
            return Sum { terms: state.register.digits().collect() };
        }
        let thing = self.plan.thing(key);
        let here = self.plan.floor(thing.floor).things_at(thing.at);
        let weights: Vec<_> = here.filter(|(_, it)| it.kind == Kind::Weight).collect();
        let height = match thing.kind {
            Kind::Plate if weights.is_empty() => Some(0),
            _ => weights.iter().position(|(weight, _)| *weight == key),
        };
        let mut sum = Sum::default();
        if let Some((pile, height)) = self.machine.piles.get(&thing.place()).zip(height) {
            sum.terms.push((pile[height].is_true(), 1));
        }
        sum
    }

    /// How many keys of a type the party has.
    pub(crate) fn keys_carried(&self, key_type: &Name) -> Sum {
        if let Some(keys) = self.machine.key_types.get(key_type) {
            return carried(keys);
        }
        let mut sum = Sum::default();
        for &giver in self.plan.keys_of(key_type) {
            for _ in self.plan.thing(giver).items().filter(|item| item == key_type) {
                sum.terms.push((self.has_fired(giver), 1));
            }
        }
        sum
    }

    pub(crate) fn weights_carried(&self) -> Sum {
        self.machine.weight_keys.as_ref().map(carried).unwrap_or_default()
    }

    /// What each bit of a thing stands for, so that a saved game can tell whether it still fits.
    pub(crate) fn things_with_bits(&self) -> impl Iterator<Item = (ThingKey, Bit)> {
        self.machine.things_with_bits()
    }

    /// Whether a body can stand on a square.
    pub(crate) fn stand(&mut self, body: &Body, place: Place) -> Program {
        let floor = self.plan.floor(place.floor);
        let moving = self.moving_gates(PartyMove::Wait, place);
        let attempt = |mover: Mover| mover.stand(floor, place.square);
        let asked = hindrances(self.plan, body, place, &moving, attempt);
        self.ask(asked)
    }

    /// Whether a body can take a step. The party's also spends the keys that the step needs.
    pub(crate) fn step(&mut self, body: &Body, from: Place, direction: Direction) -> Program {
        let floor = self.plan.floor(from.floor);
        let to = from.toward(direction);
        let moving = self.moving_gates(PartyMove::Step(direction), to);
        let attempt = |mover: Mover| mover.step(floor, from.square, direction);
        let asked = hindrances(self.plan, body, to, &moving, attempt);
        if body.class.is_some() {
            return self.ask(asked);
        }
        self.ask_the_party(asked, to, |rules, door, mut scribe| {
            scribe.objection = Reason::Shut(door).into();
            rules.step_through(door, from, scribe).expect("a scribe goes both ways")
        })
    }

    /// Whether the party can take one of a square's flights of stairs, which comes out on `to`.
    pub(crate) fn flight(&mut self, from: Place, number: usize, to: Place) -> Program {
        let floor = self.plan.floor(from.floor);
        let moving = self.moving_gates(PartyMove::Stairs(number), to);
        let attempt = |mover: Mover| match mover.stairs_moves(floor, from.square).nth(number) {
            Some(flight) => flight.outcome.map_err(|stop| stop.reason),
            None => Err(Reason::Rock),
        };
        let asked = hindrances(self.plan, &Body::party(self.plan.rules()), to, &moving, attempt);
        self.ask_the_party(asked, to, |rules, door, mut scribe| {
            // Stairs spend no key, even if the party has it.
            let is_open = rules.machine.is_open(door, from);
            let lacks_key = rules.machine.can_unlock(door, from).negated();
            scribe.demand(Cond::any([is_open.clone(), lacks_key]), Objection::Impossible);
            scribe.demand(is_open, Reason::Shut(door).into());
            scribe
        })
    }

    /// The gates that a move onto a square meets, and that a play can change.
    fn moving_gates(&self, party_move: PartyMove, onto: Place) -> Vec<ThingKey> {
        if self.plan.floor(onto.floor).is_clear(onto.square) {
            return Vec::new();
        }
        let mut gates = party_move.gates(self.plan, onto);
        gates.retain(|gate| self.machine.gates.contains_key(gate));
        gates
    }

    fn ask(&mut self, asked: Vec<Hindrance>) -> Program {
        let mut scribe = Scribe::new();
        for hindrance in asked {
            let (cond, reason) = match hindrance {
                Hindrance::Barrier(key) => (self.is_open(key), Reason::Shut(key)),
                Hindrance::Pit(key) => (self.is_open(key).negated(), Reason::Pit),
                Hindrance::Never(reason) => (Cond::Always(false), reason),
            };
            scribe.demand(cond, reason.into());
        }
        scribe.program
    }

    /// `pass` writes how the party gets by a door or a cover.
    fn ask_the_party(
        &mut self,
        asked: Vec<Hindrance>,
        to: Place,
        pass: impl Fn(MoveRules, ThingKey, Scribe) -> Scribe,
    ) -> Program {
        let mut scribe = Scribe::new();
        // The passage function takes a pit for floor if it names a landing, even a bad one.
        let bad_pits = falls::bottomless_pits(self.plan, to).map(Hindrance::Pit);
        for hindrance in asked.into_iter().chain(bad_pits) {
            match hindrance {
                Hindrance::Barrier(door) => scribe = pass(self.rules(), door, scribe),
                other => scribe.program.extend(self.ask(vec![other])),
            }
        }
        scribe.program
    }

    /// What the plates of a square do when the party leaves it.
    pub(crate) fn leave(&self, place: Place) -> Halves {
        self.halves(|rules, scribe| rules.leave(place, scribe))
    }

    /// What a trigger does when the party comes to it.
    pub(crate) fn meet(&self, trigger: ThingKey) -> Halves {
        self.halves(|rules, scribe| rules.meet(trigger, scribe))
    }

    /// Pulling a switch, or working a socket.
    pub(crate) fn work(&self, key: ThingKey) -> Program {
        Scribe::one_of(self.rules().work(key, Scribe::new()))
    }

    pub(crate) fn take(&self, place: Place) -> Program {
        Scribe::one_of(self.rules().take(place, Scribe::new()))
    }

    pub(crate) fn put(&self, place: Place) -> Program {
        Scribe::one_of(self.rules().put(place, Scribe::new()))
    }

    pub(crate) fn count_down(&self) -> Program {
        Scribe::write(|scribe| self.rules().count_down(scribe))
    }

    fn halves(&self, unfold: impl Fn(MoveRules, &mut Scribe)) -> Halves {
        let afterward = MoveRules { timers: &[], ..self.rules() };
        Halves {
            before_timers_count: Scribe::write(|scribe| unfold(self.rules(), scribe)),
            afterward: Scribe::write(|scribe| unfold(afterward, scribe)),
        }
    }

    fn rules(&self) -> MoveRules<'_> {
        MoveRules { machine: &self.machine, plan: self.plan, timers: &self.machine.timers }
    }
}

fn carried(keys: &KeyBits) -> Sum {
    let found = keys.kept.iter().chain(&keys.spendable).map(|bit| (bit.is_set(), 1));
    let spent = keys.spent.iter().map(|bit| (bit.is_set(), -1));
    Sum { terms: found.chain(spent).collect() }
}

//! Finds the squares of a walk that disturbs nothing, to spell out a leg of a witness.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Machine, ONLY_TERRAIN, Party, PartyMove};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Place, Side};
use crate::travel::{Body, Mover};

pub(super) struct Walker<'a> {
    plan: &'a Plan,
    body: Body,
    /// The squares that may be more than ground: those of gates, live triggers and stairs.
    busy: FxHashSet<Place>,
    /// Every play begins alike, so the search from its beginning is kept for the next.
    first_flood: Option<SquareFlood>,
}

/// A breadth-first search, which can be taken up again for a further goal.
struct SquareFlood {
    party: Party,
    /// The same party, not minding the packs that it is going to fight anyway.
    ready: Party,
    /// For each square of the floors that it has come to, how it got there.
    came: FxHashMap<FloorKey, Vec<Came>>,
    stairs_from: FxHashMap<Place, Place>,
    waiting: VecDeque<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Came {
    NotYet,
    Began,
    Heading(Direction),
    ByStairs,
}

impl<'a> Walker<'a> {
    pub(super) fn new(plan: &'a Plan, machine: &Machine) -> Self {
        let mut busy = FxHashSet::from_iter(machine.squares_that_may_disturb());
        for gate in machine.moving_gates() {
            let thing = plan.thing(gate);
            let squares = plan.extent(gate).squares();
            let beyond = thing.edge().map(Side::beyond);
            busy.extend(squares.chain(beyond).map(|square| square.on(thing.floor)));
        }
        let stairs = plan.sheet().things.values().filter(|thing| thing.kind.leads_elsewhere());
        busy.extend(stairs.map(|stairs| stairs.place()));
        Self { plan, body: Body::party(plan.rules()), busy, first_flood: None }
    }

    /// The squares of a shortest walk that disturbs nothing but what its last square does.
    pub(super) fn walk(
        &mut self,
        machine: &Machine,
        party: &Party,
        to: Place,
    ) -> Option<Vec<Place>> {
        if party.at == to {
            return Some(Vec::new());
        }
        let ready = party.ready_for_packs_at(machine, self.plan, to);
        let kept = self.first_flood.take_if(|flood| flood.party == *party && flood.ready == ready);
        let mut flood = kept.unwrap_or_else(|| SquareFlood::new(self.plan, party.clone(), ready));
        let mut floor = self.plan.floor(party.at.floor);
        let goal = self.plan.floor(to.floor).size().index(to.square)?;
        while flood.came.get(&to.floor).is_none_or(|came| came[goal] == Came::NotYet)
            && let Some(here) = flood.waiting.pop_front()
        {
            if here.floor != floor.handle {
                floor = self.plan.floor(here.floor);
            }
            self.go_on_from(floor, here, machine, &mut flood);
        }
        let path = flood.path_to(self.plan, to);
        self.first_flood.get_or_insert(flood);
        path
    }

    fn go_on_from(
        &self,
        floor: FloorPlan,
        here: Place,
        machine: &Machine,
        flood: &mut SquareFlood,
    ) {
        let plan = self.plan;
        let is_busy = self.busy.contains(&here) || floor.is_air(here.square);
        if is_busy && here != flood.party.at && flood.ready.would_disturb(machine, plan, here) {
            return;
        }
        let mover = Mover { plan, body: &self.body, gates: &ONLY_TERRAIN };
        let came = flood.came.get_mut(&here.floor).expect("it has come to this floor");
        for direction in Direction::ALL {
            let next = here.toward(direction);
            if let Some(index) = floor.size().index(next.square)
                && came[index] == Came::NotYet
                && mover.can_step_on(floor, here.square, direction)
                && (floor.is_clear(next.square)
                    || !self.is_shut(PartyMove::Step(direction), next, machine, &flood.party))
            {
                came[index] = Came::Heading(direction);
                flood.waiting.push_back(next);
            }
        }
        if !is_busy {
            return;
        }
        for flight in mover.stairs_moves(floor, here.square) {
            if flight.outcome.is_ok()
                && flood.came(plan, flight.to) == Came::NotYet
                && !self.is_shut(PartyMove::Stairs(0), flight.to, machine, &flood.party)
            {
                flood.arrive(plan, flight.to, Came::ByStairs);
                flood.stairs_from.insert(flight.to, here);
            }
        }
    }

    /// Whether a door or a cover bars the way onto a square, or may at any moment, while the party
    /// stands on no plate.
    fn is_shut(&self, how: PartyMove, onto: Place, machine: &Machine, party: &Party) -> bool {
        let is_shut =
            |gate| machine.is_restless(gate) || !party.settings.holds(&machine.is_open(gate, None));
        self.busy.contains(&onto) && how.barriers(self.plan, onto).into_iter().any(is_shut)
    }
}

impl SquareFlood {
    fn new(plan: &Plan, party: Party, ready: Party) -> Self {
        let at = party.at;
        let mut flood = Self {
            party,
            ready,
            came: FxHashMap::default(),
            stairs_from: FxHashMap::default(),
            waiting: VecDeque::new(),
        };
        flood.arrive(plan, at, Came::Began);
        flood
    }

    fn came(&self, plan: &Plan, place: Place) -> Came {
        let index = plan.floor(place.floor).size().index(place.square);
        match (self.came.get(&place.floor), index) {
            (Some(came), Some(index)) => came[index],
            _ => Came::NotYet,
        }
    }

    fn arrive(&mut self, plan: &Plan, place: Place, how: Came) {
        let size = plan.floor(place.floor).size();
        let came = self.came.entry(place.floor).or_insert_with(|| vec![Came::NotYet; size.area()]);
        if let Some(index) = size.index(place.square) {
            came[index] = how;
            self.waiting.push_back(place);
        }
    }

    fn path_to(&self, plan: &Plan, mut here: Place) -> Option<Vec<Place>> {
        let mut path = Vec::new();
        loop {
            path.push(here);
            here = match self.came(plan, here) {
                Came::NotYet => return None,
                Came::Began => break,
                Came::Heading(direction) => here.toward(direction.opposite()),
                Came::ByStairs => self.stairs_from[&here],
            };
        }
        path.reverse();
        Some(path)
    }
}

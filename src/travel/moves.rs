//! The one source of moves: everything that a body could try from a place, and what comes of each.

use super::falls::{self, Arrival, Branches, Carrier, Ride, Rider};
use super::{Mover, PitRule, Reason, Stop};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Place, Square, Thing, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub kind: MoveKind,
    /// Where it ends if it is allowed, after any teleport or fall.
    pub to: Place,
    pub outcome: Result<(), Stop>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    Step(Direction),
    Stairs,
    /// A flyer's, down a pit or up it.
    Flight,
}

impl<'a> Mover<'a> {
    /// A step toward each side, then each jump, whether or not the body may take them. Flights
    /// under the sky are too many to list, so a search asks [`Mover::sky_over`] for those.
    pub fn moves(self, from: Place) -> impl Iterator<Item = Move> + 'a {
        let floor = self.plan.floor(from.floor);
        let steps = Direction::ALL
            .into_iter()
            .map(move |direction| self.step_move(floor, from.square, direction));
        steps.chain(self.jumps(floor, from.square))
    }

    /// The part of [`Mover::moves`] that does not end on the next square: each flight of stairs,
    /// each step of the party's onto a pit or a teleporter, and a flyer's way through a pit. It is
    /// for searches that have a quicker way with plain steps.
    pub fn jumps(self, floor: FloorPlan<'a>, from: Square) -> impl Iterator<Item = Move> + 'a {
        let flights = self.pit_flights(from.on(floor.handle));
        let sides: &[Direction] = if self.can_be_carried() { &Direction::ALL } else { &[] };
        let rides = sides.iter().filter_map(move |side| self.step_onto_carrier(floor, from, *side));
        self.stairs_moves(floor, from).chain(flights).chain(rides)
    }

    /// A move for each flight of stairs on a square, in file order.
    pub(crate) fn stairs_moves(
        self,
        floor: FloorPlan<'a>,
        from: Square,
    ) -> impl Iterator<Item = Move> + 'a {
        let flights = floor.things_at(from).filter(|(_, thing)| thing.kind.leads_elsewhere());
        flights.filter_map(move |(key, stairs)| self.stairs_move(key, stairs))
    }

    /// `None` if the stairs lead nowhere.
    fn stairs_move(self, key: ThingKey, stairs: &Thing) -> Option<Move> {
        let kind = MoveKind::Stairs;
        let to = self.plan.far_end(stairs)?;
        if let Some(rule) = self.plan.rule_of(stairs)
            && let Err(reason) = self.pass_rule(key, rule)
        {
            return Some(Move { kind, to, outcome: Err(Stop { at: stairs.place(), reason }) });
        }
        if let Some(end) = self.end_of_ride(to, Arrival::Otherwise)
            && (Mover { gates: &self.gates.with_pits_as_floor(), ..self }).stand_at(to).is_ok()
        {
            return Some(Move { kind, to: end, outcome: Ok(()) });
        }
        Some(Move { kind, to, outcome: self.stand_at(to) })
    }

    /// The party's step into air, or onto an open pit or teleporter, if that is on this side.
    fn step_onto_carrier(self, floor: FloorPlan, from: Square, side: Direction) -> Option<Move> {
        let onto = from.toward(side);
        if !may_carry(floor, onto) {
            return None;
        }
        let to = self.end_of_ride(onto.on(floor.handle), Arrival::ByStep)?;
        let over_pits = Mover { gates: &self.gates.with_pits_as_floor(), ..self };
        over_pits.step(floor, from, side).ok()?;
        Some(Move { kind: MoveKind::Step(side), to, outcome: Ok(()) })
    }

    /// Whether any pit or teleporter could move this body. They move only the party.
    fn can_be_carried(self) -> bool {
        self.body.class.is_none()
            && self.gates.pits == PitRule::AsTheyAre
            && self.plan.may_have_landings()
    }

    /// Where the party ends up after it enters a square, if a pit or a teleporter there moves it.
    fn end_of_ride(self, entered: Place, arrival: Arrival) -> Option<Place> {
        if !self.can_be_carried() {
            return None;
        }
        let carriers = falls::carriers(self.plan, entered, arrival);
        let is_moved =
            carriers.iter().any(|carrier| carrier.gate.is_none_or(|gate| self.is_open(gate)));
        let is_kept_out = falls::bottomless_pits(self.plan, entered).any(|pit| self.is_open(pit));
        if !is_moved || is_kept_out {
            return None;
        }
        let end = Ride::new(self, entered, arrival).go_on(self.plan).pop()?.at;
        Some(end)
    }

    /// Whether any move leads from one place to the other, or else what refuses the first that
    /// would.
    pub(crate) fn move_between(self, from: Place, to: Place) -> Result<(), Stop> {
        if self.shares_a_sky(from, to) {
            return self.stand_at(to);
        }
        let floor = self.plan.floor(from.floor);
        if let Some(direction) = from.square.direction_to(to.square).filter(|_| {
            from.floor == to.floor
                && floor.is_bare(from.square)
                && !self.is_beside_gate(floor, from.square)
        }) {
            return self.step_move(floor, from.square, direction).outcome;
        }
        let ways = self.moves(from).filter(|way| way.to == to).map(|way| way.outcome);
        ways.min_by_key(Result::is_err).unwrap_or(Err(Stop { at: to, reason: Reason::Rock }))
    }

    /// Whether stairs that the body may take lead from one place to the other.
    pub(crate) fn takes_stairs(self, from: Place, to: Place) -> bool {
        let mut flights = self.stairs_moves(self.plan.floor(from.floor), from.square);
        flights.any(|flight| flight.to == to && flight.outcome.is_ok())
    }

    fn is_beside_gate(self, floor: FloorPlan, square: Square) -> bool {
        self.can_be_carried() && square.sides().iter().any(|side| may_carry(floor, *side))
    }

    #[inline]
    fn step_move(self, floor: FloorPlan, from: Square, direction: Direction) -> Move {
        let to = from.toward(direction).on(floor.handle);
        let outcome = self.step(floor, from, direction).map_err(|reason| Stop { at: to, reason });
        Move { kind: MoveKind::Step(direction), to, outcome }
    }
}

/// False only if nothing on a square could move the party.
fn may_carry(floor: FloorPlan, square: Square) -> bool {
    !floor.is_clear(square) || floor.is_air(square)
}

/// A route takes every gate as it finds it, and fires nothing on the way.
impl Rider for Mover<'_> {
    fn branch_on_open(self, gate: ThingKey, _: Place) -> Branches<Self> {
        Branches::decided(self, self.is_open(gate))
    }

    fn land(&mut self, _: Carrier) {}
}

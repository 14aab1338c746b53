//! The one source of moves: everything that a body could try from a place, and what comes of each.

use std::collections::BTreeSet;

use super::{Gates, Mover, PitRule, Reason, Stop, good_landing};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Kind, Place, Square};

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
        let flights = floor.things_at(from).filter(|(_, thing)| thing.kind.leads_elsewhere());
        let flights = flights.filter_map(move |(key, stairs)| {
            let to = self.plan.far_end(stairs)?;
            let by_rule =
                self.plan.rule_of(stairs).map_or(Ok(()), |rule| self.pass_rule(key, rule));
            let by_rule = by_rule.map_err(|reason| Stop { at: stairs.place(), reason });
            let outcome = by_rule.and_then(|()| self.stand_at(to));
            let carried = outcome
                .err()
                .and_then(|stop| self.carried(stop, false, |mover| mover.stand_at(to).is_ok()));
            Some(Move {
                kind: MoveKind::Stairs,
                to: carried.unwrap_or(to),
                outcome: carried.map_or(outcome, |_| Ok(())),
            })
        });
        let can_be_carried = self.body.class.is_none() && self.plan.has_format_2();
        let sides = Direction::ALL
            .into_iter()
            .filter(move |side| can_be_carried && !floor.is_clear(from.toward(*side)));
        flights.chain(self.pit_flights(from.on(floor.handle))).chain(sides.filter_map(
            move |side| {
                let stop = self.step_move(floor, from, side).outcome.err()?;
                let to = self.carried(stop, true, |mover| mover.step(floor, from, side).is_ok())?;
                Some(Move { kind: MoveKind::Step(side), to, outcome: Ok(()) })
            },
        ))
    }

    /// Where the party ends up, if all that stopped it is a pit or a teleporter that it can go
    /// through. `is_allowed` asks for the move again, of a mover to whom those are floor.
    fn carried(
        self,
        stop: Stop,
        is_step: bool,
        is_allowed: impl Fn(Mover) -> bool,
    ) -> Option<Place> {
        if !matches!(stop.reason, Reason::Pit | Reason::Teleporter) {
            return None;
        }
        let teleport = self.carriers(stop.at, Kind::Teleporter).next().filter(|_| is_step);
        teleport.or_else(|| self.carriers(stop.at, Kind::Pit).next())?;
        let mut pits = self
            .plan
            .floor(stop.at.floor)
            .things_at(stop.at.square)
            .filter(|(_, thing)| thing.kind == Kind::Pit);
        let is_blocked =
            pits.any(|(key, pit)| self.is_open(key) && good_landing(self.plan, pit).is_none());
        if is_blocked
            || !is_allowed(Mover {
                gates: &Gates { pits: PitRule::AllAreFloor, ..self.gates.clone() },
                ..self
            })
        {
            return None;
        }
        let (mut here, mut used) =
            (teleport.map_or(stop.at, |(_, landing)| landing), BTreeSet::new());
        while let Some((pit, landing)) =
            self.carriers(here, Kind::Pit).find(|(pit, _)| !used.contains(pit))
        {
            used.insert(pit);
            here = landing;
        }
        Some(here)
    }

    /// Whether any move leads from one place to the other, or else what refuses the first that
    /// would.
    pub fn move_between(self, from: Place, to: Place) -> Result<(), Stop> {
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
    pub fn takes_stairs(self, from: Place, to: Place) -> bool {
        self.moves(from)
            .any(|way| way.kind == MoveKind::Stairs && way.to == to && way.outcome.is_ok())
    }

    fn is_beside_gate(self, floor: FloorPlan, square: Square) -> bool {
        self.plan.has_format_2() && square.sides().iter().any(|side| !floor.is_clear(*side))
    }

    #[inline]
    fn step_move(self, floor: FloorPlan, from: Square, direction: Direction) -> Move {
        let to = from.toward(direction).on(floor.handle);
        let outcome = self.step(floor, from, direction).map_err(|reason| Stop { at: to, reason });
        Move { kind: MoveKind::Step(direction), to, outcome }
    }
}

//! The one source of moves: everything that a body could try from a place, and what comes of each.

use super::{Mover, Stop};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Place, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub kind: MoveKind,
    /// Where it ends if it is allowed.
    pub to: Place,
    pub outcome: Result<(), Stop>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    Step(Direction),
    Stairs,
}

impl<'a> Mover<'a> {
    /// A step toward each side, then each flight of stairs on the square, whether or not the body may take them.
    pub fn moves(self, from: Place) -> impl Iterator<Item = Move> + 'a {
        let floor = self.plan.floor(from.floor);
        let steps = Direction::ALL.into_iter().map(move |direction| self.step_move(floor, from.square, direction));
        steps.chain(self.jumps(floor, from.square))
    }

    /// The part of [`Mover::moves`] that is not a plain step, for searches that have a quicker way with those.
    pub fn jumps(self, floor: FloorPlan<'a>, from: Square) -> impl Iterator<Item = Move> + 'a {
        let flights = floor.things_at(from).filter(|(_, thing)| thing.kind.leads_elsewhere());
        flights.filter_map(move |(key, stairs)| {
            let to = self.plan.far_end(stairs)?;
            let by_rule = self.plan.rule_of(stairs).map_or(Ok(()), |rule| self.pass_rule(key, rule));
            let outcome =
                by_rule.map_err(|reason| Stop { at: stairs.place(), reason }).and_then(|()| self.stand_at(to));
            Some(Move { kind: MoveKind::Stairs, to, outcome })
        })
    }

    /// Whether any move leads from one place to the other, or else what refuses the first that would.
    pub fn move_between(self, from: Place, to: Place) -> Result<(), Stop> {
        let floor = self.plan.floor(from.floor);
        if let Some(direction) =
            from.square.direction_to(to.square).filter(|_| from.floor == to.floor && floor.is_bare(from.square))
        {
            return self.step_move(floor, from.square, direction).outcome;
        }
        let ways = self.moves(from).filter(|way| way.to == to).map(|way| way.outcome);
        ways.min_by_key(Result::is_err).unwrap_or(Err(Stop { at: to, reason: super::Reason::Rock }))
    }

    #[inline]
    fn step_move(self, floor: FloorPlan, from: Square, direction: Direction) -> Move {
        let to = from.toward(direction).on(floor.handle);
        let outcome = self.step(floor, from, direction).map_err(|reason| Stop { at: to, reason });
        Move { kind: MoveKind::Step(direction), to, outcome }
    }
}

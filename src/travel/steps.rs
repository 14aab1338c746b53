//! Counts the party's moves between places, with every door open and nothing fired on the way.

use rustc_hash::FxHashSet;

use super::{Body, Gates, Mover};
use crate::plan::Plan;
use crate::sheet::{Direction, Place, ThingKey};

/// A square from which the party can step into a gate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Approach {
    pub from: Place,
    /// With that last step.
    pub moves: usize,
}

/// The quickest way from a place into a gate, if one takes no more than `most` moves.
pub(crate) fn approach(plan: &Plan, from: Place, gate: ThingKey, most: usize) -> Option<Approach> {
    let mover = Mover { plan, body: &Body::party(plan.rules()), gates: Gates::OPEN };
    let mut seen = FxHashSet::from_iter([from]);
    let mut front = vec![from];
    for moves in 1..=most {
        let mut next = Vec::new();
        for from in front {
            if is_beside(mover, from, gate) {
                return Some(Approach { from, moves });
            }
            for way in mover.moves(from) {
                if way.outcome.is_ok() && seen.insert(way.to) {
                    next.push(way.to);
                }
            }
        }
        front = next;
    }
    None
}

fn is_beside(mover: Mover, place: Place, gate: ThingKey) -> bool {
    let plan = mover.plan;
    let floor = plan.floor(place.floor);
    let thing = plan.thing(gate);
    Direction::ALL.into_iter().any(|way| {
        let is_ahead = if thing.kind.is_barrier() {
            floor.barriers_across(place.square.side(way)).any(|(key, _)| key == gate)
        } else {
            thing.place() == place.toward(way)
        };
        is_ahead
            && Mover { gates: &mover.gates.with_pits_as_floor(), ..mover }
                .step(floor, place.square, way)
                .is_ok()
    })
}

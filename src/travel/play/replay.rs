//! A play that shows a soft-lock, kept as its turning points and spelled out square by square on demand.

use std::collections::BTreeSet;

use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::{Body, Gates, MoveKind, Mover};

/// From the start, through the squares where it fires triggers, to the move that traps it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Witness {
    pub via: Vec<Place>,
    pub from: Place,
    pub to: Place,
    /// What sort of move leads from `from` to `to`.
    pub kind: MoveKind,
}

/// The triggers that a square fires which some lock waits on.
fn keys_at(plan: &Plan, place: Place) -> impl Iterator<Item = ThingKey> {
    let opens = move |key, gate| {
        plan.thing(gate).is_locked() && plan.thing(gate).opened_by.iter().any(|link| plan.trigger(link) == Some(key))
    };
    let fired = plan.floor(place.floor).triggers_fired_from(place.square).map(|(key, _)| key);
    fired.filter(move |key| plan.links_to(*key).any(|gate| opens(*key, gate)))
}

impl Witness {
    /// Every square of the play, the start and the landing included. It fires no trigger that matters but those of `via`.
    pub fn path(&self, plan: &Plan) -> Option<Vec<Place>> {
        let body = Body::party(plan.rules());
        let mut path = vec![plan.start()?.1.place()];
        let mut fired: BTreeSet<_> = keys_at(plan, path[0]).collect();
        for &goal in self.via.iter().chain([&self.from]) {
            let gates = Gates::after(plan, &fired, &body);
            fired.extend(keys_at(plan, goal));
            let avoids = |place| keys_at(plan, place).any(|key| !fired.contains(&key));
            let leg = Mover { plan, body: &body, gates: &gates }.play_route(*path.last()?, goal, &avoids)?;
            path.extend(&leg.path[1..]);
        }
        path.push(self.to);
        Some(path)
    }
}

//! How air, pits and teleporters move the party. Its routes and the rules of play both follow this.

use imbl::OrdSet;

use super::{good_landing, landing_of_air};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, ThingKey};

/// How the party came onto a square. A teleporter sends it on only after a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    ByStep,
    Otherwise,
}

/// Air, a pit or a teleporter with a good landing, which moves the party if it is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Carrier {
    /// `None` for air, which is always open.
    pub gate: Option<ThingKey>,
    pub from: Place,
    pub landing: Place,
}

/// The two ways that something goes on from a condition. `None` stands for one that cannot happen.
pub(crate) struct Branches<T> {
    pub holds: Option<T>,
    pub fails: Option<T>,
}

/// The party as one caller knows it, which says whether each gate is open.
pub(crate) trait Rider: Sized {
    /// Branches on whether a gate is open, with the party on this square.
    fn branch_on_open(self, gate: ThingKey, at: Place) -> Branches<Self>;

    /// A carrier has put the party down on its landing.
    fn land(&mut self, carrier: Carrier);
}

/// A rider that has come to a square, and may be carried on from it.
pub(crate) struct Ride<R> {
    pub rider: R,
    pub at: Place,
    arrival: Arrival,
    /// Each pit acts at most once in a move. Air acts every time, and never leads round in a ring.
    used: OrdSet<ThingKey>,
}

impl<T> Branches<T> {
    /// For a condition whose answer is known.
    pub(crate) fn decided(value: T, holds: bool) -> Self {
        if holds {
            Self { holds: Some(value), fails: None }
        } else {
            Self { holds: None, fails: Some(value) }
        }
    }
}

/// What may move a party that has come onto a square, in the order that they act.
pub(crate) fn carriers(plan: &Plan, place: Place, arrival: Arrival) -> Vec<Carrier> {
    let kinds: &[Kind] = match arrival {
        Arrival::ByStep => &[Kind::Teleporter, Kind::Pit],
        Arrival::Otherwise => &[Kind::Pit],
    };
    let mut carriers = Vec::new();
    for kind in kinds {
        for (gate, thing) in plan.floor(place.floor).things_at(place.square) {
            if thing.kind == *kind
                && let Some(landing) = good_landing(plan, thing)
            {
                carriers.push(Carrier { gate: Some(gate), from: place, landing });
            }
        }
    }
    if let Some(landing) = landing_of_air(plan, place) {
        carriers.push(Carrier { gate: None, from: place, landing });
    }
    carriers
}

/// The pits of a square that have no good landing. While one is open, the party cannot enter.
pub(crate) fn bottomless_pits(plan: &Plan, place: Place) -> impl Iterator<Item = ThingKey> {
    let things = plan.floor(place.floor).things_at(place.square);
    let pits = things.filter(|(_, thing)| thing.kind == Kind::Pit);
    pits.filter(|(_, pit)| good_landing(plan, pit).is_none()).map(|(key, _)| key)
}

impl<R: Rider> Ride<R> {
    pub(crate) fn new(rider: R, at: Place, arrival: Arrival) -> Self {
        Self { rider, at, arrival, used: OrdSet::new() }
    }

    /// Lets a teleporter send the party, and then each pit or air under it drop it. Returns every
    /// way that this can go, each on the square that it ends on.
    pub(crate) fn go_on(self, plan: &Plan) -> Vec<Self> {
        let mut rides = vec![self];
        let mut ends = Vec::new();
        while let Some(Ride { rider, at, arrival, used }) = rides.pop() {
            let mut staying = Some(rider);
            for carrier in carriers(plan, at, arrival) {
                if carrier.gate.is_some_and(|gate| used.contains(&gate)) {
                    continue;
                }
                let Some(rider) = staying else { break };
                let open = match carrier.gate {
                    Some(gate) => rider.branch_on_open(gate, at),
                    None => Branches::decided(rider, true),
                };
                if let Some(mut rider) = open.holds {
                    rider.land(carrier);
                    let mut used = used.clone();
                    used.extend(carrier.gate);
                    rides.push(Ride {
                        rider,
                        at: carrier.landing,
                        arrival: Arrival::Otherwise,
                        used,
                    });
                }
                staying = open.fails;
            }
            if let Some(rider) = staying {
                ends.push(Ride { rider, at, arrival: Arrival::Otherwise, used });
            }
        }
        ends
    }
}

//! The moves that the party can make, and where each leads.

use std::fmt;

use crate::plan::Plan;
use crate::sheet::{Direction, Place, ThingKey};
use crate::travel::{Body, Gates, Mover, PitRule};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartyMove {
    Step(Direction),
    /// With which of the square's flights, counting from 0.
    Stairs(usize),
    /// With which of the square's switches, counting from 0.
    Pull(usize),
    Take,
    Put,
}

/// The rules of play deal with gates, so the passage function is asked only about the terrain.
pub(crate) static ONLY_TERRAIN: Gates = Gates::open_with(PitRule::AllAreFloor);

impl PartyMove {
    /// A move for each flight of stairs on a square.
    pub(crate) fn flights(plan: &Plan, from: Place) -> impl Iterator<Item = Self> {
        let mut count = 0;
        for (_, thing) in plan.floor(from.floor).things_at(from.square) {
            if thing.kind.leads_elsewhere() && plan.far_end(thing).is_some() {
                count += 1;
            }
        }
        (0..count).map(Self::Stairs)
    }

    /// The move that pulls a switch, from its own square.
    pub(crate) fn pulling(plan: &Plan, switch: ThingKey) -> Self {
        let place = plan.thing(switch).place();
        let switches = plan.floor(place.floor).switches_at(place.square);
        let earlier = switches.take_while(|(key, _)| *key != switch);
        Self::Pull(earlier.count())
    }

    /// The doors and covers that it meets on its way onto a square, in the order that they are asked.
    pub(crate) fn barriers(self, plan: &Plan, onto: Place) -> Vec<ThingKey> {
        let floor = plan.floor(onto.floor);
        match self {
            Self::Step(direction) => {
                let step = onto.square.side(direction.opposite()).reversed();
                floor.barriers_across(step).map(|(key, _)| key).collect()
            }
            _ => floor.barriers_at(onto.square).map(|(key, _)| key).collect(),
        }
    }

    /// The square that a step or a flight leads onto, if the party fits with every gate out of its
    /// way.
    pub fn target(self, plan: &Plan, from: Place) -> Option<Place> {
        let floor = plan.floor(from.floor);
        let mover = Mover { plan, body: &Body::party(plan.rules()), gates: &ONLY_TERRAIN };
        match self {
            Self::Step(direction) => {
                mover.step(floor, from.square, direction).ok()?;
                Some(from.toward(direction))
            }
            Self::Stairs(number) => {
                let flight = mover.stairs_moves(floor, from.square).nth(number)?;
                flight.outcome.ok()?;
                Some(flight.to)
            }
            Self::Pull(_) | Self::Take | Self::Put => None,
        }
    }
}

/// Spells it as `moves` does.
impl fmt::Display for PartyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(direction) => f.write_str(&direction.name()[..1].to_uppercase()),
            Self::Stairs(0) => f.write_str(">"),
            Self::Stairs(flight) => write!(f, ">{}", flight + 1),
            Self::Pull(0) => f.write_str("p"),
            Self::Pull(switch) => write!(f, "p{}", switch + 1),
            Self::Take => f.write_str("t"),
            Self::Put => f.write_str("d"),
        }
    }
}

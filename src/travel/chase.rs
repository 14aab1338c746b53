//! The chase: the user walks the party, and after each move every pack steps straight toward it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Body, Gates, Mover, Stop};
use crate::plan::Plan;
use crate::sheet::{Direction, FloorKey, Place, Square, ThingKey};

/// One moment of a chase. It is only meaningful on the plan that it began on.
#[derive(Debug, Clone)]
pub struct Chase {
    pub party: Place,
    pub fired: BTreeSet<ThingKey>,
    pub members: Vec<Member>,
    /// The stairs by which the party last left each floor, and where they led.
    left_by: BTreeMap<FloorKey, (Square, Place)>,
}

/// One monster of a pack.
#[derive(Debug, Clone)]
pub struct Member {
    pub body: Body,
    pub at: Place,
    /// What refused its last move.
    pub stop: Option<Stop>,
}

impl Chase {
    pub fn begin(plan: &Plan, party: Place) -> Result<Self, Stop> {
        let packs = plan.sheet().things_in_order();
        let members = packs.iter().flat_map(|(_, pack)| {
            let bodies = pack.members.iter().filter_map(|name| Body::monster(plan.rules(), name));
            bodies.map(|body| Member { body, at: pack.place(), stop: None })
        });
        let mut chase = Self { party, fired: BTreeSet::new(), members: members.collect(), left_by: BTreeMap::new() };
        chase.as_party(plan, |mover| mover.stand_at(party))?;
        chase.fire(plan);
        Ok(chase)
    }

    /// Moves the party one square. If it is refused, no time passes.
    pub fn go(&mut self, plan: &Plan, direction: Direction) -> Result<(), Stop> {
        let (here, next) = (self.party, self.party.toward(direction));
        self.as_party(plan, |mover| mover.go(plan.floor(here.floor), here.square, next.square))?;
        self.party = next;
        self.wait(plan);
        Ok(())
    }

    /// Takes the stairs under the party. `None` if there are none.
    pub fn take_stairs(&mut self, plan: &Plan) -> Option<Result<(), Stop>> {
        let here = self.party;
        let flights = self.as_party(plan, |mover| mover.stairs(plan.floor(here.floor), here.square));
        let (far, way) = flights.into_iter().min_by_key(|(_, way)| way.is_err())?;
        Some(way.map(|()| {
            self.left_by.insert(here.floor, (here.square, far));
            self.party = far;
            self.wait(plan);
        }))
    }

    /// Lets a turn pass with the party where it is.
    pub fn wait(&mut self, plan: &Plan) {
        self.fire(plan);
        let Some(first) = self.members.first() else { return };
        let gates = Gates::after(plan, &self.fired, &first.body);
        for member in &mut self.members {
            let mover = Mover { plan, body: &member.body, gates: &gates };
            let stairs = self.left_by.get(&member.at.floor).copied();
            match advance(&mover, member.at, self.party, stairs) {
                Ok(next) => (member.at, member.stop) = (next, None),
                Err(stop) => member.stop = Some(stop),
            }
        }
    }

    fn fire(&mut self, plan: &Plan) {
        self.fired.extend(plan.floor(self.party.floor).triggers_fired_from(self.party.square).map(|(key, _)| key));
    }

    fn as_party<T>(&self, plan: &Plan, ask: impl FnOnce(&Mover) -> T) -> T {
        let body = Body::party(plan.rules());
        ask(&Mover { plan, body: &body, gates: &Gates::after(plan, &self.fired, &body) })
    }
}

/// Where a monster is after one turn. It halts beside the party, and stays put on a floor that the party never left.
fn advance(mover: &Mover, at: Place, party: Place, stairs: Option<(Square, Place)>) -> Result<Place, Stop> {
    let floor = mover.plan.floor(at.floor);
    let target = match stairs {
        _ if at.floor == party.floor => party.square,
        Some((square, far)) if square == at.square => {
            let flight = mover.stairs(floor, square).into_iter().find(|(end, _)| *end == far);
            return flight.map_or(Ok(at), |(_, way)| way.map(|()| far));
        }
        Some((square, _)) => square,
        None => at.square,
    };
    let Some(next) = at.square.line_to(target).next() else { return Ok(at) };
    mover.stand_at(at)?;
    mover.go(floor, at.square, next)?;
    Ok(if next.on(at.floor) == party { at } else { next.on(at.floor) })
}

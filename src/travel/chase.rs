//! The chase: the user walks the party, and after each move every pack steps straight toward it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::{Body, Gates, Move, MoveKind, Mover, Stop};
use crate::plan::Plan;
use crate::sheet::{Direction, FloorKey, Place, Square, ThingKey};

/// The most monsters in a chase. The nearest are chosen.
pub const MOST_MEMBERS: usize = 50_000;
/// How many moves, the party's and the monsters' together, can be taken back. They take about 30 MiB.
const MOST_MOVES: usize = 500_000;

/// A chase under way. It is only meaningful on the plan that it began on.
#[derive(Debug)]
pub struct Chase {
    pub party: Place,
    pub fired: BTreeSet<ThingKey>,
    pub members: Vec<Member>,
    /// How many monsters there was no room for.
    pub left_out: usize,
    /// How many turns have passed.
    pub turn: usize,
    /// The stairs by which the party last left each floor, and where they led.
    left_by: BTreeMap<FloorKey, Flight>,
    /// The latest turns, oldest first, and how many moves they hold.
    past: VecDeque<Turn>,
    moves: usize,
}

/// The square of some stairs, and where they lead.
type Flight = (Square, Place);

/// One monster of a pack.
#[derive(Debug, Clone)]
pub struct Member {
    pub body: Arc<Body>,
    pub at: Place,
    /// What refused its last move.
    pub stop: Option<Stop>,
}

/// What one turn changed, as it was before.
#[derive(Debug)]
pub struct Turn {
    party: Place,
    left_by: Option<Flight>,
    members: Vec<(usize, Member)>,
    /// The triggers that fired in it.
    pub fired: Vec<ThingKey>,
    pub has_anyone_moved: bool,
}

impl Chase {
    pub fn begin(plan: &Plan, party: Place) -> Result<Self, Stop> {
        let bodies: BTreeMap<_, _> =
            Body::monsters(plan.rules()).into_iter().map(|body| (body.name.clone(), Arc::new(body))).collect();
        let mut packs = plan.sheet().things_in_order();
        let count: usize =
            packs.iter().flat_map(|(_, pack)| &pack.members).filter(|name| bodies.contains_key(*name)).count();
        if count > MOST_MEMBERS {
            packs.sort_by_key(|(_, pack)| (pack.floor != party.floor, pack.at.distance(party.square)));
        }
        let members = packs.iter().flat_map(|(_, pack)| {
            let bodies = pack.members.iter().filter_map(|name| bodies.get(name));
            bodies.map(|body| Member { body: Arc::clone(body), at: pack.place(), stop: None })
        });
        let mut chase = Self {
            party,
            fired: BTreeSet::new(),
            members: members.take(MOST_MEMBERS).collect(),
            left_out: count.saturating_sub(MOST_MEMBERS),
            turn: 0,
            left_by: BTreeMap::new(),
            past: VecDeque::new(),
            moves: 0,
        };
        chase.as_party(plan, |mover| mover.stand_at(party))?;
        chase.fire(plan);
        Ok(chase)
    }

    /// Moves the party one square. If it is refused, no time passes.
    pub fn go(&mut self, plan: &Plan, direction: Direction) -> Result<&Turn, Stop> {
        let (here, next) = (self.party, self.party.toward(direction));
        self.as_party(plan, |mover| mover.go(plan.floor(here.floor), here.square, next.square))?;
        Ok(self.take_turn(plan, next, false))
    }

    /// Takes the stairs under the party. `None` if there are none.
    pub fn take_stairs(&mut self, plan: &Plan) -> Option<Result<&Turn, Stop>> {
        let here = self.party;
        let flight = self.as_party(plan, |mover| flights(*mover, here).min_by_key(|flight| flight.outcome.is_err()))?;
        Some(flight.outcome.map(|()| self.take_turn(plan, flight.to, true)))
    }

    /// Lets a turn pass with the party where it is.
    pub fn wait(&mut self, plan: &Plan) -> &Turn {
        self.take_turn(plan, self.party, false)
    }

    /// How many of the first turns can no longer be taken back.
    pub fn dropped_turns(&self) -> usize {
        self.turn - self.past.len()
    }

    /// Takes the last turn back, and returns whether there was one.
    pub fn take_back(&mut self) -> bool {
        let Some(turn) = self.past.pop_back() else { return false };
        (self.party, self.turn, self.moves) = (turn.party, self.turn - 1, self.moves - 1 - turn.members.len());
        self.left_by.remove(&turn.party.floor);
        self.left_by.extend(turn.left_by.map(|flight| (turn.party.floor, flight)));
        self.fired.retain(|trigger| !turn.fired.contains(trigger));
        for (index, member) in turn.members {
            self.members[index] = member;
        }
        true
    }

    fn take_turn(&mut self, plan: &Plan, party: Place, is_by_stairs: bool) -> &Turn {
        let from = std::mem::replace(&mut self.party, party);
        let left_by = self.left_by.get(&from.floor).copied();
        if is_by_stairs {
            self.left_by.insert(from.floor, (from.square, party));
        }
        let fired = self.fire(plan);
        let members = self.advance_members(plan);
        let has_anyone_moved = from != party || members.iter().any(|(index, was)| was.at != self.members[*index].at);
        self.moves += 1 + members.len();
        while self.moves > MOST_MOVES
            && let Some(oldest) = self.past.pop_front()
        {
            self.moves -= 1 + oldest.members.len();
        }
        self.turn += 1;
        self.past.push_back_mut(Turn { party: from, left_by, members, fired, has_anyone_moved })
    }

    /// Returns each member that changed, as it was.
    fn advance_members(&mut self, plan: &Plan) -> Vec<(usize, Member)> {
        let Some(first) = self.members.first() else { return Vec::new() };
        let (gates, mut changed) = (Gates::after(plan, &self.fired, &first.body), Vec::new());
        for (index, member) in self.members.iter_mut().enumerate() {
            let mover = Mover { plan, body: &member.body, gates: &gates };
            let next = advance(&mover, member.at, self.party, self.left_by.get(&member.at.floor).copied());
            let now = (next.unwrap_or(member.at), next.err());
            if now != (member.at, member.stop) {
                changed.push((index, member.clone()));
                (member.at, member.stop) = now;
            }
        }
        changed.shrink_to_fit();
        changed
    }

    /// Returns the triggers that had not fired before.
    fn fire(&mut self, plan: &Plan) -> Vec<ThingKey> {
        let here = plan.floor(self.party.floor).triggers_fired_from(self.party.square).map(|(key, _)| key);
        here.filter(|key| self.fired.insert(*key)).collect()
    }

    fn as_party<T>(&self, plan: &Plan, ask: impl FnOnce(&Mover) -> T) -> T {
        let body = Body::party(plan.rules());
        ask(&Mover { plan, body: &body, gates: &Gates::after(plan, &self.fired, &body) })
    }
}

fn flights(mover: Mover<'_>, from: Place) -> impl Iterator<Item = Move> {
    mover.moves(from).filter(|way| way.kind == MoveKind::Stairs)
}

/// Where a monster is after one turn. It halts beside the party, and stays put on a floor that the party never left.
fn advance(mover: &Mover, at: Place, party: Place, stairs: Option<Flight>) -> Result<Place, Stop> {
    let floor = mover.plan.floor(at.floor);
    let target = match stairs {
        _ if at.floor == party.floor => party.square,
        Some((square, far)) if square == at.square => {
            let flight = flights(*mover, at).find(|flight| flight.to == far);
            return flight.map_or(Ok(at), |flight| flight.outcome.map(|()| far));
        }
        Some((square, _)) => square,
        None => at.square,
    };
    let Some(next) = at.square.line_to(target).next() else { return Ok(at) };
    mover.stand_at(at)?;
    mover.go(floor, at.square, next)?;
    Ok(if next.on(at.floor) == party { at } else { next.on(at.floor) })
}

//! The chase: the user walks the party, and after each move every pack steps toward it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::play::{self, Happening, Machine, Party, PartyMove};
use super::pursuit::Scent;
use super::{Body, Gates, Move, Mover, PitRule, Reason, Stop};
use crate::plan::Plan;
use crate::sheet::{Direction, FloorKey, Kind, Name, Place, Presser, Square, ThingKey, words};

/// The most monsters in a chase. The nearest are chosen.
pub(crate) const MOST_MEMBERS: usize = 50_000;
/// How many moves, the party's and the monsters' together, can be taken back. They take about 30
/// MiB.
const MOST_MOVES: usize = 500_000;

/// A chase under way. It is only meaningful on the plan that it began on.
#[derive(Debug)]
pub struct Chase {
    pub machine: Machine,
    pub party: Party,
    pub members: Vec<Member>,
    /// How many monsters there was no room for.
    pub left_out: usize,
    /// False for a stroll, in which the packs stay where they are.
    pub is_hunted: bool,
    /// Whether monsters find their way round corners. Otherwise they charge in a straight line.
    pub uses_routes: bool,
    /// How many turns have passed.
    pub turn: usize,
    /// The stairs by which the party last left each floor, and where they led.
    left_by: BTreeMap<FloorKey, Flight>,
    /// The latest turns, oldest first, and how many moves they hold.
    past: VecDeque<ChaseTurn>,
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
struct ChaseTurn {
    party: Place,
    flipped: Vec<usize>,
    left_by: Option<Flight>,
    members: Vec<(usize, Member)>,
}

/// What a turn came to.
#[derive(Debug)]
pub struct TurnReport {
    /// What the party did, in words.
    pub phrases: Vec<String>,
    /// Whether anyone moved, or anything else changed.
    pub is_eventful: bool,
    /// The way that a teleporter has turned the party.
    pub facing: Option<Direction>,
}

/// Why the party cannot do something. No time passes.
#[derive(Debug)]
pub enum Balk {
    Stopped(Stop),
    /// There is nothing here to do it with.
    Pointless(String),
}

impl From<&str> for Balk {
    fn from(why: &str) -> Self {
        Self::Pointless(why.to_owned())
    }
}

impl Chase {
    pub fn begin(plan: &Plan, party: Place) -> Result<Self, Stop> {
        let bodies: BTreeMap<_, _> = Body::monsters(plan.rules())
            .into_iter()
            .map(|body| (body.name.clone(), Arc::new(body)))
            .collect();
        let mut packs = plan.sheet().things_in_order();
        let count: usize = packs
            .iter()
            .flat_map(|(_, pack)| &pack.members)
            .filter(|name| bodies.contains_key(*name))
            .count();
        if count > MOST_MEMBERS {
            packs.sort_by_key(|(_, pack)| {
                (pack.floor != party.floor, pack.at.distance(party.square))
            });
        }
        let members = packs.iter().flat_map(|(_, pack)| {
            let bodies = pack.members.iter().filter_map(|name| bodies.get(name));
            bodies.map(|body| Member { body: Arc::clone(body), at: pack.place(), stop: None })
        });
        let members = members.take(MOST_MEMBERS).collect();
        let left_out = count.saturating_sub(MOST_MEMBERS);
        Ok(Self { members, left_out, is_hunted: true, ..Self::stroll(plan, party)? })
    }

    /// A play with nobody giving chase.
    pub(crate) fn stroll(plan: &Plan, party: Place) -> Result<Self, Stop> {
        let machine = Machine::of(plan);
        let untouched = Party { at: party, settings: machine.untouched() };
        let gates = &untouched.gates(&machine, PitRule::ThoseWithLandingsAreFloor);
        Mover { plan, body: &Body::party(plan.rules()), gates }.stand_at(party)?;
        Ok(Self::alone(plan, machine, party))
    }

    /// The same, on a square where the party is known to be able to begin.
    pub(crate) fn alone(plan: &Plan, machine: Machine, party: Place) -> Self {
        Self {
            party: Party::begin(&machine, plan, party).0,
            machine,
            members: Vec::new(),
            left_out: 0,
            is_hunted: false,
            uses_routes: false,
            turn: 0,
            left_by: BTreeMap::new(),
            past: VecDeque::new(),
            moves: 0,
        }
    }

    /// Carries it over to an edited plan, if every floor lies where it did and the mechanisms are
    /// the same. Returns whether they are.
    pub(crate) fn follow_edit(&mut self, plan: &Plan) -> bool {
        let machine = Machine::of(plan);
        let is_same = machine.has_same_bits(&self.machine);
        if is_same {
            self.machine = machine;
        }
        is_same
    }

    /// Makes any move, or says why it cannot be made.
    pub(crate) fn attempt(
        &mut self,
        plan: &Plan,
        party_move: PartyMove,
    ) -> Result<TurnReport, Balk> {
        match party_move {
            PartyMove::Step(direction) => self.go(plan, direction),
            PartyMove::Stairs(number) => self.take_flight(plan, number),
            PartyMove::Pull(number) => self.pull(plan, number),
            PartyMove::Take => self.take(plan),
            PartyMove::Put => self.put(plan),
            PartyMove::Wait => Ok(self.wait(plan)),
        }
    }

    pub fn go(&mut self, plan: &Plan, direction: Direction) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let next = here.toward(direction);
        if let Some(report) = self.make(plan, PartyMove::Step(direction)) {
            return Ok(report);
        }
        let step = |mover: Mover| mover.go(plan.floor(here.floor), here.square, next.square);
        // A lock to which the party has a key is not what refused it.
        let unlocked =
            self.party.could_unlock(&self.machine, plan, PartyMove::Step(direction), next);
        Err(Balk::Stopped(self.refusal(plan, next, &unlocked, step)))
    }

    /// Takes the first flight of stairs under the party that it can.
    pub(crate) fn take_stairs(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        match PartyMove::flights(plan, self.party.at).find_map(|flight| self.make(plan, flight)) {
            Some(report) => Ok(report),
            None => self.take_flight(plan, 0),
        }
    }

    /// Takes one of the square's flights, counting from 0 in file order.
    fn take_flight(&mut self, plan: &Plan, number: usize) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let why = if number == 0 {
            "there are no stairs here"
        } else {
            "there are not so many flights here"
        };
        PartyMove::flights(plan, here).nth(number).ok_or(why)?;
        if let Some(report) = self.make(plan, PartyMove::Stairs(number)) {
            return Ok(report);
        }
        let attempt =
            |mover: Mover| flights(mover, here).nth(number).map_or(Ok(()), |flight| flight.outcome);
        let stop = self.refusal(plan, here, &[], attempt);
        if let Reason::Shut(door) = stop.reason
            && self
                .party
                .could_unlock(&self.machine, plan, PartyMove::Stairs(0), stop.at)
                .contains(&door)
        {
            let why = "the stairs come out on a locked door, which a key opens only from beside it";
            return Err(why.into());
        }
        Err(Balk::Stopped(stop))
    }

    /// Works one of the square's switches and sockets, counting from 0 in file order.
    pub(crate) fn pull(&mut self, plan: &Plan, number: usize) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let Some((_, thing)) = plan.floor(here.floor).switches_at(here.square).nth(number) else {
            return Err(match number {
                0 => "there is no switch or socket here".into(),
                _ => "there are not so many switches and sockets here".into(),
            });
        };
        if let Some(report) = self.make(plan, PartyMove::Pull(number)) {
            return Ok(report);
        }
        let socket = thing.called();
        let Some(item) = &thing.takes else {
            return Err(Balk::Pointless(format!("{socket} has no `takes`, so nothing goes in it")));
        };
        let wanted = words::one(&plan.item_name(item));
        Err(Balk::Pointless(if self.party.keys(&self.machine, item).has_kept {
            format!("{socket} takes {wanted}, but the party's has `keep`")
        } else {
            format!("{socket} takes {wanted}, and the party has none")
        }))
    }

    pub fn take(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        self.make(plan, PartyMove::Take).ok_or_else(|| "there is no weight here".into())
    }

    pub(crate) fn put(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        self.make(plan, PartyMove::Put).ok_or_else(|| self.why_no_weight_is_put(plan).into())
    }

    fn why_no_weight_is_put(&self, plan: &Plan) -> &'static str {
        let here = self.party.at;
        if self.machine.takes_a_weight(here) {
            return match self.party.weights_on(&self.machine, here) {
                0 => "the party has no weight",
                _ => "this plate has a weight on it already",
            };
        }
        let mut things = plan.floor(here.floor).things_at(here.square).map(|(_, thing)| thing);
        let Some(plate) = things.find(|thing| thing.is_plate()) else {
            return "there is no plate here to leave a weight on";
        };
        if plate.pressed_by == Some(Presser::Party) {
            return "only the party presses this plate, so a weight would do nothing";
        }
        "a weight can be left only on a plate that holds a gate, that acts every time, or that \
         only a weight presses"
    }

    /// Lets a turn pass with the party where it is. Timers run down.
    pub fn wait(&mut self, plan: &Plan) -> TurnReport {
        self.make(plan, PartyMove::Wait).expect("waiting is never refused")
    }

    fn make(&mut self, plan: &Plan, party_move: PartyMove) -> Option<TurnReport> {
        let (next, happenings) = self.party.after(&self.machine, plan, party_move)?;
        let mut phrases = play::narrate(&self.machine, plan, &self.party, &next, &happenings);
        let is_on_exit = plan
            .floor(next.at.floor)
            .things_at(next.at.square)
            .any(|(_, it)| it.kind == Kind::Exit);
        if is_on_exit && next.at != self.party.at {
            phrases.push("reaches the exit".to_owned());
        }
        let stairs_to = party_move
            .target(plan, self.party.at)
            .filter(|_| matches!(party_move, PartyMove::Stairs(_)));
        let facing = facing_after(plan, &happenings);
        if let Some(facing) = facing {
            phrases.push(format!("faces {}", facing.name()));
        }
        Some(TurnReport { phrases, is_eventful: self.take_turn(plan, next, stairs_to), facing })
    }

    /// What refused a move. `attempt` puts it to the passage function, with the `unlocked` doors
    /// open.
    fn refusal(
        &self,
        plan: &Plan,
        at: Place,
        unlocked: &[ThingKey],
        attempt: impl Fn(Mover) -> Result<(), Stop>,
    ) -> Stop {
        let mut gates = self.party.gates(&self.machine, PitRule::ThoseWithLandingsAreFloor);
        gates.forced.extend(unlocked.iter().map(|door| (*door, true)));
        let mover = Mover { plan, body: &Body::party(plan.rules()), gates: &gates };
        // All that this leaves out is a pit whose landing is bad.
        attempt(mover).err().unwrap_or(Stop { at, reason: Reason::Pit })
    }

    /// How many of the first turns can no longer be taken back.
    pub(crate) fn dropped_turns(&self) -> usize {
        self.turn - self.past.len()
    }

    /// Takes the last turn back, and returns whether there was one.
    pub(crate) fn take_back(&mut self) -> bool {
        let Some(turn) = self.past.pop_back() else { return false };
        (self.party.at, self.turn, self.moves) =
            (turn.party, self.turn - 1, self.moves - 1 - turn.members.len());
        self.left_by.remove(&turn.party.floor);
        self.left_by.extend(turn.left_by.map(|flight| (turn.party.floor, flight)));
        for bit in turn.flipped {
            self.party.settings.0.toggle(bit);
        }
        for (index, member) in turn.members {
            self.members[index] = member;
        }
        true
    }

    /// Returns whether anyone moved, or anything else changed.
    fn take_turn(&mut self, plan: &Plan, party: Party, stairs_to: Option<Place>) -> bool {
        let flipped: Vec<_> =
            self.party.settings.0.symmetric_difference(&party.settings.0).collect();
        let from = std::mem::replace(&mut self.party, party).at;
        let left_by = self.left_by.get(&from.floor).copied();
        self.left_by.extend(stairs_to.map(|far| (from.floor, (from.square, far))));
        let members = self.advance_members(plan);
        let is_eventful = from != self.party.at
            || !flipped.is_empty()
            || members.iter().any(|(index, was)| was.at != self.members[*index].at);
        self.moves += 1 + members.len();
        while self.moves > MOST_MOVES
            && let Some(oldest) = self.past.pop_front()
        {
            self.moves -= 1 + oldest.members.len();
        }
        self.turn += 1;
        self.past.push_back(ChaseTurn { party: from, flipped, left_by, members });
        is_eventful
    }

    /// A scent for each sort of monster, and one for the party's own size with every door open.
    fn scents(&self, plan: &Plan, gates: &Gates) -> (BTreeMap<Name, Scent>, Option<Scent>) {
        let mut sorts = BTreeMap::<_, (&Body, FxHashSet<_>)>::new();
        for member in self.members.iter().filter(|_| self.uses_routes) {
            sorts
                .entry(&member.body.name)
                .or_insert_with(|| (&member.body, FxHashSet::default()))
                .1
                .insert(member.at);
        }
        let spread =
            |body, gates, wanted| Scent::spread(Mover { plan, body, gates }, self.party.at, wanted);
        let party = Body::party(plan.rules());
        let everyone = sorts.values().flat_map(|(_, at)| at).copied().collect();
        let trail = self.uses_routes.then(|| spread(&party, Gates::OPEN, everyone));
        (
            sorts
                .into_iter()
                .map(|(name, (body, at))| (name.clone(), spread(body, gates, at)))
                .collect(),
            trail,
        )
    }

    /// Returns each member that changed, as it was.
    fn advance_members(&mut self, plan: &Plan) -> Vec<(usize, Member)> {
        if self.members.is_empty() {
            return Vec::new();
        }
        let mut gates = self.party.gates(&self.machine, PitRule::AsTheyAre);
        let mut changed = Vec::new();
        // A cover that the party has unlocked is still a lid, which monsters cannot lift.
        gates.forced.retain(|gate, _| plan.thing(*gate).kind != Kind::Cover);
        let (scents, trail) = self.scents(plan, &gates);
        for (index, member) in self.members.iter_mut().enumerate() {
            let mover = Mover { plan, body: &member.body, gates: &gates };
            let party = self.party.at;
            // With no route of its own, it goes the party's way as far as it can, which shows what
            // stops it.
            let routed = scents
                .get(&member.body.name)
                .into_iter()
                .chain(&trail)
                .find_map(|it| it.follow(mover, member.at));
            let next = match routed {
                Some(next) => mover
                    .stand_at(member.at)
                    .and(next)
                    .map(|next| if next == party { member.at } else { next }),
                None => {
                    advance(&mover, member.at, party, self.left_by.get(&member.at.floor).copied())
                }
            };
            let now = (next.unwrap_or(member.at), next.err());
            if now != (member.at, member.stop) {
                changed.push((index, member.clone()));
                (member.at, member.stop) = now;
            }
        }
        changed.shrink_to_fit();
        changed
    }
}

/// The `facing` of the last thing that a teleporter sent the party to in one move.
pub(crate) fn facing_after(plan: &Plan, happenings: &[Happening]) -> Option<Direction> {
    happenings.iter().rev().find_map(|happening| {
        let Happening::Carried(carrier) = happening else { return None };
        let gate = plan.thing(carrier.gate?);
        let (_, landing) = plan.find(gate.to.as_ref()?.as_str())?;
        if gate.kind == Kind::Teleporter { landing.facing } else { None }
    })
}

fn flights(mover: Mover<'_>, from: Place) -> impl Iterator<Item = Move> {
    mover.stairs_moves(mover.plan.floor(from.floor), from.square)
}

/// Where a monster is after one turn. It halts beside the party, and stays put on a floor that the
/// party never left.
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

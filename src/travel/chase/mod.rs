//! The chase: the user walks the party, and after each move every pack that it has not fought
//! steps toward it.

mod members;
mod party_moves;
mod scent;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub use members::Member;
pub(crate) use party_moves::Balk;

use super::play::{self, Happening, Machine, Party, PartyMove};
use super::{Body, Move, Mover, PitRule, Stop};
use crate::plan::Plan;
use crate::sheet::{Direction, FloorKey, Kind, Place, Square};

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
    /// Every monster that began it, those of the packs that have been fought too.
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
        let members = packs.iter().flat_map(|(key, pack)| {
            let bodies = pack.members.iter().filter_map(|name| bodies.get(name));
            bodies.map(|body| Member {
                body: Arc::clone(body),
                pack: *key,
                at: pack.place(),
                stop: None,
                has_caught: false,
            })
        });
        let members = members.take(MOST_MEMBERS).collect();
        let left_out = count.saturating_sub(MOST_MEMBERS);
        let mut chase = Self { members, left_out, is_hunted: true, ..Self::stroll(plan, party)? };
        chase.note_first_catches(plan);
        Ok(chase)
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

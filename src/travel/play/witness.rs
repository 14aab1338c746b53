//! A play that a search has found, kept as its turning points and spelled out move by move on demand.

use super::rules::{Bit, Happening, Party, PartyMove, Wiring};
use super::story;
use crate::plan::Plan;
use crate::sheet::{Direction, Place};
use crate::travel::{Body, Mover, PitRule};

/// A play from the start.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Witness(pub Vec<Leg>);

/// The party walks to a square, disturbing nothing on the way there, and then may make one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leg {
    pub to: Place,
    pub then: Option<PartyMove>,
}

/// A play in full.
#[derive(Debug)]
pub struct Playthrough {
    pub wiring: Wiring,
    pub moves: Vec<PartyMove>,
    /// The square that the party is on at the beginning, and after each move.
    pub path: Vec<Place>,
    /// What happens, in words, each after how many moves.
    pub steps: Vec<(usize, String)>,
    /// Each bit that flips, after how many moves.
    flips: Vec<(usize, Bit)>,
}

impl Witness {
    /// `None` only if it was found in another plan.
    pub fn play(&self, plan: &Plan) -> Option<Playthrough> {
        let (wiring, start) = (Wiring::of(plan), plan.start()?.1.place());
        let untouched = Party { at: start, settings: wiring.untouched() };
        let (mut party, happenings) = Party::begin(&wiring, plan, start);
        let mut play =
            Playthrough { wiring, moves: Vec::new(), path: Vec::new(), steps: Vec::new(), flips: Vec::new() };
        play.record(plan, &untouched, &party, &happenings);
        for leg in &self.0 {
            for party_move in walk(&play.wiring, plan, &party, leg.to)?.into_iter().chain(leg.then) {
                let (next, happenings) = party.after(&play.wiring, plan, party_move)?;
                play.moves.push(party_move);
                play.record(plan, &party, &next, &happenings);
                party = next;
            }
        }
        Some(play)
    }
}

/// The moves of a shortest walk that disturbs nothing but what its last square does.
fn walk(wiring: &Wiring, plan: &Plan, party: &Party, to: Place) -> Option<Vec<PartyMove>> {
    if party.at == to {
        return Some(Vec::new());
    }
    let mover = Mover { plan, body: &Body::party(plan.rules()), gates: &party.gates(wiring, PitRule::AllAreFloor) };
    // A pack fires from several squares, and the way to one of them may lie over another.
    let arrived = party.having_fired_at(wiring, plan, to);
    let route = mover.play_route(party.at, to, &|place| place != to && arrived.would_disturb(wiring, plan, place))?;
    route.path.windows(2).map(|pair| move_between(plan, pair[0], pair[1])).collect()
}

/// A step or a flight of stairs that leads from one square onto another.
pub fn move_between(plan: &Plan, from: Place, to: Place) -> Option<PartyMove> {
    let mut moves = Direction::ALL.map(PartyMove::Step).into_iter().chain(PartyMove::flights(plan, from));
    moves.find(|party_move| party_move.target(plan, from) == Some(to))
}

impl Playthrough {
    fn record(&mut self, plan: &Plan, before: &Party, after: &Party, happenings: &[Happening]) {
        let count = self.moves.len();
        self.path.push(after.at);
        if !happenings.is_empty() {
            let flipped = before.settings.0.symmetric_difference(&after.settings.0);
            self.flips.extend(flipped.map(|bit| (count, Bit(bit as u32))));
        }
        let told = story::tell(&self.wiring, plan, before, after, happenings);
        self.steps.extend(told.into_iter().map(|step| (count, step)));
    }

    /// What happens in the move that makes this many.
    pub fn told_at(&self, moves: usize) -> impl Iterator<Item = String> {
        self.steps.iter().filter(move |(count, _)| *count == moves).map(|(_, step)| step.clone())
    }

    /// The party as it is after so many moves.
    pub fn party_after(&self, moves: usize) -> Party {
        let mut settings = self.wiring.untouched();
        for (_, bit) in self.flips.iter().take_while(|(count, _)| *count <= moves) {
            settings.0.toggle(bit.index());
        }
        Party { at: self.path[moves], settings }
    }

    /// The moves as JSON gives them: `EEpWS>t`.
    pub fn spelled(&self) -> String {
        self.moves.iter().map(PartyMove::to_string).collect()
    }
}

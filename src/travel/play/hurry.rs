//! Takes the dawdling out of a winning play.
//!
//! To the search, every way through a race is as long as its timer. So it spends the spare moves in
//! waiting, or in wandering about. Each shortcut here is only a guess until it has been played.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Witness;
use super::rules::{Happening, Machine, Party, PartyMove};
use super::walker::Walker;
use super::witness::{Leg, move_between};
use crate::plan::Plan;
use crate::sheet::Place;

/// How many moves are tried out in all. What is left of the play after that is no less true.
const MOST_TRIED: usize = 20_000;

struct Hurry<'a> {
    machine: &'a Machine,
    plan: &'a Plan,
    walker: Walker<'a>,
    /// The play as it was found, and the party before each move and after the last.
    moves: Vec<PartyMove>,
    parties: Vec<Party>,
    /// For each move, whether the party only walks or waits in it.
    is_plain: Vec<bool>,
    /// The bits that can change a verdict, less those of the timers.
    untimed: FixedBitSet,
    /// When the party is on a square with some untimed bits, by how many moves it has made.
    visits: FxHashMap<(Place, FixedBitSet), Vec<usize>>,
    tried: usize,
}

/// Other moves, after which the play goes on from a later one of its own.
struct QuickerWay {
    moves: Vec<PartyMove>,
    rejoins: usize,
}

impl Witness {
    /// A play that ends on the same square, and is no longer.
    pub(super) fn hurried(self, machine: &Machine, plan: &Plan) -> Self {
        if machine.timers().is_empty() {
            return self;
        }
        let moves = self.move_by_move(machine, plan).0.into_iter().filter_map(|leg| leg.then);
        Self(Hurry::new(machine, plan, moves.collect()).legs())
    }
}

impl<'a> Hurry<'a> {
    fn new(machine: &'a Machine, plan: &'a Plan, moves: Vec<PartyMove>) -> Self {
        let start = plan.start().expect("a play has a start").1.place();
        let mut parties = vec![Party::begin(machine, plan, start).0];
        let mut is_plain = Vec::new();
        for (made, &party_move) in moves.iter().enumerate() {
            let (next, happenings) =
                parties[made].after(machine, plan, party_move).expect("it is a play");
            let is_no_deed = |happening: &Happening| match *happening {
                Happening::Fired(key) | Happening::WentOff(key) => {
                    plan.thing(key).kind.is_logic() || !machine.is_live(key)
                }
                _ => false,
            };
            let is_by_hand = matches!(party_move, PartyMove::Pull(_));
            is_plain.push(!is_by_hand && happenings.iter().all(is_no_deed));
            parties.push(next);
        }

        let mut untimed: FixedBitSet = (0..machine.live_bits()).collect();
        for bit in machine.timers().iter().flat_map(|timer| machine.register(*timer).bits()) {
            untimed.remove(bit.index());
        }
        let mut visits = FxHashMap::<_, Vec<_>>::default();
        for (made, party) in parties.iter().enumerate() {
            visits.entry((party.at, &party.settings.0 & &untimed)).or_default().push(made);
        }
        let walker = Walker::new(plan, machine);
        Self { machine, plan, walker, moves, parties, is_plain, untimed, visits, tried: 0 }
    }

    fn legs(mut self) -> Vec<Leg> {
        let mut legs = Vec::new();
        let mut party = self.parties[0].clone();
        let mut made = 0;
        while made < self.moves.len() {
            let shortcut = self.shortcut(&party, made);
            if shortcut.is_none() && self.is_alike(&party, &self.parties[made]) {
                legs.push(Leg::moving_from(party.at, self.moves[made]));
                made += 1;
                party = self.parties[made].clone();
                continue;
            }
            let own = QuickerWay { moves: vec![self.moves[made]], rejoins: made + 1 };
            let QuickerWay { moves, rejoins } = shortcut.unwrap_or(own);
            for party_move in moves {
                legs.push(Leg::moving_from(party.at, party_move));
                party = self.after(&party, party_move).expect("the rest has been played");
            }
            made = rejoins;
        }
        legs
    }

    /// One that works, for a party that stands where the play does after so many moves.
    fn shortcut(&mut self, party: &Party, made: usize) -> Option<QuickerWay> {
        let own = &self.parties[made];
        if !own.is_timing(self.machine) {
            return None;
        }
        // The play may come back here with nothing to show for it.
        let visits = &self.visits[&(own.at, &own.settings.0 & &self.untimed)];
        let mut guesses = Vec::new();
        for &rejoins in visits.iter().rev().take_while(|visit| **visit > made) {
            guesses.push(QuickerWay { moves: Vec::new(), rejoins });
        }
        if made == 0 || !self.is_plain[made - 1] {
            guesses.extend(self.straight_walk(party, made));
        }
        guesses.sort_by_key(|guess| guess.moves.len() as isize - guess.rejoins as isize);
        guesses.into_iter().find(|guess| self.works(party, guess) == Some(true))
    }

    /// The shortest walk to the square of the play's next deed, if the play takes longer.
    fn straight_walk(&mut self, party: &Party, made: usize) -> Option<QuickerWay> {
        let length = self.is_plain[made..].iter().take_while(|is_plain| **is_plain).count();
        let path = self.walker.walk(self.machine, party, self.parties[made + length].at)?;
        let mut moves = Vec::new();
        for &[from, to] in path.array_windows() {
            moves.push(move_between(self.plan, from, to)?);
        }
        if moves.len() < length { Some(QuickerWay { moves, rejoins: made + length }) } else { None }
    }

    /// Whether the party then goes wherever the play does, to its end. `None` if a move is refused.
    fn works(&mut self, party: &Party, shortcut: &QuickerWay) -> Option<bool> {
        let mut party = party.clone();
        for &party_move in &shortcut.moves {
            party = self.after(&party, party_move)?;
        }
        for made in shortcut.rejoins..=self.moves.len() {
            self.tried += 1;
            if party.at != self.parties[made].at || self.tried > MOST_TRIED {
                return Some(false);
            }
            if self.is_alike(&party, &self.parties[made]) {
                return Some(true);
            }
            if let Some(&party_move) = self.moves.get(made) {
                party = self.after(&party, party_move)?;
            }
        }
        Some(self.machine.watch().is_none_or(|watch| !party.settings.get(watch.has_met_first)))
    }

    fn is_alike(&self, one: &Party, other: &Party) -> bool {
        let mut differences = one.settings.0.symmetric_difference(&other.settings.0);
        one.at == other.at && !differences.any(|bit| bit < self.machine.live_bits())
    }

    fn after(&self, party: &Party, party_move: PartyMove) -> Option<Party> {
        Some(party.after(self.machine, self.plan, party_move)?.0)
    }
}

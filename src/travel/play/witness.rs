//! A play that a search has found, kept as its turning points and spelled out move by move on
//! demand.

use super::Fights;
use super::rules::{Bit, Happening, Machine, Party, PartyMove};
use super::story::{self, Narrator};
use super::walker::Walker;
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};

/// A play from the start.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Witness(pub Vec<Leg>);

/// The party walks to a square, disturbing nothing on the way there, and then may make one move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Leg {
    pub to: Place,
    /// Where a timer never stops, the party first waits until these bits have these values.
    pub(crate) phase: Vec<(Bit, bool)>,
    pub then: Option<PartyMove>,
}

impl Leg {
    pub(crate) fn walk_to(to: Place) -> Self {
        Self { to, phase: Vec::new(), then: None }
    }

    pub(crate) fn moving_from(square: Place, party_move: PartyMove) -> Self {
        Self { then: Some(party_move), ..Self::walk_to(square) }
    }
}

/// No phase is longer in coming, unless the witness is from another plan.
const LONGEST_WAIT: usize = 1_000_000;

/// A play in full.
#[derive(Debug)]
pub struct Playthrough {
    pub machine: Machine,
    pub moves: Vec<PartyMove>,
    /// The square that the party is on at the beginning, and after each move.
    pub path: Vec<Place>,
    /// What happens, in words, each after how many moves.
    pub steps: Vec<(usize, String)>,
    /// The same, as the rules of play give it.
    pub(crate) happenings: Vec<(usize, Happening)>,
    /// How many moves have been made at the end of each leg of the witness.
    leg_ends: Vec<usize>,
    /// Each bit that flips, after how many moves.
    flips: Vec<(usize, Bit)>,
}

/// Spells out the witnesses of one plan. It keeps what they have in common, so the first costs
/// most.
pub(crate) struct Speller<'a> {
    plan: &'a Plan,
    prepared: Option<(Machine, Walker<'a>)>,
}

impl<'a> Speller<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self { plan, prepared: None }
    }

    /// The moves as JSON gives them. `None` only if the witness was found in another plan.
    pub(crate) fn spell(&mut self, witness: &Witness) -> Option<String> {
        let plan = self.plan;
        let (machine, walker) = self.prepared.get_or_insert_with(|| {
            let machine = Machine::of(plan);
            let walker = Walker::new(plan, &machine);
            (machine, walker)
        });
        let moves = witness.moves(machine, plan, walker)?.into_iter().flatten();
        Some(moves.map(|(_, party_move)| party_move.to_string()).collect())
    }
}

impl Witness {
    /// The same play with a leg for each move, so that it goes the same way on any machine.
    pub(super) fn move_by_move(&self, machine: &Machine, plan: &Plan) -> Self {
        let legs = self.moves(machine, plan, &mut Walker::new(plan, machine));
        let moves = legs.expect("it was found in this plan").into_iter().flatten();
        Self(moves.map(|(from, party_move)| Leg::moving_from(from, party_move)).collect())
    }

    /// The moves of each leg, each with the square that it is made from. `None` only if it was found
    /// in another plan.
    fn moves(
        &self,
        machine: &Machine,
        plan: &Plan,
        walker: &mut Walker,
    ) -> Option<Vec<Vec<(Place, PartyMove)>>> {
        let mut party = Party::begin(machine, plan, plan.start()?.1.place()).0;
        let mut legs = Vec::new();
        for leg in &self.0 {
            let mut moves = Vec::new();
            let path = walker.walk(machine, &party, leg.to)?;
            for pair in path.windows(2) {
                moves.push((pair[0], move_between(plan, pair[0], pair[1])?));
            }
            for (index, &(from, party_move)) in moves.iter().enumerate() {
                // Nothing that matters happens before the last move of a walk, unless time passes.
                if index + 1 == moves.len() || party.is_timing(machine) {
                    party.at = from;
                    party = party.after(machine, plan, party_move)?.0;
                }
            }
            while leg.phase.iter().any(|(bit, value)| party.settings.get(*bit) != *value) {
                if moves.len() > LONGEST_WAIT {
                    return None;
                }
                moves.push((party.at, PartyMove::Wait));
                party = party.after(machine, plan, PartyMove::Wait)?.0;
            }
            if let Some(party_move) = leg.then {
                moves.push((party.at, party_move));
                party = party.after(machine, plan, party_move)?.0;
            }
            legs.push(moves);
        }
        Some(legs)
    }

    /// `None` only if it was found in another plan.
    pub fn play(&self, plan: &Plan) -> Option<Playthrough> {
        self.told(plan, None)
    }

    /// With `fights`, its story says which are forced.
    pub(super) fn told(&self, plan: &Plan, fights: Option<&Fights>) -> Option<Playthrough> {
        let machine = Machine::of(plan);
        let start = plan.start()?.1.place();
        let untouched = Party { at: start, settings: machine.untouched() };
        let (mut party, happenings) = Party::begin(&machine, plan, start);
        let mut play = Playthrough {
            machine,
            moves: Vec::new(),
            path: Vec::new(),
            steps: Vec::new(),
            happenings: Vec::new(),
            leg_ends: Vec::new(),
            flips: Vec::new(),
        };
        play.record(plan, fights, &untouched, &party, &happenings);
        for leg in self.moves(&play.machine, plan, &mut Walker::new(plan, &play.machine))? {
            for (_, party_move) in leg {
                let (next, happenings) = party.after(&play.machine, plan, party_move)?;
                play.moves.push(party_move);
                play.record(plan, fights, &party, &next, &happenings);
                party = next;
            }
            play.leg_ends.push(play.moves.len());
        }
        Some(play)
    }
}

/// Which step or flight of stairs it is that leads from one square onto another.
pub(crate) fn move_between(plan: &Plan, from: Place, to: Place) -> Option<PartyMove> {
    let step =
        from.square.direction_to(to.square).filter(|_| from.floor == to.floor).map(PartyMove::Step);
    let flight =
        PartyMove::flights(plan, from).find(|flight| flight.target(plan, from) == Some(to));
    // A door in the edge may be shut, and stairs to the same square go round it.
    let is_plain = |step: &PartyMove| {
        step.target(plan, from).is_some()
            && step.barriers(plan, to).iter().all(|door| plan.thing(*door).side.is_none())
    };
    step.filter(|step| flight.is_none() || is_plain(step)).or(flight)
}

impl Playthrough {
    fn record(
        &mut self,
        plan: &Plan,
        fights: Option<&Fights>,
        before: &Party,
        after: &Party,
        happenings: &[Happening],
    ) {
        let count = self.moves.len();
        self.path.push(after.at);
        let flipped = before.settings.0.symmetric_difference(&after.settings.0);
        self.flips.extend(flipped.map(|bit| (count, Bit(bit as u32))));
        self.happenings.extend(happenings.iter().map(|happening| (count, *happening)));
        let machine = &self.machine;
        let phrases = story::tell(Narrator { machine, plan, before, after, happenings, fights });
        self.steps.extend(phrases.into_iter().map(|step| (count, step)));
    }

    /// How many moves come before the last of a leg.
    pub(crate) fn moves_before_the_end_of(&self, leg: usize) -> usize {
        self.leg_ends[leg].saturating_sub(1)
    }

    /// What happens in the move that makes this many.
    pub(crate) fn phrases_at(&self, moves: usize) -> impl Iterator<Item = String> {
        self.steps.iter().filter(move |(count, _)| *count == moves).map(|(_, step)| step.clone())
    }

    /// The party as it is after so many moves.
    pub(crate) fn party_after(&self, moves: usize) -> Party {
        let mut settings = self.machine.untouched();
        for (_, bit) in self.flips.iter().take_while(|(count, _)| *count <= moves) {
            settings.0.toggle(bit.index());
        }
        Party { at: self.path[moves], settings }
    }

    /// The packs with members that it does not fight, in file order.
    pub(crate) fn packs_avoided(&self, plan: &Plan) -> Vec<ThingKey> {
        let end = self.party_after(self.moves.len());
        let mut packs = plan.packs();
        packs.retain(|pack| plan.thing(*pack).is_trigger() && !end.has_fired(&self.machine, *pack));
        packs
    }

    /// The moves as JSON gives them: `EEpWS>t`.
    pub fn spelled(&self) -> String {
        self.moves.iter().map(PartyMove::to_string).collect()
    }
}

//! Takes the needless waits out of a winning play. The search spends a race's spare moves in
//! waiting.

use super::Witness;
use super::rules::{Machine, Party, PartyMove};
use super::witness::Leg;
use crate::plan::Plan;

/// How many moves are tried out in all. The waits that are left after that are no less true.
const MOST_TRIED: usize = 20_000;

struct Hurry<'a> {
    machine: &'a Machine,
    plan: &'a Plan,
    tried: usize,
}

impl Witness {
    /// The same play over the same squares, without the spells of waiting that it can do without.
    pub(super) fn hurried(self, machine: &Machine, plan: &Plan) -> Self {
        if !self.0.iter().any(is_wait) {
            return self;
        }
        let legs = self.move_by_move(machine, plan).0;
        let mut hurry = Hurry { machine, plan, tried: 0 };
        let start = plan.start().expect("a play has a start").1.place();
        let mut party = Party::begin(machine, plan, start).0;
        let mut kept = Vec::new();
        let mut rest = &legs[..];
        for spell in legs.chunk_by(|one, next| is_wait(one) && is_wait(next)) {
            rest = &rest[spell.len()..];
            let after = hurry.after(&party, spell).expect("only needless waits were dropped");
            if !is_wait(&spell[0]) || !hurry.fares_as_well(party.clone(), after.clone(), rest) {
                kept.extend_from_slice(spell);
                party = after;
            }
        }
        Self(kept)
    }
}

impl Hurry<'_> {
    /// Whether a party that has not waited goes wherever one that has goes, in the rest of the play.
    fn fares_as_well(&mut self, hasty: Party, patient: Party, rest: &[Leg]) -> bool {
        let mut parties = [hasty, patient];
        let mut moves = rest.chunks(1);
        while parties[0] != parties[1] {
            self.tried += 1;
            if parties[0].at != parties[1].at || self.tried > MOST_TRIED {
                return false;
            }
            let Some(leg) = moves.next() else {
                let watch = self.machine.watch();
                return watch.is_none_or(|watch| !parties[0].settings.get(watch.has_met_first));
            };
            let [Some(hasty), Some(patient)] = parties.map(|party| self.after(&party, leg)) else {
                return false;
            };
            parties = [hasty, patient];
        }
        true
    }

    fn after(&self, party: &Party, legs: &[Leg]) -> Option<Party> {
        let mut party = party.clone();
        for party_move in legs.iter().filter_map(|leg| leg.then) {
            party = party.after(self.machine, self.plan, party_move)?.0;
        }
        Some(party)
    }
}

fn is_wait(leg: &Leg) -> bool {
    leg.then == Some(PartyMove::Wait)
}

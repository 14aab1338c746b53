//! The rows for what the play itself comes to.

use std::collections::BTreeSet;

use super::{Beat, PaceRow};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, ThingKey};
use crate::travel::play::{Fights, Happening, PartyMove, Playthrough};

/// A gate that stays as it is for longer than this is not hurrying anybody.
const MOST_SPARE: usize = 1_000;

pub(super) fn rows(plan: &Plan, fights: &Fights, play: &Playthrough) -> Vec<PaceRow> {
    let mut rows =
        Vec::from_iter(plan.start().map(|(key, _)| PaceRow::new(plan, 0, key, Beat::Start)));
    let timed = plan.timed_gates();
    let mut happenings = play.happenings.iter().peekable();
    for (steps, &place) in play.path.iter().enumerate() {
        if steps > 0 && !timed.is_empty() {
            rows.extend(timed_gate(plan, play, steps, &timed));
        }
        while let Some((_, happening)) = happenings.next_if(|(count, _)| *count == steps) {
            if let Happening::Fired(key) = *happening
                && let Some(beat) = Beat::of_meeting(plan, fights, key)
            {
                rows.push(PaceRow::new(plan, steps, key, beat));
            }
        }
        let has_just_come = steps == 0 || play.path[steps - 1] != place;
        if let Some(rest) = thing_at(plan, place, Kind::Rest).filter(|_| has_just_come) {
            rows.push(PaceRow::new(plan, steps, rest, Beat::Rest));
        }
    }
    let steps = play.moves.len();
    let exit = thing_at(plan, play.path[steps], Kind::Exit);
    rows.extend(exit.map(|exit| PaceRow::new(plan, steps, exit, Beat::Exit)));
    rows
}

fn thing_at(plan: &Plan, place: Place, kind: Kind) -> Option<ThingKey> {
    let mut things = plan.floor(place.floor).things_at(place.square);
    things.find(|(_, thing)| thing.kind == kind).map(|(key, _)| key)
}

/// The gate with least time to spare, of those that the play passes in the move that makes so many.
fn timed_gate(
    plan: &Plan,
    play: &Playthrough,
    steps: usize,
    timed: &BTreeSet<ThingKey>,
) -> Option<PaceRow> {
    let from = play.path[steps - 1];
    let party_move = play.moves[steps - 1];
    let onto = party_move.target(plan, from)?;
    let mut gates = party_move.gates(plan, onto);
    gates.retain(|gate| timed.contains(gate));
    let spares = gates.into_iter().filter_map(|gate| Some((spare(plan, play, steps, gate)?, gate)));
    let (spare, gate) = spares.min()?;
    Some(PaceRow::new(plan, steps, gate, Beat::TimedGate { spare }))
}

/// How long the party could wait before the move that makes so many, and still fare the same at a
/// gate. `None` if it could wait for ever.
fn spare(plan: &Plan, play: &Playthrough, steps: usize, gate: ThingKey) -> Option<usize> {
    let machine = &play.machine;
    let party_move = play.moves[steps - 1];
    let mut party = play.party_after(steps - 1);
    let was_open = party.finds_open(machine, gate);
    for waited in 0..MOST_SPARE {
        if !party.is_timing(machine) {
            break;
        }
        party = party.after(machine, plan, PartyMove::Wait)?.0;
        let end = party.after(machine, plan, party_move).map(|(after, _)| after.at);
        if party.finds_open(machine, gate) != was_open || end != Some(play.path[steps]) {
            return Some(waited);
        }
    }
    None
}

//! What the passage function would say however the gates stood, for a game that knows how they do.

use super::{Body, Gates, Mover, PitRule, Reason};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, ThingKey};

/// One thing that may refuse a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hindrance {
    /// This door or cover must be open.
    Barrier(ThingKey),
    /// This pit must be shut.
    Pit(ThingKey),
    /// It is refused however the gates stand.
    Never(Reason),
}

/// What the passage function asks of a move onto a square, in its own order. `moving` are the gates
/// in the way that a play can change, and `attempt` tries the move.
///
/// Every one of them is put in the way, and each is taken out again once it has refused the move.
pub(crate) fn hindrances(
    plan: &Plan,
    body: &Body,
    onto: Place,
    moving: &[ThingKey],
    attempt: impl Fn(Mover) -> Result<(), Reason>,
) -> Vec<Hindrance> {
    let is_party = body.class.is_none();
    let pits = if is_party { PitRule::ThoseWithLandingsAreFloor } else { PitRule::AsTheyAre };
    let mut gates = Gates { pits, ..Gates::default() };
    for &gate in moving {
        gates.forced.insert(gate, plan.thing(gate).kind.is_hazard());
    }
    let mut asked = Vec::new();
    while let Err(reason) = attempt(Mover { plan, body, gates: &gates }) {
        let open_pit = plan.floor(onto.floor).things_at(onto.square).find(|(key, thing)| {
            let stops_it = thing.kind == Kind::Pit && !(is_party && thing.wants_landing());
            stops_it && gates.forced.get(key) == Some(&true)
        });
        match (reason, open_pit) {
            (Reason::Shut(barrier), _) if moving.contains(&barrier) => {
                gates.forced.insert(barrier, true);
                asked.push(Hindrance::Barrier(barrier));
            }
            (Reason::Pit, Some((pit, _))) => {
                gates.forced.insert(pit, false);
                asked.push(Hindrance::Pit(pit));
            }
            _ => {
                asked.push(Hindrance::Never(reason));
                break;
            }
        }
    }
    asked
}

//! The longest stretch of the play with no rest.
//!
//! A short play seldom steps on a rest spot by chance. So the party may turn aside for one, if it can
//! come back the same way. Those steps count in the stretches before and after it, and it turns
//! aside only where that makes the longest stretch shorter.

use super::{Aside, Beat, PaceRow};
use crate::sheet::Threat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StretchWithoutRest {
    /// The rows that it lies between, by their indices. Each is a rest, the start or the exit.
    pub from: usize,
    pub to: usize,
    pub steps: usize,
    /// The fights that the play has on the way, and their threat together.
    pub fights: usize,
    pub threat: Threat,
}

/// A row at which a stretch may begin or end.
struct Halt {
    row: usize,
    steps: usize,
    detour: usize,
    /// The longest stretch on the best way here, as its length and its two rows.
    longest: (usize, usize, usize),
}

impl StretchWithoutRest {
    pub(super) fn longest(rows: &[PaceRow]) -> Option<Self> {
        let mut halts: Vec<Halt> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let Some(detour) = detour_to_halt(row) else { continue };
            let by_way_of = |before: &Halt| {
                let length = before.detour + row.steps - before.steps + detour;
                if length > before.longest.0 { (length, before.row, index) } else { before.longest }
            };
            // Of two ways that are as good, the one by the later rest is the true one.
            let best = halts.iter().rev().map(by_way_of).min_by_key(|(length, ..)| *length);
            let longest = best.unwrap_or((0, index, index));
            halts.push(Halt { row: index, steps: row.steps, detour, longest });
        }
        let (steps, from, to) = halts.last()?.longest;

        let mut stretch = Self { from, to, steps, fights: 0, threat: Threat::default() };
        for row in rows[from..to].iter().filter(|row| row.aside.is_none()) {
            if let Beat::Fight { threat, .. } = row.beat {
                stretch.fights += 1;
                stretch.threat += threat;
            }
        }
        Some(stretch)
    }
}

/// `None` if a stretch cannot end there.
fn detour_to_halt(row: &PaceRow) -> Option<usize> {
    match (row.beat, row.aside) {
        (Beat::Start | Beat::Rest | Beat::Exit, None) => Some(0),
        (Beat::Rest, Some(Aside { steps, can_return: true })) => steps,
        _ => None,
    }
}

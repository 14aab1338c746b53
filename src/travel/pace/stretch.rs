//! The longest stretch of the play with no rest.
//!
//! A short play seldom steps on a rest spot by chance. So the party may turn aside for one, if it can
//! do so with no fight and come back the same way. Those steps count in the stretches before and after it, and it turns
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
    /// The longest stretch on the best way here. The start has none.
    longest: Option<StretchWithoutRest>,
}

impl StretchWithoutRest {
    pub(super) fn longest(rows: &[PaceRow]) -> Option<Self> {
        let mut halts: Vec<Halt> = Vec::new();
        for (to, row) in rows.iter().enumerate() {
            let Some(detour) = detour_to_halt(row) else { continue };
            let by_way_of = |before: &Halt| {
                let steps = before.detour + row.steps - before.steps + detour;
                let last =
                    Self { from: before.row, to, steps, fights: 0, threat: Threat::default() };
                before.longest.filter(|earlier| earlier.steps >= steps).unwrap_or(last)
            };
            // Of two ways that are as good, the party takes the lesser detour, or the later rest.
            let best = halts.iter().rev().min_by_key(|it| (by_way_of(it).steps, it.detour));
            halts.push(Halt { row: to, steps: row.steps, detour, longest: best.map(by_way_of) });
        }

        let mut stretch = halts.last()?.longest?;
        for row in rows[stretch.from..stretch.to].iter().filter(|row| row.aside.is_none()) {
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
        (Beat::Rest, Some(Aside::Walk(steps))) => Some(steps),
        _ => None,
    }
}

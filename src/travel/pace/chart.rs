//! The pace cut into columns of equal steps, for a chart of any width.

use super::{Beat, Pace};
use crate::sheet::Threat;
use crate::travel::play::Necessity;

/// What happens in some steps of the play.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Column {
    pub forced: Threat,
    /// The threat of the fights that are optional, or not proven to be forced.
    pub optional: Threat,
    pub has_rest: bool,
    pub has_loot: bool,
    pub has_timed_gate: bool,
}

impl Pace {
    /// So many columns, or one for each step if the play has fewer. There are none without a play.
    pub fn columns(&self, most: usize) -> Vec<Column> {
        let count = most.min(self.rows.last().map_or(0, |last| last.steps + 1));
        let mut columns = vec![Column::default(); count];
        for row in &self.rows {
            let Some(column) = columns.get_mut(self.column_of(row.steps, count)) else { break };
            match row.beat {
                Beat::Fight { threat, necessity: Necessity::Forced } => column.forced += threat,
                Beat::Fight { threat, .. } => column.optional += threat,
                Beat::Rest => column.has_rest = true,
                Beat::Loot => column.has_loot = true,
                Beat::TimedGate { .. } => column.has_timed_gate = true,
                Beat::Start | Beat::Exit => {}
            }
        }
        columns
    }

    /// Which of so many columns a step is in.
    pub fn column_of(&self, steps: usize, columns: usize) -> usize {
        steps * columns / self.rows.last().map_or(1, |last| last.steps + 1)
    }
}

//! Estimates of the memory that parts of a sheet take, in bytes, so that the undo history can be
//! bounded.

use toml::{Table, Value};

use super::{Sheet, Thing};

/// One small allocation with its pointer: a name, a link or a table's entry.
const ALLOCATION: usize = 64;

impl Sheet {
    /// The memory that it takes if it shares nothing.
    pub(crate) fn footprint(&self) -> usize {
        let grids: usize = self.floors.iter().map(|floor| floor.grid.footprint()).sum();
        let things: usize = self.things.values().map(|thing| thing.footprint()).sum();
        grids + things + self.expects.len() * 4 * ALLOCATION + of_table(&self.overrides)
    }
}

impl Thing {
    pub(crate) fn footprint(&self) -> usize {
        let texts: usize = [&self.name, &self.note].into_iter().flatten().map(String::len).sum();
        let names = 3 + self.allow.len() + self.wires.len() + self.members.len();
        size_of::<Self>()
            + texts
            + names * ALLOCATION
            + of_table(&self.props)
            + of_table(&self.unknown)
    }
}

fn of_table(table: &Table) -> usize {
    table.iter().map(|(key, value)| ALLOCATION + key.len() + of_value(value)).sum()
}

fn of_value(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(of_value).sum(),
        Value::Table(table) => ALLOCATION + of_table(table),
        _ => 0,
    };
    size_of::<Value>() + inside
}

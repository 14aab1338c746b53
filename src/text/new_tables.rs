//! Writes the rules tables that a sheet has gained, each under a header of its own.

use toml::{Table, Value};

use super::baseline::{Baseline, Owner};
use super::{emit, outline};

/// Takes out of `now` the top-level tables, and the tables in those, that `old` lacks and that can
/// have a header. Returns a block of text for each.
pub fn extract(baseline: &Baseline, old: &Table, now: &mut Table, line_end: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut add = |path: &[&str], table: &Table| {
        let header: Vec<_> = path.iter().map(|key| emit::key(key)).collect();
        let pairs = table.iter().map(|(key, value)| emit::pair(key, &emit::value(value)));
        let lines = [String::new(), format!("[{}]", header.join("."))].into_iter().chain(pairs);
        blocks.push(lines.map(|line| line + line_end).collect());
    };
    now.retain(|name, value| {
        let (Value::Table(table), was) = (value, old.get(name)) else { return true };
        if was.is_none() && (table.is_empty() || !table.values().all(Value::is_table)) {
            add(&[name], table);
            return false;
        }
        let is_new = |key: &str| was.is_none_or(|was| was.get(key).is_none());
        if table.keys().any(|key| is_new(key)) && !has_pairs(baseline, name) {
            table.retain(|key, inner| {
                inner
                    .as_table()
                    .filter(|_| is_new(key))
                    .map(|inner| add(&[name, key], inner))
                    .is_none()
            });
        }
        was.is_some()
    });
    blocks
}

/// Whether the entries of a top-level table are written as pairs. A new entry then goes beside
/// them.
fn has_pairs(baseline: &Baseline, name: &str) -> bool {
    let blocks = baseline.block_texts().filter(|(owner, _)| *owner == Owner::Root);
    let mut lines = blocks.flat_map(|(_, text)| outline::keyed_statements(text, 0));
    lines
        .any(|line| line.statement.value.is_some() && line.from_header <= 1 && line.path[0] == name)
}

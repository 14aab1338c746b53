//! Writes the rules tables that a sheet has gained, each under a header of its own.

use toml::{Table, Value};

use super::baseline::{Baseline, Owner};
use super::{emit, outline};

/// A sheet's top-level keys, divided by how they are written.
#[derive(Default)]
pub(crate) struct RootKeys {
    /// The keys that are patched into the old text.
    pub patched: Table,
    /// A block of text for each table that gets a new header.
    pub new_blocks: Vec<String>,
}

/// Divides the top-level keys that are `new`. Those top-level tables, and tables in them, that
/// `old` lacks get a header if they can have one.
pub(crate) fn divide(baseline: &Baseline, old: &Table, new: Table, line_end: &str) -> RootKeys {
    let mut root = RootKeys::default();
    for (name, value) in new {
        let Value::Table(mut table) = value else {
            root.patched.insert(name, value);
            continue;
        };
        let old_value = old.get(&name);
        let holds_only_tables = !table.is_empty() && table.values().all(Value::is_table);
        if old_value.is_none() && !holds_only_tables {
            root.new_blocks.push(emit::table_block(&[&name], &table, line_end));
            continue;
        }
        let gained = gained_tables(old_value, &table);
        if !gained.is_empty() && !is_written_as_pairs(baseline, &name) {
            for key in gained {
                if let Some(Value::Table(inner)) = table.remove(&key) {
                    root.new_blocks.push(emit::table_block(&[&name, &key], &inner, line_end));
                }
            }
        }
        if old_value.is_some() {
            root.patched.insert(name, table.into());
        }
    }
    root
}

/// The keys of the tables in `new` that `old` lacks.
fn gained_tables(old: Option<&Value>, new: &Table) -> Vec<String> {
    let mut keys = Vec::new();
    for (key, value) in new {
        let was_there = old.is_some_and(|old| old.get(key).is_some());
        if value.is_table() && !was_there {
            keys.push(key.clone());
        }
    }
    keys
}

/// Whether the entries of a top-level table are written as pairs. A new entry then goes beside
/// them.
fn is_written_as_pairs(baseline: &Baseline, name: &str) -> bool {
    for block in &baseline.blocks {
        if block.owner != Owner::Root {
            continue;
        }
        for keyed in outline::keyed_statements(&[baseline.block_text(block)], 0) {
            if keyed.statement.is_pair() && keyed.header_keys <= 1 && keyed.path[0] == name {
                return true;
            }
        }
    }
    false
}

//! Writes keys and values as TOML 1.0, each on one line.

use toml::{Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

/// A key, in quotes if it needs them.
pub(crate) fn key(name: &str) -> String {
    name.to_toml_key()
}

/// A value as TOML spells it on one line.
pub(crate) fn value(item: &Value) -> String {
    match item {
        Value::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_toml_value(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Datetime(date) => date.to_string(),
        Value::Array(items) => array(items),
        Value::Table(table) => inline_table(table),
    }
}

/// `name = source`.
pub(crate) fn pair(name: &str, source: &str) -> String {
    format!("{} = {source}", key(name))
}

fn array(items: &[Value]) -> String {
    let sources: Vec<_> = items.iter().map(value).collect();
    format!("[{}]", sources.join(", "))
}

pub(crate) fn inline_table(table: &Table) -> String {
    if table.is_empty() {
        return "{}".to_owned();
    }
    let pairs: Vec<_> = pairs(table).collect();
    format!("{{ {} }}", pairs.join(", "))
}

pub(super) fn pairs(table: &Table) -> impl Iterator<Item = String> {
    table.iter().map(|(name, item)| pair(name, &value(item)))
}

/// A blank line, a header, and a line for each pair.
pub(super) fn block(header: &str, pairs: impl Iterator<Item = String>, line_end: &str) -> String {
    let mut text = format!("{line_end}{header}{line_end}");
    for pair in pairs {
        text += &pair;
        text += line_end;
    }
    text
}

/// The block of the table that the keys of `path` lead to.
pub(super) fn table_block(path: &[&str], table: &Table, line_end: &str) -> String {
    let keys: Vec<_> = path.iter().copied().map(key).collect();
    let header = format!("[{}]", keys.join("."));
    block(&header, pairs(table), line_end)
}

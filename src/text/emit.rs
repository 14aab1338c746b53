//! Writes keys and values as TOML 1.0, each on one line.

use toml::{Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

pub fn key(name: &str) -> String {
    name.to_toml_key()
}

/// A value as TOML spells it on one line.
pub fn value(item: &Value) -> String {
    match item {
        Value::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_toml_value(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Datetime(date) => date.to_string(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(value).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => inline_table(table),
    }
}

pub fn pair(name: &str, value_text: &str) -> String {
    format!("{} = {value_text}", key(name))
}

pub fn inline_table(table: &Table) -> String {
    let pairs: Vec<_> = table.iter().map(|(name, item)| pair(name, &value(item))).collect();
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

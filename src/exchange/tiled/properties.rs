//! Tiled's custom properties, read and written.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use toml::{Table, Value};

use super::model::ListOr;
use crate::exchange::importing::json;
use crate::exchange::xml;
use crate::sheet::words;
use crate::text::emit;

/// The property that holds, as TOML, whatever Tiled has no type for: lists, tables, dates and control characters.
pub const TOML_PROPERTY: &str = "toml";

#[derive(Default, Deserialize)]
#[serde(from = "JsonProperties")]
pub struct Properties(pub Box<[Property]>);

pub struct Property {
    pub name: String,
    /// Tiled's name for its type.
    pub type_name: String,
    /// As TMX has it; for a class or a list, JSON.
    pub text: String,
}

/// Before Tiled 1.2 they were a table.
type JsonProperties = ListOr<Vec<JsonProperty>, BTreeMap<String, Box<RawValue>>>;

#[derive(Deserialize)]
struct JsonProperty {
    name: String,
    #[serde(rename = "type")]
    type_name: Option<String>,
    value: Box<RawValue>,
}

impl From<JsonProperties> for Properties {
    fn from(properties: JsonProperties) -> Self {
        let read = |JsonProperty { name, type_name, value }| match serde_json::from_str(value.get()) {
            Ok(text) => Property { name, type_name: type_name.unwrap_or_default(), text },
            Err(_) => {
                Property { name, type_name: type_name.unwrap_or("class".to_owned()), text: value.get().to_owned() }
            }
        };
        Self(match properties {
            ListOr::List(list) => list.into_iter().map(read).collect(),
            ListOr::Other(table) => {
                table.into_iter().map(|(name, value)| read(JsonProperty { name, type_name: None, value })).collect()
            }
        })
    }
}

impl Properties {
    pub fn iter(&self) -> impl Iterator<Item = &Property> + Clone {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Property> {
        self.iter().find(|property| property.name == name)
    }
}

impl Property {
    /// `None` for a null.
    pub fn value(&self) -> Result<Option<Value>, String> {
        let text = self.text.trim();
        let read = match self.type_name.as_str() {
            "class" | "list" => return json::to_toml(text),
            "bool" => self.truth().map(Value::from),
            "int" | "object" => text.parse::<i64>().ok().map(Value::from),
            "float" => text.parse::<f64>().ok().map(Value::from),
            _ => Some(self.text.as_str().into()),
        };
        let error_message = || format!("the property {} cannot be {}", words::quoted(&self.name), words::quoted(text));
        read.map(Some).ok_or_else(error_message)
    }

    /// Yes or no, however it was typed: early Tiled had only text.
    pub fn truth(&self) -> Option<bool> {
        let is_any = |words: [&str; 3]| words.iter().any(|word| self.text.trim().eq_ignore_ascii_case(word));
        is_any(["true", "1", "yes"]).then_some(true).or(is_any(["false", "0", "no"]).then_some(false))
    }
}

/// Whether Tiled gives a key and its value back unchanged as a property of its own.
pub fn is_plain(key: &str, value: &Value) -> bool {
    let is_kept = |text: &str| !text.trim().is_empty() && text.chars().all(|each| xml::can_hold(each) && each != '\r');
    let is_plain_value = match value {
        Value::String(text) => is_kept(text),
        Value::Integer(number) => i32::try_from(*number).is_ok(),
        Value::Float(number) => number.is_finite(),
        Value::Boolean(_) => true,
        _ => false,
    };
    is_plain_value && is_kept(key) && key != TOML_PROPERTY
}

/// A `<properties>` element. What is not plain among `keys` joins `rest` in the one [`TOML_PROPERTY`] property.
pub fn write(out: &mut String, indent: &str, keys: Table, mut rest: Table) {
    if keys.is_empty() && rest.is_empty() {
        return;
    }
    *out += &format!("{indent}<properties>\n");
    let mut property = |key: &str, type_name: &str, text: &str| {
        *out +=
            &format!("{indent} <property name=\"{}\"{type_name} value=\"{}\"/>\n", xml::escape(key), xml::escape(text));
    };
    for (key, value) in keys {
        match &value {
            _ if !is_plain(&key, &value) => _ = rest.insert(key, value),
            Value::String(text) => property(&key, "", text),
            Value::Integer(_) => property(&key, " type=\"int\"", &emit::value(&value)),
            Value::Float(_) => property(&key, " type=\"float\"", &emit::value(&value)),
            _ => property(&key, " type=\"bool\"", &emit::value(&value)),
        }
    }
    if !rest.is_empty() {
        let lines: Vec<_> = rest.iter().map(|(key, value)| emit::pair(key, &emit::value(value))).collect();
        // TOML escapes every character that XML cannot hold, but for these two.
        property(TOML_PROPERTY, "", &lines.join("\n").replace('\u{fffe}', "\\uFFFE").replace('\u{ffff}', "\\uFFFF"));
    }
    *out += &format!("{indent}</properties>\n");
}

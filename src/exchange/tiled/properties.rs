//! Tiled's custom properties, read and written.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use toml::{Table, Value};

use super::model::ListOr;
use crate::exchange::importing::{ImportError, json, names};
use crate::exchange::xml;
use crate::sheet::words;
use crate::text::emit;

/// The property that holds, as TOML, whatever Tiled has no type for: lists, tables, dates and
/// control characters.
pub(crate) const TOML_PROPERTY: &str = "toml";

#[derive(Clone, Default, Deserialize)]
#[serde(from = "JsonProperties")]
pub(crate) struct Properties(pub Vec<Property>);

#[derive(Clone)]
pub(crate) struct Property {
    pub name: String,
    /// Tiled's name for its type, or [`UNTYPED`].
    pub type_name: String,
    /// The project's name for its class or enum.
    pub custom_type: String,
    /// As TMX has it. It is empty for a class or a list.
    pub text: String,
    /// A class's members, or a list's items.
    pub members: Properties,
}

/// The type of a value that is kept as JSON because the file does not say what it is. In JSON, the
/// members of a class are so: only the project knows whether `7` is a number or an object.
pub(crate) const UNTYPED: &str = "json";

/// The members of a class are a table, as were all properties before Tiled 1.2.
type JsonProperties = ListOr<Vec<JsonProperty>, BTreeMap<String, Box<RawValue>>>;

#[derive(Deserialize)]
struct JsonProperty {
    /// The items of a list have none.
    #[serde(default)]
    name: String,
    #[serde(rename = "type")]
    type_name: Option<String>,
    /// A project spells it with a capital.
    #[serde(default, alias = "propertyType")]
    propertytype: String,
    value: Box<RawValue>,
}

impl From<JsonProperties> for Properties {
    fn from(properties: JsonProperties) -> Self {
        let member = |(name, value)| JsonProperty {
            name,
            type_name: None,
            propertytype: String::new(),
            value,
        };
        Self(match properties {
            ListOr::List(list) => list.into_iter().map(Property::from).collect(),
            ListOr::Other(table) => table.into_iter().map(member).map(Property::from).collect(),
        })
    }
}

impl From<JsonProperty> for Property {
    fn from(JsonProperty { name, type_name, propertytype, value }: JsonProperty) -> Self {
        let json = value.get();
        let (type_name, text, members) = if let Ok(text) = serde_json::from_str(json) {
            (type_name.unwrap_or_default(), text, Properties::default())
        } else if let Ok(members) = serde_json::from_str(json) {
            (
                if json.starts_with('[') { "list" } else { "class" }.to_owned(),
                String::new(),
                members,
            )
        } else {
            let scalar = type_name.filter(|name| !matches!(name.as_str(), "class" | "list"));
            (scalar.unwrap_or(UNTYPED.to_owned()), json.to_owned(), Properties::default())
        };
        Self { name, type_name, custom_type: propertytype, text, members }
    }
}

impl Properties {
    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Property> {
        self.0.iter()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Property> {
        self.iter().find(|property| property.name == name)
    }
}

/// The properties that hold one value each, with those inside classes and lists.
pub(crate) fn scalars<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Vec<&'a Property> {
    let inside = |property: &'a Property| match property.type_name.as_str() {
        "class" | "list" => scalars(property.members.iter()),
        _ => vec![property],
    };
    properties.into_iter().flat_map(inside).collect()
}

/// The texts of properties such as `type` and `kind`, by which some games say what a tile or an
/// object is.
pub(crate) fn kind_names<'a>(
    properties: impl IntoIterator<Item = &'a Property>,
) -> impl Iterator<Item = &'a str> {
    let naming = properties.into_iter().filter(|property| names::names_a_kind(&property.name));
    naming.map(|property| property.text.as_str())
}

impl Property {
    /// The id of the object that it refers to.
    pub(crate) fn target(&self) -> Option<u32> {
        self.text.trim().parse().ok().filter(|id| self.type_name == "object" && *id != 0)
    }

    /// Each link in it, with its name and the object that it refers to. A member of a class is
    /// called `class.member`.
    pub(crate) fn links(&self) -> Vec<(String, Option<u32>)> {
        let mut links = Vec::new();
        self.collect_links(&self.name, &mut links);
        links
    }

    fn collect_links(&self, name: &str, links: &mut Vec<(String, Option<u32>)>) {
        if self.type_name == "object" {
            links.push((name.to_owned(), self.target()));
        }
        for member in self.members.iter() {
            if member.name.is_empty() {
                member.collect_links(name, links);
            } else {
                member.collect_links(&format!("{name}.{}", member.name), links);
            }
        }
    }

    pub(crate) fn is_only_links(&self) -> bool {
        let values = scalars([self]);
        !values.is_empty() && values.iter().all(|value| value.type_name == "object")
    }

    /// Whether it is the one that gave this label to its owner, by its name or by its text.
    pub(crate) fn gives(&self, label: &str) -> bool {
        !label.is_empty()
            && scalars([self]).iter().any(|value| value.name == label || value.text == label)
    }

    /// Roughly how many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        let texts = self.name.len() + self.custom_type.len() + self.text.len();
        2 * size_of::<Self>() + texts + self.members.iter().map(Self::size).sum::<usize>()
    }

    /// `None` for a null. `link` gives the value of each reference to an object, or `None` to leave
    /// it out.
    pub(crate) fn value(
        &self,
        link: &mut dyn FnMut(u32) -> Option<Value>,
    ) -> Result<Option<Value>, ImportError> {
        let text = self.text.trim();
        let read = match self.type_name.as_str() {
            UNTYPED => return json::to_toml(text),
            "class" | "list" => {
                let mut members = Vec::new();
                for member in self.members.iter() {
                    members.extend(member.value(link)?.map(|value| (member.name.clone(), value)));
                }
                return Ok(match self.type_name.as_str() {
                    _ if members.is_empty() && !self.members.0.is_empty() => None,
                    "class" => Some(Value::Table(members.into_iter().collect())),
                    _ => Some(Value::Array(members.into_iter().map(|(_, item)| item).collect())),
                });
            }
            "object" if text.is_empty() || text.parse::<u32>().is_ok() => {
                return Ok(self.target().and_then(link));
            }
            "object" => None,
            "bool" => self.truth().map(Value::from),
            "int" => text.parse::<i64>().ok().map(Value::from),
            "float" => text.parse::<f64>().ok().map(Value::from),
            _ => Some(self.text.as_str().into()),
        };
        if read.is_none() {
            let name = words::quoted(&self.name);
            return Err(format!("the property {name} cannot be {}", words::quoted(text)).into());
        }
        Ok(read)
    }

    /// Yes or no, however it was typed: early Tiled had only text.
    pub(crate) fn truth(&self) -> Option<bool> {
        let is_any =
            |words: &[&str]| words.iter().any(|word| self.text.trim().eq_ignore_ascii_case(word));
        is_any(&["true", "1", "yes"])
            .then_some(true)
            .or(is_any(&["false", "0", "no", "none"]).then_some(false))
    }
}

/// Whether Tiled gives a key and its value back unchanged as a property of its own.
pub(crate) fn is_plain(key: &str, value: &Value) -> bool {
    let is_kept = |text: &str| {
        !text.trim().is_empty() && text.chars().all(|each| xml::can_hold(each) && each != '\r')
    };
    let is_plain_value = match value {
        Value::String(text) => is_kept(text),
        Value::Integer(number) => i32::try_from(*number).is_ok(),
        Value::Float(number) => number.is_finite(),
        Value::Boolean(_) => true,
        _ => false,
    };
    is_plain_value && is_kept(key) && key != TOML_PROPERTY
}

/// A `<properties>` element. What is not plain among `keys` joins `rest` in the one
/// [`TOML_PROPERTY`] property.
pub(crate) fn write(out: &mut String, indent: &str, keys: Table, rest: Table) {
    write_with_links(out, indent, keys, rest, &[]);
}

/// As [`write`], with properties that each refer to an object by its id.
pub(crate) fn write_with_links(
    out: &mut String,
    indent: &str,
    keys: Table,
    mut rest: Table,
    links: &[(&str, usize)],
) {
    if keys.is_empty() && rest.is_empty() && links.is_empty() {
        return;
    }
    *out += &format!("{indent}<properties>\n");
    let mut property = |key: &str, type_name: &str, text: &str| {
        *out += &format!(
            "{indent} <property name=\"{}\"{type_name} value=\"{}\"/>\n",
            xml::escape(key),
            xml::escape(text)
        );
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
    for (key, id) in links {
        property(key, " type=\"object\"", &id.to_string());
    }
    if !rest.is_empty() {
        let lines: Vec<_> =
            rest.iter().map(|(key, value)| emit::pair(key, &emit::value(value))).collect();
        // TOML escapes every character that XML cannot hold, but for these two.
        property(
            TOML_PROPERTY,
            "",
            &lines.join("\n").replace('\u{fffe}', "\\uFFFE").replace('\u{ffff}', "\\uFFFF"),
        );
    }
    *out += &format!("{indent}</properties>\n");
}

//! The measures, door rules and mechanisms as `const NAME := value` lines, which a Godot script and an art tool can
//! both read.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Field, Kind, words};

pub fn write(plan: &Plan, floors: &[FloorPlan]) -> Result<String, String> {
    let rules = plan.rules();
    let mut out = "# Written by `crawlspace export --to gdscript`. Lengths are metres.\n\n".to_owned();
    out += &constant("SHEET_NAME", &literal(plan.sheet().name.as_deref().unwrap_or_default()));

    out += "\n# Measures\n";
    out.extend(
        rules.measures.lengths().into_iter().map(|(name, length)| constant(&name.to_uppercase(), &length.number())),
    );
    out += &constant("WIDEST_DOOR", &rules.measures.widest_door.to_string());
    out += "\n# The party\n";
    out.extend(
        rules
            .party
            .lengths()
            .into_iter()
            .map(|(name, length)| constant(&format!("PARTY_{}", name.to_uppercase()), &length.number())),
    );

    // A door rule of one of these names would declare a constant above again.
    let mut taken = FxHashMap::from_iter(["CRAWL", "NARROW", "PARTY"].map(|prefix| (prefix.to_owned(), 1)));
    for (name, rule) in &rules.door_rules {
        let mut prefix = identifier(name.as_str());
        while let Some(uses) = taken.get_mut(&prefix) {
            *uses += 1;
            prefix = format!("{prefix}_{uses}");
        }
        out += &format!("\n# The door rule {}\n", words::quoted(name.as_str()));
        out += &constant(&format!("{prefix}_WIDTH"), &rule.width.number());
        out += &constant(&format!("{prefix}_HEIGHT"), &rule.height.number());
        out += &constant(&format!("{prefix}_LARGEST"), &literal(rule.largest.name()));
        taken.insert(prefix, 1);
    }
    if plan.has_format_2() {
        json::check_span_limit(floors)?;
        out += "\n# The gates, covers, triggers and weights, as in the JSON plan\n";
        out += &constant("MECHANISMS", &bracketed('[', floors.iter().flat_map(|floor| mechanisms(*floor)), ']'));
    }
    Ok(out)
}

/// The things of a floor that take part in a mechanism, in file order, each as a dictionary.
fn mechanisms(floor: FloorPlan<'_>) -> impl Iterator<Item = String> {
    let takes_part =
        |kind: Kind| kind.is_gate() || kind.is_barrier() || kind.entry().trigger.is_some() || kind == Kind::Weight;
    let sheet = floor.plan.sheet();
    sheet.things_on(floor.handle).filter(move |(_, thing)| takes_part(thing.kind)).map(move |(key, thing)| {
        let mut entry = json::thing(floor, key, thing);
        entry["floor"] = sheet.floor_number(floor.handle).into();
        if let Some(keys) = entry.as_object_mut() {
            keys.retain(|name, _| name != Field::Note.name() && name != Field::Props.name());
        }
        expression(&entry)
    })
}

fn expression(value: &Value) -> String {
    match value {
        Value::String(text) => literal(text),
        Value::Array(items) => bracketed('[', items.iter().map(expression), ']'),
        Value::Object(keys) => {
            bracketed('{', keys.iter().map(|(key, value)| format!("{}: {}", literal(key), expression(value))), '}')
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn bracketed(opening: char, items: impl Iterator<Item = String>, closing: char) -> String {
    format!("{opening}{}{closing}", items.collect::<Vec<_>>().join(", "))
}

fn constant(name: &str, value: &str) -> String {
    format!("const {name} := {value}\n")
}

/// Godot 3 takes only ASCII in a name, and no digit first.
fn identifier(name: &str) -> String {
    let parts = name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let joined = parts.collect::<Vec<_>>().join("_").to_uppercase();
    match joined.chars().next() {
        None => "RULE".to_owned(),
        Some('0'..='9') => format!("RULE_{joined}"),
        Some(_) => joined,
    }
}

fn literal(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        // Godot's strings end at a zero.
        '\0' => "?".to_owned(),
        _ if words::printable(&character.to_string()).contains(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

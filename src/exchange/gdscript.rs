//! The measures, door rules and mechanisms as `const NAME := value` lines, which a Godot script and
//! an art tool can both read.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Class, Field, Kind, Length, Name, OwnKind, Rules, Thing, words};

const HEADING: &str = "# Written by `crawlspace export --to gdscript`. Lengths are metres.\n";

/// It compares whole millimetres, as the checks do, so that a body which fits exactly is let
/// through.
const LETS_THROUGH: &str = "

# Whether a door rule lets a body through: its class first, then the opening with its margin. Nothing crouches under a
# rule. The party has no class, so give it SizeClass.TINY.
static func lets_through(rule: String, size_class: int, width: float, height: float) -> bool:
\tif not DOOR_RULES.has(rule) or size_class > DOOR_RULES[rule][\"largest\"]:
\t\treturn false
\treturn _fits(width, DOOR_RULES[rule][\"width\"]) and _fits(height, DOOR_RULES[rule][\"height\"])


static func lets_monster_through(rule: String, monster: String) -> bool:
\tvar body: Dictionary = MONSTERS[monster]
\treturn lets_through(rule, body[\"size_class\"], body[\"width\"], body[\"height\"])


static func _fits(size: float, opening: float) -> bool:
\treturn round(size * 1000.0) + round(MARGIN * 1000.0) <= round(opening * 1000.0)
";

/// The script for a project's rules alone.
pub(crate) fn rules_as_gdscript(rules: &Rules) -> String {
    [HEADING, &constants(rules), &tables(rules), LETS_THROUGH].concat()
}

pub(crate) fn write(plan: &Plan, floors: &[FloorPlan]) -> Result<String, String> {
    let name = constant("SHEET_NAME", &literal(plan.sheet().name.as_deref().unwrap_or_default()));
    let mut out = [HEADING, "\n", &name, &constants(plan.rules())].concat();
    let takes_part = |it: &Thing| {
        it.kind.is_gate()
            || it.kind.is_barrier()
            || it.kind.entry().trigger.is_some()
            || it.kind == Kind::Weight
    };
    json::check_span_limit(floors)?;
    out += "\n# The gates, covers, triggers and weights, as in the JSON plan\n";
    out += &constant("MECHANISMS", &things(floors, takes_part));
    if !plan.rules().kinds.is_empty() {
        out += "\n# The things of the game's own kinds, as in the JSON plan\n";
        out += &constant("OWN_THINGS", &things(floors, |thing| thing.own.is_some()));
    }
    Ok(out + &tables(&json::with_combined_rules(plan, floors)) + LETS_THROUGH)
}

/// The size classes in order, and the door rules, the monsters and the game's own kinds by name.
fn tables(rules: &Rules) -> String {
    let class = |class: Class| format!("SizeClass.{}", class.name().to_uppercase());
    let table = |name: &str, rows: Vec<(&Name, String)>| {
        let rows: String = rows
            .iter()
            .map(|(name, row)| format!("\t{}: {{{row}}},\n", literal(name.as_str())))
            .collect();
        format!("\n{}", constant(name, &format!("{{\n{rows}}}")))
    };
    let size = |width: Length, height: Length| {
        format!("\"width\": {}, \"height\": {}", width.number(), height.number())
    };
    let door_rules = rules.door_rules.iter().map(|(name, it)| {
        (name, format!("{}, \"largest\": {}", size(it.width, it.height), class(it.largest)))
    });
    let monsters = rules.monsters.iter().map(|(name, it)| {
        (
            name,
            format!(
                "\"size_class\": {}, {}, \"flies\": {}",
                class(it.class),
                size(it.width, it.height),
                it.flies
            ),
        )
    });
    let kinds = json::rules(rules)
        .into_iter()
        .filter(|(name, _)| *name == OwnKind::TABLE && !rules.kinds.is_empty());
    format!(
        "\n# From the smallest up\nenum SizeClass {{ {} }}\n",
        Class::NAMES.map(str::to_uppercase).join(", ")
    ) + &table("DOOR_RULES", door_rules.collect())
        + &table("MONSTERS", monsters.collect())
        + &kinds
            .map(|(_, kinds)| format!("\n{}", constant("KINDS", &expression(&kinds))))
            .collect::<String>()
}

fn constants(rules: &Rules) -> String {
    let mut out = "\n# Measures\n".to_owned();
    out.extend(
        rules
            .measures
            .lengths()
            .into_iter()
            .map(|(name, length)| constant(&name.to_uppercase(), &length.number())),
    );
    out += &constant("WIDEST_DOOR", &rules.measures.widest_door.to_string());
    out += "\n# The party\n";
    out.extend(rules.party.lengths().into_iter().map(|(name, length)| {
        constant(&format!("PARTY_{}", name.to_uppercase()), &length.number())
    }));

    // A door rule of one of these names would declare a constant above again.
    let mut taken =
        FxHashMap::from_iter(["CRAWL", "NARROW", "PARTY"].map(|prefix| (prefix.to_owned(), 1)));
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
    out
}

/// The things that are `wanted`, in file order, as a list of dictionaries.
fn things(floors: &[FloorPlan], wanted: fn(&Thing) -> bool) -> String {
    let all = floors.iter().flat_map(|floor| {
        floor.plan.sheet().things_on(floor.handle).map(move |(key, it)| (*floor, key, it))
    });
    let entries = all.filter(|(.., thing)| wanted(thing)).map(|(floor, key, thing)| {
        let mut entry = json::thing(floor, key, thing);
        entry["floor"] = floor.plan.sheet().floor_number(floor.handle).into();
        if let Some(keys) = entry.as_object_mut() {
            keys.retain(|name, _| name != Field::Note.name() && name != Field::Props.name());
        }
        expression(&entry)
    });
    bracketed('[', entries, ']')
}

fn expression(value: &Value) -> String {
    match value {
        Value::String(text) => literal(text),
        Value::Array(items) => bracketed('[', items.iter().map(expression), ']'),
        Value::Object(keys) => bracketed(
            '{',
            keys.iter().map(|(key, value)| format!("{}: {}", literal(key), expression(value))),
            '}',
        ),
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
    let parts = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty());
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
        // Godot 4 refuses these marks of direction unless they are escaped.
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{feff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ if words::printable(&character.to_string()).contains(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

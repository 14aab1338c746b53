//! The measures, door rules and mechanisms as the constants of a Godot 4 script, laid out as
//! `gdformat` would lay them out. Each measure is a plain `const NAME := value` line, which an art
//! tool can read too.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Class, Field, Kind, Length, OwnKind, Rules, Thing, words};

const HEADING: &str = "# Written by `crawlspace export --to gdscript`. Lengths are metres.\n";

// The defaults of `gdlint` and `gdformat`.
const MOST_LINES: usize = 1000;
const MOST_COLUMNS: usize = 100;
const TAB_COLUMNS: usize = 4;

/// It compares whole millimetres, as the checks do, so that a body which fits exactly is let
/// through.
const LETS_THROUGH: &str = "

# Whether a door rule lets a body through: its class first, then the opening with its margin.
# Nothing crouches under a rule. The party has no class, so give it SizeClass.TINY.
static func lets_through(rule: String, size_class: int, width: float, height: float) -> bool:
\tif not DOOR_RULES.has(rule) or size_class > DOOR_RULES[rule][\"largest\"]:
\t\treturn false
\treturn _fits(width, DOOR_RULES[rule][\"width\"]) and _fits(height, DOOR_RULES[rule][\"height\"])


static func lets_monster_through(rule: String, monster: String) -> bool:
\tvar body: Dictionary = MONSTERS[monster]
\treturn lets_through(rule, body[\"size_class\"], body[\"width\"], body[\"height\"])


static func _fits(size: float, opening: float) -> bool:
\treturn roundi(size * 1000.0) + roundi(MARGIN * 1000.0) <= roundi(opening * 1000.0)
";

/// The script for a project's rules alone.
pub(crate) fn rules_as_gdscript(rules: &Rules) -> String {
    script(&(constants(rules) + &tables(rules)))
}

pub(crate) fn write(plan: &Plan, floors: &[FloorPlan]) -> Result<String, String> {
    json::check_span_limit(floors)?;
    let mut out = "\n".to_owned();
    out += &constant("SHEET_NAME", &literal(plan.sheet().name.as_deref().unwrap_or_default()));
    out += &constants(plan.rules());
    out += "\n# The gates, covers, triggers and weights, as in the JSON plan\n";
    out += &things("MECHANISMS", floors, is_mechanism);
    if !plan.rules().kinds.is_empty() {
        out += "\n# The things of the game's own kinds, as in the JSON plan\n";
        out += &things("OWN_THINGS", floors, |thing| thing.own.is_some());
    }
    out += &tables(&json::with_combined_rules(plan, floors));
    Ok(script(&out))
}

fn is_mechanism(thing: &Thing) -> bool {
    thing.kind.is_gate()
        || thing.kind.is_barrier()
        || thing.kind.entry().trigger.is_some()
        || thing.kind == Kind::Weight
}

/// The whole file round its constants. `gdlint` wants the enum before them.
fn script(constants: &str) -> String {
    let classes = Class::NAMES.map(str::to_uppercase).join(", ");
    let mut out = format!("{HEADING}\n# From the smallest up\nenum SizeClass {{ {classes} }}\n");
    out += constants;
    out += LETS_THROUGH;
    if out.lines().count() > MOST_LINES {
        out.insert_str(HEADING.len(), "# gdlint: disable=max-file-lines\n");
    }
    out
}

/// The door rules, the monsters and the game's own kinds by name.
fn tables(rules: &Rules) -> String {
    let door_rules = rules.door_rules.iter().map(|(name, rule)| {
        let row = [
            ("width", rule.width.into()),
            ("height", rule.height.into()),
            ("largest", rule.largest.into()),
        ];
        (name.as_str(), Expression::dictionary(row))
    });
    let monsters = rules.monsters.iter().map(|(name, monster)| {
        let row = [
            ("size_class", monster.class.into()),
            ("width", monster.width.into()),
            ("height", monster.height.into()),
            ("flies", Expression::Atom(monster.flies.to_string())),
        ];
        (name.as_str(), Expression::dictionary(row))
    });
    let mut out = table("DOOR_RULES", &Expression::dictionary(door_rules));
    out += &table("MONSTERS", &Expression::dictionary(monsters));
    for (name, kinds) in json::rules(rules) {
        if name == OwnKind::TABLE && !rules.kinds.is_empty() {
            out += &table("KINDS", &Expression::from(&kinds));
        }
    }
    out
}

fn table(name: &str, rows: &Expression) -> String {
    let mut out = "\n".to_owned();
    rows.lay_out(&mut out, 0, &format!("const {name}: Dictionary = "), "");
    out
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

/// A constant that lists the things that are `wanted`, in file order.
fn things(name: &str, floors: &[FloorPlan], wanted: fn(&Thing) -> bool) -> String {
    let mut entries = String::new();
    for &floor in floors {
        let sheet = floor.plan.sheet();
        for (key, thing) in sheet.things_on(floor.handle).filter(|(_, thing)| wanted(thing)) {
            let mut entry = json::thing(floor, key, thing);
            entry["floor"] = sheet.floor_number(floor.handle).into();
            if let Some(keys) = entry.as_object_mut() {
                keys.retain(|name, _| name != Field::Note.name() && name != Field::Props.name());
            }
            Expression::from(&entry).lay_out(&mut entries, 1, "", ",");
        }
    }
    if !entries.is_empty() {
        entries.insert(0, '\n');
    }
    format!("const {name}: Array[Dictionary] = [{entries}]\n")
}

/// A value whose numbers, names and strings are GDScript already, but which has no lines yet.
enum Expression {
    Atom(String),
    Array(Vec<Self>),
    Dictionary(Vec<(String, Self)>),
}

impl Expression {
    fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Dictionary(entries.into_iter().map(|(key, value)| (literal(key), value)).collect())
    }

    fn on_one_line(&self) -> String {
        match self {
            Self::Atom(text) => text.clone(),
            Self::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::on_one_line).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Dictionary(entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|(key, value)| format!("{key}: {}", value.on_one_line()))
                    .collect();
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    /// Writes one line if that fits, and otherwise a line for each item. The comma after the last
    /// item keeps `gdformat` from joining them again.
    fn lay_out(&self, out: &mut String, depth: usize, before: &str, after: &str) {
        let line = format!("{before}{}{after}", self.on_one_line());
        match self {
            Self::Array(items) if !fits(depth, &line) => {
                push_line(out, depth, &format!("{before}["));
                for item in items {
                    item.lay_out(out, depth + 1, "", ",");
                }
                push_line(out, depth, &format!("]{after}"));
            }
            Self::Dictionary(entries) if !fits(depth, &line) => {
                push_line(out, depth, &format!("{before}{{"));
                for (key, value) in entries {
                    value.lay_out_with_key(out, depth + 1, key);
                }
                push_line(out, depth, &format!("}}{after}"));
            }
            _ => push_line(out, depth, &line),
        }
    }

    /// A value that does not fit beside its key starts under it.
    fn lay_out_with_key(&self, out: &mut String, depth: usize, key: &str) {
        let line = format!("{key}: {},", self.on_one_line());
        if fits(depth, &line) {
            push_line(out, depth, &line);
        } else {
            push_line(out, depth, &format!("{key}:"));
            self.lay_out(out, depth, "", ",");
        }
    }
}

impl From<&Value> for Expression {
    fn from(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::Atom(literal(text)),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(keys) => {
                Self::dictionary(keys.iter().map(|(key, value)| (key.as_str(), value.into())))
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => Self::Atom(value.to_string()),
        }
    }
}

impl From<Length> for Expression {
    fn from(length: Length) -> Self {
        Self::Atom(length.number())
    }
}

impl From<Class> for Expression {
    fn from(class: Class) -> Self {
        Self::Atom(format!("SizeClass.{}", class.name().to_uppercase()))
    }
}

fn fits(depth: usize, line: &str) -> bool {
    depth * TAB_COLUMNS + line.chars().count() <= MOST_COLUMNS
}

fn push_line(out: &mut String, depth: usize, line: &str) {
    out.extend(std::iter::repeat_n('\t', depth));
    out.push_str(line);
    out.push('\n');
}

fn constant(name: &str, value: &str) -> String {
    format!("const {name} := {value}\n")
}

/// `gdlint` takes only ASCII in a constant's name, and no digit first.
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

/// A string, in the quotes that need fewer escapes, as `gdformat` has it.
fn literal(text: &str) -> String {
    let quote = if text.matches('"').count() > text.matches('\'').count() { '\'' } else { '"' };
    let mut out = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => out += "\\n",
            // Godot's strings cannot hold a zero.
            '\0' => out.push('?'),
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            _ if is_invisible(character) => out += &format!("\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push(quote);
    out
}

/// A control character, or a mark of direction, which Godot refuses unless it is escaped.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{feff}')
        || !words::printable(character.encode_utf8(&mut [0; 4])).contains(character)
}

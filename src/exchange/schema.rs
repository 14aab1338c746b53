//! The part of the JSON plan's schema that describes things, made from the entries of their kinds.

use serde_json::{Map, Value, json};

use super::derived::DerivedKey;
use crate::sheet::{Field, Kind, Presser, WireAction};

/// What the schema's `$defs` has under `thing`.
pub fn thing_schema() -> Value {
    let built_in = Kind::ALL.map(Kind::name);
    let kind = json!({
        "description": "A built-in kind, or one of the game's own.",
        "type": "string",
        "examples": built_in,
    });
    let mut common = keys_of(Kind::Note);
    common.shift_insert(1, "kind".to_owned(), kind);
    common.insert("address".to_owned(), json!({"type": "string"}));
    let mut schema = object(&common);

    // Only the things of the game's own kinds have these two.
    let mut likes = Vec::from(built_in.map(Value::from));
    likes.push(Value::Null);
    schema["properties"]["like"] = json!({"enum": likes});
    schema["properties"]["fields"] = json!({"type": "object"});

    let mut by_kind = Vec::new();
    for kind in Kind::ALL {
        let mut keys = keys_of(kind);
        keys.retain(|name, _| !common.contains_key(name));
        if !keys.is_empty() {
            // One of the game's own kinds may have the name of a built-in one.
            let mut is_built_in = names_kind("kind", kind);
            is_built_in["properties"]["like"] = false.into();
            let is_of_kind = json!({"anyOf": [is_built_in, names_kind("like", kind)]});
            let mut then = object(&keys);
            if kind == Kind::Door {
                then["oneOf"] = ways_a_door_lies();
            }
            by_kind.push(json!({"if": is_of_kind, "then": then}));
        }
    }
    schema["allOf"] = by_kind.into();
    schema
}

/// A door either covers a span of squares, or stands in an edge.
fn ways_a_door_lies() -> Value {
    json!([
        {"properties": {
            "side": {"type": "null"},
            "across": {"type": "string"},
            "span": {"type": "array", "minItems": 1},
        }},
        {"properties": {
            "side": {"type": "string"},
            "across": {"type": "null"},
            "span": {"type": "array", "maxItems": 0},
        }},
    ])
}

/// An object that has all these keys.
fn object(keys: &Map<String, Value>) -> Value {
    let names: Vec<_> = keys.keys().collect();
    json!({"type": "object", "required": names, "properties": keys})
}

/// An object whose `key` is the name of `kind`.
fn names_kind(key: &str, kind: Kind) -> Value {
    json!({"type": "object", "required": [key], "properties": {key: {"const": kind.name()}}})
}

fn keys_of(kind: Kind) -> Map<String, Value> {
    let mut keys = Map::new();
    for field in kind.fields() {
        if field != Field::Allow {
            keys.insert(field.name().to_owned(), of_field(kind, field));
        }
    }
    for key in DerivedKey::of(kind) {
        keys.insert(key.name().to_owned(), of_derived(key));
    }
    keys
}

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn of_derived(key: DerivedKey) -> Value {
    match key {
        DerivedKey::LeadsTo | DerivedKey::Landing => json!({
            "description": "[x, y, floor].",
            "type": ["array", "null"], "items": {"type": "integer"}, "minItems": 3, "maxItems": 3,
        }),
        DerivedKey::StartsOpen
        | DerivedKey::Pulled
        | DerivedKey::Repeats
        | DerivedKey::StartsOn
        | DerivedKey::TwoPositions
        | DerivedKey::TakesWeight => json!({"type": "boolean"}),
        DerivedKey::Opening => defined("opening"),
        DerivedKey::FiresFrom => json!({"type": "array", "items": defined("square")}),
    }
}

fn of_field(kind: Kind, field: Field) -> Value {
    match field {
        Field::Id
        | Field::Rule
        | Field::To
        | Field::Formation
        | Field::Type
        | Field::Name
        | Field::Note
        | Field::Lock
        | Field::Takes => defined("textOrNull"),
        Field::PressedBy => json!({"enum": [Presser::Party.name(), Presser::Weight.name(), null]}),
        Field::Needs | Field::Moves => json!({"type": ["integer", "null"], "minimum": 1}),
        Field::Most | Field::Count => json!({"type": "integer", "minimum": 0}),
        Field::Release => {
            let list = |action: WireAction| (action.name().to_owned(), defined("names"));
            object(&Map::from_iter(WireAction::ALL.map(list)))
        }
        Field::OneWay | Field::Facing | Field::Side => {
            json!({"enum": ["north", "east", "south", "west", null]})
        }
        Field::Wire(_) | Field::Members | Field::Allow | Field::Gives => defined("names"),
        Field::At => defined("square"),
        Field::Size => defined("size"),
        Field::Across => json!({"enum": ["x", "y", null]}),
        Field::Span => json!({"type": "array", "items": defined("square")}),
        Field::Open if kind.is_gate() => json!({"type": ["boolean", "null"]}),
        Field::Open | Field::Once | Field::Keep | Field::Secret | Field::Drops | Field::On => {
            json!({"type": "boolean"})
        }
        Field::Props => json!({"type": "object"}),
    }
}

//! The part of the JSON plan's schema that describes things, made from the entries of their kinds.

use serde_json::{Map, Value, json};

use super::derived::DerivedKey;
use crate::sheet::{Field, Kind, SheetFormat};

/// What the schema's `$defs` has under `thing`. A key is required only if plans of every format and
/// release have it.
pub fn thing_schema() -> Value {
    let mut common = keys_of(Kind::Note, SheetFormat::NEWEST);
    let built_in = Kind::ALL.map(Kind::name);
    let kind = json!({"description": "A built-in kind, or one of the game's own.", "type": "string", "examples": built_in});
    common.shift_insert(1, "kind".to_owned(), kind);
    let always: Vec<_> =
        common.keys().filter(|name| *name != Field::Facing.name()).cloned().collect();
    common.insert("address".to_owned(), json!({"type": "string"}));
    common.insert(
        "like".to_owned(),
        json!({"enum": built_in.map(Value::from).into_iter().chain([Value::Null]).collect::<Value>()}),
    );
    common.insert("fields".to_owned(), json!({"type": "object"}));
    let own_keys = Kind::ALL.into_iter().filter_map(|kind| {
        let [mut always, mut keys] = [kind.entry().since, SheetFormat::NEWEST].map(|format| keys_of(kind, format));
        always.retain(|name, _| !common.contains_key(name) && name != DerivedKey::Opening.name());
        keys.retain(|name, _| !common.contains_key(name));
        let says =
            |key: &str| json!({"type": "object", "required": [key], "properties": {key: {"const": kind.name()}}});
        let is_of_kind = json!({"anyOf": [says("kind"), says("like")]});
        (!keys.is_empty()).then(|| json!({"if": is_of_kind, "then": object(always.keys(), &keys)}))
    });
    let mut schema = object(always.iter(), &common);
    schema["allOf"] = own_keys.collect();
    schema
}

fn object<'a>(required: impl Iterator<Item = &'a String>, keys: &Map<String, Value>) -> Value {
    json!({"type": "object", "required": required.collect::<Vec<_>>(), "properties": keys})
}

fn keys_of(kind: Kind, format: SheetFormat) -> Map<String, Value> {
    let fields = kind.fields_in(format).filter(|field| *field != Field::Allow);
    let fields = fields.map(|field| (field.name(), of_field(kind, field)));
    let derived = DerivedKey::of(kind, format).map(|key| (key.name(), of_derived(key)));
    fields.chain(derived).map(|(name, schema)| (name.to_owned(), schema)).collect()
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
        DerivedKey::StartsOpen | DerivedKey::Pulled | DerivedKey::Repeats => {
            json!({"type": "boolean"})
        }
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
        | Field::Note => defined("textOrNull"),
        Field::Lock => defined("textOrNull"),
        Field::OneWay | Field::Facing => json!({"enum": ["north", "east", "south", "west", null]}),
        Field::Wire(_) | Field::Members | Field::Allow => {
            json!({"type": "array", "items": {"type": "string"}})
        }
        Field::At => defined("square"),
        Field::Size => defined("size"),
        Field::Across => json!({"enum": ["x", "y"]}),
        Field::Span => json!({"type": "array", "items": defined("square"), "minItems": 1}),
        Field::Open if kind.is_gate() => json!({"type": ["boolean", "null"]}),
        Field::Open | Field::Once | Field::Keep | Field::Secret | Field::Drops => {
            json!({"type": "boolean"})
        }
        Field::Props => json!({"type": "object"}),
    }
}

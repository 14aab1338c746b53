//! The part of the JSON plan's schema that describes things, made from the entries of their kinds.

use serde_json::{Map, Value, json};

use crate::sheet::{Field, Kind};

/// What the schema's `$defs` has under `thing`.
pub fn thing_schema() -> Value {
    let own_keys = Kind::ALL.into_iter().filter_map(|kind| {
        let mut keys = keys_of(kind.entry().fields);
        if kind.leads_elsewhere() {
            let place = json!({
                "description": "[x, y, floor].",
                "type": ["array", "null"], "items": {"type": "integer"}, "minItems": 3, "maxItems": 3,
            });
            keys.insert("leads_to".to_owned(), place);
        }
        let is_of_kind = json!({"type": "object", "properties": {"kind": {"const": kind.name()}}});
        (!keys.is_empty()).then(|| json!({"if": is_of_kind, "then": object(keys)}))
    });
    let mut common = keys_of(&[Field::Id, Field::At, Field::Name, Field::Note, Field::Props]);
    common.shift_insert(1, "kind".to_owned(), json!({"enum": Kind::ALL.map(Kind::name).as_slice()}));
    let mut schema = object(common);
    schema["allOf"] = own_keys.collect();
    schema
}

fn object(keys: Map<String, Value>) -> Value {
    json!({"type": "object", "required": keys.keys().collect::<Vec<_>>(), "properties": keys})
}

fn keys_of(fields: &[Field]) -> Map<String, Value> {
    fields.iter().map(|field| (field.name().to_owned(), of_field(*field))).collect()
}

fn of_field(field: Field) -> Value {
    let defined = |name| json!({"$ref": format!("#/$defs/{name}")});
    match field {
        Field::Id | Field::Rule | Field::To | Field::Formation | Field::Type | Field::Name | Field::Note => {
            defined("textOrNull")
        }
        Field::Lock => defined("textOrNull"),
        Field::OneWay | Field::Facing => json!({"enum": ["north", "east", "south", "west", null]}),
        Field::OpenedBy
        | Field::Members
        | Field::Allow
        | Field::Opens
        | Field::Shuts
        | Field::Toggles
        | Field::HeldBy => json!({"type": "array", "items": {"type": "string"}}),
        Field::At => defined("square"),
        Field::Size => defined("size"),
        Field::Across => json!({"enum": ["x", "y"]}),
        Field::Span => json!({"type": "array", "items": defined("square"), "minItems": 1}),
        Field::Open | Field::Once | Field::Keep | Field::Secret | Field::Drops => json!({"type": "boolean"}),
        Field::Props => json!({"type": "object"}),
    }
}

//! A thing's keys as a user types them, after `set` or in a form.

use toml::Value;

use super::Outcome;
use super::overlay::{FormRow, ThingField};
use crate::sheet::{Field, Id, Kind, OwnField, Thing, WireKind, words};
use crate::text::emit;

/// Sets one key from the text that a user typed.
pub(crate) fn set_key(thing: &mut Thing, key: &str, text: &str) -> Outcome {
    let is_dropped = text.trim().is_empty();
    if let Some(prop) = key.strip_prefix("props.") {
        _ = if is_dropped {
            thing.props.remove(prop)
        } else {
            thing.props.insert(prop.to_owned(), text.parse().unwrap_or_else(|_| text.into()))
        };
        return Ok(());
    }
    if is_dropped && thing.unknown.remove(key).is_some() {
        return Ok(());
    }
    if let Some(field) = thing.own_field(key) {
        let value = (!is_dropped)
            .then(|| field.parse(text))
            .transpose()
            .map_err(|cause| cause.in_key(key))?;
        thing.unknown.extend(value.map(|value| (key.to_owned(), value)));
        return Ok(());
    }
    let field = thing.kind.field(key).ok_or_else(|| {
        let names: Vec<_> = fields_of(thing).map(|(name, _)| name).collect();
        let help =
            Some(words::suggestion(key, names.iter().copied())).filter(|help| !help.is_empty());
        format!(
            "{} has no key {}{}",
            words::one(thing.kind_name()),
            words::quoted(key),
            help.unwrap_or_else(|| format!("; it has {}", names.join(", ")))
        )
    })?;
    let value = match field {
        _ if field.is_list() => {
            text.split([',', ' ']).filter(|item| !item.is_empty()).collect::<Vec<_>>().into()
        }
        _ if field.is_flag() || field == Field::Span => {
            text.trim().parse().unwrap_or_else(|_| Value::from(text))
        }
        Field::Props if text.trim_start().starts_with('{') => {
            text.trim().parse().unwrap_or_else(|_| Value::from(text))
        }
        Field::Props => format!("{{{text}}}")
            .parse()
            .map_err(|_| "`props`: write them as in hp = 30, tag = \"boss\"")?,
        _ => text.into(),
    };
    field.set(thing, (!is_dropped).then_some(&value)).map_err(|cause| cause.in_key(key))?;
    if thing.own.is_some() {
        // A value of the wrong type was kept there.
        thing.unknown.remove(key);
    }
    Ok(())
}

/// Each key that a thing may have, with its name. The fields of the game's own kind come straight
/// after its square.
pub(crate) fn fields_of(thing: &Thing) -> impl Iterator<Item = (&str, ThingField)> {
    let built_in =
        || thing.fields().map(|field| -> (&str, _) { (field.name(), ThingField::BuiltIn(field)) });
    let own = thing
        .own_fields()
        .iter()
        .map(|field| (field.name.as_str(), ThingField::Own(field.clone())));
    built_in().take(2).chain(own).chain(built_in().skip(2))
}

/// Whether a form shows a key even while it is not set. Wires are made by pointing, and the rest
/// are seldom wanted.
fn is_usual(field: Field) -> bool {
    !matches!(
        field,
        Field::Id
            | Field::At
            | Field::Across
            | Field::Span
            | Field::Side
            | Field::Wire(_)
            | Field::Facing
            | Field::Allow
            | Field::Props
    )
}

/// A row of a form for each of a thing's keys, and how many of them are usual or set. Those come
/// first.
pub(crate) fn form_rows(thing: &Thing) -> (Vec<FormRow>, usize) {
    let row = |(name, field): (&str, ThingField)| {
        let (text, hint) = match &field {
            ThingField::BuiltIn(field) => {
                (text_of(*field, thing), hint(thing.kind, *field).to_owned())
            }
            ThingField::Own(field) => (
                thing.unknown.get(name).map(|it| field.text(it)).unwrap_or_default(),
                own_hint(field),
            ),
        };
        FormRow::new(name, text, hint, Some(field))
    };
    let rank = |field: &ThingField| match field {
        ThingField::BuiltIn(field) if !is_usual(*field) => {
            let is_made_up = *field == Field::Id
                && thing.id.as_ref().is_some_and(|id| Id::is_made_up(id.as_str()));
            let is_set = field.get(thing).is_some() && *field != Field::At && !is_made_up;
            if is_set { 1 } else { 2 }
        }
        _ => 0,
    };
    let mut fields: Vec<_> = fields_of(thing).collect();
    fields.sort_by_key(|(_, field)| rank(field));
    let shown = fields.partition_point(|(_, field)| rank(field) < 2);
    (fields.into_iter().map(row).collect(), shown)
}

fn own_hint(field: &OwnField) -> String {
    let several = if field.is_list { ", or several" } else { "" };
    let what = if field.help.is_empty() { field.expected() + several } else { field.help.clone() };
    match &field.default {
        Some(default) => format!("{}: {what}", field.text(default)),
        None if field.is_required => format!("required: {what}"),
        None => what,
    }
}

/// A key's value as [`set_key`] reads it back.
fn text_of(field: Field, thing: &Thing) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| emit::value(value), str::to_owned);
    match Field::get(field, thing) {
        None => String::new(),
        Some(Value::Array(items)) => items
            .iter()
            .map(plain)
            .collect::<Vec<_>>()
            .join(if field.is_list() { ", " } else { "," }),
        Some(props @ Value::Table(_)) => emit::value(&props)
            .strip_prefix("{ ")
            .and_then(|inside| inside.strip_suffix(" }"))
            .unwrap_or_default()
            .to_owned(),
        Some(value) => plain(&value),
    }
}

/// What an empty row of a form means.
fn hint(kind: Kind, field: Field) -> &'static str {
    match field {
        Field::Open if kind.is_gate() => "shut if anything opens it",
        Field::To if kind.is_gate() => "the id of its landing",
        Field::Type if kind == Kind::Key => "the locks that it fits, such as iron",
        Field::Wire(WireKind::HeldBy) => "ids of what must all be on",
        Field::Wire(WireKind::OpenedBy) => "triggers that it waits for",
        Field::Wire(WireKind::Order) => "ids of triggers, first to last",
        Field::Wire(_) => "ids of the things that it works",
        Field::Release => "its actions when it goes off",
        Field::PressedBy => "the party or a weight",
        Field::On => "false",
        Field::Takes => "the type of key that goes in it",
        Field::Needs => "the count at which it is on",
        Field::Most => "what it needs",
        Field::Count => "0",
        Field::Moves => "how long it runs",
        Field::Gives => "types of key, with commas between",
        Field::Once => "false: it acts every time",

        Field::Lock => "the type of key that it takes",
        Field::Keep => "false: one lock spends it",
        Field::OneWay => "entered from any side",
        Field::Secret => "false",
        Field::Drops => "true: to the floor below",
        Field::Facing => "the wall that it hangs on, or where it looks",
        Field::Side => "the edge that it stands in, such as north",
        Field::Id => "for links to it",
        Field::Rule => "the storey's, if it has one",

        Field::Across => "the shorter way",
        Field::Span => "wall to wall",
        Field::Open => "false",
        Field::To => "the id of where they lead",
        Field::Members => "monsters, with commas between",
        Field::Note => "{id} is a link to a thing",
        Field::Allow => "checks to silence here",
        Field::Props => "the game's own, as in hp = 30",
        Field::At | Field::Formation | Field::Size | Field::Type | Field::Name => "",
    }
}

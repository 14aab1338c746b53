//! A thing's keys as a user types them, after `set` or in a form.

use toml::Value;

use super::Outcome;
use super::overlay::{FormRow, ThingField};
use crate::sheet::{Field, Id, Kind, OwnField, Sheet, Thing, WireAction, WireKind, words};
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
    if key == Field::Release.name() && thing.field(key).is_some() && !is_dropped {
        return Err("`release`: name the action too, as in release.shuts=gate".to_owned());
    }
    let field = built_in_fields(thing).chain(thing.field(key)).find(|field| field.name() == key);
    let field = field.ok_or_else(|| no_such_key(thing, key))?;
    let value = match field {
        _ if field.is_list() => {
            text.split([',', ' ']).filter(|item| !item.is_empty()).collect::<Vec<_>>().into()
        }
        _ if field.is_flag() || is_number(field) => {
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

fn no_such_key(thing: &Thing, key: &str) -> String {
    let mut help = words::suggestion(key, fields_of(thing).map(|(name, _)| name));
    if help.is_empty() {
        let mut names: Vec<_> = fields_of(thing).map(|(name, _)| outer_key(name)).collect();
        names.dedup();
        help = format!("; it has {}", names.join(", "));
    }
    format!("{} has no key {}{help}", words::one(thing.kind_name()), words::quoted(key))
}

/// `release` for `release.shuts`, and `props` for `props.hp`.
pub(crate) fn outer_key(key: &str) -> &str {
    key.split_once('.').map_or(key, |(outer, _)| outer)
}

fn is_number(field: Field) -> bool {
    matches!(field, Field::Span | Field::Needs | Field::Most | Field::Count | Field::Moves)
}

/// A thing's built-in keys, with each action of `release` as a key of its own.
fn built_in_fields(thing: &Thing) -> impl Iterator<Item = Field> + use<> {
    let mut fields = Vec::new();
    for field in thing.fields() {
        if field == Field::Release {
            fields.extend(WireAction::ALL.map(WireKind::Releases).map(Field::Wire));
        } else {
            fields.push(field);
        }
    }
    fields.into_iter()
}

/// Each key that a thing may have, with its name. The fields of the game's own kind come straight
/// after its square.
pub(crate) fn fields_of(thing: &Thing) -> impl Iterator<Item = (&str, ThingField)> {
    let built_in = || {
        built_in_fields(thing)
            .map(|field| -> (&str, _) { (field.name(), ThingField::BuiltIn(field)) })
    };
    let own = thing
        .own_fields()
        .iter()
        .map(|field| (field.name.as_str(), ThingField::Own(field.clone())));
    built_in().take(2).chain(own).chain(built_in().skip(2))
}

/// Whether a form shows a key even while it is not set. Wires are made by pointing, and the rest
/// are seldom wanted.
fn is_usual(kind: Kind, field: Field) -> bool {
    match field {
        Field::Wire(WireKind::Order) => return true,
        Field::On => return kind != Kind::Switch,
        _ => {}
    }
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

/// Whether a form has a row for a key. A trigger has up to 16 kinds of wire, so an empty one has a
/// row only if the sheet has something for it to name. In `release` it must also undo an action.
fn has_row(sheet: &Sheet, thing: &Thing, field: Field) -> bool {
    let Field::Wire(kind) = field else { return true };
    match kind {
        _ if thing.wires.has(kind) => true,
        WireKind::Acts(action) if !WireAction::ON_GATES.contains(&action) => {
            sheet.things.values().any(|other| kind.can_name(other))
        }
        WireKind::Releases(action) => thing.wires.has(WireKind::Acts(opposite(action))),
        _ => true,
    }
}

fn opposite(action: WireAction) -> WireAction {
    match action {
        WireAction::Opens => WireAction::Shuts,
        WireAction::Shuts => WireAction::Opens,
        WireAction::Adds => WireAction::Subtracts,
        WireAction::Subtracts => WireAction::Adds,
        WireAction::Stops => WireAction::Starts,
        WireAction::Starts => WireAction::Stops,
        WireAction::Toggles | WireAction::Resets => action,
    }
}

/// A row of a form for each of a thing's keys, and how many of them are usual or set. Those come
/// first.
pub(crate) fn form_rows(sheet: &Sheet, thing: &Thing) -> (Vec<FormRow>, usize) {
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
        let remark = if let ThingField::BuiltIn(field) = field { remark(field) } else { "" };
        let mut row = FormRow::new(name, text, hint, Some(field));
        remark.clone_into(&mut row.remark);
        row
    };
    let rank = |field: &ThingField| match field {
        ThingField::BuiltIn(field) if !is_usual(thing.kind, *field) => {
            let is_made_up = *field == Field::Id
                && thing.id.as_ref().is_some_and(|id| Id::is_made_up(id.as_str()));
            let is_set = field.get(thing).is_some() && *field != Field::At && !is_made_up;
            if is_set { 1 } else { 2 }
        }
        _ => 0,
    };
    let mut fields: Vec<_> = fields_of(thing).collect();
    fields.retain(|(_, field)| match field {
        ThingField::BuiltIn(field) => has_row(sheet, thing, *field),
        ThingField::Own(_) => true,
    });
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
        Field::To if kind == Kind::Exit => "sheet/id: where the party arrives",
        Field::Type if kind == Kind::Key => "the locks that it fits, such as iron",
        Field::Wire(WireKind::HeldBy) => "ids of what must all be on",
        Field::Wire(WireKind::OpenedBy) => "triggers that it waits for",
        Field::Wire(WireKind::Order) => "ids of triggers, first to last",
        Field::Wire(WireKind::Acts(action)) => match action {
            WireAction::Opens | WireAction::Shuts | WireAction::Toggles => {
                "ids of doors, pits and teleporters"
            }
            WireAction::Resets => "ids of counters and sequences",
            WireAction::Adds | WireAction::Subtracts => "ids of counters",
            WireAction::Stops | WireAction::Starts => "ids of timers",
        },
        Field::Wire(WireKind::Releases(_)) | Field::Release => "ids; done when it goes off",
        Field::PressedBy => "the party and weights alike",
        Field::On if kind == Kind::Socket => "false: it starts empty",
        Field::On if kind == Kind::Timer => "false: it waits to be started",
        Field::On => "false: it does not start pulled over",
        Field::Takes => "required: a type of key, such as gem",
        Field::Needs => "required: the count at which it is on",
        Field::Most => "it counts no higher than it needs",
        Field::Count => "it starts at 0, and is reset to 0",
        Field::Moves => "required: how long it runs, 1 to 255",
        Field::Gives => "types of key, with commas between",
        Field::Once if kind == Kind::Socket => "false: it gives its item back",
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

/// What a number in a form means.
fn remark(field: Field) -> &'static str {
    match field {
        Field::Needs => "it is on at exactly this count",
        Field::Most => "it counts no higher",
        Field::Count => "where it starts, and is reset to",
        Field::Moves => "how long it runs",
        _ => "",
    }
}

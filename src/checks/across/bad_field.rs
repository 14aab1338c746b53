use toml::Value;

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Field, FieldType, Floor, OwnField, Severity, Thing, ThingKey, value, words};

pub(crate) static CHECK: Check = Check {
    code: "bad-field",
    severity: Severity::Error,
    doc: "\
A thing of one of the game's own kinds lacks a required field, has a value of the wrong type or
out of range, names a square off the map, names rock where the field asks for `open` squares, or has a key that its kind does not define.
Or a socket lacks `takes`, a counter `needs` or a timer `moves`, or one of them has a value that it
cannot take.

The fix mends a misspelt field or choice, or takes the quotes off a number, `true` or `false`. It
is safe only when it does nothing but take the quotes off.",
    bad: r#"
        format 2
        #######
        #.....#
        #######
        torch 3,1 raduis = 6
        [kind.torch] fields = { radius = { type = "number", default = 4 } }
    "#,
    good: r#"
        format 2
        #######
        #.....#
        #######
        torch 3,1 radius = 6
        [kind.torch] fields = { radius = { type = "number", default = 4 } }
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct BadField {
    thing: ThingKey,
    key: String,
    flaw: FieldFlaw,
}

enum FieldFlaw {
    Missing,
    Unknown,
    Wrong(String),
}

fn find(PlacedThing { plan, floor, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let mut add = |name: &str, flaw| found.add(BadField { thing: key, key: name.to_owned(), flaw });
    for field in thing.missing_fields() {
        if !thing.unknown.contains_key(field.name()) {
            add(field.name(), FieldFlaw::Missing);
        }
    }
    if thing.needs.is_some() && thing.count.is_some_and(|count| count > thing.greatest_count()) {
        let cause = format!("it counts only to {}; raise `most`", thing.greatest_count());
        add(Field::Count.name(), FieldFlaw::Wrong(cause));
    }
    if thing.own.is_none() {
        // The reader could not tell whether the rules hide its kind, and so kept what did not fit.
        for (name, value) in &thing.unknown {
            if let Some(field) = plan.sheet().field(thing, name)
                && let Err(cause) = field.set(&mut thing.clone(), Some(value))
            {
                add(name, FieldFlaw::Wrong(cause.into()));
            }
        }
    }
    // Without a definition, nothing is known of its keys.
    if thing.own_kind().is_none_or(|kind| kind.built_in() != thing.kind) {
        return;
    }
    let mut misspelt = Vec::new();
    let unset = thing.own_fields().iter().filter(|field| !thing.unknown.contains_key(&field.name));
    let defaults = unset.filter_map(|field| Some((&field.name, field.default.as_ref()?)));
    for (name, value) in thing.unknown.iter().chain(defaults) {
        let outcome = match (thing.own_field(name), thing.kind.field(name)) {
            (Some(field), _) => check_own_field(field, value, &floor),
            // `unknown-key` says that it needs a later format.
            (_, Some(_)) if plan.sheet().field(thing, name).is_none() => Ok(()),
            (_, Some(field)) => field.set(&mut thing.clone(), Some(value)).map_err(String::from),
            (None, None) => {
                misspelt.extend(meant(thing, name));
                add(name, FieldFlaw::Unknown);
                continue;
            }
        };
        if let Err(cause) = outcome {
            add(name, FieldFlaw::Wrong(cause));
        }
    }
    for field in thing
        .own_fields()
        .iter()
        .filter(|field| field.is_required && !misspelt.contains(&field.name.as_str()))
    {
        if thing.items_in(field).is_empty() {
            add(&field.name, FieldFlaw::Missing);
        }
    }
}

/// The key, not yet set, that a misspelt one was probably meant to be.
fn meant<'a>(thing: &'a Thing, misspelt: &str) -> Option<&'a str> {
    let own = thing
        .own_fields()
        .iter()
        .map(|field| field.name.as_str())
        .filter(|name| !thing.unknown.contains_key(*name));
    let built_in = thing
        .kind
        .fields()
        .filter(|field| field.get(thing).is_none())
        .map(|field| -> &str { field.name() });
    words::probably(misspelt, own.chain(built_in))
}

/// Checks a value against its field, and any square in it against the thing's floor.
fn check_own_field(field: &OwnField, value: &Value, floor: &Floor) -> Result<(), String> {
    let checked = field.check(value)?;
    if field.holds != FieldType::Square {
        return Ok(());
    }
    for square in field.items(&checked).iter().flat_map(value::square) {
        if !floor.contains(square) {
            return Err(format!("{square} is off the {} map", floor.size()));
        }
        if field.must_be_open && !floor.is_open(square) {
            return Err(format!("{square} is rock, and it asks for open squares"));
        }
    }
    Ok(())
}

impl Violation for BadField {
    fn message(&self, context: CheckContext) -> Message {
        let thing = context.plan.thing(self.thing);
        let key = words::quoted(&self.key);
        let (brief, more) = match &self.flaw {
            FieldFlaw::Missing => (
                format!("{key} is required"),
                thing.own_field(&self.key).map(|it| format!("; give it {}", it.expected())),
            ),
            FieldFlaw::Wrong(cause) => (format!("wrong {key}"), Some(format!(": {cause}"))),
            FieldFlaw::Unknown => {
                let fields = || {
                    Some(words::list(thing.own_fields().iter().map(|it| &it.name)))
                        .filter(|list| !list.is_empty())
                };
                let help =
                    meant(thing, &self.key).map(|meant| format!("; did you mean `{meant}`?"));
                (
                    format!("no field {key}"),
                    help.or_else(|| Some(format!("; it has {}", fields()?))),
                )
            }
        };
        Message::new(
            brief.clone(),
            format!("{}: {brief}{}", thing.kind_and_square(), more.unwrap_or_default()),
        )
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let thing = context.plan.thing(self.thing);
        let mut fixed = thing.clone();
        let value = fixed.unknown.remove(&self.key)?;
        let key = words::quoted(&self.key);
        let mut safety = Safety::Unsafe;
        let title = if let Some(field) = thing.own_field(&self.key) {
            let meant = field.meant(&value).filter(|_| field.check(&value).is_err())?;
            if value.as_str() == Some(&meant.to_string()) {
                safety = Safety::Safe;
            }
            fixed.unknown.insert(self.key.clone(), meant.clone());
            format!("set {key} to {meant}")
        } else {
            let meant =
                meant(thing, &self.key).filter(|_| matches!(self.flaw, FieldFlaw::Unknown))?;
            match fixed.kind.field(meant) {
                Some(field) => field.set(&mut fixed, Some(&value)).ok()?,
                None => fixed.set_other_key(meant, Some(&value)),
            }
            format!("rename {key} to `{meant}`")
        };
        Some(Fix { title, actions: vec![Action::Thing(self.thing, Box::new(fixed))], safety })
    }
}

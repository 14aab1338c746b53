//! Gives the things of our own map their ids and their keys.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};

use crate::edit::SeededRng;
use crate::exchange::importing::{
    Fate, ImportError, Ledger, MapPart, Report, SheetBuilder, ThingSource, as_field,
};
use crate::exchange::tiled::field_squares::DrawnSquares;
use crate::exchange::tiled::keys;
use crate::exchange::tiled::properties::{Property, TOML_PROPERTY, scalars};
use crate::sheet::{Direction, Field, FieldType, Id, Kind, Offset, OwnField, SheetFormat, Thing};
use crate::text::Settings;

/// A thing whose properties are not read yet, since they may refer to objects that come later.
pub(crate) struct OwnThing<'a> {
    pub thing: Thing,
    /// The edge that Tiled shows it in. It overrides any property.
    pub side: Option<Direction>,
    /// The id of its object in Tiled. A stamped tile has none.
    pub object: Option<u32>,
    pub source: ThingSource,
    pub properties: Vec<&'a Property>,
}

/// What a map says about the export that it began as.
#[derive(Clone, Copy)]
pub(crate) struct Export {
    /// How many things it had, and so the last id among them.
    pub things: usize,
    pub format: SheetFormat,
    /// If not, a property such as `on` or `starts` is the game's own data.
    pub knows_logic: bool,
}

impl Export {
    /// The field that a property means on a thing.
    ///
    /// A picked one was set with Tiled's object picker, or by picking a tile. An export writes no
    /// data in those ways, so it is meant as a key, and may be one of any format.
    fn field(self, thing: &Thing, property: &str, is_picked: bool) -> Option<Field> {
        // An object of a later kind may have been added in Tiled.
        let format =
            if is_picked { SheetFormat::NEWEST } else { self.format.with_kind(thing.kind) };
        let field = keys::field_of(format, thing, property)?;
        if is_picked && field == Field::To && thing.kind == Kind::Exit {
            // An exit leads to another sheet, and the picker offers only the objects of this map.
            return None;
        }
        let is_logic = field != Field::Side && !SheetFormat::Two.has_field(thing.kind, field);
        let is_kind_of_logic = !SheetFormat::Two.has_kind(thing.kind);
        if is_logic && !is_kind_of_logic && !self.knows_logic { None } else { Some(field) }
    }
}

/// `shift` is how far the floors have grown west and north.
pub(crate) fn add_all(
    mut things: Vec<OwnThing>,
    drawn_squares: &FxHashMap<u32, DrawnSquares>,
    export: Export,
    shift: Offset,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let ids = settle_ids(&mut things, export.things, &mut builder.report);
    let mut with_typed_squares = BTreeSet::new();
    for OwnThing { mut thing, side, object, source, properties } in things {
        let mut drawn_fields = Vec::new();
        let mut others = Vec::new();
        for property in properties {
            match property.target().and_then(|target| drawn_squares.get(&target)) {
                Some(drawn) => drawn_fields.push((property.name.as_str(), drawn)),
                None => others.push(property),
            }
        }
        let part = match object {
            Some(id) => MapPart::Object(id),
            None => MapPart::Thing { kind: thing.kind_name().to_owned(), at: thing.at },
        };
        read_keys(&mut thing, &others, side, &ids, export).map_err(|cause| part.error(cause))?;
        if side.is_some() {
            // A thing whose kind is not defined here could not raise the format by itself.
            builder.sheet.format = builder.sheet.format.with_field(thing.kind, Field::Side);
        }
        if has_typed_squares(&thing) {
            with_typed_squares.insert(thing.kind_name().to_owned());
        }
        thing.move_own_squares(|square| square + shift);

        let ledger = &mut builder.report.ledger;
        for property in others {
            settle_property(property, &thing, &source, &ids, ledger);
        }
        for (field, drawn) in drawn_fields {
            let is_field = thing.own_field(field).is_some()
                || (thing.own.is_some() && thing.own_kind().is_none());
            if let DrawnSquares::Value(value) = drawn {
                let table = if is_field { &mut thing.unknown } else { &mut thing.props };
                table.insert(field.to_owned(), value.clone());
            }
            ledger.settle_link(
                &source,
                field,
                if is_field { Fate::ReadAs("squares") } else { Fate::Props },
            );
        }
        ledger.settle_thing(&source, &thing);
        builder.add_exact_thing(thing)?;
    }
    builder.report.note_names(with_typed_squares.iter().map(String::as_str), |kinds| {
        format!(
            "Some squares in the fields of {kinds} are typed and not drawn, so check them if you \
             resized the map."
        )
    });
    Ok(())
}

/// Gives a thing the keys that its properties hold, and the `side` that Tiled shows it on.
fn read_keys(
    thing: &mut Thing,
    properties: &[&Property],
    side: Option<Direction>,
    ids: &FxHashMap<u32, Id>,
    export: Export,
) -> Result<(), ImportError> {
    let mut link = |target| ids.get(&target).map(|id| id.as_str().into());
    let (mut keys, rest) = tables(properties.iter().copied(), &mut link)?;
    let links = properties.iter().filter(|property| property.is_only_links());
    let mut picked: Vec<_> = links.map(|property| property.name.as_str()).collect();
    if let Some(side) = side {
        keys.insert(Field::Side.name().to_owned(), side.name().into());
        picked.push(Field::Side.name());
    }
    set_keys(thing, keys, rest, export, &picked)
}

/// Whether a field gives squares as numbers, which Tiled does not move with the map.
fn has_typed_squares(thing: &Thing) -> bool {
    let is_typed =
        |field: &OwnField| field.holds == FieldType::Square && !thing.items_in(field).is_empty();
    thing.may_name_squares() || thing.own_fields().iter().any(is_typed)
}

/// Accounts for a property by where it has ended up in `thing`.
fn settle_property(
    property: &Property,
    thing: &Thing,
    source: &ThingSource,
    ids: &FxHashMap<u32, Id>,
    ledger: &mut Ledger,
) {
    let is_prop = thing.props.contains_key(&property.name);
    if !property.is_only_links() {
        ledger.settle_field(source, &property.name, if is_prop { Fate::Props } else { Fate::Kept });
    }
    for (name, target) in property.links() {
        match target {
            None => {}
            Some(target) if !ids.contains_key(&target) => {
                ledger.settle_link(source, &name, Fate::Dangling)
            }
            Some(_) => {
                ledger.settle_link(source, &name, if is_prop { Fate::NotWired } else { Fate::Kept })
            }
        }
    }
}

/// Takes the id off each copy of an object, and makes one up for each object that is referred to.
/// Returns the ids of those, by their ids in Tiled.
fn settle_ids(things: &mut [OwnThing], exported: usize, report: &mut Report) -> FxHashMap<u32, Id> {
    let properties = things.iter().flat_map(|own| scalars(own.properties.iter().copied()));
    let targets: FxHashSet<_> = properties.filter_map(Property::target).collect();
    let mut oldest_first: Vec<_> =
        things.iter_mut().filter_map(|own| Some((own.object?, &mut own.thing))).collect();
    oldest_first.sort_by_key(|(object, _)| *object);
    let mut taken = FxHashSet::default();
    let mut copied = Vec::new();
    for (object, thing) in &mut oldest_first {
        copied.extend(
            thing.id.take_if(|id| !taken.insert(id.clone()) && *object as usize > exported),
        );
    }
    report.note_names(copied.iter().map(Id::as_str), |ids| {
        format!("Left the id off each copy of {ids}.")
    });

    // A fixed seed, so that one map always gives one sheet.
    let mut rng = SeededRng::new(0);
    let mut ids = FxHashMap::default();
    for (object, thing) in oldest_first.into_iter().filter(|(object, _)| targets.contains(object)) {
        let id = thing.id.get_or_insert_with(|| rng.id(thing.kind, |id| taken.contains(id)));
        taken.insert(id.clone());
        ids.insert(object, id.clone());
    }
    ids
}

/// A property that is none of the kind's keys in the map's format is the game's own data.
fn set_keys(
    thing: &mut Thing,
    keys: Table,
    rest: Table,
    export: Export,
    picked: &[&str],
) -> Result<(), ImportError> {
    let format = export.format.with_kind(thing.kind);
    let set = |thing: &mut Thing, field: Field, value: &Value| {
        field.set(thing, Some(value)).map_err(|cause| cause.in_key(field.name()))
    };
    for (key, value) in rest {
        match format.field_of(thing, &key) {
            Some(field) => set(thing, field, &value)?,
            None => _ = thing.unknown.insert(key, value),
        }
    }
    for (key, value) in keys {
        let field = export.field(thing, &key, picked.contains(&key.as_str()));
        match (field, value.as_str()) {
            (Some(_), Some("")) => {}
            (Some(field), Some(list)) if field.is_list() => {
                let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
                set(thing, field, &items.collect::<Vec<_>>().into())?;
            }
            (Some(field), _) => set(thing, field, &value)
                .or_else(|error| set(thing, field, &typed(&value).ok_or(error)?))?,
            (None, _) if let Some(field) = thing.own_field(&key) => {
                _ = thing.unknown.insert(key, as_field(&field.clone(), value))
            }
            // With no definition to ask, it is taken for a field, as it was exported.
            (None, _) if thing.own.is_some() && thing.own_kind().is_none() => {
                _ = thing.unknown.insert(key, value)
            }
            (None, _) => _ = thing.props.insert(key, value),
        }
    }
    Ok(())
}

/// The number or flag that a text spells. A new property in Tiled is a text unless its type is
/// changed.
pub(crate) fn typed(value: &Value) -> Option<Value> {
    let text = value.as_str()?.trim();
    text.parse::<bool>().map(Value::from).ok().or_else(|| text.parse::<f64>().ok().map(Value::from))
}

/// The plain properties, and what the [`TOML_PROPERTY`] property holds.
pub(crate) fn tables<'a>(
    properties: impl IntoIterator<Item = &'a Property>,
    link: &mut dyn FnMut(u32) -> Option<Value>,
) -> Result<(Table, Table), ImportError> {
    let mut keys = Table::new();
    let mut rest = Table::new();
    for property in properties {
        if property.name == TOML_PROPERTY {
            let settings = Settings::read(property.text.clone().into_bytes());
            rest.extend(
                settings
                    .map_err(|error| format!("its `{TOML_PROPERTY}` property: {}", error.cause))?
                    .table,
            );
        } else {
            keys.extend(property.value(link)?.map(|value| (property.name.clone(), value)));
        }
    }
    Ok((keys, rest))
}

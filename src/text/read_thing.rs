//! Reads one thing from its parsed table.

use toml::Value;

use super::ReadError;
use super::fragment::{Fragment, TableNode};
use crate::sheet::{
    FloorKey, Kind, KindTag, Name, Place, Sheet, SheetFormat, Square, Thing, ValueError, value,
};

pub(crate) fn read(
    fragment: &Fragment,
    table: &TableNode,
    floor: FloorKey,
    sheet: &Sheet,
) -> Result<Thing, ReadError> {
    let Some(kind) = table.entries.get("kind") else {
        return Err(fragment.missing("a thing", "kind", table));
    };
    let origin = Square::default().on(floor);
    let mut thing = fragment.read("kind", kind, |name| new_thing(name, origin, sheet.format))?;
    if !table.entries.contains_key("at") {
        return Err(fragment.missing("a thing", "at", table));
    }
    for (key, node) in table.entries {
        let key: &str = key.get_ref();
        if key != "kind" {
            fragment.read(key, node, |value| sheet.set_key(&mut thing, key, Some(value)))?;
        }
    }
    Ok(thing)
}

/// A thing of the kind that is named. The reader does not know the rules, so it takes any name that
/// is not built in, or that the rules may hide, for one of the game's own kinds.
fn new_thing(kind: &Value, place: Place, format: SheetFormat) -> Result<Thing, ValueError> {
    let name = value::text(kind)?;
    let built_in = name.parse().ok().filter(|kind| !SheetFormat::lets_own_kind_hide(*kind));
    let Some(kind) = built_in else {
        let tag = KindTag { name: Name::new(name), definition: None };
        return Ok(Thing { own: Some(Box::new(tag)), ..Thing::new(Kind::Own, place) });
    };
    if !format.has_kind(kind) {
        return Err(ValueError::KindNeedsFormat { kind, format: format.with_kind(kind) });
    }
    Ok(Thing::new(kind, place))
}

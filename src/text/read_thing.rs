//! Reads one thing from its parsed table.

use toml::Value;

use super::ReadError;
use super::fragment::{Fragment, TableNode};
use crate::sheet::{FloorKey, Kind, KindTag, Name, Place, SheetFormat, Square, Thing, value};

pub fn read(
    fragment: &Fragment,
    table: &TableNode,
    floor: FloorKey,
    format: SheetFormat,
) -> Result<Thing, ReadError> {
    let Some(kind) = table.entries.get("kind") else {
        return Err(fragment.missing("a thing", "kind", table));
    };
    let origin = Square::default().on(floor);
    let mut thing = fragment.read("kind", kind, |name| new_thing(name, origin, format))?;
    if !table.entries.contains_key("at") {
        return Err(fragment.missing("a thing", "at", table));
    }
    for (key, node) in table.entries {
        let key: &str = key.get_ref();
        if key != "kind" {
            fragment.read(key, node, |value| thing.set_key(key, Some(value), format))?;
        }
    }
    Ok(thing)
}

/// A thing of the kind that is named. The reader does not know the rules, so it takes any name that
/// is not built in for one of the game's own kinds.
fn new_thing(kind: &Value, place: Place, format: SheetFormat) -> Result<Thing, String> {
    let name = value::text(kind)?;
    let Ok(kind) = name.parse::<Kind>() else {
        let tag = KindTag { name: Name::new(name), definition: None };
        return Ok(Thing { own: Some(Box::new(tag)), ..Thing::new(Kind::Own, place) });
    };
    let needed = kind.entry().since;
    if needed > format {
        return Err(format!("a {} needs `format = {needed}` at the top of the sheet", kind.name()));
    }
    Ok(Thing::new(kind, place))
}

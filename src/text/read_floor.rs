//! Reads one floor's heading, `key`, map and layers.

use toml::de::DeTable;

use super::ReadError;
use super::fragment::{Fragment, TableNode};
use super::read_layer::LayerText;
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Heading, Layer, LayerKey, Letter, Sheet, Walls, value, words};

/// Reads all of a `[[floor]]` table but its things and its unknown keys. `sheet` has the floors
/// before it.
pub(crate) fn read(
    fragment: &Fragment,
    table: &TableNode,
    sheet: &Sheet,
) -> Result<Floor, ReadError> {
    let Some(map) = LayerText::find(fragment, table.entries, "map")? else {
        return Err(fragment.missing("a floor", "map", table));
    };
    let size = map.size(sheet.area())?;
    let heading = read_heading(fragment, table.entries)?;
    let key = read_layer_key(fragment, table.entries)?;
    let mut floor = Floor { heading, key, ..Floor::new(size) };

    map.read_map(&mut floor, sheet.format)?;
    for layer in Layer::ALL {
        if let Some(text) = LayerText::find(fragment, table.entries, layer.name())? {
            text.read_layer(layer, &mut floor)?;
        }
    }
    if sheet.format.has_floor_key(Walls::KEY)
        && let Some(text) = LayerText::find(fragment, table.entries, Walls::KEY)?
    {
        text.read_walls(&mut floor)?;
    }
    Ok(floor)
}

fn read_heading(fragment: &Fragment, table: &DeTable) -> Result<Heading, ReadError> {
    Ok(Heading {
        name: fragment.optional(table, "name", value::string)?,
        storey: fragment.optional(table, "storey", value::storey)?,
        ceiling: fragment.optional(table, "ceiling", value::ceiling)?,
    })
}

fn read_layer_key(fragment: &Fragment, table: &DeTable) -> Result<LayerKey, ReadError> {
    let Some(node) = table.get("key") else { return Ok(LayerKey::default()) };
    let Some(entries) = node.get_ref().as_table() else {
        return Err(fragment.error_at(node.span(), "`key` is a table, as in `key = { a = 2.5 }`"));
    };
    if entries.len() > limits::KEY_VALUES {
        return Err(fragment.error_at(node.span(), Limit::KeyValues));
    }
    let mut letters = Vec::new();
    for (name, length) in entries {
        let character = match name.get_ref().parse() {
            Ok(character) if LayerKey::is_letter(character) => character,
            _ => {
                let quoted = words::quoted(name.get_ref());
                let cause = format!("{quoted} in `key` is not a one-column letter");
                return Err(fragment.error_at(name.span(), cause));
            }
        };
        let value = fragment.read(name.get_ref(), length, value::length)?;
        letters.push(Letter { character, value });
    }
    Ok(LayerKey { letters })
}

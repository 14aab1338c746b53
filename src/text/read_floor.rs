//! Reads one floor's heading, `key` and three layers.

use std::ops::Range;

use toml::de::DeTable;

use super::ReadError;
use super::fragment::Fragment;
use super::read_layer::LayerText;
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Heading, Layer, LayerKey, Letter, value, words};

/// Reads a `[[floor]]` table, given how many squares the floors before it hold.
pub fn read(
    fragment: &Fragment,
    table: &DeTable,
    span: Range<usize>,
    earlier_squares: usize,
) -> Result<Floor, ReadError> {
    let map = LayerText::find(fragment, table, "map")?
        .ok_or_else(|| fragment.missing("a floor", "map", table, span))?;
    let size = map.size(earlier_squares)?;
    let mut floor = Floor {
        heading: heading(fragment, table)?,
        key: key(fragment, table)?,
        ..Floor::new(size)
    };

    map.read_map(&mut floor)?;
    for layer in Layer::ALL {
        if let Some(text) = LayerText::find(fragment, table, layer.name())? {
            text.read_layer(layer, &mut floor)?;
        }
    }
    Ok(floor)
}

fn heading(fragment: &Fragment, table: &DeTable) -> Result<Heading, ReadError> {
    Ok(Heading {
        name: fragment.optional(table, "name", |name| value::text(name).map(str::to_owned))?,
        storey: fragment.optional(table, "storey", value::storey)?,
        ceiling: fragment.optional(table, "ceiling", value::ceiling)?,
    })
}

fn key(fragment: &Fragment, table: &DeTable) -> Result<LayerKey, ReadError> {
    let Some(node) = table.get("key") else { return Ok(LayerKey::default()) };
    let entries = node.get_ref().as_table();
    let entries = entries.ok_or_else(|| {
        fragment.error_at(node.span(), "`key` is a table, as in `key = { a = 2.5 }`")
    })?;
    if entries.len() > limits::KEY_VALUES {
        return Err(fragment.error_at(node.span(), Limit::KeyValues));
    }
    let letters = entries.iter().map(|(name, node)| match name.get_ref().parse() {
        Ok(character) if LayerKey::is_letter(character) => {
            Ok(Letter { character, value: fragment.read(name.get_ref(), node, value::length)? })
        }
        _ => Err(fragment.error_at(
            name.span(),
            format!("{} in `key` is not a one-column letter", words::quoted(name.get_ref())),
        )),
    });
    Ok(LayerKey { letters: letters.collect::<Result<_, _>>()? })
}

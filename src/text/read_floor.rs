//! Reads one floor's heading, `key` and three layers.

use std::ops::Range;

use toml::de::DeTable;

use super::ReadError;
use super::piece::Piece;
use super::read_layer::LayerText;
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Heading, Layer, LayerKey, Letter, value, words};

/// Reads a `[[floor]]` table, given how many squares the floors before it hold.
pub fn read(piece: &Piece, table: &DeTable, span: Range<usize>, elsewhere: usize) -> Result<Floor, ReadError> {
    let map = LayerText::find(piece, table, "map")?.ok_or_else(|| piece.missing("a floor", "map", table, span))?;
    let size = map.size(elsewhere)?;
    let mut floor = Floor { heading: heading(piece, table)?, key: key(piece, table)?, ..Floor::new(size) };

    map.lay_map(&mut floor)?;
    for layer in Layer::ALL {
        if let Some(text) = LayerText::find(piece, table, layer.name())? {
            text.lay(layer, &mut floor)?;
        }
    }
    Ok(floor)
}

fn heading(piece: &Piece, table: &DeTable) -> Result<Heading, ReadError> {
    Ok(Heading {
        name: piece.optional(table, "name", |name| value::text(name).map(str::to_owned))?,
        storey: piece.optional(table, "storey", value::storey)?,
        ceiling: piece.optional(table, "ceiling", value::ceiling)?,
    })
}

fn key(piece: &Piece, table: &DeTable) -> Result<LayerKey, ReadError> {
    let Some(node) = table.get("key") else { return Ok(LayerKey::default()) };
    let entries = node.get_ref().as_table();
    let entries = entries.ok_or_else(|| piece.refuse(node.span(), "`key` is a table, as in `key = { a = 2.5 }`"))?;
    if entries.len() > limits::KEY_VALUES {
        return Err(piece.refuse(node.span(), Limit::KeyValues));
    }
    let letters =
        entries.iter().map(|(name, node)| match name.get_ref().parse() {
            Ok(character) if LayerKey::is_letter(character) => {
                Ok(Letter { character, value: piece.read(name.get_ref(), node, value::length)? })
            }
            _ => Err(piece
                .refuse(name.span(), format!("{} in `key` is not a one-column letter", words::quoted(name.get_ref())))),
        });
    Ok(LayerKey { letters: letters.collect::<Result<_, _>>()? })
}

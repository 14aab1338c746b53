//! Decodes tile layers in every encoding. Decompression stops at the size that the layer declares.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::model::{LeafLayer, ListOr, TileData, TiledLayer, TiledMap};
use crate::exchange::importing::{SheetBuilder, map_size};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Offset, Rect, Size, Square, words};

/// The top four bits of a tile id flip and turn its picture.
pub const WITHOUT_FLIPS: u32 = u32::MAX >> 4;

/// The size of the floor that holds these layers, and how far their squares move to lie on it.
pub fn extent(map: &TiledMap, leaves: &[LeafLayer]) -> Result<(Size, Offset), String> {
    let mut whole = None;
    for leaf in leaves.iter().filter(|leaf| leaf.layer.has_tiles()) {
        whole = pieces(map, leaf.layer)?.into_iter().map(|(area, _)| area).chain(whole).reduce(Rect::union);
    }
    let Some(Rect { first, last }) = whole else { return Ok((map_size(map.width, map.height)?, Offset::default())) };
    // Coordinates are kept unless they are negative, or so far out that the floor would pass the limit.
    let shift = |first: i32, last: i32| if first < 0 || last >= limits::SIDE { -first } else { 0 };
    let shift = Offset { x: shift(first.x, last.x), y: shift(first.y, last.y) };
    let last = last + shift;
    Ok((map_size(i64::from(last.x) + 1, i64::from(last.y) + 1)?, shift))
}

/// Refuses layers that hold too much together, before any is unpacked.
pub fn check_size(map: &TiledMap, leaves: &[LeafLayer], builder: &mut SheetBuilder) -> Result<(), String> {
    for leaf in leaves.iter().filter(|leaf| leaf.layer.has_tiles()) {
        for (area, _) in &pieces(map, leaf.layer)? {
            builder.count_squares_read(area.size().area())?;
        }
    }
    Ok(())
}

/// Calls `visit` with each square of a layer that has a tile, and the tile's id without its flips.
pub fn each(
    map: &TiledMap,
    layer: &TiledLayer,
    mut visit: impl FnMut(Square, u32) -> Result<(), String>,
) -> Result<(), String> {
    for (area, data) in pieces(map, layer)? {
        let ids = unpack(layer, data, area.size())
            .map_err(|cause| format!("layer {}: {cause}", words::quoted(&layer.name)))?;
        for (y, row) in (area.first.y..).zip(ids.chunks(area.size().width as usize)) {
            let tiles = (area.first.x..).zip(row.iter().map(|id| id & WITHOUT_FLIPS));
            for (x, id) in tiles.filter(|(_, id)| *id != 0) {
                visit(Square::new(x, y), id)?;
            }
        }
    }
    Ok(())
}

/// A layer's one block of tiles, or in an infinite map its chunks.
fn pieces<'a>(map: &TiledMap, layer: &'a TiledLayer) -> Result<Vec<(Rect, &'a TileData)>, String> {
    let is_blank = |data: &&TileData| match data {
        ListOr::List(ids) => ids.is_empty(),
        ListOr::Other(text) => text.trim().is_empty(),
    };
    match layer.data.as_ref().filter(|data| !is_blank(data)) {
        Some(data) => {
            let size = map_size(layer.width.map_or(map.width, i64::from), layer.height.map_or(map.height, i64::from))?;
            Ok(vec![(Rect::sized(Square::default(), size), data)])
        }
        None if layer.chunks.is_empty() && !map.infinite => {
            map_size(map.width, map.height)?;
            Err(format!("layer {} has no tiles in its `data`", words::quoted(&layer.name)))
        }
        None => {
            let placed = layer.chunks.iter().map(|chunk| {
                let first = Square::new(chunk.x, chunk.y);
                limits::check_square(first).map_err(|_| Limit::Coordinate)?;
                Ok((Rect::sized(first, map_size(chunk.width.into(), chunk.height.into())?), &chunk.data))
            });
            placed.collect()
        }
    }
}

fn unpack<'a>(layer: &TiledLayer, data: &'a TileData, size: Size) -> Result<Cow<'a, [u32]>, String> {
    let wanted = size.area();
    let ids: Cow<[u32]> = match (data, layer.encoding.as_str()) {
        (ListOr::List(ids), _) => Cow::Borrowed(ids),
        (ListOr::Other(text), "csv") => {
            let id = |text: &str| {
                text.trim().parse().map_err(|_| format!("{} is not a tile id", words::quoted(text.trim())))
            };
            text.trim().split_terminator(',').take(wanted + 1).map(id).collect::<Result<Vec<_>, _>>()?.into()
        }
        (ListOr::Other(text), "base64") => {
            let bytes = inflate(text, &layer.compression, 4 * wanted)?;
            if bytes.len() > 4 * wanted {
                return Err(format!("it unpacks to more than the {wanted} tiles that {size} squares hold"));
            }
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        (_, other) => return Err(format!("the encoding {} is not csv or base64", words::quoted(other))),
    };
    match ids.len() {
        found if found < wanted => Err(format!("it is cut short, with {found} tiles for {size} squares")),
        found if found > wanted => Err(format!("it has more than the {wanted} tiles that {size} squares hold")),
        _ => Ok(ids),
    }
}

/// Stops one byte past `most`, which is enough to tell that there is too much.
fn inflate(text: &str, compression: &str, most: usize) -> Result<Vec<u8>, String> {
    let digits: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed =
        base64::engine::general_purpose::STANDARD.decode(digits).map_err(|_| "its base64 is damaged or cut short")?;
    let damaged = || format!("its {compression} data is damaged or cut short");
    let reader: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|_| damaged())?),
        other => return Err(format!("the compression {} is not zlib, gzip or zstd", words::quoted(other))),
    };
    let mut bytes = Vec::with_capacity(most + 1);
    reader.take(most as u64 + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}

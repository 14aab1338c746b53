//! Decodes tile layers in every encoding. Decompression stops at the size that the layer declares.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::layers::LeafLayer;
use super::model::{ListOr, TileData, TiledLayer, TiledMap};
use crate::exchange::importing::{ImportError, MapPart, SheetBuilder, map_size};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Direction, Offset, Rect, Size, Square, Terrain, words};

/// How many ids to remember the meaning of. It is enough for a real map; random ids would otherwise
/// fill the memory.
pub(crate) const MAX_CACHED: usize = 1 << 16;

/// A tile as a layer or an object holds it: its id, under four bits that flip its picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PlacedTile(pub u32);

impl PlacedTile {
    pub(crate) fn id(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    /// The terrain with a ramp pointing as the flipped picture does.
    pub(crate) fn flip_terrain(self, terrain: Terrain) -> Terrain {
        terrain.uphill().map_or(terrain, |uphill| Terrain::Ramp(self.flip(uphill)))
    }

    /// Where one side of the picture is once it is flipped. Tiled swaps x and y before the other
    /// two flips.
    pub(crate) fn flip(self, side: Direction) -> Direction {
        let [horizontal, vertical, diagonal] = [31, 30, 29].map(|bit| self.0 >> bit & 1 == 1);
        let Offset { x, y } = side.offset();
        let (x, y) = if diagonal { (y, x) } else { (x, y) };
        let flipped =
            Offset { x: if horizontal { -x } else { x }, y: if vertical { -y } else { y } };
        Direction::ALL.into_iter().find(|direction| direction.offset() == flipped).unwrap_or(side)
    }
}

/// The squares that some layers have room for, before their offsets.
pub(crate) fn declared_area(
    map: &TiledMap,
    leaves: &[LeafLayer],
) -> Result<Option<Rect>, ImportError> {
    let mut whole = None;
    for leaf in leaves.iter().filter(|leaf| leaf.layer.has_tiles()) {
        whole = pieces(map, leaf.layer)?
            .into_iter()
            .map(|(area, _)| area)
            .chain(whole)
            .reduce(Rect::union);
    }
    Ok(whole)
}

/// The squares round a layer's tiles. It calls `see` with each id that the layer uses, at least
/// once.
pub(crate) fn painted_area(
    map: &TiledMap,
    leaf: &LeafLayer,
    mut see: impl FnMut(u32),
) -> Result<Option<Rect>, ImportError> {
    let mut painted = None::<Rect>;
    let mut previous = 0;
    each(map, leaf, |square, tile| {
        painted = Some(painted.map_or(Rect::of(square), |area| area.union(Rect::of(square))));
        if std::mem::replace(&mut previous, tile.id()) != tile.id() {
            see(tile.id());
        }
        Ok(())
    })?;
    Ok(painted)
}

/// How far squares move to lie on a floor. They stay unless they are negative, or too far out for
/// the limit on a side.
pub(crate) fn shift_onto_floor(area: Option<Rect>) -> Offset {
    let shift = |first: i32, last: i32| if first < 0 || last >= limits::SIDE { -first } else { 0 };
    area.map(|Rect { first, last }| Offset { x: shift(first.x, last.x), y: shift(first.y, last.y) })
        .unwrap_or_default()
}

/// The size of the floor that holds `area` once it is shifted, or with no area the map's own size.
pub(crate) fn floor_size(
    map: &TiledMap,
    area: Option<Rect>,
    shift: Offset,
) -> Result<Size, ImportError> {
    match area.map(|area| area.last + shift) {
        Some(last) => map_size(i64::from(last.x) + 1, i64::from(last.y) + 1),
        None => map_size(map.width, map.height),
    }
}

/// Refuses layers that hold too much together, before any is unpacked.
pub(crate) fn check_size(
    map: &TiledMap,
    leaves: &[LeafLayer],
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    for leaf in leaves.iter().filter(|leaf| leaf.layer.has_tiles()) {
        for (area, _) in &pieces(map, leaf.layer)? {
            builder.count_squares_read(area.size().area())?;
        }
    }
    Ok(())
}

/// Calls `visit` with each tile of a layer, and the square that the layer's offset puts it on.
pub(crate) fn each(
    map: &TiledMap,
    leaf: &LeafLayer,
    mut visit: impl FnMut(Square, PlacedTile) -> Result<(), ImportError>,
) -> Result<(), ImportError> {
    let layer = leaf.layer;
    let offset = leaf.whole_offset();
    if !layer.has_tiles() {
        return Ok(());
    }
    for (area, data) in pieces(map, layer)? {
        let ids = unpack(layer, data, area.size())
            .map_err(|cause| MapPart::Layer(layer.name.clone()).error(cause))?;
        for (y, row) in (area.first.y..).zip(ids.chunks(area.size().width as usize)) {
            let tiles = (area.first.x..).zip(row.iter().copied().map(PlacedTile));
            for (x, tile) in tiles.filter(|(_, tile)| tile.id() != 0) {
                visit(Square::new(x, y) + offset, tile)?;
            }
        }
    }
    Ok(())
}

/// A layer's one block of tiles, or in an infinite map its chunks.
fn pieces<'a>(
    map: &TiledMap,
    layer: &'a TiledLayer,
) -> Result<Vec<(Rect, &'a TileData)>, ImportError> {
    let is_blank = |data: &&TileData| match data {
        ListOr::List(ids) => ids.is_empty(),
        ListOr::Other(text) => text.trim().is_empty(),
    };
    match layer.data.as_ref().filter(|data| !is_blank(data)) {
        Some(data) => {
            let size = map_size(
                layer.width.map_or(map.width, i64::from),
                layer.height.map_or(map.height, i64::from),
            )?;
            Ok(vec![(Rect::sized(Square::default(), size), data)])
        }
        None if layer.chunks.is_empty() && !map.infinite => {
            map_size(map.width, map.height)?;
            Err(format!("layer {} has no tiles in its `data`", words::quoted(&layer.name)).into())
        }
        None => {
            let placed = layer.chunks.iter().map(|chunk| {
                let first = Square::new(chunk.x, chunk.y);
                limits::check_square(first).map_err(|_| Limit::Coordinate)?;
                Ok((
                    Rect::sized(first, map_size(chunk.width.into(), chunk.height.into())?),
                    &chunk.data,
                ))
            });
            placed.collect()
        }
    }
}

fn unpack<'a>(
    layer: &TiledLayer,
    data: &'a TileData,
    size: Size,
) -> Result<Cow<'a, [u32]>, ImportError> {
    let wanted = size.area();
    let ids: Cow<[u32]> = match (data, layer.encoding.as_str()) {
        (ListOr::List(ids), _) => Cow::Borrowed(ids),
        (ListOr::Other(text), "csv") => {
            let id = |text: &str| {
                text.trim()
                    .parse()
                    .map_err(|_| format!("{} is not a tile id", words::quoted(text.trim())))
            };
            text.trim()
                .split_terminator(',')
                .take(wanted + 1)
                .map(id)
                .collect::<Result<Vec<_>, _>>()?
                .into()
        }
        (ListOr::Other(text), "base64") => {
            let bytes = inflate(text, &layer.compression, 4 * wanted)?;
            if bytes.len() > 4 * wanted {
                return Err(format!(
                    "it unpacks to more than the {wanted} tiles that {size} squares hold"
                )
                .into());
            }
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        (_, other) => {
            return Err(
                format!("the encoding {} is not csv or base64", words::quoted(other)).into()
            );
        }
    };
    match ids.len() {
        found if found < wanted => {
            Err(format!("it is cut short, with {found} tiles for {size} squares").into())
        }
        found if found > wanted => {
            Err(format!("it has more than the {wanted} tiles that {size} squares hold").into())
        }
        _ => Ok(ids),
    }
}

/// Stops one byte past `most`, which is enough to tell that there is too much.
fn inflate(text: &str, compression: &str, most: usize) -> Result<Vec<u8>, ImportError> {
    let digits: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(digits)
        .map_err(|_| "its base64 is damaged or cut short")?;
    let damaged = || format!("its {compression} data is damaged or cut short");
    let reader: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|_| damaged())?),
        other => {
            return Err(format!(
                "the compression {} is not zlib, gzip or zstd",
                words::quoted(other)
            )
            .into());
        }
    };
    let mut bytes = Vec::with_capacity(most + 1);
    reader.take(most as u64 + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}

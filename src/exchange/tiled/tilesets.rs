//! What a map's tilesets say about each tile id.

use std::collections::BTreeMap;
use std::path::Path;

use super::model::{ListOr, TiledTile, TiledTileset};
use super::{parse, tmx};
use crate::exchange::importing::{Loader, Report};

#[derive(Default)]
pub struct Tilesets {
    /// By the id of the first tile.
    sets: BTreeMap<u32, TilesetInfo>,
    /// The tiles that a tileset describes, with a class, properties or collision shapes.
    pub tiles: BTreeMap<u32, TiledTile>,
}

struct TilesetInfo {
    /// How many ids it has, where it says.
    count: Option<u32>,
    /// Which point of a tile object its position is.
    alignment: String,
}

impl Tilesets {
    /// Without a tileset's file there is no telling which tiles are walls, so it may be missing only if `walls_are_given`.
    pub fn load(
        listed: Vec<TiledTileset>,
        loader: &mut Loader,
        walls_are_given: bool,
        report: &mut Report,
    ) -> Result<Self, String> {
        let mut all = Self::default();
        for entry in listed {
            let first = entry.firstgid;
            match Self::resolve(entry, Path::new(""), loader) {
                Ok(tileset) => all.add(first, tileset),
                Err(cause) if walls_are_given => {
                    report.note(format!("Went without {cause}."));
                    all.add(first, TiledTileset::default());
                }
                Err(cause) => return Err(format!("{cause}; with --walls, the map is read without it")),
            }
        }
        Ok(all)
    }

    /// The tileset itself, which may be in a file of its own under `folder`.
    pub fn resolve(entry: TiledTileset, folder: &Path, loader: &mut Loader) -> Result<TiledTileset, String> {
        let Some(path) = &entry.source else { return Ok(entry) };
        loader.open("tileset", &folder.join(path), |loader, text| parse(loader, text, "tileset", tmx::tileset))
    }

    pub fn add(&mut self, first: u32, tileset: TiledTileset) {
        let mut tiles: BTreeMap<_, _> = match tileset.tiles {
            Some(ListOr::List(tiles)) => tiles.into_iter().map(|tile| (tile.id, tile)).collect(),
            Some(ListOr::Other(tiles)) => tiles.into_iter().map(|(id, tile)| (id, *tile)).collect(),
            None => BTreeMap::new(),
        };
        for (id, properties) in tileset.tileproperties {
            tiles.entry(id).or_default().properties = properties;
        }
        self.tiles.extend(tiles.into_iter().map(|(id, tile)| (first.saturating_add(id), tile)));
        self.sets.insert(first, TilesetInfo { count: tileset.tilecount, alignment: tileset.objectalignment });
    }

    fn set_of(&self, id: u32) -> Option<(&u32, &TilesetInfo)> {
        self.sets.range(..=id).next_back()
    }

    /// A collection of pictures may have gaps in its ids, and so ids past its count.
    pub fn holds(&self, id: u32) -> bool {
        let is_counted = |(first, set): (&u32, &TilesetInfo)| set.count.is_none_or(|count| id - first < count);
        self.set_of(id).is_some_and(is_counted) || self.tiles.contains_key(&id)
    }

    /// How far across and down a tile object its position lies, from 0 to 1.
    pub fn anchor(&self, id: u32) -> [f64; 2] {
        let alignment = self.set_of(id).map(|(_, set)| set.alignment.as_str());
        let alignment = alignment.filter(|word| !matches!(*word, "" | "unspecified")).unwrap_or("bottomleft");
        [["left", "right"], ["top", "bottom"]].map(|ends| match ends.map(|end| alignment.contains(end)) {
            [true, _] => 0.0,
            [_, true] => 1.0,
            _ => 0.5,
        })
    }
}

//! What a map's tilesets say about each tile id.

use std::collections::BTreeMap;
use std::path::Path;

use super::classes::Classes;
use super::model::{ListOr, TiledTile, TiledTileset};
use super::properties::{Properties, Property};
use super::{parse, tmx};
use crate::exchange::importing::{ImportError, Loader, Report};

#[derive(Default)]
pub(crate) struct Tilesets {
    /// By the id of the first tile, and without their `tiles`.
    sets: BTreeMap<u32, TiledTileset>,
    /// The tiles that a tileset describes, with a class, properties or collision shapes.
    pub tiles: BTreeMap<u32, TiledTile>,
}

impl Tilesets {
    /// Without a tileset's file there is no telling which tiles are walls, so it may be missing
    /// only if `walls_are_given`.
    pub(crate) fn load(
        listed: Vec<TiledTileset>,
        classes: &Classes,
        loader: &mut Loader,
        walls_are_given: bool,
        report: &mut Report,
    ) -> Result<Self, ImportError> {
        let mut all = Self::default();
        for entry in listed {
            let first = entry.firstgid;
            match Self::resolve(entry, Path::new(""), loader) {
                Ok(tileset) => all.add(first, tileset, classes, loader)?,
                Err(cause) if walls_are_given => {
                    report.note(format!("Went without {cause}."));
                    all.sets.insert(first, TiledTileset::default());
                }
                Err(cause) => {
                    return Err(ImportError::NeedsTileset(Box::new(cause)));
                }
            }
        }
        Ok(all)
    }

    /// The tileset itself, which may be in a file of its own under `folder`.
    pub(crate) fn resolve(
        entry: TiledTileset,
        folder: &Path,
        loader: &mut Loader,
    ) -> Result<TiledTileset, ImportError> {
        let Some(path) = &entry.source else { return Ok(entry) };
        loader.open("tileset", &folder.join(path), |loader, text| {
            parse(loader, text, "tileset", tmx::tileset)
        })
    }

    pub(crate) fn add(
        &mut self,
        first: u32,
        mut tileset: TiledTileset,
        classes: &Classes,
        loader: &mut Loader,
    ) -> Result<(), ImportError> {
        let mut tiles: BTreeMap<_, _> = match tileset.tiles.take() {
            Some(ListOr::List(tiles)) => tiles.into_iter().map(|tile| (tile.id, tile)).collect(),
            Some(ListOr::Other(tiles)) => tiles.into_iter().map(|(id, tile)| (id, *tile)).collect(),
            None => BTreeMap::new(),
        };
        for (id, properties) in std::mem::take(&mut tileset.tileproperties) {
            tiles.entry(id).or_default().properties = properties;
        }
        classes.complete(&tileset.class, &mut tileset.properties, loader)?;
        for tile in tiles.values_mut() {
            classes.complete(&tile.class, &mut tile.properties, loader)?;
        }
        self.tiles.extend(tiles.into_iter().map(|(id, tile)| (first.saturating_add(id), tile)));
        self.sets.insert(first, tileset);
        Ok(())
    }

    fn set_of(&self, id: u32) -> Option<(&u32, &TiledTileset)> {
        self.sets.range(..=id).next_back()
    }

    /// The properties of a tile's whole tileset, and then its own.
    pub(crate) fn properties_of(&self, id: u32) -> impl DoubleEndedIterator<Item = &Properties> {
        let shared = self.set_of(id).map(|(_, set)| &set.properties);
        shared.into_iter().chain(self.tiles.get(&id).map(|tile| &tile.properties))
    }

    /// Every tileset's properties, and every tile's.
    pub(crate) fn all_properties(&self) -> impl Iterator<Item = &Properties> {
        self.sets
            .values()
            .map(|set| &set.properties)
            .chain(self.tiles.values().map(|tile| &tile.properties))
    }

    /// The properties of whole tilesets.
    pub(crate) fn shared_properties(&self) -> impl Iterator<Item = &Property> {
        self.sets.values().flat_map(|set| set.properties.iter())
    }

    pub(crate) fn terrain_brushes(&self) -> usize {
        self.sets.values().map(|set| set.wangsets.len() + set.terrains.len()).sum()
    }

    /// The size in pixels at which a tile is drawn, on a map whose squares have this `side`.
    pub(crate) fn drawn_size(&self, id: u32, side: [f64; 2]) -> [f64; 2] {
        let Some((_, set)) = self.set_of(id).filter(|(_, set)| set.tilerendersize != "grid") else {
            return side;
        };
        let own = self
            .tiles
            .get(&id)
            .map(|tile| [tile.width.or(tile.imagewidth), tile.height.or(tile.imageheight)]);
        let shared = [set.tilewidth, set.tileheight];
        [0, 1].map(|axis| own.and_then(|own| own[axis]).or(shared[axis]).unwrap_or(side[axis]))
    }

    /// How many pixels from its place a tile is drawn.
    pub(crate) fn drawn_offset(&self, id: u32) -> [f64; 2] {
        self.set_of(id).map(|(_, set)| [set.tileoffset.x, set.tileoffset.y]).unwrap_or_default()
    }

    /// Whether a tile's picture reaches the middle of a square that it is not painted on.
    pub(crate) fn overhangs(&self, id: u32, side: [f64; 2]) -> bool {
        let size = self.drawn_size(id, side);
        let offset = self.drawn_offset(id);
        [0, 1]
            .into_iter()
            .any(|axis| (size[axis] - side[axis]).max(offset[axis].abs()) > side[axis] / 2.0)
    }

    /// A collection of pictures may have gaps in its ids, and so ids past its count.
    pub(crate) fn holds(&self, id: u32) -> bool {
        let is_counted = |(first, set): (&u32, &TiledTileset)| {
            set.tilecount.is_none_or(|count| id - first < count)
        };
        self.set_of(id).is_some_and(is_counted) || self.tiles.contains_key(&id)
    }

    /// How far across and down a tile object its position lies, from 0 to 1.
    pub(crate) fn anchor(&self, id: u32) -> [f64; 2] {
        let alignment = self.set_of(id).map(|(_, set)| set.objectalignment.as_str());
        let alignment =
            alignment.filter(|word| !matches!(*word, "" | "unspecified")).unwrap_or("bottomleft");
        [["left", "right"], ["top", "bottom"]].map(|ends| {
            match ends.map(|end| alignment.contains(end)) {
                [true, _] => 0.0,
                [_, true] => 1.0,
                _ => 0.5,
            }
        })
    }
}

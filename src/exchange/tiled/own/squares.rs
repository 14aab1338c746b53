//! What the tiles of our own map do to their squares.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::OwnMapReader;
use crate::exchange::importing::{
    Became, Fate, ImportError, KindRef, KnownKinds, MapPart, Meaning,
};
use crate::exchange::tiled::inventory;
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::model::TiledTile;
use crate::exchange::tiled::tiles::{self, PlacedTile};
use crate::exchange::tiled::write::measure;
use crate::sheet::limits::Limit;
use crate::sheet::{Floor, Kind, Layer, LayerKey, Letter, Mark, Square, Terrain, words};

#[derive(Clone, Copy)]
pub(crate) enum TileEffect {
    Terrain(Terrain),
    Mark(Layer, Mark),
    /// With the game's own kind that it is of, if any.
    Thing(Kind, Option<KindRef>),
}

impl From<Meaning> for TileEffect {
    fn from(meaning: Meaning) -> Self {
        meaning
            .kind()
            .map_or(Self::Terrain(meaning.terrain()), |kind| Self::Thing(kind, meaning.own()))
    }
}

impl TileEffect {
    /// `None` for a tile that is not ours. A length that the floor has no letter for is added to
    /// its `key`.
    pub(crate) fn of(
        tile: &TiledTile,
        key: &mut LayerKey,
        kinds: &KnownKinds,
    ) -> Result<Option<Self>, ImportError> {
        if let Some(terrain) = tile.properties.get("terrain") {
            return Ok(Some(Self::Terrain(terrain.text.parse()?)));
        }
        let measured = Layer::ALL
            .into_iter()
            .find_map(|layer| Some((layer, tile.properties.get(measure(layer))?)));
        let Some((layer, metres)) = measured else {
            return Ok(kind_named(&tile.class, kinds).map(Self::from));
        };
        let value = metres.text.parse()?;
        if let Some(mark) = key.mark_for(layer, value) {
            return Ok(Some(Self::Mark(layer, mark)));
        }
        key.letters
            .push(Letter { character: key.spare_character().ok_or(Limit::KeyValues)?, value });
        Ok(Some(Self::Mark(layer, Mark::letter(key.letters.len() - 1))))
    }

    /// With a ramp pointing as Tiled shows it.
    pub(crate) fn flipped(self, tile: PlacedTile) -> Self {
        if let Self::Terrain(terrain) = self {
            Self::Terrain(tile.flip_terrain(terrain))
        } else {
            self
        }
    }

    /// `None` for a thing, which is accounted for when it is added.
    pub(crate) fn became(self) -> Option<Became> {
        match self {
            Self::Terrain(terrain) => Some(Became::Square(terrain)),
            Self::Mark(layer, _) => Some(Became::Mark(layer)),
            Self::Thing(..) => None,
        }
    }

    /// Whether a property of this name is what gives a tile such an effect.
    pub(crate) fn comes_from(self, property: &str) -> bool {
        match self {
            Self::Terrain(_) => property == "terrain",
            Self::Mark(layer, _) => property == measure(layer),
            Self::Thing(..) => false,
        }
    }

    pub(crate) fn paint(self, floor: &mut Floor, square: Square) {
        let mut cell = floor.grid.get(square);
        match self {
            Self::Terrain(terrain) => cell.terrain = terrain,
            Self::Mark(layer, mark) => *cell.mark_mut(layer) = mark,
            Self::Thing(..) => {}
        }
        floor.grid.set(square, cell);
    }
}

/// The built-in kind, or the game's own, that has just this name.
pub(crate) fn kind_named(name: &str, kinds: &KnownKinds) -> Option<Meaning> {
    name.parse().map(Meaning::Thing).ok().or_else(|| kinds.named(name).map(Meaning::Own))
}

pub(crate) fn terrain_of(tile: &TiledTile) -> Option<Terrain> {
    tile.properties.get("terrain")?.text.parse().ok()
}

impl OwnMapReader<'_> {
    /// Paints one layer, and adds the things that are stamped on it.
    pub(super) fn read_tiles(
        &mut self,
        leaf: &LeafLayer,
        is_base: bool,
        floor: &mut Floor,
    ) -> Result<(), ImportError> {
        let mut effects = FxHashMap::default();
        let mut doors = FxHashSet::default();
        let mut unknown = 0;
        let layer = self.builder.report.ledger.layers.named(&leaf.layer.name);
        tiles::each(self.source.map, leaf, |square, tile| {
            if effects.len() > tiles::MAX_CACHED {
                effects.clear();
            }
            let effect = match effects.entry(tile.id()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let effect = self.effect_of_tile(tile.id(), leaf, &mut floor.key)?;
                    self.settle_tile(tile.id(), effect);
                    *new.insert(effect)
                }
            };
            let Some(effect) = effect.map(|effect| effect.flipped(tile)) else {
                unknown += 1;
                return Ok(());
            };
            // Whatever is stamped on the base layer has replaced the tile of the ground that it
            // stands on.
            if is_base && !matches!(effect, TileEffect::Terrain(_)) {
                TileEffect::Terrain(Terrain::Floor).paint(floor, square);
            }
            effect.paint(floor, square);
            if let Some(became) = effect.became() {
                self.builder.report.ledger.layers.add(layer, became, 1);
            }
            if let TileEffect::Thing(kind, own) = effect {
                // A door spans its hall by itself, so a row of door tiles is one door.
                let is_same_door = kind == Kind::Door
                    && doors.insert(square)
                    && square.sides().iter().any(|side| doors.contains(side));
                if is_same_door {
                    self.builder.report.ledger.layers.add(layer, Became::JoinedTile, 1);
                } else {
                    self.add_stamp(self.new_thing(kind, own, square.on(floor.handle)), layer)?;
                }
            }
            Ok(())
        })?;
        if leaf.layer.has_tiles() {
            self.builder.report.ledger.layers.settle_drawing(layer, unknown);
        }
        self.builder.report.note_count(unknown, "tile", |tiles| {
            let layer = words::quoted(&leaf.layer.name);
            let lacks = "no `terrain`, `height` or `ceiling` property";
            format!(
                "Passed over {tiles} with {lacks} on layer {layer}; --legend NAME=KIND gives a \
                 meaning."
            )
        });
        Ok(())
    }

    fn settle_tile(&mut self, id: u32, effect: Option<TileEffect>) {
        let Some(tile) = self.source.tilesets.tiles.get(&id) else { return };
        let ledger = &mut self.builder.report.ledger;
        inventory::settle_tile(tile, &self.walls, ledger, Fate::Kept, |property| {
            effect.is_some_and(|effect| effect.comes_from(&property.name))
        });
    }

    fn effect_of_tile(
        &self,
        id: u32,
        leaf: &LeafLayer,
        key: &mut LayerKey,
    ) -> Result<Option<TileEffect>, ImportError> {
        let tile = self.source.tilesets.tiles.get(&id);
        let number = id.to_string();
        let own = [
            Some(number.as_str()),
            tile.map(|tile| tile.class.as_str()),
            tile.and_then(terrain_of).map(Terrain::name),
        ];
        let given = self
            .legend
            .first(own.into_iter().flatten())
            .or(self.legend.first(leaf.names()))
            .map(|(_, meaning)| meaning);
        let is_wall = self.walls.has_layer(leaf) || self.walls.has_tile(id, self.source.tilesets);
        match (given.or(is_wall.then_some(Meaning::ROCK)), tile) {
            (Some(given), _) => Ok(Some(given.into())),
            (None, Some(tile)) => TileEffect::of(tile, key, &self.builder.kinds)
                .map_err(|cause| MapPart::Tile(id).error(cause)),
            (None, None) => Ok(None),
        }
    }
}

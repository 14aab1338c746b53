//! What the tiles of our own map do to their squares.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::OwnMapReader;
use crate::exchange::importing::{
    Became, Fate, ImportError, KindRef, KnownKinds, MapPart, Meaning,
};
use crate::exchange::tiled::grid_lines::add_wall;
use crate::exchange::tiled::inventory;
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::model::TiledTile;
use crate::exchange::tiled::palette::{TERRAIN_PROPERTY, WALLS_PROPERTY, measure};
use crate::exchange::tiled::tiles;
use crate::sheet::limits::Limit;
use crate::sheet::{
    Direction, Field, Floor, Kind, Layer, LayerKey, Letter, Mark, Square, Terrain, words,
};

#[derive(Clone, Copy)]
pub(crate) enum TileEffect {
    Terrain(Terrain),
    Mark(Layer, Mark),
    /// Whether it puts a thin wall on each side, in the order of [`Direction::ALL`].
    ThinWalls([bool; 4]),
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
        if let Some(terrain) = tile.properties.get(TERRAIN_PROPERTY) {
            return Ok(Some(Self::Terrain(terrain.text.parse()?)));
        }
        if let Some(list) = tile.properties.get(WALLS_PROPERTY) {
            let mut sides = [false; 4];
            for name in list.text.split(',') {
                sides[name.trim().parse::<Direction>()? as usize] = true;
            }
            return Ok(Some(Self::ThinWalls(sides)));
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

    /// With a ramp or thin walls as Tiled shows them. `shown` says where it shows each side of the
    /// tile's picture.
    pub(crate) fn turned(self, shown: impl Fn(Direction) -> Direction) -> Self {
        match self {
            Self::Terrain(Terrain::Ramp(uphill)) => Self::Terrain(Terrain::Ramp(shown(uphill))),
            Self::ThinWalls(sides) => {
                let mut turned = [false; 4];
                for side in Direction::ALL {
                    turned[shown(side) as usize] = sides[side as usize];
                }
                Self::ThinWalls(turned)
            }
            other => other,
        }
    }

    /// What it makes on one square, and how many. `None` for a thing, which is accounted for when
    /// it is added.
    pub(crate) fn became(self) -> Option<(Became, usize)> {
        match self {
            Self::Terrain(terrain) => Some((Became::Square(terrain), 1)),
            Self::Mark(layer, _) => Some((Became::Mark(layer), 1)),
            Self::ThinWalls(sides) => {
                Some((Became::ThinWall, sides.iter().filter(|has_wall| **has_wall).count()))
            }
            Self::Thing(..) => None,
        }
    }

    /// Whether a property of this name is what gives a tile such an effect.
    pub(crate) fn comes_from(self, property: &str) -> bool {
        match self {
            Self::Terrain(_) => property == TERRAIN_PROPERTY,
            Self::ThinWalls(_) => property == WALLS_PROPERTY,
            Self::Mark(layer, _) => property == measure(layer),
            Self::Thing(..) => property == Field::Side.name(),
        }
    }

    pub(crate) fn paint(self, floor: &mut Floor, square: Square) {
        let mut cell = floor.grid.get(square);
        match self {
            Self::Terrain(terrain) => cell.terrain = terrain,
            Self::Mark(layer, mark) => *cell.mark_mut(layer) = mark,
            Self::ThinWalls(sides) => {
                for side in Direction::ALL.into_iter().filter(|side| sides[*side as usize]) {
                    add_wall(floor, square.side(side));
                }
                return;
            }
            Self::Thing(..) => {}
        }
        floor.grid.set(square, cell);
    }
}

/// The built-in kind, or the game's own, that has just this name.
pub(crate) fn kind_named(name: &str, kinds: &KnownKinds) -> Option<Meaning> {
    kinds.built_in(name).map(Meaning::Thing).or_else(|| kinds.named(name).map(Meaning::Own))
}

pub(crate) fn terrain_of(tile: &TiledTile) -> Option<Terrain> {
    tile.properties.get(TERRAIN_PROPERTY)?.text.parse().ok()
}

/// The side of its picture on which a tile shows a door, glass or bars.
pub(crate) fn side_of(tile: &TiledTile) -> Option<Direction> {
    tile.properties.get(Field::Side.name())?.text.parse().ok()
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
            let Some(effect) = effect.map(|effect| effect.turned(|side| tile.flip(side))) else {
                unknown += 1;
                return Ok(());
            };
            // Whatever is stamped on the base layer has replaced the tile of the ground that it
            // stands on.
            if is_base && !matches!(effect, TileEffect::Terrain(_)) {
                TileEffect::Terrain(Terrain::Floor).paint(floor, square);
            }
            effect.paint(floor, square);
            if let Some((became, count)) = effect.became() {
                self.builder.report.ledger.layers.add(layer, became, count);
            }
            if let TileEffect::Thing(kind, own) = effect {
                let side = self.source.tilesets.tiles.get(&tile.id()).and_then(side_of);
                // A door spans its hall by itself, so a row of door tiles is one door.
                let is_same_door = kind == Kind::Door
                    && side.is_none()
                    && doors.insert(square)
                    && square.sides().iter().any(|side| doors.contains(side));
                if is_same_door {
                    self.builder.report.ledger.layers.add(layer, Became::JoinedTile, 1);
                } else {
                    let thing = self.new_thing(kind, own, square.on(floor.handle));
                    self.add_stamp(thing, side.map(|side| tile.flip(side)), layer)?;
                }
            }
            Ok(())
        })?;
        if leaf.layer.has_tiles() {
            self.builder.report.ledger.layers.settle_drawing(layer, unknown);
        }
        self.builder.report.note_count(unknown, "tile", |tiles| {
            let layer = words::quoted(&leaf.layer.name);
            let lacks = "no `terrain`, `height`, `ceiling` or `thin_walls` property";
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

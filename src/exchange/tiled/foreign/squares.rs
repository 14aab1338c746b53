//! Reads a foreign map's tile layers.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::ForeignMapReader;
use crate::exchange::importing::{
    Became, Fate, ImportError, LayerRef, Meaning, PendingThing, ThingSource, names,
};
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::properties::kind_names;
use crate::exchange::tiled::{TiledSource, inventory, tiles};
use crate::sheet::{Place, Terrain, words};

impl ForeignMapReader<'_> {
    /// Returns whether the layer has water.
    pub(super) fn read_tiles(&mut self, leaf: &LeafLayer) -> Result<bool, ImportError> {
        let TiledSource { map, tilesets, .. } = self.source;
        let is_wall_layer = self.walls.has_layer(leaf);
        let by_layer = leaf.names().find_map(|name| Some((name, names::guess_drawn(name)?)));
        let is_called_wall =
            !self.walls_are_given && by_layer.is_some_and(|(_, meaning)| meaning == Meaning::ROCK);
        let by_layer = by_layer.filter(|(_, meaning)| *meaning != Meaning::ROCK && !is_wall_layer);
        // Beside a collision layer, a layer of walls is only their picture.
        let is_picture = is_called_wall && !is_wall_layer && self.walls.are_collision();
        let layer = self.builder.report.ledger.layers.named(&leaf.layer.name);
        let mut dropped = 0;
        let mut has_water = false;
        let mut over_water = 0;
        let mut unmarked = 0;
        let mut known = FxHashMap::default();
        let mut unknown_tiles = 0;
        let mut large_tiles = 0;
        tiles::each(map, leaf, |square, tile| {
            if known.len() > tiles::MAX_CACHED {
                known.clear();
            }
            let id = tile.id();
            if let Entry::Vacant(new) = known.entry(id) {
                let found = self.meaning_of_tile(id, leaf, by_layer, is_wall_layer);
                self.settle_tile(id, found.as_ref());
                new.insert((
                    found.map(|(_, meaning)| meaning),
                    tilesets.holds(id),
                    tilesets.overhangs(id, map.side()),
                ));
            }
            let (meaning, is_held, overhangs) = known[&id];
            unknown_tiles += usize::from(!is_held);
            large_tiles += usize::from(overhangs);
            if let Some(Meaning::Square(terrain)) = meaning {
                has_water |= terrain == Terrain::Water;
                let terrain = tile.flip_terrain(terrain);
                self.canvas.cover(square, terrain);
                self.builder.report.ledger.layers.add(layer, Became::Square(terrain), 1);
                return Ok(());
            }
            if is_picture && meaning.is_none() {
                self.canvas.keep_open(square);
                dropped += 1;
                return Ok(());
            }
            // A tile that says nothing may be a lily or the edge of a shore.
            self.canvas.paint(square, Terrain::Floor);
            if let Some(meaning) = meaning {
                return self.add_tile_thing(meaning, id, layer, self.canvas.place(square));
            }
            let under = self.canvas.get(square);
            over_water += usize::from(under == Some(Terrain::Water));
            if under == Some(Terrain::Floor) {
                unmarked += usize::from(is_called_wall);
                self.builder.report.ledger.layers.add(layer, Became::FloorByDefault, 1);
            } else {
                dropped += 1;
            }
            Ok(())
        })?;
        if leaf.layer.has_tiles() {
            self.builder.report.ledger.layers.settle_drawing(layer, dropped);
        }
        let report = &mut self.builder.report;
        let name = words::quoted(&leaf.layer.name);
        report.note_count(unknown_tiles, "tile", |tiles| {
            format!("Layer {name} has {tiles} that no tileset holds.")
        });
        report.note_count(large_tiles, "tile", |tiles| {
            format!(
                "Layer {name} has {tiles} drawn over other squares; each counts only where it is \
                 painted."
            )
        });
        report.note_count(over_water, "tile", |tiles| {
            format!(
                "Layer {name} has {tiles} over water, which stays water; --legend NAME=floor \
                 makes it land."
            )
        });
        report.note_count(unmarked, "tile", |tiles| {
            format!(
                "Layer {name} has {tiles} that nothing marks as a wall; --legend NAME=rock makes \
                 it all rock."
            )
        });
        Ok(has_water)
    }

    /// In order of priority: `--legend`, then a thing or water (which games often mark as solid
    /// too), then walls, then floor. It comes with the name that says so, and is `None` if nothing
    /// does.
    fn meaning_of_tile(
        &mut self,
        id: u32,
        leaf: &LeafLayer,
        by_layer: Option<(&str, Meaning)>,
        is_wall_layer: bool,
    ) -> Option<(String, Meaning)> {
        let tile = self.source.tilesets.tiles.get(&id);
        let own = || {
            tile.into_iter().flat_map(|tile| {
                [tile.class.as_str()].into_iter().chain(kind_names(tile.properties.iter()))
            })
        };
        // A property such as `door = true` is a name too.
        let properties = || tile.into_iter().flat_map(|tile| tile.properties.iter());
        let flags = || {
            properties()
                .filter(|it| it.type_name == "bool" && it.truth() == Some(true))
                .map(|it| &*it.name)
        };
        let number = id.to_string();
        if let Some((label, given)) = self
            .legend
            .first([number.as_str()].into_iter().chain(own()).chain(flags()))
            .or(self.legend.first(leaf.names()))
        {
            return Some((label.to_owned(), given));
        }
        if let Some((label, kind)) =
            own().find_map(|label| Some((label, self.builder.kinds.named(label)?)))
        {
            return Some((label.to_owned(), Meaning::Own(kind)));
        }
        let by_tile = own().find_map(|name| Some((name, names::guess(name)?)));
        let is_wall = is_wall_layer || self.walls.has_tile(id, self.source.tilesets);
        // A tile with `type = wall` is a wall, unless the map has a better way to mark those.
        let has_no_walls = !self.walls_are_given && self.walls.describe().is_none();
        let counts = |meaning| {
            is_more_than_wall_or_floor(meaning) || (meaning == Meaning::ROCK && has_no_walls)
        };
        let by_flag = flags().filter_map(|name| Some((name, names::guess_drawn(name)?)));
        let by_flag = by_flag.min_by_key(|(_, meaning)| !is_more_than_wall_or_floor(*meaning));
        let guesses = [by_tile, by_flag, by_layer].into_iter().flatten();
        match guesses.clone().find(|(_, meaning)| counts(*meaning)) {
            Some((label, meaning)) => {
                self.builder.report.note_guess(label, meaning);
                Some((label.to_owned(), meaning))
            }
            None if is_wall => Some((String::new(), Meaning::ROCK)),
            None => guesses
                .map(|(label, meaning)| (label.to_owned(), meaning))
                .find(|(_, meaning)| *meaning == Meaning::FLOOR),
        }
    }

    /// Accounts for the properties of a tile that is a square. Those of a thing go with each thing.
    fn settle_tile(&mut self, id: u32, found: Option<&(String, Meaning)>) {
        let Some(tile) = self.source.tilesets.tiles.get(&id) else { return };
        if found.is_some_and(|(_, meaning)| meaning.kind().is_some()) {
            return;
        }
        let ledger = &mut self.builder.report.ledger;
        inventory::settle_tile(tile, &self.walls, ledger, Fate::KIND, |property| {
            found.is_some_and(|(label, _)| property.gives(label))
        });
    }

    fn add_tile_thing(
        &mut self,
        meaning: Meaning,
        id: u32,
        layer: LayerRef,
        place: Place,
    ) -> Result<(), ImportError> {
        let Some(kind) = meaning.kind() else { return Ok(()) };
        let tile = self.source.tilesets.tiles.get(&id);
        let mut pending = PendingThing::tile(kind, tile.map_or("", |tile| &tile.class), place);
        pending.own = meaning.own();
        pending.source = ThingSource::on_layer(Some(layer));
        if let Some(tile) = tile {
            pending.source.owner =
                Some(inventory::list_tile(tile, &mut self.builder.report.ledger));
        }
        for property in tile.into_iter().flat_map(|tile| tile.properties.iter()) {
            pending
                .thing
                .props
                .extend(property.value(&mut |_| None)?.map(|value| (property.name.clone(), value)));
        }
        Ok(self.builder.add_thing(pending)?)
    }
}

fn is_more_than_wall_or_floor(meaning: Meaning) -> bool {
    !matches!(meaning, Meaning::Square(Terrain::Rock | Terrain::Floor))
}

//! A map made for another game, whose layers, tiles and objects are read by their names.

use rustc_hash::FxHashMap;

use super::model::{LeafLayer, TiledLayer, TiledMap, TiledObject};
use super::objects::{ObjectResolver, ResolvedObject};
use super::tiles;
use super::tilesets::Tilesets;
use super::walls::Walls;
use crate::exchange::ImportOptions;
use crate::exchange::importing::{FloorCanvas, Legend, Loader, Meaning, PendingThing, SheetBuilder};
use crate::sheet::{Kind, Offset, Terrain, words};

pub fn read(
    map: &TiledMap,
    tilesets: &Tilesets,
    loader: &mut Loader,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    let leaves = TiledLayer::leaves(&map.layers);
    let (size, shift) = tiles::extent(map, &leaves)?;
    tiles::check_size(map, &leaves, builder)?;
    let objects = ObjectResolver::load(map, &leaves, tilesets, shift, loader)?;
    let mut reader = ForeignMapReader {
        map,
        tilesets,
        shift,
        walls: Walls::choose(&options.walls, &leaves, tilesets, &mut builder.report)?,
        walls_are_given: !options.walls.is_empty(),
        legend: Legend::new(&options.legend),
        canvas: builder.canvas(size.width.into(), size.height.into())?,
        builder,
    };
    for leaf in &leaves {
        if leaf.layer.has_tiles() {
            reader.read_tiles(leaf)?;
        }
        for object in &leaf.layer.objects {
            reader.read_object(object, &objects.resolve(object, leaf), leaf)?;
        }
    }

    let ForeignMapReader { canvas, legend, builder, .. } = reader;
    let report = &mut builder.report;
    let empty = legend.empty(&canvas, report);
    legend.report_unused(report);
    report.note_shift(shift);
    let is_moved =
        |leaf: &&LeafLayer| leaf.offset[0].abs() >= map.tilewidth / 2.0 || leaf.offset[1].abs() >= map.tileheight / 2.0;
    report.leave_out(leaves.iter().filter(|leaf| leaf.layer.has_tiles()).filter(is_moved).count(), "tile layer offset");
    report.leave_out(leaves.iter().filter(|leaf| leaf.layer.type_name == "imagelayer").count(), "image layer");
    report.leave_out(map.properties.iter().count(), "map setting");
    builder.add_floor(canvas.into_floor(empty));
    Ok(())
}

struct ForeignMapReader<'a> {
    map: &'a TiledMap,
    tilesets: &'a Tilesets,
    shift: Offset,
    walls: Walls,
    walls_are_given: bool,
    legend: Legend<'a>,
    canvas: FloorCanvas,
    builder: &'a mut SheetBuilder,
}

impl ForeignMapReader<'_> {
    /// Enough for every tile of a real map; a file of random ids would otherwise fill the memory.
    const MAX_CACHED: usize = 1 << 16;

    fn read_tiles(&mut self, leaf: &LeafLayer) -> Result<(), String> {
        let is_wall_layer = self.walls.has_layer(leaf);
        let (mut meanings, mut unknown_tiles) = (FxHashMap::default(), 0);
        tiles::each(self.map, leaf.layer, |square, id| {
            if meanings.len() > Self::MAX_CACHED {
                meanings.clear();
            }
            let (meaning, is_held) = *meanings
                .entry(id)
                .or_insert_with(|| (self.meaning_of(id, leaf, is_wall_layer), self.tilesets.holds(id)));
            unknown_tiles += usize::from(!is_held);
            let place = self.canvas.place(square + self.shift);
            self.canvas.paint(place.square, meaning.terrain());
            if let Some(kind) = meaning.kind() {
                self.builder.add_thing(PendingThing::new(kind, place))?;
            }
            Ok(())
        })?;
        self.builder.report.note_count(unknown_tiles, "tile", |tiles| {
            format!("Layer {} has {tiles} that no tileset holds.", words::quoted(&leaf.layer.name))
        });
        Ok(())
    }

    /// In order of priority: `--legend`, then a door or water (which games often mark as solid too), then walls.
    fn meaning_of(&mut self, id: u32, leaf: &LeafLayer, is_wall_layer: bool) -> Meaning {
        let tile = self.tilesets.tiles.get(&id);
        let class = tile.map_or("", |tile| tile.class.as_str());
        let number = id.to_string();
        if let Some(given) =
            [number.as_str(), class].iter().chain(&leaf.names).find_map(|name| self.legend.lookup(name))
        {
            return given;
        }
        let is_door_or_water =
            |meaning: &Meaning| matches!(meaning, Meaning::Thing(Kind::Door) | Meaning::Square(Terrain::Water));
        let by_class = Meaning::guess(class).filter(|meaning| meaning.kind().is_some() || is_door_or_water(meaning));
        let by_layer = Meaning::guess(&leaf.layer.name).filter(|meaning| is_door_or_water(meaning) && !is_wall_layer);
        let guess =
            by_class.map(|meaning| (class, meaning)).or(by_layer.map(|meaning| (leaf.layer.name.as_str(), meaning)));
        match guess {
            Some((label, meaning)) => {
                self.builder.report.note_guess(label, meaning);
                meaning
            }
            None if is_wall_layer || self.walls.has_tile(id, tile) => Meaning::ROCK,
            None => Meaning::FLOOR,
        }
    }

    /// By its class, or its name if it has none, and else by its layer.
    fn meaning_of_object(&mut self, object: &ResolvedObject, leaf: &LeafLayer) -> Option<Meaning> {
        let (own, layer) = (if object.class.is_empty() { object.name } else { object.class }, leaf.layer.name.as_str());
        if let Some(given) = [own].iter().chain(&leaf.names).find_map(|name| self.legend.lookup(name)) {
            return Some(given);
        }
        // A layer called `Floor 2` says where a torch is, not that it is floor.
        let by_layer =
            Meaning::guess(layer).filter(|meaning| meaning.kind().is_some() || (own.is_empty() && object.is_box));
        let guess = Meaning::guess(own).map(|meaning| (own, meaning)).or(by_layer.map(|meaning| (layer, meaning)));
        match guess.filter(|(_, meaning)| *meaning != Meaning::ROCK || !self.walls_are_given) {
            Some((label, meaning)) => {
                self.builder.report.note_guess(label, meaning);
                Some(meaning)
            }
            None => self.walls.has_layer(leaf).then_some(Meaning::ROCK),
        }
    }

    fn read_object(&mut self, object: &TiledObject, resolved: &ResolvedObject, leaf: &LeafLayer) -> Result<(), String> {
        let ResolvedObject { name, class, text, covers, .. } = *resolved;
        self.builder.count_squares_read(resolved.properties.len())?;
        let meaning = if text.is_some() { None } else { self.meaning_of_object(resolved, leaf) };
        if let Some(Meaning::Square(terrain)) = meaning {
            if resolved.is_box {
                self.builder.count_squares_read(self.canvas.area_within(covers))?;
                self.canvas.fill(covers, terrain);
            }
            self.builder.report.leave_out(usize::from(!resolved.is_box), "slanted or round shape");
            return Ok(());
        }
        if meaning.is_none() && class.is_empty() && name.is_empty() && text.is_none() && resolved.properties.is_empty()
        {
            self.builder.report.leave_out(1, "unnamed object");
            return Ok(());
        }

        let label = if name.is_empty() { class } else { name };
        let pending = PendingThing::labelled(meaning.and_then(Meaning::kind), class, self.canvas.place(resolved.at));
        let mut pending =
            PendingThing { covers, foreign_id: Some(object.id.to_string()), ..pending }.with_note(text.unwrap_or(""));
        if label != class {
            let displaced = pending.thing.name.replace(label.to_owned());
            pending.thing.props.extend(displaced.map(|class| ("class".to_owned(), class.into())));
        }
        for property in &resolved.properties {
            match (property.type_name.as_str(), property.value()?) {
                (_, None) | ("object", Some(toml::Value::Integer(0))) => {}
                ("object", Some(id)) => pending.references.push((property.name.clone(), id.to_string())),
                (_, Some(value)) => _ = pending.thing.props.insert(property.name.clone(), value),
            }
        }
        Ok(self.builder.add_thing(pending)?)
    }
}

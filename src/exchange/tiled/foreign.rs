//! A map made for another game, whose layers, tiles and objects are read by their names.

use rustc_hash::FxHashMap;

use super::model::{Layer, Leaf, Map, Object};
use super::objects::{Objects, Resolved};
use super::tiles;
use super::tilesets::Tilesets;
use super::walls::Walls;
use crate::exchange::ImportOptions;
use crate::exchange::intake::{Canvas, Intake, Legend, Marker, Meaning, Source};
use crate::sheet::{Kind, Offset, Terrain, words};

pub fn read(
    map: &Map,
    tilesets: &Tilesets,
    source: &mut Source,
    options: &ImportOptions,
    intake: &mut Intake,
) -> Result<(), String> {
    let leaves = Layer::leaves(&map.layers);
    let (size, shift) = tiles::extent(map, &leaves)?;
    tiles::admit(map, &leaves, intake)?;
    let objects = Objects::load(map, &leaves, tilesets, shift, source)?;
    let mut reader = Reader {
        map,
        tilesets,
        shift,
        walls: Walls::choose(&options.walls, &leaves, tilesets, &mut intake.report)?,
        walls_are_given: !options.walls.is_empty(),
        legend: Legend::new(&options.legend),
        canvas: intake.canvas(size.width.into(), size.height.into())?,
        intake,
    };
    for leaf in &leaves {
        if leaf.layer.has_tiles() {
            reader.read_tiles(leaf)?;
        }
        for object in &leaf.layer.objects {
            reader.read_object(object, &objects.resolve(object, leaf), leaf)?;
        }
    }

    let Reader { canvas, legend, intake, .. } = reader;
    let report = &mut intake.report;
    let empty = legend.empty(&canvas, report);
    legend.report_unused(report);
    report.shifted(shift);
    let is_moved =
        |leaf: &&Leaf| leaf.offset[0].abs() >= map.tilewidth / 2.0 || leaf.offset[1].abs() >= map.tileheight / 2.0;
    report.leave_out(leaves.iter().filter(|leaf| leaf.layer.has_tiles()).filter(is_moved).count(), "tile layer offset");
    report.leave_out(leaves.iter().filter(|leaf| leaf.layer.style == "imagelayer").count(), "image layer");
    report.leave_out(map.properties.iter().count(), "map setting");
    intake.add_floor(canvas.into_floor(empty));
    Ok(())
}

struct Reader<'a> {
    map: &'a Map,
    tilesets: &'a Tilesets,
    shift: Offset,
    walls: Walls,
    walls_are_given: bool,
    legend: Legend<'a>,
    canvas: Canvas,
    intake: &'a mut Intake,
}

impl Reader<'_> {
    /// Enough for every tile of a real map; a file of random ids would otherwise fill the memory.
    const MOST_REMEMBERED: usize = 1 << 16;

    fn read_tiles(&mut self, leaf: &Leaf) -> Result<(), String> {
        let is_wall_layer = self.walls.has_layer(leaf);
        let (mut meanings, mut strays) = (FxHashMap::default(), 0);
        tiles::each(self.map, leaf.layer, |square, id| {
            if meanings.len() > Self::MOST_REMEMBERED {
                meanings.clear();
            }
            let (meaning, is_held) = *meanings
                .entry(id)
                .or_insert_with(|| (self.meaning_of(id, leaf, is_wall_layer), self.tilesets.holds(id)));
            strays += usize::from(!is_held);
            let place = self.canvas.place(square + self.shift);
            self.canvas.paint(place.square, meaning.terrain());
            if let Some(kind) = meaning.kind() {
                self.intake.place(Marker::new(kind, place))?;
            }
            Ok(())
        })?;
        self.intake.report.say_of(strays, "tile", |tiles| {
            format!("Layer {} has {tiles} that no tileset holds.", words::quoted(&leaf.layer.name))
        });
        Ok(())
    }

    /// What the user said comes first, then a door or water, which games often mark as solid too, and then walls.
    fn meaning_of(&mut self, id: u32, leaf: &Leaf, is_wall_layer: bool) -> Meaning {
        let tile = self.tilesets.tiles.get(&id);
        let class = tile.map_or("", |tile| tile.class.as_str());
        let number = id.to_string();
        if let Some(said) = [number.as_str(), class].iter().chain(&leaf.names).find_map(|name| self.legend.said(name)) {
            return said;
        }
        let is_door_or_water =
            |meaning: &Meaning| matches!(meaning, Meaning::Thing(Kind::Door) | Meaning::Square(Terrain::Water));
        let by_class = Meaning::guess(class).filter(|meaning| meaning.kind().is_some() || is_door_or_water(meaning));
        let by_layer = Meaning::guess(&leaf.layer.name).filter(|meaning| is_door_or_water(meaning) && !is_wall_layer);
        let guess =
            by_class.map(|meaning| (class, meaning)).or(by_layer.map(|meaning| (leaf.layer.name.as_str(), meaning)));
        match guess {
            Some((label, meaning)) => {
                self.intake.report.guessed(label, meaning);
                meaning
            }
            None if is_wall_layer || self.walls.has_tile(id, tile) => Meaning::ROCK,
            None => Meaning::FLOOR,
        }
    }

    /// By its class, or its name if it has none, and else by its layer.
    fn meaning_of_object(&mut self, object: &Resolved, leaf: &Leaf) -> Option<Meaning> {
        let (own, layer) = (if object.class.is_empty() { object.name } else { object.class }, leaf.layer.name.as_str());
        if let Some(said) = [own].iter().chain(&leaf.names).find_map(|name| self.legend.said(name)) {
            return Some(said);
        }
        // A layer called `Floor 2` says where a torch is, not that it is floor.
        let by_layer =
            Meaning::guess(layer).filter(|meaning| meaning.kind().is_some() || (own.is_empty() && object.is_box));
        let guess = Meaning::guess(own).map(|meaning| (own, meaning)).or(by_layer.map(|meaning| (layer, meaning)));
        match guess.filter(|(_, meaning)| *meaning != Meaning::ROCK || !self.walls_are_given) {
            Some((label, meaning)) => {
                self.intake.report.guessed(label, meaning);
                Some(meaning)
            }
            None => self.walls.has_layer(leaf).then_some(Meaning::ROCK),
        }
    }

    fn read_object(&mut self, object: &Object, resolved: &Resolved, leaf: &Leaf) -> Result<(), String> {
        let Resolved { name, class, text, covers, .. } = *resolved;
        self.intake.admit_reading(resolved.properties.len())?;
        let meaning = if text.is_some() { None } else { self.meaning_of_object(resolved, leaf) };
        if let Some(Meaning::Square(terrain)) = meaning {
            if resolved.is_box {
                self.intake.admit_reading(self.canvas.area_within(covers))?;
                self.canvas.fill(covers, terrain);
            }
            self.intake.report.leave_out(usize::from(!resolved.is_box), "slanted or round shape");
            return Ok(());
        }
        if meaning.is_none() && class.is_empty() && name.is_empty() && text.is_none() && resolved.properties.is_empty()
        {
            self.intake.report.leave_out(1, "unnamed object");
            return Ok(());
        }

        let label = if name.is_empty() { class } else { name };
        let marker = Marker::labelled(meaning.and_then(Meaning::kind), class, self.canvas.place(resolved.at));
        let mut marker = Marker { covers, handle: Some(object.id.to_string()), ..marker }.noting(text.unwrap_or(""));
        if label != class {
            let displaced = marker.thing.name.replace(label.to_owned());
            marker.thing.props.extend(displaced.map(|class| ("class".to_owned(), class.into())));
        }
        for property in &resolved.properties {
            match (property.style.as_str(), property.value()?) {
                (_, None) | ("object", Some(toml::Value::Integer(0))) => {}
                ("object", Some(id)) => marker.references.push((property.name.clone(), id.to_string())),
                (_, Some(value)) => _ = marker.thing.props.insert(property.name.clone(), value),
            }
        }
        Ok(self.intake.place(marker)?)
    }
}

//! A map that we wrote, perhaps edited in Tiled since. Its tiles and objects say just what they are, so nothing is guessed.

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::model::{LeafLayer, TiledLayer, TiledMap};
use super::objects::{ObjectResolver, ResolvedObject};
use super::properties::{Properties, Property, TOML_PROPERTY};
use super::tilesets::Tilesets;
use super::{EXPORT_PROPERTY, tiles};
use crate::edit::Draft;
use crate::exchange::importing::{Loader, SheetBuilder};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{
    self, Cell, Field, Floor, FloorKey, Heading, Kind, LayerKey, Letter, Mark, Sheet, SheetFormat, Terrain, Thing,
    value, words,
};
use crate::text::{self, Settings};

pub fn read(
    map: &TiledMap,
    tilesets: &Tilesets,
    loader: &mut Loader,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    builder.sheet = sheet_without_floors(&map.properties)?;
    let format = builder.sheet.format;
    // A sheet of one floor has no groups, and one of several has a group for each.
    let (groups, loose): (Vec<_>, Vec<_>) = map.layers.iter().partition(|layer| layer.is_group());
    let floors =
        std::iter::once(TiledLayer::leaves(loose)).chain(groups.into_iter().map(|group| TiledLayer::leaves([group])));
    let (floors, others): (Vec<_>, Vec<_>) =
        floors.partition(|leaves| leaves.iter().any(|leaf| leaf.layer.has_tiles()));
    builder.report.leave_out(others.concat().len(), "floorless layer");
    if floors.len() > limits::FLOORS {
        return Err(Limit::Floors.into());
    }
    for leaves in &floors {
        tiles::check_size(map, leaves, builder)?;
    }
    for leaves in floors {
        let (size, shift) = tiles::extent(map, &leaves)?;
        builder.check_floor_limits(size)?;
        let mut floor = Floor { heading: heading(&leaves)?, ..Floor::new(size) };
        let mut effects = FxHashMap::default();
        for leaf in leaves.iter().filter(|leaf| leaf.layer.has_tiles()) {
            tiles::each(map, leaf.layer, |square, id| {
                let effect = match effects.get(&id) {
                    Some(known) => *known,
                    None => *effects.entry(id).or_insert(TileEffect::of(id, tilesets, &mut floor.key)?),
                };
                floor.grid.set(square + shift, effect.over(floor.grid.get(square + shift)));
                Ok(())
            })?;
        }

        let objects = ObjectResolver::load(map, &leaves, tilesets, shift, loader)?;
        for (leaf, object) in leaves.iter().flat_map(|leaf| leaf.layer.objects.iter().map(move |object| (leaf, object)))
        {
            let resolved = objects.resolve(object, leaf);
            builder.count_squares_read(resolved.properties.len())?;
            match resolved.class.parse() {
                Ok(kind) => builder.add_exact_thing(
                    thing(kind, &resolved, floor.handle, format)
                        .map_err(|cause| format!("object {}: {cause}", object.id))?,
                )?,
                Err(_) => builder.report.leave_out(1, "untyped object"),
            }
        }
        builder
            .report
            .leave_out(leaves.iter().filter(|leaf| leaf.layer.type_name == "imagelayer").count(), "image layer");
        builder.add_floor(floor);
    }
    if builder.sheet.format > format {
        keep_unknown_keys_inert(&mut builder.sheet)?;
    }
    Ok(())
}

/// After an object has raised the format, moves into `props` each unknown key that would gain a meaning.
fn keep_unknown_keys_inert(sheet: &mut Sheet) -> Result<(), String> {
    let keys: Vec<_> = sheet.things.keys().copied().collect();
    // A draft does so for every thing that it writes.
    Draft::build(sheet, |draft| keys.into_iter().try_for_each(|key| draft.change_thing(key, |_| {})))
}

/// What a tile does to its square.
#[derive(Clone, Copy)]
enum TileEffect {
    Terrain(Terrain),
    Mark(sheet::Layer, Mark),
}

impl TileEffect {
    fn of(id: u32, tilesets: &Tilesets, key: &mut LayerKey) -> Result<Self, String> {
        let property = |name| tilesets.tiles.get(&id).and_then(|tile| tile.properties.get(name));
        if let Some(terrain) = property("terrain") {
            return terrain.text.parse().map(Self::Terrain);
        }
        let measured =
            sheet::Layer::ALL.into_iter().find_map(|layer| Some((layer, property(super::write::measure(layer))?)));
        let (layer, metres) =
            measured.ok_or_else(|| format!("tile {id} has no `terrain`, `height` or `ceiling` property"))?;
        let value = metres.text.parse()?;
        if let Some(mark) = key.mark_for(layer, value) {
            return Ok(Self::Mark(layer, mark));
        }
        key.letters.push(Letter { character: key.spare_character().ok_or(Limit::KeyValues)?, value });
        Ok(Self::Mark(layer, Mark::letter(key.letters.len() - 1)))
    }

    fn over(self, mut cell: Cell) -> Cell {
        match self {
            Self::Terrain(terrain) => cell.terrain = terrain,
            Self::Mark(layer, mark) => *cell.mark_mut(layer) = mark,
        }
        cell
    }
}

/// Reads the sheet's format, name, rules and expectations from the map's properties, using the normal sheet reader.
fn sheet_without_floors(properties: &Properties) -> Result<Sheet, String> {
    let number = properties.get(EXPORT_PROPERTY).and_then(|format| format.text.trim().parse().ok());
    let format = number.and_then(|number| SheetFormat::numbered(number).ok()).ok_or_else(|| {
        format!("it was written by a newer crawlspace; this one reads up to format {}", SheetFormat::NEWEST)
    })?;
    let rest = properties.get(TOML_PROPERTY).map_or("", |rest| rest.text.as_str());
    let baseline = text::read(format!("{rest}\n[[floor]]\nmap = '#'\n").into_bytes());
    let sheet =
        baseline.map_err(|error| format!("the map's `{TOML_PROPERTY}` property: {}", error.cause))?.sheet().clone();
    let name = properties.get("name").map(|name| name.text.clone()).or(sheet.name);
    Ok(Sheet { format, name, overrides: sheet.overrides, expects: sheet.expects, ..Sheet::default() })
}

fn heading(leaves: &[LeafLayer]) -> Result<Heading, String> {
    let (mut keys, rest) = tables(leaves.iter().flat_map(|leaf| leaf.layer.properties.iter()))?;
    keys.extend(rest);

    Ok(Heading {
        name: keys.get("name").map(value::text).transpose()?.map(str::to_owned),
        storey: keys.get("storey").map(value::storey).transpose()?,
        ceiling: keys.get("ceiling").map(value::ceiling).transpose()?,
    })
}

/// A property that is none of the kind's keys in the map's format is the game's own data.
fn thing(kind: Kind, object: &ResolvedObject, floor: FloorKey, format: SheetFormat) -> Result<Thing, String> {
    // An object of a later kind may have been added in Tiled.
    let format = format.max(kind.entry().since);
    let is_area = kind == Kind::Room && object.is_box && !object.is_tile;
    let mut thing = Thing::new(kind, if is_area { object.covers.first } else { object.at }.on(floor));
    thing.size = is_area.then(|| object.covers.size());
    match object.name.parse() {
        Ok(id) => thing.id = Some(id),
        Err(_) => thing.name = Some(object.name.to_owned()).filter(|name| !name.is_empty()),
    }
    let (keys, rest) = tables(object.properties.iter().copied())?;
    let set = |thing: &mut Thing, field: Field, value: &Value| {
        field.set(thing, Some(value)).map_err(|cause| format!("{}: {cause}", words::quoted(field.name())))
    };
    for (key, value) in rest {
        match kind.field_in(format, &key) {
            Some(field) => set(&mut thing, field, &value)?,
            None => _ = thing.unknown.insert(key, value),
        }
    }
    for (key, value) in keys {
        match (kind.field_in(format, &key), value.as_str()) {
            (Some(field), Some(list)) if field.is_list() => {
                let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
                set(&mut thing, field, &items.collect::<Vec<_>>().into())?;
            }
            (Some(field), _) => set(&mut thing, field, &value)?,
            (None, _) => _ = thing.props.insert(key, value),
        }
    }
    Ok(thing)
}

/// The plain properties, and what the [`TOML_PROPERTY`] property holds.
fn tables<'a>(properties: impl Iterator<Item = &'a Property>) -> Result<(Table, Table), String> {
    let (mut keys, mut rest) = (Table::new(), Table::new());
    for property in properties {
        if property.name == TOML_PROPERTY {
            let settings = Settings::read(property.text.clone().into_bytes());
            rest.extend(settings.map_err(|error| format!("its `{TOML_PROPERTY}` property: {}", error.cause))?.table);
        } else {
            keys.extend(property.value()?.map(|value| (property.name.clone(), value)));
        }
    }
    Ok((keys, rest))
}

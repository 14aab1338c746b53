//! Writes a sheet as one TMX file, with its tiles' pictures inside it.
//!
//! A floor is three tile layers (`map`, `heights`, `ceilings`) and a layer of `things`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use toml::{Table, Value};

use super::field_squares::FieldSquares;
use super::pictures::{SIDE, TilePicture};
use super::{EXPORT_PROPERTY, KINDS_PROPERTY, properties};
use crate::exchange::xml;
use crate::look::{Depth, Theme};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::value::table_of;
use crate::sheet::{Cell, Field, Kind, Layer, Length, OwnKind, Sheet, Size, Terrain, Thing};

pub(crate) fn write(plan: &Plan, floors: &[FloorPlan]) -> io::Result<String> {
    let lengths = length_tiles(floors);
    let sizes = floors.iter().map(|floor| floor.size());
    let (width, height) = sizes
        .fold((1, 1), |(width, height), size| (size.width.max(width), size.height.max(height)));

    let mut writer = TmxWriter {
        out: String::new(),
        size: Size::new(width, height),
        own_kinds: plan.rules().kinds.values().cloned().collect(),
        lengths,
        layers: 0,
        objects: Vec::new(),
        last_object: floors.iter().map(|floor| plan.sheet().things_on(floor.handle).count()).sum(),
    };
    writer.write_tileset()?;
    for (index, floor) in floors.iter().enumerate() {
        if floors.len() > 1 {
            let id = writer.next_layer();
            let number = plan.sheet().floor_number(floor.handle);
            // Floors lie on top of one another, so only the first is shown at first.
            writer.out += &format!(
                " <group id=\"{id}\" name=\"floor {number}\" visible=\"{}\">\n",
                u8::from(index == 0)
            );
        }
        writer.write_floor(*floor)?;
        if floors.len() > 1 {
            writer.out += " </group>\n";
        }
    }

    let mut head = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.8\" \
         orientation=\"orthogonal\" renderorder=\"right-down\" width=\"{width}\" \
         height=\"{height}\" tilewidth=\"{SIDE}\" tileheight=\"{SIDE}\" infinite=\"0\" \
         nextlayerid=\"{}\" nextobjectid=\"{}\">\n",
        writer.layers + 1,
        writer.last_object + 1,
    );
    let sheet = plan.sheet();
    let mut rest = Table::clone(&sheet.overrides);
    let expects: Vec<_> = sheet.expects.values().map(|expect| expect.to_table()).collect();
    if !expects.is_empty() {
        rest.insert("expect".to_owned(), expects.into());
    }
    properties::write(
        &mut head,
        " ",
        table_of([
            (EXPORT_PROPERTY, Some(sheet.format.number().into())),
            (KINDS_PROPERTY, (!writer.objects.is_empty()).then(|| writer.objects.join(" ").into())),
            ("name", sheet.name.clone().map(Value::from)),
        ]),
        rest,
    );
    Ok(head + &writer.out + "</map>\n")
}

/// The property by which a tile gives a square its value in a layer.
pub(crate) fn measure(layer: Layer) -> &'static str {
    if layer == Layer::Heights { "height" } else { "ceiling" }
}

/// Tile ids count from 1: the terrains, the built-in kinds, the heights, the ceilings, and the
/// game's own kinds.
const FIRST_KIND: u32 = 1 + Terrain::ALL.len() as u32;
const FIRST_LENGTH: u32 = FIRST_KIND + Kind::ALL.len() as u32;

struct TmxWriter {
    out: String,
    /// The map's, which every layer has too: Tiled cannot paint outside a layer.
    size: Size,
    /// Their tiles come last of all.
    own_kinds: Vec<Arc<OwnKind>>,
    /// The id of each length's tile, for heights and for ceilings.
    lengths: [BTreeMap<Length, u32>; 2],
    layers: usize,
    /// The kind of each object so far.
    objects: Vec<String>,
    /// The highest id that is given out. The things have the first ones, and the squares of their
    /// fields the rest.
    last_object: usize,
}

/// A tile for every value that a layer could hold, so that there are some to paint with.
fn length_tiles(floors: &[FloorPlan]) -> [BTreeMap<Length, u32>; 2] {
    let mut ids = FIRST_LENGTH..;
    Layer::ALL.map(|layer| {
        let letters = floors.iter().flat_map(|floor| &floor.key.letters).map(|letter| letter.value);
        let all = (0..10)
            .map(Length::metres)
            .chain(letters)
            .chain((layer == Layer::Ceilings).then_some(Length::SKY));
        let mut tiles: BTreeMap<_, _> = all.map(|length| (length, 0)).collect();
        for (tile, id) in tiles.values_mut().zip(&mut ids) {
            *tile = id;
        }
        tiles
    })
}

impl TmxWriter {
    fn next_layer(&mut self) -> usize {
        self.layers += 1;
        self.layers
    }

    fn length_count(&self) -> usize {
        self.lengths.iter().map(BTreeMap::len).sum()
    }

    /// A kind that the rules lack has none.
    fn tile_of(&self, thing: &Thing) -> Option<u32> {
        let Some(tag) = &thing.own else { return Some(FIRST_KIND + thing.kind as u32) };
        let index = self.own_kinds.iter().position(|kind| kind.name == tag.name)?;
        Some(FIRST_LENGTH + (self.length_count() + index) as u32)
    }

    fn write_tileset(&mut self) -> io::Result<()> {
        let theme = Theme::built_in("light", Depth::Full);
        let count =
            Terrain::ALL.len() + Kind::ALL.len() + self.own_kinds.len() + self.length_count();
        self.out += &format!(
            " <tileset firstgid=\"1\" name=\"crawlspace\" tilewidth=\"{SIDE}\" \
             tileheight=\"{SIDE}\" tilecount=\"{count}\" columns=\"0\" \
             objectalignment=\"topleft\">\n"
        );
        let terrains = Terrain::ALL.map(|terrain| {
            (
                None,
                table_of([("terrain", Some(terrain.name().into()))]),
                TilePicture::of_terrain(&theme, terrain),
            )
        });
        let tile = |name: &str, kind, style| {
            (Some(name.to_owned()), Table::new(), TilePicture::of_kind(&theme, kind, style))
        };
        let own = self
            .own_kinds
            .iter()
            .map(|kind| tile(kind.name.as_str(), kind.built_in(), theme.own_sign(kind).1));
        let kinds = Kind::ALL.map(|kind| tile(kind.name(), kind, theme.thing_style(kind)));
        let lengths = Layer::ALL
            .into_iter()
            .zip(&self.lengths)
            .flat_map(|(layer, tiles)| tiles.keys().map(move |length| (layer, *length)));
        let lengths = lengths.map(|(layer, length)| {
            (
                None,
                table_of([(measure(layer), Some(length.in_metres().into()))]),
                TilePicture::of_length(&theme, layer, length),
            )
        });
        for (id, (kind, keys, picture)) in
            terrains.into_iter().chain(kinds).chain(lengths).chain(own).enumerate()
        {
            let class = kind.map(|kind| format!(" type=\"{kind}\"")).unwrap_or_default();
            self.out += &format!("  <tile id=\"{id}\"{class}>\n");
            properties::write(&mut self.out, "   ", keys, Table::new());
            self.out += &format!(
                "   <image format=\"png\" width=\"{SIDE}\" height=\"{SIDE}\"><data \
                 encoding=\"base64\">{}</data></image>\n  </tile>\n",
                BASE64.encode(picture.png()?)
            );
        }
        self.out += " </tileset>\n";
        Ok(())
    }

    fn write_floor(&mut self, floor: FloorPlan) -> io::Result<()> {
        let heading = floor.heading.to_table();
        self.write_layer(
            "map",
            heading,
            &packed(floor, self.size, |cell| 1 + cell.terrain.index() as u32)?,
        );
        for layer in Layer::ALL {
            // A square with the default has no tile.
            let tile = |cell: Cell| {
                floor
                    .key
                    .value(cell.mark(layer))
                    .map_or(0, |length| self.lengths[layer as usize][&length])
            };
            self.write_layer(layer.name(), Table::new(), &packed(floor, self.size, tile)?);
        }
        let id = self.next_layer();
        self.out += &format!(" <objectgroup id=\"{id}\" name=\"things\" draworder=\"index\">\n");
        for (_, thing) in floor.plan.sheet().things_on(floor.handle) {
            self.write_thing(floor.plan.sheet(), thing);
        }
        self.out += " </objectgroup>\n";
        Ok(())
    }

    fn write_layer(&mut self, name: &str, keys: Table, tiles: &str) {
        let id = self.next_layer();
        let size = self.size;
        self.out += &format!(
            " <layer id=\"{id}\" name=\"{name}\" width=\"{}\" height=\"{}\">\n",
            size.width, size.height
        );
        properties::write(&mut self.out, "  ", keys, Table::new());
        self.out += &format!(
            "  <data encoding=\"base64\" compression=\"zlib\">{tiles}</data>\n </layer>\n"
        );
    }

    fn write_thing(&mut self, sheet: &Sheet, thing: &Thing) {
        let kind = thing.kind_name().replace(char::is_whitespace, "_");
        let pixels = |squares: i32| i64::from(squares) * SIDE as i64;
        let at = thing.at;
        let size = thing.rect().size();
        let name = thing
            .id
            .as_ref()
            .map(|id| format!(" name=\"{}\"", xml::escape(id.as_str())))
            .unwrap_or_default();
        let tile = self
            .tile_of(thing)
            .filter(|_| thing.size.is_none())
            .map(|gid| format!(" gid=\"{gid}\""))
            .unwrap_or_default();
        self.objects.push(kind.clone());
        self.out += &format!(
            "  <object id=\"{}\"{name} type=\"{}\"{tile} x=\"{}\" y=\"{}\" width=\"{}\" \
             height=\"{}\">\n",
            self.objects.len(),
            xml::escape(&kind),
            pixels(at.x),
            pixels(at.y),
            pixels(size.width),
            pixels(size.height),
        );
        let mut keys = Table::new();
        let is_own_property = |(key, value): (&String, &Value)| {
            properties::is_plain(key, value) && sheet.field(thing, key).is_none()
        };
        for field in thing
            .kind
            .fields()
            .filter(|field| !matches!(field, Field::Id | Field::At | Field::Size))
        {
            match field.get(thing) {
                // It must come back the same where the rules are not known, so only its fields are
                // properties of their own.
                Some(value) if thing.own.is_some() => {
                    _ = keys.insert(field.name().to_owned(), value)
                }
                // The game's own data is easier to edit as properties of its own, if all of it can
                // be.
                Some(Value::Table(props)) if props.iter().all(is_own_property) => {
                    keys.extend(props)
                }
                value => {
                    keys.extend(value.map(|value| (field.name().to_owned(), with_commas(value))))
                }
            }
        }
        let (mut fields, rest): (Table, Table) =
            thing.unknown.clone().into_iter().partition(|(key, _)| thing.own_field(key).is_some());
        let mut links = Vec::new();
        let mut drawings = String::new();
        for squares in FieldSquares::of(thing) {
            self.last_object += 1;
            fields.remove(&squares.field.name);
            links.push((squares.field.name.as_str(), self.last_object));
            squares.write(self.last_object, &mut drawings);
        }
        properties::write_with_links(
            &mut self.out,
            "   ",
            keys.into_iter().chain(fields).collect(),
            rest,
            &links,
        );
        self.out += "  </object>\n";
        self.out += &drawings;
    }
}

/// A list of names as one text, unless that would not read back.
fn with_commas(value: Value) -> Value {
    let name = |item: &Value| {
        item.as_str().filter(|name| !name.is_empty() && !name.contains(',')).map(str::to_owned)
    };
    let names =
        value.as_array().and_then(|items| items.iter().map(name).collect::<Option<Vec<_>>>());
    let joined = names.map(|names| Value::from(names.join(", ")));
    joined.filter(|text| properties::is_plain("list", text)).unwrap_or(value)
}

/// A layer of `size` tiles, which is empty beyond the floor.
fn packed(floor: FloorPlan, size: Size, tile: impl Fn(Cell) -> u32) -> io::Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for y in 0..size.height {
        let cells = (y < floor.size().height).then(|| floor.grid.row(y)).into_iter().flatten();
        let mut row: Vec<_> = cells.map(|cell| tile(cell).to_le_bytes()).collect();
        row.resize(size.width as usize, [0; 4]);
        packer.write_all(row.as_flattened())?;
    }
    Ok(BASE64.encode(packer.finish()?))
}

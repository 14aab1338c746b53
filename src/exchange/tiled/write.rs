//! Writes a sheet as one TMX file, with its tiles' pictures inside it.
//!
//! A floor is three tile layers (`map`, `heights`, `ceilings`) and a layer of `things`. If any floor
//! has thin walls, each also has a tile layer of `walls`.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use toml::{Table, Value};

use super::field_squares::FieldSquares;
use super::palette::Palette;
use super::pictures::SIDE;
use super::{EXPORT_PROPERTY, KINDS_PROPERTY, LOGIC_PROPERTY, keys, properties};
use crate::exchange::xml;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::value::table_of;
use crate::sheet::{Cell, Field, Kind, Layer, Name, Sheet, SheetFormat, Size, Thing, Walls};

pub(crate) fn write(plan: &Plan, floors: &[FloorPlan]) -> io::Result<String> {
    let sizes = floors.iter().map(|floor| floor.size());
    let (width, height) = sizes
        .fold((1, 1), |(width, height), size| (size.width.max(width), size.height.max(height)));

    let logic = logic_kinds(plan);
    let mut writer = TmxWriter {
        out: String::new(),
        size: Size::new(width, height),
        palette: Palette::new(plan.rules(), floors, &logic),
        has_walls: floors.iter().any(|floor| has_walls(*floor)),
        layers: 0,
        objects: Vec::new(),
        last_object: floors.iter().map(|floor| plan.sheet().things_on(floor.handle).count()).sum(),
    };
    writer.palette.write(&mut writer.out)?;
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
    let logic: Vec<_> = logic.into_iter().map(Kind::name).collect();
    let logic = if logic.is_empty() { "none".to_owned() } else { logic.join(" ") };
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
            (LOGIC_PROPERTY, Some(logic.into())),
            ("name", sheet.name.clone().map(Value::from)),
        ]),
        rest,
    );
    Ok(head + &writer.out + "</map>\n")
}

/// The kinds that a game's own could hide, less those whose names the rules or the sheet use so.
fn logic_kinds(plan: &Plan) -> Vec<Kind> {
    let mut kinds = Vec::from(Kind::ALL);
    kinds.retain(|kind| SheetFormat::lets_own_kind_hide(*kind));
    kinds.retain(|kind| !plan.rules().kinds.contains_key(&Name::new(kind.name())));
    for thing in plan.sheet().things.values().filter(|thing| thing.own.is_some()) {
        kinds.retain(|kind| kind.name() != thing.kind_name());
    }
    kinds
}

struct TmxWriter {
    out: String,
    /// The map's, which every layer has too: Tiled cannot paint outside a layer.
    size: Size,
    palette: Palette,
    /// Whether each floor has a `walls` layer.
    has_walls: bool,
    layers: usize,
    /// The kind of each object so far.
    objects: Vec<String>,
    /// The highest id that is given out. The things have the first ones, and the squares of their
    /// fields the rest.
    last_object: usize,
}

impl TmxWriter {
    fn next_layer(&mut self) -> usize {
        self.layers += 1;
        self.layers
    }

    fn write_floor(&mut self, floor: FloorPlan) -> io::Result<()> {
        let heading = floor.heading.to_table();
        self.write_layer(
            "map",
            heading,
            &packed(floor, self.size, |cell| self.palette.of_terrain(cell.terrain))?,
        );
        for layer in Layer::ALL {
            // A square with the default has no tile.
            let tile = |cell: Cell| {
                floor
                    .key
                    .value(cell.mark(layer))
                    .map_or(0, |length| self.palette.of_length(layer, length))
            };
            self.write_layer(layer.name(), Table::new(), &packed(floor, self.size, tile)?);
        }
        if self.has_walls {
            let tiles = packed(floor, self.size, |cell| self.palette.of_walls(cell.walls))?;
            self.write_layer(Walls::KEY, Table::new(), &tiles);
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
            .palette
            .of_thing(thing)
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
            properties::is_plain(key, value) && keys::field_of(sheet.format, thing, key).is_none()
        };
        // The object itself gives the first three, and its tile gives its side.
        let is_given =
            |field: &Field| matches!(field, Field::Id | Field::At | Field::Size | Field::Side);
        for field in thing.fields().filter(|field| !is_given(field)) {
            match field.get(thing) {
                // It must come back the same where the rules are not known, so only its fields are
                // properties of their own.
                Some(value) if thing.own.is_some() => {
                    _ = keys.insert(field.name().to_owned(), value)
                }
                Some(table) if field == Field::Release => {
                    keys.extend(release_properties(thing, table))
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

fn has_walls(floor: FloorPlan) -> bool {
    let mut runs = (0..floor.size().height).flat_map(|y| floor.floor.grid.runs(y));
    floor.grid.may_have_walls() && runs.any(|(_, cell)| cell.walls != Walls::NONE)
}

/// A text for each list of a thing's `release`. If one would not read back, it is the whole table.
fn release_properties(thing: &Thing, whole: Value) -> Table {
    let lists = keys::release_lists().map(|list| (list.name(), list.get(thing).map(with_commas)));
    let lists = table_of(lists);
    if lists.values().all(Value::is_str) {
        lists
    } else {
        table_of([(Field::Release.name(), Some(whole))])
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

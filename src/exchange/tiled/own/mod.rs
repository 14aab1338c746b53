//! A map that we wrote, perhaps edited in Tiled since. Its tiles and objects say just what they
//! are.

mod floors;
mod lines;
mod objects;
mod squares;
mod things;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::field_squares::DrawnSquares;
use super::layers::LeafLayer;
use super::properties::{Properties, TOML_PROPERTY, scalars};
use super::walls::WallRules;
use super::{EXPORT_PROPERTY, KINDS_PROPERTY, LOGIC_PROPERTY, TiledSource, inventory, tiles};
use crate::edit::Draft;
use crate::exchange::ImportOptions;
use crate::exchange::importing::{Fate, ImportError, Legend, Report, SheetBuilder};
use crate::sheet::{
    Floor, Heading, Kind, Offset, Rect, RuleSource, Rules, Sheet, SheetFormat, Size, Thing,
    UnknownFormat, limits, value, words,
};
use crate::text;
use floors::FloorLayers;
use things::{Export, OwnThing};

/// Each object is looked up among them, so a map must not be able to name any number.
const MOST_KINDS: usize = 1_000;
const HEADING_KEYS: [&str; 3] = ["name", "storey", "ceiling"];

struct OwnMapReader<'a> {
    source: TiledSource<'a>,
    legend: Legend<'a>,
    walls: WallRules,
    /// What [`KINDS_PROPERTY`] lists.
    exported_kinds: Vec<&'a str>,
    /// The format that the map was exported in.
    format: SheetFormat,
    /// The objects that others refer to.
    targets: FxHashSet<u32>,
    things: Vec<OwnThing<'a>>,
    /// The objects that draw the squares of a field, by their ids.
    drawn_squares: FxHashMap<u32, DrawnSquares>,
    /// Those of the floor being read, each with its object's id.
    stretched_doors: Vec<(u32, Thing)>,
    builder: &'a mut SheetBuilder,
}

pub(crate) fn read<'a>(
    source: TiledSource<'a>,
    leaves: &[LeafLayer<'a>],
    options: &'a ImportOptions,
    builder: &'a mut SheetBuilder,
) -> Result<(), ImportError> {
    let map = source.map;
    builder.sheet = sheet_without_floors(&map.properties, &mut builder.report)?;
    let format = builder.sheet.format;
    let leaves = &floors::without_backups(leaves, &mut builder.report);
    let floors = floors::split(source, leaves, &mut builder.report)?;
    let declared = tiles::declared_area(map, leaves)?;
    // All floors move alike, so that what is below a pit stays below it.
    let shift = tiles::shift_onto_floor(
        floors.iter().filter_map(|floor| floor.painted).chain(declared).reduce(Rect::union),
    );
    let kinds = map.properties.get(KINDS_PROPERTY).map_or("", |kinds| kinds.text.as_str());
    // The game's own kinds come back as they went, whether or not the rules here define them.
    builder.kinds.define(
        &Rules::built_in()
            .overridden(&builder.sheet.overrides, RuleSource::Sheet)
            .unwrap_or_default(),
    );
    let logic = map.properties.get(LOGIC_PROPERTY).map(|kinds| kinds.text.as_str());
    for kind in Kind::ALL {
        if logic.unwrap_or_default().split_whitespace().any(|name| name == kind.name()) {
            builder.kinds.admit(kind);
        }
    }
    let own_kinds = kinds.split_whitespace().filter(|kind| builder.kinds.built_in(kind).is_none());
    let own_kinds: BTreeSet<_> = own_kinds.take(limits::THINGS).collect();
    for kind in own_kinds.into_iter().take(MOST_KINDS) {
        builder.kinds.add(kind);
    }
    let properties = leaves
        .iter()
        .flat_map(|leaf| &leaf.layer.objects)
        .flat_map(|object| scalars(object.properties.iter()));
    let mut reader = OwnMapReader {
        source,
        legend: Legend::new(&options.legend),
        walls: source.given_walls(&options.walls, leaves, builder)?,
        exported_kinds: kinds.split_whitespace().take(limits::THINGS).collect(),
        format,
        targets: properties.filter_map(|property| property.target()).collect(),
        things: Vec::new(),
        drawn_squares: FxHashMap::default(),
        stretched_doors: Vec::new(),
        builder,
    };
    inventory::settle_wall_marks(source, &reader.walls, &mut reader.builder.report.ledger);
    // Every layer is as large as the largest floor, so among several floors each ends where its
    // tiles do.
    let whole_map = declared.filter(|_| floors.len() == 1 && !map.infinite);
    for (number, layers) in (1..).zip(&floors) {
        let area = layers.painted.into_iter().chain(whole_map).reduce(Rect::union);
        reader.read_floor(layers, tiles::floor_size(map, area, shift)?, shift)?;
        match shift + -layers.origin {
            Offset { x: 0, y: 0 } => {}
            by if floors.len() == 1 => reader.builder.report.note_shift(by),
            Offset { x, y } => reader
                .builder
                .report
                .note(format!("The source's 0,0 is {x},{y} on floor {number}.")),
        }
    }

    let OwnMapReader { things, drawn_squares, exported_kinds, legend, builder, .. } = reader;
    let export = Export { things: exported_kinds.len(), format, knows_logic: logic.is_some() };
    things::add_all(things, &drawn_squares, export, shift, builder)?;
    legend.report_unused(&mut builder.report);
    if builder.sheet.format > format {
        keep_unknown_keys_inert(&mut builder.sheet)?;
    }
    Ok(())
}

impl<'a> OwnMapReader<'a> {
    fn read_floor(
        &mut self,
        layers: &FloorLayers<'a>,
        size: Size,
        shift: Offset,
    ) -> Result<(), ImportError> {
        self.builder.check_floor_limits(size)?;
        let mut floor =
            Floor { heading: heading(layers, &mut self.builder.report)?, ..Floor::new(size) };
        if let Some(empty) = self.legend.lookup("empty") {
            for y in 0..size.height {
                floor.grid.fill(y, 0..size.width, empty.terrain().into());
            }
        }
        for (index, leaf) in layers.leaves.iter().map(|leaf| leaf.shifted(shift)).enumerate() {
            self.read_tiles(&leaf, index == layers.base, &mut floor)?;
            for object in &leaf.layer.objects {
                let resolved = self.source.objects.resolve(object, &leaf, self.builder)?;
                self.read_object(resolved, &leaf, &mut floor)?;
            }
        }
        self.report_shortened_doors(&floor);
        self.builder.add_floor(floor);
        Ok(())
    }
}

/// After a tile or an object has raised the format, moves into `props` each unknown key that would gain a
/// meaning.
fn keep_unknown_keys_inert(sheet: &mut Sheet) -> Result<(), ImportError> {
    let keys: Vec<_> = sheet.things.keys().copied().collect();
    // A draft does so for every thing that it writes.
    Draft::build(sheet, |draft| {
        keys.into_iter().try_for_each(|key| draft.change_thing(key, |_| {}))
    })?;
    Ok(())
}

/// Reads the sheet's format, name, rules and expectations from the map's properties, using the
/// normal sheet reader.
fn sheet_without_floors(
    properties: &Properties,
    report: &mut Report,
) -> Result<Sheet, ImportError> {
    let written = properties.get(EXPORT_PROPERTY).map_or("", |format| format.text.trim());
    let format = match written.parse().map(SheetFormat::numbered) {
        Ok(Ok(format)) => format,
        Ok(Err(UnknownFormat::TooNew(_))) => {
            return Err(format!(
                "it was written by a newer crawlspace; this one reads up to format {}",
                SheetFormat::NEWEST
            )
            .into());
        }
        Ok(Err(UnknownFormat::BelowOne)) | Err(_) => {
            return Err(format!(
                "its `{EXPORT_PROPERTY}` property must be a sheet's format, such as 1, not {}",
                words::quoted(written)
            )
            .into());
        }
    };
    let rest = properties.get(TOML_PROPERTY).map_or("", |rest| rest.text.as_str());
    let baseline =
        text::read(format!("format = {format}\n{rest}\n[[floor]]\nmap = '#'\n").into_bytes());
    let sheet = baseline
        .map_err(|error| format!("the map's `{TOML_PROPERTY}` property: {}", error.cause))?
        .sheet()
        .clone();
    let name = properties.get("name").map(|name| name.text.clone()).or(sheet.name);
    let owner = inventory::map_owner();
    for known in [EXPORT_PROPERTY, KINDS_PROPERTY, LOGIC_PROPERTY, TOML_PROPERTY, "name"] {
        if properties.get(known).is_some() {
            report.ledger.fields.settle(&owner, known, Fate::Kept);
        }
    }
    for key in sheet.unknown.keys() {
        report.ledger.fields.list(&owner, &format!("{TOML_PROPERTY}.{key}"));
    }
    Ok(Sheet {
        format,
        name,
        overrides: sheet.overrides,
        expects: sheet.expects,
        ..Sheet::default()
    })
}

/// From the properties of a floor's group and of its layers.
fn heading(layers: &FloorLayers, report: &mut Report) -> Result<Heading, ImportError> {
    let group = layers.leaves[layers.base].groups.last().copied();
    // The last has its way, and a layer that was copied from another floor has that floor's name.
    let owners = layers
        .leaves
        .iter()
        .chain([&layers.leaves[layers.base]])
        .map(|leaf| leaf.layer)
        .chain(group);
    let (mut keys, rest) =
        things::tables(owners.flat_map(|layer| layer.properties.iter()), &mut |_| None)?;
    for layer in layers.leaves.iter().map(|leaf| leaf.layer).chain(group) {
        for known in HEADING_KEYS.into_iter().chain([TOML_PROPERTY]) {
            if layer.properties.get(known).is_some() {
                report.ledger.fields.settle(&inventory::layer_owner(layer), known, Fate::Kept);
            }
        }
    }
    for key in rest.keys().filter(|key| !HEADING_KEYS.contains(&key.as_str())) {
        let owner = inventory::layer_owner(layers.leaves[layers.base].layer);
        report.ledger.fields.list(&owner, &format!("{TOML_PROPERTY}.{key}"));
    }
    keys.extend(rest);
    let mut number = |key| keys.remove(key).map(|value| things::typed(&value).unwrap_or(value));
    Ok(Heading {
        storey: number("storey").as_ref().map(value::storey).transpose()?,
        ceiling: number("ceiling").as_ref().map(value::ceiling).transpose()?,
        name: keys.remove("name").as_ref().map(value::text).transpose()?.map(str::to_owned),
    })
}

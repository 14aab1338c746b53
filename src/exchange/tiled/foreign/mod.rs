//! A map made for another game, whose layers, tiles and objects are read by their names.

mod objects;
mod squares;
mod things;

use rustc_hash::FxHashSet;

use super::layers::{LeafLayer, report_hidden};
use super::walls::{WallCandidates, WallRules};
use super::{TiledSource, inventory, tiles};
use crate::exchange::ImportOptions;
use crate::exchange::importing::{FloorCanvas, ImportError, Legend, SheetBuilder};
use crate::sheet::Rect;

struct ForeignMapReader<'a> {
    source: TiledSource<'a>,
    walls: WallRules,
    walls_are_given: bool,
    legend: Legend<'a>,
    canvas: FloorCanvas,
    builder: &'a mut SheetBuilder,
}

pub(crate) fn read(
    source: TiledSource,
    leaves: &[LeafLayer],
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let TiledSource { map, tilesets, .. } = source;
    let mut area = tiles::declared_area(map, leaves)?;
    builder.check_floor_limits(tiles::floor_size(map, area, tiles::shift_onto_floor(area))?)?;
    // Only what the map uses can be its walls. A tileset is often shared, and marks tiles that this
    // map lacks.
    let mut candidates = WallCandidates::default();
    let mut seen = FxHashSet::default();
    let mut hidden = Vec::new();
    for leaf in leaves {
        let painted = tiles::painted_area(map, leaf, |id| {
            if seen.len() < tiles::MAX_CACHED && seen.insert(id) {
                candidates.add_tile(id, tilesets);
            }
        })?;
        area = area.into_iter().chain(painted).reduce(Rect::union);
        if painted.is_some() || !leaf.layer.objects.is_empty() {
            candidates.add_layer(leaf);
            if !leaf.is_visible() {
                hidden.push(leaf.layer.name.as_str());
            }
        }
    }
    let walls_are_given = !options.walls.is_empty();
    let walls = if walls_are_given {
        source.given_walls(&options.walls, leaves, builder)?
    } else {
        candidates.guess()
    };
    let guessed_walls = walls.describe().filter(|_| !walls_are_given);

    inventory::settle_wall_marks(source, &walls, &mut builder.report.ledger);

    let shift = tiles::shift_onto_floor(area);
    let size = tiles::floor_size(map, area, shift)?;
    let canvas = builder.canvas(size.width.into(), size.height.into())?;
    let legend = Legend::new(&options.legend);
    let mut reader = ForeignMapReader { source, walls, walls_are_given, legend, canvas, builder };
    let leaves: Vec<_> = leaves.iter().map(|leaf| leaf.shifted(shift)).collect();
    let mut top_water = None;
    for (index, leaf) in leaves.iter().enumerate() {
        top_water = reader.read_tiles(leaf)?.then_some(index).or(top_water);
    }
    let waiting = reader.read_objects(&leaves, top_water)?;

    let ForeignMapReader { canvas, legend, walls, builder, .. } = reader;
    let has_walls = canvas.has_rock() || !waiting.thin_walls.is_empty();
    let report = &mut builder.report;
    match guessed_walls {
        Some(walls) if has_walls => {
            report.note(format!("Guessed that the walls are {walls}; --walls overrides."))
        }
        _ if has_walls || walls_are_given => {}
        _ => report.note(
            "Found no tile property or layer that marks walls, so no tile is one; --walls names them.".to_owned(),
        ),
    }
    let empty = legend.empty(&canvas, report);
    let mut floor = canvas.into_floor(empty);
    things::add_thin_walls(source, &waiting.thin_walls, &legend, &walls, &mut floor, builder)?;
    things::add_things(source, &waiting.things, &floor, builder)?;

    let report = &mut builder.report;
    legend.report_unused(report);
    report.note_shift(shift);
    report_hidden(hidden, report);
    let hidden = leaves
        .iter()
        .flat_map(|leaf| &leaf.layer.objects)
        .filter(|object| object.visible == Some(false));
    report.note_count(hidden.count(), "hidden object", |objects| {
        format!("Read {objects} like any other.")
    });
    report.leave_out(tilesets.terrain_brushes(), "terrain set");
    builder.add_floor(floor);
    Ok(())
}

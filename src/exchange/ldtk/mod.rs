//! LDtk projects. Each level is a floor, its IntGrid layers are the squares, and its entities are the things.

mod borders;
mod entities;
mod model;
mod values;

use std::path::Path;

use super::ImportOptions;
use super::importing::{FloorCanvas, Legend, Loader, Meaning, PendingThing, SheetBuilder, square_at, squares_under};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Square, words};
use borders::PlacedLevel;
use model::{LdtkLayer, LdtkLevel, LdtkProject, LdtkWorld};
use values::ValueMeanings;

pub fn read(
    text: &str,
    loader: &mut Loader,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    let project: LdtkProject = loader.json(text)?;
    let mut worlds = project.worlds.unwrap_or_default();
    let levels = match project.levels {
        None if worlds.is_empty() => vec![loader.json(text)?],
        levels => levels.unwrap_or_default(),
    };
    worlds.insert(0, LdtkWorld { levels: levels.into(), world_layout: project.world_layout });
    if worlds.iter().map(|world| world.levels.len()).sum::<usize>() > limits::FLOORS {
        return Err(Limit::Floors.into());
    }
    for level in worlds.iter_mut().flat_map(|world| &mut world.levels) {
        if let (None, Some(path)) = (&level.layer_instances, level.external_rel_path.take()) {
            *level = loader.open("level", Path::new(&path), Loader::json)?;
        }
    }

    let levels = || worlds.iter().flat_map(|world| &world.levels);
    let layers = || levels().flat_map(layers_of);
    let legend = Legend::new(&options.legend);
    let values = ValueMeanings::read(&project.defs, layers(), &options.walls, &legend, &mut builder.report)?;
    let keys = entities::keys(layers());
    for world in &worlds {
        let mut placed = Vec::new();
        for level in &world.levels {
            let within = |cause| format!("level {}: {cause}", words::quoted(&level.identifier));
            let (canvas, square) = paint(level, &values, builder).map_err(within)?;
            for layer in layers_of(level) {
                entities::place(layer, square, &keys, &legend, &canvas, builder).map_err(within)?;
            }
            builder.report.leave_out(level.field_instances.len(), "level field");
            let empty = legend.empty(&canvas, &mut builder.report);
            placed.push(PlacedLevel { level, square, floor: canvas.floor.handle });
            builder.add_floor(canvas.into_floor(empty));
        }
        if matches!(world.world_layout.as_deref(), Some("GridVania" | "Free")) {
            borders::join(&placed, builder)?;
        }
    }
    legend.report_unused(&mut builder.report);
    Ok(())
}

fn layers_of(level: &LdtkLevel) -> &[LdtkLayer] {
    level.layer_instances.as_deref().unwrap_or_default()
}

/// A level's squares, and how many pixels make one: the finest grid that holds walls.
fn paint(level: &LdtkLevel, values: &ValueMeanings, builder: &mut SheetBuilder) -> Result<(FloorCanvas, u32), String> {
    let layers = layers_of(level);
    let finest = layers.iter().min_by_key(|layer| (!values.has_walls(layer), !layer.is_int_grid(), layer.grid_size));
    let square = finest.ok_or("it has no layers")?.grid_size.get();
    let mut canvas = builder.canvas(level.px_wid.div_ceil(square).into(), level.px_hei.div_ceil(square).into())?;
    canvas.floor.heading.name = Some(level.identifier.clone());
    for layer in layers {
        if layer.is_int_grid() {
            paint_int_grid(layer, square, values, &mut canvas, builder)?;
        } else if let Some(meaning) = values.meaning(layer, values::ANY_TILE) {
            let side = f64::from(layer.grid_size.get());
            for [x, y] in layer.grid_tiles.iter().map(|tile| tile.px) {
                let area =
                    squares_under(layer.in_squares([x, y], square), layer.in_squares([x + side, y + side], square));
                builder.count_squares_read(canvas.area_within(area))?;
                canvas.fill(area, meaning.terrain());
            }
        } else {
            builder.report.leave_out(usize::from(layer.type_name != "Entities"), "picture layer");
        }
    }
    Ok((canvas, square))
}

/// Each square takes the value under its centre, so layers may differ in grid size.
fn paint_int_grid(
    layer: &LdtkLayer,
    square: u32,
    values: &ValueMeanings,
    canvas: &mut FloorCanvas,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    let LdtkLayer { width, height, int_grid_csv: cells, .. } = layer;
    if cells.len() as u64 != u64::from(*width) * u64::from(*height) {
        let name = words::quoted(&layer.name);
        return Err(format!("the `intGridCsv` of layer {name} has {} values for {width}x{height} cells", cells.len()));
    }
    builder.count_squares_read(canvas.floor.size().area())?;
    let meanings = values.of_layer(layer);
    let cell_under = |at: Square| {
        let [x, y] = [(at.x, layer.offset_x), (at.y, layer.offset_y)].map(|(at, offset)| {
            ((f64::from(at) + 0.5) * f64::from(square) - f64::from(offset)) / f64::from(layer.grid_size.get())
        });
        let cell = square_at(x, y);
        let is_inside = (cell.x as u32) < *width && (cell.y as u32) < *height;
        is_inside.then(|| cells[cell.y as usize * *width as usize + cell.x as usize])
    };
    for at in canvas.floor.bounds().squares() {
        let Some(meaning) = cell_under(at).and_then(|value| meanings?.get(&value)) else { continue };
        // A thing leaves its square unpainted, so it does not affect the guess about unpainted squares.
        match meaning {
            Meaning::Square(terrain) => canvas.paint(at, *terrain),
            Meaning::Thing(kind) => builder.add_thing(PendingThing::new(*kind, canvas.place(at)))?,
        }
    }
    Ok(())
}

//! Paints an LDtk level's IntGrids and tiles.

use rustc_hash::FxHashSet;

use super::model::{LdtkLayer, LdtkLevel};
use super::used::{LayerValue, TileTags};
use super::values::ValueMeanings;
use crate::exchange::importing::{
    Became, FloorCanvas, ImportError, LayerRef, Meaning, PendingThing, SheetBuilder, ThingSource,
    square_at, squares_under,
};
use crate::sheet::{Square, Terrain, words};

/// A level's squares, and how many pixels make one: the finest grid that holds walls.
pub(crate) fn paint(
    level: &LdtkLevel,
    values: &ValueMeanings,
    tags: &TileTags,
    builder: &mut SheetBuilder,
) -> Result<(FloorCanvas, u32), ImportError> {
    let layers = level.layers();
    let finest = layers
        .iter()
        .min_by_key(|layer| (!values.has_walls(layer), !layer.is_int_grid(), layer.grid_size));
    let square = finest.ok_or("it has no layers")?.grid_size.get();
    let mut canvas = builder
        .canvas(level.px_wid.div_ceil(square).into(), level.px_hei.div_ceil(square).into())?;
    canvas.floor.heading.name = Some(level.identifier.clone());
    // LDtk lists them from the top down.
    for layer in layers.iter().rev() {
        let account = builder.report.ledger.layers.named(&layer.name);
        let mut painter = LayerPainter {
            layer,
            account,
            square,
            values,
            canvas: &mut canvas,
            builder,
            dropped: 0,
        };
        if layer.is_int_grid() {
            painter.paint_int_grid()?;
        }
        painter.paint_tiles(tags)?;
        let dropped = painter.dropped;
        if values.of_layer(layer).is_some() && layer.has_drawing() {
            builder.report.ledger.layers.settle_drawing(account, dropped);
        }
    }
    Ok((canvas, square))
}

struct LayerPainter<'a> {
    layer: &'a LdtkLayer,
    account: LayerRef,
    /// In pixels.
    square: u32,
    values: &'a ValueMeanings<'a>,
    canvas: &'a mut FloorCanvas,
    builder: &'a mut SheetBuilder,
    /// The cells and tiles that have no meaning.
    dropped: usize,
}

impl LayerPainter<'_> {
    /// Each square takes the value under its centre, so layers may differ in grid size.
    fn paint_int_grid(&mut self) -> Result<(), ImportError> {
        let layer = self.layer;
        let square = self.square;
        let LdtkLayer { width, height, int_grid_csv: cells, .. } = layer;
        if cells.is_empty() && layer.int_grid.is_some() {
            return Err(
                "it was saved by LDtk 0.7 or earlier; open it in a newer LDtk and save it".into()
            );
        }
        if cells.len() as u64 != u64::from(*width) * u64::from(*height) {
            let name = words::quoted(&layer.name);
            return Err(format!(
                "the `intGridCsv` of layer {name} has {} values for {width}x{height} cells",
                cells.len()
            )
            .into());
        }
        self.builder.count_squares_read(self.canvas.floor.size().area())?;
        let Some(meanings) = self.values.of_layer(layer) else { return Ok(()) };
        self.dropped += cells
            .iter()
            .filter(|cell| **cell != 0 && !meanings.contains_key(&LayerValue::Number(**cell)))
            .count();
        let cell_under = |at: Square| {
            let [x, y] = [(at.x, layer.offset_x), (at.y, layer.offset_y)].map(|(at, offset)| {
                ((f64::from(at) + 0.5) * f64::from(square) - f64::from(offset))
                    / f64::from(layer.grid_size.get())
            });
            let cell = square_at(x, y);
            let is_inside = (cell.x as u32) < *width && (cell.y as u32) < *height;
            is_inside.then(|| cell.y as usize * *width as usize + cell.x as usize)
        };
        let mut cells_with_things = FxHashSet::default();
        for at in self.canvas.floor.bounds().squares() {
            let Some(cell) = cell_under(at) else { continue };
            let Some(meaning) = meanings.get(&LayerValue::Number(cells[cell])) else { continue };
            self.put(*meaning, at, meaning.kind().is_some() && cells_with_things.insert(cell))?;
        }
        Ok(())
    }

    /// A tile means what its tags do, or else what its layer does.
    fn paint_tiles(&mut self, tags: &TileTags) -> Result<(), ImportError> {
        let layer = self.layer;
        let Some(meanings) = self.values.of_layer(layer) else { return Ok(()) };
        // Where tags pick the walls out of a layer, its other tiles are the floor.
        let is_ground = !layer.is_int_grid() && self.values.has_walls(layer);
        let untagged = meanings.get(&LayerValue::AnyTile).copied();
        let side = f64::from(layer.grid_size.get());
        for tile in layer.tiles() {
            // A door or water is often tagged as solid too.
            let tagged = tags.get(layer, tile).filter_map(|tag| meanings.get(&tag).copied());
            let tagged = tagged
                .min_by_key(|meaning| (*meaning == Meaning::FLOOR, *meaning == Meaning::ROCK));
            let meaning = tagged.or(untagged);
            if meaning.is_none() && !is_ground {
                // An IntGrid's tiles only picture its cells.
                self.dropped += usize::from(!layer.is_int_grid());
                continue;
            }
            let [x, y] = tile.px;
            let area = squares_under(
                layer.in_squares([x, y], self.square),
                layer.in_squares([x + side, y + side], self.square),
            );
            self.builder.count_squares_read(self.canvas.area_within(area))?;
            let Some(meaning) = meaning else {
                self.canvas.fill(area, Terrain::Floor);
                self.builder.report.ledger.layers.add(
                    self.account,
                    Became::FloorByDefault,
                    self.canvas.area_within(area),
                );
                continue;
            };
            for (index, at) in self.canvas.squares_within(area).enumerate() {
                self.put(meaning, at, index == 0)?;
            }
        }
        Ok(())
    }

    /// A cell may be larger than a square. A chest is then on its first square only, but a door is
    /// on them all.
    fn put(
        &mut self,
        meaning: Meaning,
        at: Square,
        is_first_of_cell: bool,
    ) -> Result<(), ImportError> {
        if meaning.kind().is_some() {
            self.canvas.keep_open(at);
        }
        match meaning {
            Meaning::Square(terrain) => {
                self.canvas.cover(at, terrain);
                self.builder.report.ledger.layers.add(self.account, Became::Square(terrain), 1);
            }
            _ if let Some(kind) = meaning
                .kind()
                .filter(|it| is_first_of_cell || it.is_barrier() || it.is_obstacle()) =>
            {
                self.builder.add_thing(PendingThing {
                    own: meaning.own(),
                    source: ThingSource::on_layer(Some(self.account)),
                    ..PendingThing::tile(kind, "", self.canvas.place(at))
                })?;
            }
            _ => {}
        }
        Ok(())
    }
}

//! How a rectangle of a floor looks, with what is written across its squares.

use super::{Glyph, Moment, Style, Theme, Tile};
use crate::plan::FloorPlan;
use crate::sheet::{Cell, Rect, Square};

/// A tile for each square of a rectangle.
pub(crate) struct Tiles {
    pub area: Rect,
    /// In reading order.
    pub tiles: Vec<Tile>,
    /// For each square, whether text may go on it: nothing is drawn there but its terrain.
    pub is_blank: Vec<bool>,
}

impl Tiles {
    /// Stands in the column that the wide character before it spills into.
    pub(crate) const SPILL: char = '\0';

    /// The squares with their things and their heights.
    pub(crate) fn new(theme: &Theme, moment: Moment, floor: FloorPlan, area: Rect) -> Self {
        Self::with(theme, moment, floor, area, false, true).walled(theme, moment, floor)
    }

    /// The same, with nothing written across them.
    pub(crate) fn bare(theme: &Theme, moment: Moment, floor: FloorPlan, area: Rect) -> Self {
        Self::unwalled(theme, moment, floor, area, false).walled(theme, moment, floor)
    }

    /// The squares with their things, and if asked their heights and the names of the rooms. The
    /// caller adds the thin walls, once it has drawn its own marks.
    pub(crate) fn unwalled(
        theme: &Theme,
        moment: Moment,
        floor: FloorPlan,
        area: Rect,
        has_text: bool,
    ) -> Self {
        Self::with(theme, moment, floor, area, has_text, has_text)
    }

    fn walled(mut self, theme: &Theme, moment: Moment, floor: FloorPlan) -> Self {
        for (square, tile) in self.area.squares().zip(&mut self.tiles) {
            theme.add_walls(tile, 0, moment, floor, square);
        }
        self
    }

    fn with(
        theme: &Theme,
        moment: Moment,
        floor: FloorPlan,
        area: Rect,
        has_names: bool,
        has_heights: bool,
    ) -> Self {
        let round = area.widened(1);
        let cells: Vec<Cell> = round.squares().map(|square| floor.grid.get(square)).collect();
        let width = round.size().width;
        let cell_at = |square: Square| {
            cells[((square.y - round.first.y) * width + square.x - round.first.x) as usize]
        };
        let count = area.size().area();
        let mut tiles =
            Self { area, tiles: Vec::with_capacity(count), is_blank: Vec::with_capacity(count) };
        let has_strays = floor.things_in(area).any(|(_, thing)| !floor.contains(thing.at));
        for square in area.squares() {
            let ground = theme.ground_tile(floor, square, cell_at);
            let is_bare = floor.is_bare(square) || !(has_strays || floor.contains(square));
            let tile =
                if is_bare { ground } else { theme.with_things(ground, moment, floor, square) };
            let terrain = cell_at(square).terrain;
            let plain = [theme.glyph(Glyph::terrain(terrain)), theme.glyph(Glyph::Sky)];
            let is_unmarked = !terrain.is_open()
                || (ground.glyphs[1] == ' ' && plain.contains(&ground.glyphs[0]));
            let is_blank = is_unmarked && (is_bare || tile == ground);
            tiles.is_blank.push(is_blank && !Theme::has_walls(floor, square));
            tiles.tiles.push(tile);
        }
        if has_names {
            tiles.write_room_names(theme, floor);
        }
        if has_heights {
            tiles.write_heights(theme, floor, cell_at);
        }
        tiles
    }

    pub(crate) fn index(&self, square: Square) -> Option<usize> {
        self.area.size().index(Square::default() + (square - self.area.first))
    }

    /// Whether a square shows nothing but its terrain.
    pub(crate) fn is_blank(&self, square: Square) -> bool {
        self.index(square).is_some_and(|index| self.is_blank[index])
    }

    /// Writes a column for each of `glyphs`, eastward from a square, and fills the last square out
    /// with a space.
    pub(super) fn write(&mut self, first: Square, glyphs: &[char], style: Style) {
        let Some(start) = self.index(first) else { return };
        for (index, pair) in (start..).zip(glyphs.chunks(2)) {
            self.tiles[index].glyphs = [pair[0], pair.get(1).copied().unwrap_or(' ')];
            self.tiles[index].styles =
                self.tiles[index].styles.map(|own| Style { bold: false, ..own }.under(style));
            self.is_blank[index] = false;
        }
    }
}

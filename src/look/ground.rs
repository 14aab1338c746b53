//! How a square looks without its things: a tint for its height, and a mark wherever the height
//! changes.

use super::{Glyph, Moment, Role, Style, Theme, Tile};
use crate::plan::FloorPlan;
use crate::sheet::{Cell, Direction, Length, Offset, Square, Terrain};

impl Theme {
    /// `cell_at` is the floor's grid, or a quicker copy of the part round the square.
    pub(super) fn ground_tile(
        &self,
        floor: FloorPlan,
        square: Square,
        cell_at: impl Fn(Square) -> Cell,
    ) -> Tile {
        let cell = cell_at(square);
        if !cell.terrain.is_open() {
            let (glyph, role) = match floor.contains(square) {
                false => (Glyph::Void, Role::Void),
                true if (-1..=1).any(|y| {
                    (-1..=1).any(|x| cell_at(square + Offset { x, y }).terrain.is_open())
                }) =>
                {
                    (Glyph::Wall, Role::Wall)
                }
                true => (Glyph::Rock, Role::Rock),
            };
            return Tile::plain([self.glyph(glyph); 2], self.style(role));
        }
        if cell.terrain == Terrain::Air {
            return self.air_tile(floor, square);
        }
        let ground = floor.ground_of(cell);
        let mut tile = match ground.terrain {
            Terrain::Floor if ground.ceiling == Length::SKY => {
                Tile::plain([self.glyph(Glyph::Sky), ' '], self.sky_style(ground.height))
            }
            terrain => Tile::plain(
                [self.glyph(Glyph::terrain(terrain)), ' '],
                self.ground_style(terrain, ground.height),
            ),
        };
        // An edge is marked on its higher side.
        let lip = |side: Direction| {
            let beside = cell_at(square.toward(side));
            let is_flat = cell.terrain.uphill().is_none() && beside.terrain.uphill().is_none();
            if matches!(beside.terrain, Terrain::Rock | Terrain::Air)
                || (is_flat && beside.height == cell.height)
            {
                return None;
            }
            match -floor.crossing(square, side)?.step {
                drop if drop > floor.plan.rules().measures.step => {
                    Some((true, Glyph::ledge(side), Role::Ledge))
                }
                // The side of a ramp is always a little above or below what is beside it.
                drop if drop > Length::ZERO && is_flat => {
                    Some((false, Glyph::step(side), Role::Step))
                }
                _ => None,
            }
        };
        let [north, east, south, west] = Direction::ALL.map(lip);
        let worst = |lips: [Option<(bool, Glyph, Role)>; 3]| {
            lips.into_iter().flatten().rev().max_by_key(|lip| lip.0)
        };
        let mut mark = |column: usize, lip: Option<(bool, Glyph, Role)>| {
            if let Some((_, glyph, role)) = lip {
                tile.stamp(column, self.glyph(glyph), Style { bg: None, ..self.style(role) });
            }
        };
        if ground.terrain == Terrain::Floor {
            mark(0, worst([west, north, south]));
            mark(1, worst([east, south, north]));
        } else {
            // Other terrain keeps its glyph.
            mark(1, worst([east, south, north]).or(west));
        }
        tile
    }

    /// Air shows the floor below it faintly, and nothing where there is nothing below.
    fn air_tile(&self, floor: FloorPlan, square: Square) -> Tile {
        let style = self.style(Role::Air);
        let below = floor.plan.sheet().floor_below(floor.handle).map(|key| floor.plan.floor(key));
        let Some(below) = below.filter(|below| below.is_open_or_wall(square)) else {
            return Tile::plain([' '; 2], style);
        };
        if !below.is_open(square) {
            return Tile::plain(
                [self.glyph(Glyph::Ghost); 2],
                Style { fg: self.style(Role::Rock).fg, ..style },
            );
        }
        let mut glyphs = [self.glyph(Glyph::Air), ' '];
        if !matches!(below.terrain(square), Terrain::Floor | Terrain::Air) {
            glyphs[1] = self.glyph(Glyph::terrain(below.terrain(square)));
        }
        let things =
            below.things_at(square).filter(|(_, it)| !it.kind.is_label() && it.side.is_none());
        if let Some((_, thing)) = things.min_by_key(|(_, thing)| thing.kind) {
            glyphs[1] = self.sign_of(thing).0;
        }
        let mut tile = Tile::plain(glyphs, style);
        self.add_walls(&mut tile, 1, Moment::BEFORE_PLAY, below, square);
        Tile::plain(tile.glyphs, style)
    }
}

//! How one square looks: two columns, so that it looks square.

use super::{Glyph, Role, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Direction, Kind, Rect, Square, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    pub glyphs: [char; 2],
    pub styles: [Style; 2],
}

impl Tile {
    pub fn plain(glyphs: [char; 2], style: Style) -> Self {
        Self { glyphs, styles: [style; 2] }
    }

    /// Lays a style over both columns.
    pub fn tint(&mut self, style: Style) {
        self.styles = self.styles.map(|own| own.under(style));
    }

    /// Draws a glyph over one column.
    pub fn stamp(&mut self, column: usize, glyph: char, style: Style) {
        self.glyphs[column] = glyph;
        self.styles[column] = self.styles[column].under(style);
    }
}

impl Theme {
    /// A square with its height, its ledges, and whatever stands on it or spans it.
    pub fn tile(&self, floor: FloorPlan, square: Square) -> Tile {
        let mut tile = self.ground_tile(floor, square);
        if floor.is_bare(square) {
            return tile;
        }
        if !floor.is_open(square) && floor.things_at(square).next().is_some() {
            tile = Tile::plain([' '; 2], self.style(Role::Rock));
        }
        let standing = floor.things_at(square).map(|(_, thing)| thing.kind).filter(|kind| *kind != Kind::Door);
        let (first, count) = standing.fold((None, 0), |(first, count), kind| {
            (Some(kind.min(first.unwrap_or(kind))), count + usize::from(!kind.is_label()))
        });
        let door = floor.doors_over(square).max_by_key(|(_, door)| (door.is_locked(), door.at == square));
        if let Some((key, door)) = door {
            let initial = floor
                .plan
                .rule_of(door)
                .and_then(|rule| rule.as_str().chars().next())
                .filter(char::is_ascii_alphanumeric);
            let across =
                if floor.door(key).is_some_and(|lie| lie.across == Axis::X) { Glyph::AcrossX } else { Glyph::AcrossY };
            let (second, style) = if door.is_locked() {
                (Glyph::Locked, self.style(Role::Locked))
            } else {
                (across, self.thing_style(Kind::Door))
            };
            tile = Tile::plain(
                [
                    initial.map_or(self.thing_glyph(Kind::Door), |letter| letter.to_ascii_uppercase()),
                    self.glyph(second),
                ],
                style,
            );
            if let Some(kind) = first.filter(|kind| *kind != Kind::Room) {
                tile.glyphs[1] = self.thing_glyph(kind);
            }
        } else if let Some(kind) = first
            .filter(|kind| *kind != Kind::Room || !floor.is_open(square) || floor.terrain(square) == Terrain::Floor)
        {
            tile.tint(Style { bg: self.thing_style(kind).bg, ..Style::default() });
            tile.stamp(0, self.thing_glyph(kind), self.thing_style(kind));
            if count > 1 {
                tile.stamp(1, self.glyph(Glyph::Several), self.thing_style(kind));
            }
        }
        tile
    }

    /// The square without its things.
    pub fn ground_tile(&self, floor: FloorPlan, square: Square) -> Tile {
        let ground = floor.ground(square);
        if !ground.terrain.is_open() {
            let (glyph, role) = match floor.contains(square) {
                false => (Glyph::Void, Role::Void),
                true if Rect::of(square).widened(1).squares().any(|near| floor.is_open(near)) => {
                    (Glyph::Wall, Role::Wall)
                }
                true => (Glyph::Rock, Role::Rock),
            };
            return Tile::plain([self.glyph(glyph); 2], self.style(role));
        }
        let glyphs = [self.glyph(Glyph::terrain(ground.terrain)), self.height_mark(ground.height)];
        let mut tile = Tile::plain(glyphs, self.ground_style(ground.terrain, ground.height));

        // A ledge too high to climb is drawn on the higher square. On plain floor it replaces the dot.
        let (cell, step) = (floor.grid.get(square), floor.plan.rules().measures.step);
        let is_ledge = |side: &Direction| {
            let is_level = floor.grid.get(square.toward(*side)) == cell && cell.terrain.uphill().is_none();
            !is_level && floor.crossing(square, *side).is_some_and(|edge| -edge.step > step)
        };
        match [Direction::West, Direction::East, Direction::North, Direction::South].into_iter().find(is_ledge) {
            Some(side) if ground.terrain == Terrain::Floor && side != Direction::East => {
                tile.stamp(0, self.glyph(Glyph::ledge(side)), self.style(Role::Ledge));
            }
            // Other terrain keeps its glyph, and the ledge replaces its height mark. A ledge on its west shows only as
            // a colour.
            Some(side) if side != Direction::West => {
                if ground.terrain == Terrain::Floor && glyphs[1] != ' ' {
                    tile.glyphs[0] = glyphs[1];
                }
                tile.stamp(1, self.glyph(Glyph::ledge(side)), self.style(Role::Ledge));
            }
            Some(_) => tile.styles[0] = tile.styles[0].under(self.style(Role::Ledge)),
            None => {}
        }
        tile
    }
}

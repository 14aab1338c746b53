//! How one square looks: two columns, so that it looks square.

use super::{Glyph, Moment, Role, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Direction, Kind, Rect, Square, Terrain, Thing, ThingKey};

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
        self.tile_in(Moment(None), floor, square)
    }

    /// The same, at some moment of a play.
    pub fn tile_in(&self, moment: Moment, floor: FloorPlan, square: Square) -> Tile {
        let mut tile = self.ground_tile(floor, square);
        if floor.is_bare(square) {
            return tile;
        }
        if !floor.is_open(square) && floor.things_at(square).next().is_some() {
            tile = Tile::plain([' '; 2], self.style(Role::Rock));
        }
        let standing = moment.things_at(floor, square).filter(|(_, thing)| thing.kind != Kind::Door);
        let (first, count) = standing.fold((None, 0), |(first, count), thing| {
            let first = first.filter(|(_, first): &(_, &Thing)| first.kind <= thing.1.kind).unwrap_or(thing);
            (Some(first), count + usize::from(!thing.1.kind.is_label()))
        });
        let is_shut = |key| !moment.is_open(floor.plan, key);
        if let Some((key, door)) = floor.doors_over(square).max_by_key(|(key, door)| (is_shut(*key), door.at == square))
        {
            tile = self.door_tile(floor, key, door, is_shut(key));
            if let Some((_, thing)) = first.filter(|(_, thing)| thing.kind != Kind::Room) {
                tile.glyphs[1] = self.thing_glyph(thing.kind);
            }
        } else if let Some((key, thing)) = first.filter(|(_, thing)| {
            thing.kind != Kind::Room || !floor.is_open(square) || floor.terrain(square) == Terrain::Floor
        }) {
            let is_idle = thing.kind.is_gate() && is_shut(key);
            let style = if is_idle { self.style(Role::Muted) } else { self.thing_style(thing.kind) };
            tile.tint(Style { bg: style.bg, ..Style::default() });
            tile.stamp(0, self.thing_glyph(thing.kind), style);
            let sign = if is_idle { Some(Glyph::Shut) } else { leads(floor, thing) };
            if let Some(sign) = sign.or((count > 1).then_some(Glyph::Several)) {
                tile.stamp(1, self.glyph(sign), style);
            }
        }
        if moment.has_weight_on_plate(floor, square) {
            tile.stamp(1, self.thing_glyph(Kind::Weight), self.thing_style(Kind::Weight));
        }
        tile
    }

    /// The first glyph is its rule's initial, and the second says how it opens. Its colour says whether it is shut.
    fn door_tile(&self, floor: FloorPlan, key: ThingKey, door: &Thing, is_shut: bool) -> Tile {
        let style = if is_shut { self.style(Role::Locked) } else { self.thing_style(Kind::Door) };
        if door.mechanism.secret {
            let (wall, mut tile) =
                (self.style(Role::Wall), Tile::plain([self.glyph(Glyph::Wall); 2], self.style(Role::Wall)));
            tile.glyphs[1] = self.glyph(if is_shut { Glyph::Locked } else { Glyph::Secret });
            tile.styles[1] = Style { bg: wall.bg, ..self.style(Role::Accent) };
            return tile;
        }
        let rule = floor.plan.rule_of(door);
        let initial = rule.and_then(|rule| rule.as_str().chars().next()).filter(char::is_ascii_alphanumeric);
        let first = initial.map_or(self.thing_glyph(Kind::Door), |letter| letter.to_ascii_uppercase());
        let shut = if door.mechanism.lock.is_some() { self.thing_glyph(Kind::Key) } else { self.glyph(Glyph::Locked) };
        let glyphs = match door.mechanism.one_way.map(|way| self.glyph(Glyph::one_way(way))) {
            Some(arrow) => [if is_shut { shut } else { first }, arrow],
            None if is_shut => [first, shut],
            None if floor.door(key).is_some_and(|lie| lie.across == Axis::X) => [first, self.glyph(Glyph::AcrossX)],
            None => [first, self.glyph(Glyph::AcrossY)],
        };
        Tile::plain(glyphs, style)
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

/// Whether stairs or a pit lead up or down, if they do.
fn leads(floor: FloorPlan, thing: &Thing) -> Option<Glyph> {
    if thing.kind == Kind::Pit {
        return thing.wants_landing().then_some(Glyph::Down);
    }
    let (plan, far) = (floor.plan, floor.plan.far_end(thing).filter(|_| thing.kind.leads_elsewhere())?);
    let far_floor = plan.floor(far.floor);
    let rise = match (far_floor.heading.storey, floor.heading.storey) {
        _ if far.floor == floor.handle => floor.height(far.square).cmp(&floor.height(thing.at)),
        (Some(there), Some(here)) if there != here => there.cmp(&here),
        // Without storeys, the next floor in the file is the one below.
        _ => plan.sheet().floor_number(floor.handle).cmp(&plan.sheet().floor_number(far.floor)),
    };
    rise.is_ne().then_some(if rise.is_gt() { Glyph::Up } else { Glyph::Down })
}

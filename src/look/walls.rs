//! How thin walls look, and the doors, glass and bars that stand in them.
//!
//! A square shows its west edge in its first column, and its south edge along its foot. They are
//! drawn last, so that no mark can make a gap in a wall.

use super::{Colour, Glyph, Moment, Role, Style, Theme, Tile};
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Direction, Kind, Side, Square, Terrain, Thing, ThingKey};

/// What stands in one edge.
#[derive(Clone, Copy)]
enum EdgeLook {
    /// With the style of the wall, or of what hangs on it.
    Wall(Style),
    /// A thing, or a secret door's mark.
    Sign(char, Style),
}

impl Theme {
    /// Whether [`Theme::add_walls`] has anything to draw on a square.
    pub(crate) fn has_walls(floor: FloorPlan, square: Square) -> bool {
        let stands = |side| floor.edge(square, side).is_built();
        (floor.grid.may_have_walls() || !floor.is_clear(square))
            && (stands(Direction::West) || stands(Direction::South))
    }

    /// Draws a square's west and south edges over its tile. If there is room for only one of its
    /// glyphs, that is the one in the column `kept`.
    pub(crate) fn add_walls(
        &self,
        tile: &mut Tile,
        kept: usize,
        moment: Moment,
        floor: FloorPlan,
        square: Square,
    ) {
        if !floor.grid.may_have_walls() && floor.is_clear(square) {
            return;
        }
        let west = self.edge_look(moment, floor, square.side(Direction::West));
        let south = self.edge_look(moment, floor, square.side(Direction::South));
        if west.is_none() && south.is_none() {
            return self.add_post(tile, floor, square);
        }
        let content = self.content(tile, kept);
        let mut free = [true; 2];
        if let Some(look) = west {
            let has_wall_on_south = matches!(south, Some(EdgeLook::Wall(_)));
            let glyph = if has_wall_on_south { Glyph::ThinWallCorner } else { Glyph::ThinWallWest };
            self.draw_edge(tile, 0, look, glyph);
            free[0] = false;
        }
        if let Some((glyph, style)) = content {
            let column = usize::from(west.is_some() || kept == 1);
            tile.glyphs[column] = glyph;
            tile.styles[column] = Style { underline: south.is_some(), ..style };
            free[column] = false;
        } else if south.is_none() {
            tile.glyphs[1] = ' ';
        }
        let Some(mut look) = south else { return };
        for column in [1, 0].into_iter().filter(|column| free[*column]) {
            match look {
                EdgeLook::Wall(_) => self.draw_edge(tile, column, look, Glyph::ThinWallSouth),
                EdgeLook::Sign(sign, style) => {
                    let sill = EdgeLook::Wall(Style { fg: self.ink_of(style), ..Style::default() });
                    let is_plain_door = sign == self.thing_glyph(Kind::Door);
                    self.draw_edge(
                        tile,
                        column,
                        if is_plain_door { sill } else { look },
                        Glyph::DoorSouth,
                    );
                    look = EdgeLook::Sign(self.thing_glyph(Kind::Door), style);
                }
            }
        }
    }

    /// The glyph of a tile that says most, unless it shows only bare floor.
    fn content(&self, tile: &Tile, kept: usize) -> Option<(char, Style)> {
        let bare = [' ', self.glyph(Glyph::terrain(Terrain::Floor)), self.glyph(Glyph::Sky)];
        let column = [kept, 1 - kept].into_iter().find(|it| !bare.contains(&tile.glyphs[*it]))?;
        Some((tile.glyphs[column], tile.styles[column]))
    }

    /// The colour that stands for a style: its background, if it is dark on that.
    fn ink_of(&self, style: Style) -> Option<Colour> {
        if self.is_dark_on_colour(style) { style.bg } else { style.fg }
    }

    fn is_dark_on_colour(&self, style: Style) -> bool {
        style.bg.is_some() && style.fg == self.style(Role::Cursor).fg
    }

    fn draw_edge(&self, tile: &mut Tile, column: usize, look: EdgeLook, wall: Glyph) {
        let under = tile.styles[column];
        let (glyph, style) = match look {
            EdgeLook::Wall(style) => (self.glyph(wall), style),
            EdgeLook::Sign(sign, style) => (sign, style),
        };
        tile.glyphs[column] = glyph;
        // On the cursor or the party, a wall's own colour would not show.
        if !self.is_dark_on_colour(under) {
            tile.styles[column] = under.under(style);
        }
    }

    /// Fills the notch where a wall from the west meets one that goes on to the south.
    fn add_post(&self, tile: &mut Tile, floor: FloorPlan, square: Square) {
        let is_wall = |near: Direction, side| floor.edge(square.toward(near), side) == Edge::Wall;
        if self.content(tile, 0).is_none()
            && is_wall(Direction::West, Direction::South)
            && is_wall(Direction::South, Direction::West)
        {
            self.draw_edge(
                tile,
                0,
                EdgeLook::Wall(self.style(Role::ThinWall)),
                Glyph::ThinWallPost,
            );
        }
    }

    fn edge_look(&self, moment: Moment, floor: FloorPlan, side: Side) -> Option<EdgeLook> {
        match floor.edge(side.square, side.direction) {
            Edge::Rock | Edge::Open(_) => None,
            Edge::Wall => {
                let hung = [side, side.reversed()].into_iter().find_map(|it| hung_on(floor, it));
                let fg = hung.and_then(|thing| self.ink_of(self.sign_of(thing).1));
                Some(EdgeLook::Wall(
                    self.style(Role::ThinWall).under(Style { fg, ..Style::default() }),
                ))
            }
            Edge::Filled(_) => {
                let is_shut = |key| !moment.is_open(floor.plan, key);
                let (key, thing) =
                    floor.things_in_edge(side).max_by_key(|(key, _)| is_shut(*key))?;
                Some(self.look_of_thing(floor, key, thing, is_shut(key)))
            }
        }
    }

    /// A door has room for one glyph: whatever most needs saying about it.
    fn look_of_thing(
        &self,
        floor: FloorPlan,
        key: ThingKey,
        thing: &Thing,
        is_shut: bool,
    ) -> EdgeLook {
        if thing.kind != Kind::Door {
            let (glyph, style) = self.sign_of(thing);
            return EdgeLook::Sign(glyph, style);
        }
        let door = self.door_tile(floor, key, thing, is_shut);
        if thing.secret {
            return EdgeLook::Sign(self.glyph(Glyph::Secret), door.styles[1]);
        }
        let column = usize::from(is_shut || thing.one_way.is_some());
        EdgeLook::Sign(door.glyphs[column], door.styles[column])
    }
}

/// The first thing that hangs on one side of a square.
fn hung_on(floor: FloorPlan<'_>, side: Side) -> Option<&Thing> {
    let mut things = floor.things_at(side.square).map(|(_, thing)| thing);
    things.find(|thing| floor.wall_under(thing) == Some(side))
}

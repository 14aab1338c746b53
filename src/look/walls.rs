//! How thin walls look, and the doors, glass and bars that stand in them.
//!
//! A square shows its west edge in its first column, and its south edge along its foot. They are
//! drawn last, so that no mark can make a gap in a wall.

use super::{Colour, Glyph, Moment, Role, Style, Theme, Tile};
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Direction, Kind, Side, Square, Terrain, Thing, ThingKey};

/// What stands in one edge.
#[derive(Clone, Copy)]
struct EdgeLook {
    /// How it is drawn along a south edge, and the style of a wall on either.
    line: (Glyph, Style),
    /// What stands for a thing in the edge.
    sign: Option<(char, Style)>,
    /// Whether the sign says anything that the line does not.
    needs_sign: bool,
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
            let has_wall_on_south = south.is_some_and(|it| it.line.0 == Glyph::ThinWallSouth);
            let glyph = if has_wall_on_south { Glyph::ThinWallCorner } else { Glyph::ThinWallWest };
            self.draw_edge(tile, 0, look.sign.unwrap_or((self.glyph(glyph), look.line.1)));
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
        let Some(EdgeLook { line: (glyph, style), sign, needs_sign }) = south else { return };
        let mut sign = sign.filter(|_| needs_sign);
        for column in [1, 0].into_iter().filter(|column| free[*column]) {
            let underlined =
                sign.take().map(|(glyph, style)| (glyph, Style { underline: true, ..style }));
            self.draw_edge(tile, column, underlined.unwrap_or((self.glyph(glyph), style)));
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

    fn draw_edge(&self, tile: &mut Tile, column: usize, (glyph, style): (char, Style)) {
        let under = tile.styles[column];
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
            self.draw_edge(tile, 0, (self.glyph(Glyph::ThinWallPost), self.style(Role::ThinWall)));
        }
    }

    fn edge_look(&self, moment: Moment, floor: FloorPlan, side: Side) -> Option<EdgeLook> {
        match floor.edge(side.square, side.direction) {
            Edge::Rock | Edge::Open(_) => None,
            Edge::Wall => {
                let hung = [side, side.reversed()].into_iter().find_map(|it| hung_on(floor, it));
                let fg = hung.and_then(|thing| self.ink_of(self.sign_of(thing).1));
                Some(EdgeLook {
                    line: (Glyph::ThinWallSouth, self.wall_style(fg)),
                    sign: None,
                    needs_sign: false,
                })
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
        let mut line = Glyph::ThinWallSouth;
        let mut needs_sign = true;
        let mut sign = self.sign_of(thing);
        if thing.kind == Kind::Door {
            let door = self.door_tile(floor, key, thing, is_shut);
            needs_sign = is_shut || thing.secret || thing.one_way.is_some();
            let column = usize::from(needs_sign);
            sign = (door.glyphs[column], door.styles[column]);
            if !thing.secret {
                line = Glyph::DoorSouth;
            }
        }
        let ink = if thing.secret { None } else { self.ink_of(sign.1) };
        EdgeLook { line: (line, self.wall_style(ink)), sign: Some(sign), needs_sign }
    }

    /// That of a thin wall, in another colour if one is given.
    fn wall_style(&self, fg: Option<Colour>) -> Style {
        self.style(Role::ThinWall).under(Style { fg, ..Style::default() })
    }
}

/// The first thing that hangs on one side of a square.
fn hung_on(floor: FloorPlan<'_>, side: Side) -> Option<&Thing> {
    let mut things = floor.things_at(side.square).map(|(_, thing)| thing);
    things.find(|thing| floor.wall_under(thing) == Some(side))
}

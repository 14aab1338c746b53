//! The squares, with what is marked on them.

use super::canvas::Canvas;
use super::marks::{Ink, MapMark};
use super::placement::Cover;
use super::{Area, far, rulers};
use crate::editor::{Editor, View, Zoom};
use crate::look::{Glyph, Moment, Role, Style, Theme, Tile};
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Length, Offset, Square, Terrain};

/// The cells that a square takes, if it shows.
pub fn cells_of(view: &View, grid: Area, square: Square) -> Option<Area> {
    let at = view.visible().contains(square).then(|| view.zoom.cells(square - view.corner))?;
    let size = view.zoom.cells(Offset { x: 1, y: 1 });
    Some(
        Area::new(grid.x + at.x as u16, grid.y + at.y as u16, size.x.max(1) as u16, size.y.max(1) as u16)
            .intersection(grid),
    )
}

/// Draws the map, and returns how much a message would hide at each of its cells.
pub fn draw(canvas: &mut Canvas, editor: &Editor, body: Area, grid: Area, marks: &[MapMark]) -> Cover {
    canvas.fill(body, Role::Text);
    let mut cover = Cover::new(grid);
    if let Zoom::Far(each) = editor.open.view.zoom {
        far::draw(canvas, editor, grid, each, marks, &mut cover);
    } else {
        draw_squares(canvas, editor, grid, marks, &mut cover);
    }
    for mark in marks {
        let weight = if matches!(mark.ink, Ink::Tint | Ink::Dot(_)) { Cover::THING } else { Cover::FORBIDDEN };
        if let Some(cells) = cells_of(&editor.open.view, grid, mark.square) {
            cover.raise(cells, weight);
        }
    }
    if grid != body {
        rulers::draw(canvas, editor, body, grid);
    }
    cover
}

fn draw_squares(canvas: &mut Canvas, editor: &Editor, grid: Area, marks: &[MapMark], cover: &mut Cover) {
    let (theme, floor, visible) = (canvas.theme, editor.floor(), editor.open.view.visible());
    let selection = editor.open.selection.map(|selection| selection.rect());
    let reach = editor.reach();
    let below = editor.user.panels.ghost.then(|| floor_below(editor)).flatten();
    let party = editor.input.mode.party();
    let tile_of = |square| {
        let mut tile = theme.tile_in(Moment(party.as_ref().map(|(wiring, party)| (*wiring, party))), floor, square);
        for below in below.into_iter().filter(|_| floor.is_bare(square) || !floor.contains(square)) {
            haunt(&mut tile, theme, floor, below, square);
        }
        if reach.is_some_and(|reach| reach.contains(square.on(floor.handle))) {
            // Only floor gives up its glyph for the dot, so that water, ramps and things still read.
            let (style, is_plain) = (
                theme.style(Role::Reach),
                floor.terrain(square) == Terrain::Floor && floor.things_at(square).next().is_none(),
            );
            let mark = if is_plain {
                MapMark { square, style, ink: Ink::Dot(theme.glyph(Glyph::Reach)) }
            } else {
                MapMark { square, style: Style { fg: None, ..style }, ink: Ink::Tint }
            };
            apply(&mut tile, &mark, theme, floor);
        }
        if selection.is_some_and(|selection| selection.contains(square)) {
            apply(&mut tile, &MapMark { square, style: theme.style(Role::Selection), ink: Ink::Tint }, theme, floor);
        }
        tile
    };
    let mut tiles: Vec<_> = visible.squares().map(tile_of).collect();
    for mark in marks {
        let index = visible.size().index(Square::default() + (mark.square - visible.first));
        if let Some(index) = index {
            apply(&mut tiles[index], mark, theme, floor);
        }
    }
    let wall = theme.glyph(Glyph::Wall);
    for (square, tile) in visible.squares().zip(tiles) {
        let Some(cells) = cells_of(&editor.open.view, grid, square) else { continue };
        let weight = match floor.is_open(square) {
            _ if floor.contains(square) && !floor.is_bare(square) => Cover::THING,
            true => Cover::OPEN,
            false => u32::from(tile.glyphs[0] == wall) * Cover::WALL,
        };
        cover.raise(cells, weight);
        if editor.open.view.zoom == Zoom::Close {
            draw_close(canvas, floor, square, tile, cells);
        } else {
            for (x, column) in (cells.left()..cells.right()).zip(0..2) {
                canvas.put(x, cells.y, tile.glyphs[column], tile.styles[column]);
            }
        }
    }
}

fn apply(tile: &mut Tile, mark: &MapMark, theme: &Theme, floor: FloorPlan) {
    // A wall's block would hide any background put behind it.
    if tile.glyphs[0] == theme.glyph(Glyph::Wall) && !floor.is_open(mark.square) {
        *tile = Tile::plain([theme.glyph(Glyph::Ghost); 2], Style { bg: theme.style(Role::Rock).bg, ..tile.styles[0] });
    }
    // So would that of a secret door.
    if tile.glyphs[0] == theme.glyph(Glyph::Wall) && floor.doors_over(mark.square).any(|(_, it)| it.mechanism.secret) {
        tile.glyphs[0] = theme.glyph(Glyph::Ghost);
    }
    let is_occupied = floor.things_at(mark.square).next().is_some() || floor.doors_over(mark.square).next().is_some();
    let is_door = is_occupied && floor.doors_over(mark.square).next().is_some();
    match mark.ink {
        Ink::Dot(_) if is_occupied => {}
        Ink::Dot(glyph) => {
            tile.tint(Style { fg: None, bold: false, ..mark.style });
            tile.stamp(0, glyph, Style { reverse: false, ..mark.style });
        }
        // A door is dark on light, so a darker background alone would lose it.
        Ink::Tint if is_door => tile.tint(theme.style(Role::Text).under(mark.style)),
        Ink::Tint => tile.tint(mark.style),
        // Where there is no colour a selection is in reverse too, and the cursor shows as a hole in it.
        Ink::Cursor => {
            tile.styles = [Style { reverse: mark.style.reverse && !tile.styles[0].reverse, ..mark.style }; 2]
        }
        Ink::Sign(glyph) => {
            tile.glyphs[1] = glyph;
            tile.styles[1] = Style {
                bg: tile.styles[1].bg.filter(|_| !is_door).or(theme.style(Role::Floor).bg),
                ..Default::default()
            }
            .under(mark.style);
            if !is_door {
                tile.styles[0] = tile.styles[0].under(mark.style);
            }
        }
        Ink::Figure(glyphs) => *tile = Tile::plain(glyphs, mark.style),
    }
}

/// The floor before this one in the sheet.
fn floor_below(editor: &Editor) -> Option<FloorPlan<'_>> {
    let index = editor.sheet().floor_index(editor.open.cursor.floor)?;
    editor.plan().floors().nth(index.checked_sub(1)?)
}

fn haunt(tile: &mut Tile, theme: &Theme, floor: FloorPlan, below: FloorPlan, square: Square) {
    if below.things_at(square).any(|(_, thing)| thing.kind == Kind::Stairs) {
        *tile = Tile::plain(
            [theme.thing_glyph(Kind::Stairs), theme.glyph(Glyph::Ghost)],
            theme.style(Role::Rock).under(theme.style(Role::Muted)),
        );
    } else if below.is_open(square) && !floor.is_open(square) && tile.glyphs[0] != theme.glyph(Glyph::Wall) {
        *tile = Tile::plain([theme.glyph(Glyph::Ghost); 2], theme.style(Role::Rock).under(theme.style(Role::Ghost)));
    }
}

/// The glyphs on the first row, the height on the second, and on the third the ceiling unless it is the usual one.
fn draw_close(canvas: &mut Canvas, floor: FloorPlan, square: Square, tile: Tile, cells: Area) {
    let is_open = floor.is_open(square);
    let filler = if is_open || floor.things_at(square).next().is_some() { ' ' } else { tile.glyphs[0] };
    for cell in cells.positions() {
        canvas.put(cell.x, cell.y, filler, tile.styles[0]);
    }
    let shown = tile
        .glyphs
        .map(|glyph| if is_open && glyph == canvas.theme.height_mark(floor.height(square)) { ' ' } else { glyph });
    for (x, column) in (cells.x + 2..cells.right()).zip(0..2) {
        canvas.put(x, cells.y, shown[column], tile.styles[column]);
    }
    if is_open {
        let ceiling = match floor.ceiling(square) {
            Length::SKY => "sky".to_owned(),
            usual if usual == floor.plain(floor.terrain(square)).ceiling => String::new(),
            other => format!("^{}", other.number()),
        };
        for (mut line, text) in cells.rows().skip(1).zip([floor.height(square).number(), ceiling]) {
            canvas.write_styled(&mut line, &format!("{text:^5}"), Style { bold: false, ..tile.styles[0] });
        }
    }
}

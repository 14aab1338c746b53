//! The squares, with what is marked on them.

use unicode_width::UnicodeWidthChar;

use super::canvas::Canvas;
use super::marks::{Ink, MapMark};
use super::placement::Cover;
use super::{Area, far, rulers};
use crate::editor::{Editor, View, Zoom};
use crate::look::{Glyph, Moment, Role, Style, Theme, Tile, Tiles};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Direction, Kind, Length, Offset, Square, Terrain};

/// The cells that a square takes, if it shows.
pub(crate) fn cells_of(view: &View, grid: Area, square: Square) -> Option<Area> {
    let at = view.visible().contains(square).then(|| view.zoom.cells(square - view.corner))?;
    let size = view.zoom.cells(Offset { x: 1, y: 1 });
    Some(
        Area::new(
            grid.x + at.x as u16,
            grid.y + at.y as u16,
            size.x.max(1) as u16,
            size.y.max(1) as u16,
        )
        .intersection(grid),
    )
}

/// Draws the map, and returns how much a message would hide at each of its cells.
pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    body: Area,
    grid: Area,
    marks: &[MapMark],
) -> Cover {
    // The squares cover all of the grid but for a sliver at its right and its foot.
    let shown = editor.open.view.visible().size();
    let cells = editor.open.view.zoom.cells(Offset { x: shown.width, y: shown.height });
    let right = grid.x + (cells.x as u16).min(grid.width);
    let bottom = grid.y + (cells.y as u16).min(grid.height);
    canvas.fill(Area { height: grid.y - body.y, ..body }, Role::Text);
    canvas.fill(Area { width: grid.x - body.x, ..body }, Role::Text);
    canvas.fill(Area { x: right, width: body.right() - right, ..body }, Role::Text);
    canvas.fill(Area { y: bottom, height: body.bottom() - bottom, ..body }, Role::Text);
    let mut cover = Cover::new(grid);
    if let Zoom::Far(each) = editor.open.view.zoom {
        far::draw(canvas, editor, grid, each, marks, &mut cover);
    } else {
        draw_squares(canvas, editor, grid, marks, &mut cover);
    }
    for mark in marks {
        let weight = match mark.ink {
            Ink::Tint | Ink::Dot(_) | Ink::Wire(_) => Cover::THING,
            Ink::Sign(_) | Ink::Figure(_) | Ink::Cursor => Cover::FORBIDDEN,
        };
        if let Some(cells) = cells_of(&editor.open.view, grid, mark.square) {
            cover.raise(cells, weight);
        }
    }
    if grid != body {
        rulers::draw(canvas, editor, body, grid);
    }
    cover
}

fn draw_squares(
    canvas: &mut Canvas,
    editor: &Editor,
    grid: Area,
    marks: &[MapMark],
    cover: &mut Cover,
) {
    let theme = canvas.theme;
    let floor = editor.floor();
    let visible = editor.open.view.visible();
    let selection = editor.open.selection.map(|selection| selection.rect());
    let revision = editor.open.checked.play_revision();
    let is_shade_stale = editor.refuge().is_some_and(|report| report.revision != revision);
    let below = editor.user.panels.ghost.then(|| floor_below(editor)).flatten();
    let party = editor.input.mode.party();
    let moment = editor.moment(&party);
    let is_close = editor.open.view.zoom == Zoom::Close;
    let order = editor.open.shown_order().and_then(|report| report.order.as_ref());
    // Close up, each square has its own figures. The small map of first person has no room for
    // words.
    let has_text = !is_close && editor.open.vantage.is_none();
    let mut all = Tiles::unwalled(theme, moment, floor, visible, has_text);
    let plain = std::mem::take(&mut all.tiles);
    let tile_of = |(square, mut tile): (Square, Tile)| {
        if let Some(order) = order.filter(|_| floor.is_open(square)) {
            shade_stage(
                &mut tile,
                theme,
                floor,
                square,
                order.stage(square.on(floor.handle)),
                &all,
            );
        }
        for below in below.into_iter().filter(|_| !is_occupied(floor, square)) {
            haunt(&mut tile, theme, floor, below, square);
        }
        if editor.is_shaded(square.on(floor.handle)) {
            let style = theme.style(Role::Reach).dimmed_if(is_shade_stale);
            // Only floor gives up its glyph for the dot, so that water, ramps, things and the names
            // of rooms still read.
            let is_plain = floor.terrain(square) == Terrain::Floor
                && floor.things_at(square).next().is_none()
                && !tile.glyphs.iter().any(|glyph| glyph.is_alphanumeric());
            let mark = if is_plain {
                MapMark { square, style, ink: Ink::Dot(theme.glyph(Glyph::Reach)) }
            } else {
                MapMark { square, style: Style { fg: None, ..style }, ink: Ink::Tint }
            };
            apply(&mut tile, &mark, theme, floor);
        }
        if selection.is_some_and(|selection| selection.contains(square)) {
            apply(
                &mut tile,
                &MapMark { square, style: theme.style(Role::Selection), ink: Ink::Tint },
                theme,
                floor,
            );
        }
        tile
    };
    let mut tiles: Vec<_> = visible.squares().zip(plain).map(tile_of).collect();
    // For each square, the column that must still show if a thin wall takes the other.
    let mut kept = vec![0; tiles.len()];
    for mark in marks {
        if let Some(index) = all.index(mark.square) {
            apply(&mut tiles[index], mark, theme, floor);
            match mark.ink {
                Ink::Sign(_) => kept[index] = 1,
                // Of several monsters, their count says more than an initial does.
                Ink::Figure(['A'..='Z', '2'..='9']) => kept[index] = 1,
                Ink::Figure(_) => kept[index] = 0,
                _ => {}
            }
        }
    }
    if !is_close {
        for ((square, tile), kept) in visible.squares().zip(&mut tiles).zip(kept) {
            theme.add_walls(tile, kept, moment, floor, square);
        }
    }
    mend_wide_characters(&mut tiles);
    let wall = theme.glyph(Glyph::Wall);
    let size = editor.open.view.zoom.cells(Offset { x: 1, y: 1 });
    for ((square, tile), is_blank) in visible.squares().zip(tiles).zip(&all.is_blank) {
        let x = (square.x - visible.first.x) * size.x;
        let y = (square.y - visible.first.y) * size.y;
        let width = size.x.min(i32::from(grid.width) - x);
        let height = size.y.min(i32::from(grid.height) - y);
        let cells = Area {
            x: grid.x + x as u16,
            y: grid.y + y as u16,
            width: width as u16,
            height: height as u16,
        };
        let weight = match floor.is_open(square) {
            _ if width <= 0 || height <= 0 => continue,
            _ if !is_blank => Cover::THING,
            true => Cover::OPEN,
            false => u32::from(tile.glyphs[0] == wall) * Cover::WALL,
        };
        if weight > 0 {
            cover.raise(cells, weight);
        }
        if is_close {
            draw_close(canvas, floor, square, tile, cells);
            draw_walls_close(canvas, moment, floor, square, tile, cells);
        } else {
            for (x, column) in (cells.left()..cells.right()).zip(0..2) {
                canvas.put(x, cells.y, tile.glyphs[column], tile.styles[column]);
            }
        }
    }
}

/// Blanks what is left of a wide character of a room's name, where something has been drawn over
/// half of it.
fn mend_wide_characters(tiles: &mut [Tile]) {
    let mut glyphs = tiles.iter_mut().flat_map(|tile| &mut tile.glyphs).peekable();
    while let Some(glyph) = glyphs.next() {
        let is_wide = !glyph.is_ascii() && glyph.width() == Some(2);
        if *glyph == Tiles::SPILL
            || (is_wide && glyphs.peek().is_none_or(|next| **next != Tiles::SPILL))
        {
            *glyph = ' ';
        }
    }
}

/// The stage's colour, with its number here and there for a terminal that has none. Where no play
/// gets, it is dimmed.
fn shade_stage(
    tile: &mut Tile,
    theme: &Theme,
    floor: FloorPlan,
    square: Square,
    stage: Option<usize>,
    all: &Tiles,
) {
    let Some(stage) = stage else { return tile.tint(Style { dim: true, ..Style::default() }) };
    let hue = theme.style(Role::hue(stage));
    let is_blank = all.is_blank(square);
    if is_blank && floor.terrain(square) == Terrain::Floor {
        tile.tint(Style { bg: hue.bg, ..Style::default() });
        if (square.x + 2 * square.y) % 5 == 0
            && Axis::X.either_side(square).into_iter().all(|side| all.is_blank(side))
        {
            tile.styles = [hue; 2];
            let digit = |number: usize| char::from(b'0' + (number % 10) as u8);
            tile.glyphs = if stage < 9 {
                ['#', digit(stage + 1)]
            } else {
                [digit((stage + 1) / 10), digit(stage + 1)]
            };
        }
    } else if is_blank || floor.is_bare(square) {
        tile.tint(Style { bg: hue.bg, ..Style::default() });
    }
}

fn apply(tile: &mut Tile, mark: &MapMark, theme: &Theme, floor: FloorPlan) {
    if let Ink::Wire(glyphs) = mark.ink {
        let is_written_on = tile.glyphs.iter().any(|glyph| glyph.is_alphanumeric());
        if !is_written_on
            && floor.things_at(mark.square).all(|(_, it)| it.kind == Kind::Room)
            && floor.doors_over(mark.square).next().is_none()
        {
            *tile = Tile::plain(glyphs, Style { bg: tile.styles[0].bg, ..mark.style });
        }
        return;
    }
    // A wall's block would hide any background put behind it.
    if tile.glyphs[0] == theme.glyph(Glyph::Wall) && !floor.is_open(mark.square) {
        *tile = Tile::plain(
            [theme.glyph(Glyph::Ghost); 2],
            Style { bg: theme.style(Role::Rock).bg, ..tile.styles[0] },
        );
    }
    // So would that of a secret door.
    if tile.glyphs[0] == theme.glyph(Glyph::Wall)
        && floor.doors_over(mark.square).any(|(_, it)| it.secret)
    {
        tile.glyphs[0] = theme.glyph(Glyph::Ghost);
    }
    let is_occupied = is_occupied(floor, mark.square);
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
        // Where there is no colour a selection is in reverse too, and the cursor shows as a hole in
        // it.
        Ink::Cursor => {
            tile.styles =
                [Style { reverse: mark.style.reverse && !tile.styles[0].reverse, ..mark.style }; 2]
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
        Ink::Figure(glyphs) | Ink::Wire(glyphs) => *tile = Tile::plain(glyphs, mark.style),
    }
}

fn is_occupied(floor: FloorPlan, square: Square) -> bool {
    floor.things_at(square).any(|(_, thing)| thing.side.is_none())
        || floor.doors_over(square).next().is_some()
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
    } else if below.is_open(square)
        && !floor.is_open(square)
        && tile.glyphs[0] != theme.glyph(Glyph::Wall)
    {
        *tile = Tile::plain(
            [theme.glyph(Glyph::Ghost); 2],
            theme.style(Role::Rock).under(theme.style(Role::Ghost)),
        );
    }
}

/// The glyphs on the first row, the height on the second, and on the third the ceiling unless it is
/// the usual one.
fn draw_close(canvas: &mut Canvas, floor: FloorPlan, square: Square, tile: Tile, cells: Area) {
    let is_open = floor.is_open(square);
    let filler =
        if is_open || floor.things_at(square).next().is_some() { ' ' } else { tile.glyphs[0] };
    for cell in cells.positions() {
        canvas.put(cell.x, cell.y, filler, tile.styles[0]);
    }

    for (x, column) in (cells.x + 2..cells.right()).zip(0..2) {
        canvas.put(x, cells.y, tile.glyphs[column], tile.styles[column]);
    }
    if is_open && !floor.is_air(square) {
        let ceiling = match floor.ceiling(square) {
            Length::SKY => "sky".to_owned(),
            usual if usual == floor.plain(floor.terrain(square)).ceiling => String::new(),
            other => format!("^{}", other.number()),
        };
        for (mut line, text) in cells.rows().skip(1).zip([floor.height(square).number(), ceiling]) {
            canvas.write_styled(
                &mut line,
                &format!("{text:^5}"),
                Style { bold: false, ..tile.styles[0] },
            );
        }
    }
}

/// The west edge down the first column, and the south edge along the last row where that is empty.
fn draw_walls_close(
    canvas: &mut Canvas,
    moment: Moment,
    floor: FloorPlan,
    square: Square,
    tile: Tile,
    cells: Area,
) {
    let mut edges = Tile::plain([' '; 2], tile.styles[0]);
    canvas.theme.add_walls(&mut edges, 0, moment, floor, square);
    let corner = canvas.theme.glyph(Glyph::ThinWallCorner);
    let foot = cells.y + 2;
    if floor.edge(square, Direction::South).is_built() && foot < cells.bottom() {
        for x in cells.left()..cells.right() {
            if canvas.is_blank(x, foot) {
                canvas.put(x, foot, edges.glyphs[1], edges.styles[1]);
            }
        }
    }
    if floor.edge(square, Direction::West).is_built() {
        for y in cells.top()..cells.bottom() {
            let is_upright = edges.glyphs[0] == corner && y < foot;
            let glyph =
                if is_upright { canvas.theme.glyph(Glyph::ThinWallWest) } else { edges.glyphs[0] };
            canvas.put(cells.x, y, glyph, edges.styles[0]);
        }
    }
}

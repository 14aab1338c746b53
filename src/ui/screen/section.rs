//! A side section through the cursor: floors, ceilings and mouths, to scale.

use super::canvas::Canvas;
use super::{Area, cut_left, cut_top};
use crate::editor::Editor;
use crate::look::{Glyph, Role, Style};
use crate::plan::{Edge, edge_height};
use crate::sheet::{Axis, Length, Terrain};

/// What half a row may stand for, in millimetres.
const SCALES: [i32; 10] = [200, 250, 400, 500, 1000, 2000, 5000, 20_000, 100_000, 500_000];

pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, mut area: Area) {
    if area.height < 4 {
        return;
    }
    let floor = editor.floor();
    let axis = editor.user.panels.section;
    let theme = canvas.theme;
    let mut title = cut_top(&mut area, 1);
    canvas.write(&mut title, "section  ", Role::Accent);
    canvas.write(
        &mut title,
        if axis == Axis::X { "west to east" } else { "north to south" },
        Role::Muted,
    );
    let scale_area = cut_left(&mut area, 5);
    let ruler = Area { y: area.bottom() - 1, height: 1, ..area };
    let area = Area { height: area.height - 1, ..area };

    // Three columns a square: its two edges and its middle, so that a ramp slopes.
    let count = i32::from(area.width / 3);
    let forward = axis.forward();
    let squares: Vec<_> = (0..count)
        .map(|index| editor.open.cursor.square + forward.offset().times(index - count / 2))
        .collect();
    let open = || squares.iter().copied().filter(|square| floor.is_open(*square));
    let headroom = |square| floor.ceiling(square).min(Length::metres(8));
    let low = open().map(|square| floor.height(square)).min().unwrap_or_default().in_millimetres();
    let high = open()
        .map(|square| floor.height(square) + headroom(square))
        .max()
        .unwrap_or(Length::metres(4))
        .in_millimetres();
    let halves = i32::from(area.height) * 2;
    let scale =
        SCALES.into_iter().find(|scale| scale * (halves - 2) >= high - low).unwrap_or(SCALES[9]);
    let level = |half: i32| low + (halves - 2 - half) * scale;

    let rock = theme.style(Role::Wall).fg;
    let air = theme.style(Role::Text).bg;
    for (index, square) in (0..).zip(&squares) {
        let near = edge_height(&floor, *square, forward.opposite());
        let far = edge_height(&floor, *square, forward);
        for (column, ground) in (0..).zip([near, (near + far).scaled(1, 2), far]) {
            let foot = if floor.is_air(*square) { i32::MIN } else { ground.in_millimetres() };
            let clear = foot..(ground + floor.ceiling(*square)).in_millimetres();
            let has_wall = column == 0 && floor.edge(*square, forward.opposite()) == Edge::Wall;
            let is_solid = |half| {
                has_wall || !floor.is_open(*square) || !clear.contains(&(level(half) + scale / 2))
            };
            for row in 0..area.height {
                let half = i32::from(row) * 2;
                let is_wet = floor.terrain(*square) == Terrain::Water
                    && !is_solid(half)
                    && (is_solid(half + 1) || is_solid(half + 2));
                let (glyph, fg) = match (is_solid(half), is_solid(half + 1)) {
                    (true, true) => (Glyph::Wall, rock),
                    (true, false) => (Glyph::HalfUpper, rock),
                    (false, true) => (Glyph::HalfLower, rock),

                    (false, false) if is_wet => (Glyph::Water, theme.style(Role::Water).fg),
                    (false, false) => (Glyph::Void, rock),
                };
                let bg = if glyph == Glyph::Wall {
                    theme.style(Role::Wall).bg
                } else if is_wet {
                    theme.style(Role::Water).bg
                } else {
                    air
                };
                canvas.put(
                    area.x + index * 3 + column,
                    area.y + row,
                    theme.glyph(glyph),
                    Style { fg, bg, ..Style::default() },
                );
            }
        }
        let glyph = if floor.is_open(*square) { theme.tile(floor, *square).glyphs[0] } else { ' ' };
        let role = if *square == editor.open.cursor.square { Role::Cursor } else { Role::Muted };
        canvas.write(
            &mut Area { x: ruler.x + index * 3, width: 3, ..ruler },
            &format!(" {glyph} "),
            role,
        );
    }
    for (row, mut line) in (0..)
        .zip(scale_area.rows().take(area.height.into()))
        .filter(|(row, _)| (area.height - 1 - row).is_multiple_of(2))
    {
        let metres = Length::millimetres(level(i32::from(row) * 2)).in_metres();
        canvas.write(
            &mut line,
            &format!("{metres:>4.*}", usize::from(metres.abs() < 10.0)),
            Role::Muted,
        );
    }
}

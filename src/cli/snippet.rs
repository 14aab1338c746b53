//! A piece of the map as text, with a square marked.

use std::fmt::Write;

use super::styler::Styler;
use crate::look::{Glyph, Moment, Role, Tiles};
use crate::plan::FloorPlan;
use crate::sheet::{Offset, Rect, Severity, Square};

/// The squares round a fault.
pub(crate) fn around(
    styler: &Styler,
    floor: FloorPlan,
    square: Square,
    severity: Severity,
) -> String {
    let reach = Offset { x: 8, y: 2 };
    let area = Rect::between(square + -reach, square + reach).intersection(floor.bounds());
    area.map(|area| draw(styler, floor, area.union(Rect::of(square)), Some((square, severity))))
        .unwrap_or_default()
}

/// Rows of the map, with a sign on each square that has changed.
pub(crate) fn changed(styler: &Styler, floor: FloorPlan, area: Rect, changed: &[Rect]) -> String {
    let mut tiles = Tiles::bare(&styler.theme, Moment::BEFORE_PLAY, floor, area);
    for square in changed.iter().filter_map(|it| it.intersection(area)).flat_map(Rect::squares) {
        if let Some(index) = tiles.index(square) {
            tiles.tiles[index].stamp(
                1,
                styler.theme.glyph(Glyph::Changed),
                styler.theme.style(Role::Accent),
            );
        }
    }
    rows(styler, &tiles, None)
}

/// Rows of the map under a ruler. The marked square's row is followed by a line that points at it.
pub(crate) fn draw(
    styler: &Styler,
    floor: FloorPlan,
    area: Rect,
    mark: Option<(Square, Severity)>,
) -> String {
    rows(styler, &Tiles::new(&styler.theme, Moment::BEFORE_PLAY, floor, area), mark)
}

fn rows(
    styler: &Styler,
    Tiles { area, tiles, .. }: &Tiles,
    mark: Option<(Square, Severity)>,
) -> String {
    let columns = area.first.x..=area.last.x;
    let every = if area.last.x < 100 { 2 } else { 3 };
    let ruler: String =
        columns.clone().step_by(every).map(|x| format!("{x:<width$}", width = every * 2)).collect();
    let mut text = format!("{:7}{}\n", "", styler.role(Role::Muted, ruler.trim_end()));

    for (y, tiles) in (area.first.y..).zip(tiles.chunks(area.size().width as usize)) {
        let mut row = styler.role(Role::Muted, &format!("{y:>5}  "));
        for tile in tiles {
            for column in 0..2 {
                styler.push(&mut row, tile.styles[column], tile.glyphs[column]);
            }
        }
        _ = writeln!(text, "{}", row.trim_end());
        if let Some((square, severity)) = mark.filter(|(square, _)| square.y == y) {
            let pointer = format!("^ {} {square}", styler.theme.glyph(Glyph::of(severity)));
            _ = writeln!(
                text,
                "{:1$}{2}",
                "",
                7 + 2 * (square.x - area.first.x) as usize,
                styler.role(Role::of(severity), &pointer)
            );
        }
    }
    text
}

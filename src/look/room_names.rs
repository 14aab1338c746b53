//! Writes each room's name on its floor, or if it is too small or too full, on its wall.

use unicode_width::UnicodeWidthChar;

use super::{Glyph, Role, Style, Theme, Tiles};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Offset, Rect, Square, Terrain, words};

/// More rooms than this on one screen lie on top of each other.
const MOST_ROOMS: usize = 200;
/// In columns. A longer name is cut.
const LONGEST_NAME: usize = 32;

impl Tiles {
    pub(super) fn write_room_names(&mut self, theme: &Theme, floor: FloorPlan) {
        for room in floor.rooms_in(self.area).take(MOST_ROOMS) {
            let Some((name, area)) = room
                .name
                .as_ref()
                .or(room.type_name.as_ref())
                .zip(room.rect().intersection(self.area))
            else {
                continue;
            };
            let name = columns(name, theme.glyph(Glyph::Ellipsis));
            let style = theme.style(Role::RoomName);
            let bright = Style { bg: None, ..theme.style(Role::Text) };
            let on_floor =
                |square| floor.terrain(square) == Terrain::Floor && area.contains(square);
            let rows_inside = || (area.first.y..=area.last.y).take(8);
            let outside =
                |rings: i32| [room.rect().first.y - rings, room.rect().last.y + rings].into_iter();
            // A name keeps a square away from any doorway in the wall.
            let is_rock = |square| {
                Axis::X.either_side(square).into_iter().chain([square]).all(|it| !floor.is_open(it))
            };
            let is_wall = |square| {
                is_rock(square)
                    && Rect::of(square).widened(1).squares().any(|near| floor.is_open(near))
            };
            let whole = [&name[..]];
            let last_word = [name.rsplit(|glyph| *glyph == ' ').next().unwrap_or(&name)];
            let _ = self.try_rows(&whole, area, rows_inside(), on_floor, style)
                || halves(&name).is_some_and(|lines| {
                    self.try_rows(&lines, area, rows_inside(), on_floor, style)
                })
                || self.try_rows(&whole, area, outside(1), is_wall, bright)
                || self.try_rows(
                    &whole,
                    area,
                    outside(2),
                    |square| is_rock(square) && !is_wall(square),
                    style,
                )
                || self.try_rows(&whole, area, outside(1), is_rock, bright)
                || self.try_rows(&last_word, area, rows_inside(), on_floor, style)
                || self.try_rows(&last_word, area, outside(1), is_wall, bright)
                || self.try_rows(&last_word, area, outside(1), is_rock, bright);
        }
    }

    /// Writes the lines one under another, as near the middle of the room as blank squares allow,
    /// on the first of `rows` that has room. Returns whether any had.
    fn try_rows(
        &mut self,
        lines: &[&[char]],
        room: Rect,
        rows: impl Iterator<Item = i32>,
        suits: impl Fn(Square) -> bool,
        style: Style,
    ) -> bool {
        let squares = |line: &[char]| line.len().div_ceil(2) as i32;
        let width = room.size().width;
        let widest = lines.iter().map(|line| squares(line)).max().unwrap_or(0);
        let slack = ((width - widest).abs() / 2 + 1).min(8);
        for y in rows {
            for shift in (0..=slack).flat_map(|shift| [shift, -shift]) {
                let start = |row: usize| {
                    room.first
                        + Offset {
                            x: (width - squares(lines[row])).div_euclid(2) + shift,
                            y: y - room.first.y + row as i32,
                        }
                };
                let has_room = |row: usize| {
                    (0..squares(lines[row]))
                        .map(|x| start(row) + Offset { x, y: 0 })
                        .all(|it| self.is_blank(it) && suits(it))
                };
                if (0..lines.len()).all(has_room) {
                    for (row, line) in lines.iter().enumerate() {
                        self.write(start(row), line, style);
                    }
                    return true;
                }
            }
        }
        false
    }
}

/// A character for each column that a name takes.
fn columns(name: &str, ellipsis: char) -> Vec<char> {
    let mut glyphs = Vec::new();
    for glyph in
        words::printable(&name[..name.floor_char_boundary(8 * LONGEST_NAME)]).trim().chars()
    {
        if glyphs.len() >= LONGEST_NAME {
            glyphs.push(ellipsis);
            break;
        }
        glyphs.extend([glyph, Tiles::SPILL].into_iter().take(glyph.width().unwrap_or(0)));
    }
    glyphs
}

/// A name on two lines, broken at the space nearest to its middle.
fn halves(name: &[char]) -> Option<[&[char]; 2]> {
    let space = (0..name.len())
        .filter(|at| name[*at] == ' ')
        .min_by_key(|at| at.abs_diff(name.len() / 2))?;
    Some([&name[..space], &name[space + 1..]])
}

//! Writes a layer's string again, keeping every row and character that still means the same.

use super::baseline::Baseline;
use super::rows::{LayerOrMap, QUOTES, Rows};
use crate::sheet::{Floor, Offset};

/// The new source of one of a floor's layers, or `None` if the file needs no change.
pub(crate) fn rewrite(
    baseline: &Baseline,
    floor: &Floor,
    layer: LayerOrMap,
    line_end: &str,
) -> Option<String> {
    let old_source = baseline.layer_source(floor.handle, layer);
    if layer == LayerOrMap::Walls && old_source.is_none() && !floor.grid.may_have_walls() {
        return None;
    }
    let old_floor = baseline.sheet.floor(floor.handle);
    let mut is_resized = true;
    if let Some(old_floor) = old_floor {
        is_resized =
            old_floor.size() != floor.size() || floor.shift_since_read != Offset::default();
        if !is_resized && has_same_characters(old_floor, floor, layer) {
            return None;
        }
    }

    let used_rows = used_rows(floor, layer);
    if layer != LayerOrMap::Map && old_source.is_none() && used_rows == 0 {
        return None;
    }
    let writer = LayerWriter {
        floor,
        layer,
        line_end,
        old: old_source.and_then(Rows::split),
        old_width: old_floor.map_or(0, |old_floor| old_floor.size().width as usize),
        is_resized,
        used_rows,
    };
    Some(writer.source())
}

/// The characters of one row.
fn characters(floor: &Floor, layer: LayerOrMap, y: i32) -> impl Iterator<Item = char> {
    floor.grid.row(y).map(move |cell| match layer {
        LayerOrMap::Map => cell.terrain.to_char(),
        LayerOrMap::Layer(layer) => floor.key.character(cell.mark(layer)),
        LayerOrMap::Walls => cell.walls.to_char(),
    })
}

/// The two floors have the same size.
fn has_same_characters(old: &Floor, new: &Floor, layer: LayerOrMap) -> bool {
    (0..new.size().height).all(|y| characters(new, layer, y).eq(characters(old, layer, y)))
}

/// How many rows there are down to the last that is not all blank.
fn used_rows(floor: &Floor, layer: LayerOrMap) -> i32 {
    let blank = layer.blank();
    for y in (0..floor.size().height).rev() {
        if characters(floor, layer, y).any(|character| character != blank) {
            return y + 1;
        }
    }
    0
}

struct LayerWriter<'a> {
    floor: &'a Floor,
    layer: LayerOrMap,
    line_end: &'a str,
    /// The string as it was read, if there was one whose rows can be kept.
    old: Option<Rows<'a>>,
    old_width: usize,
    /// Whether the floor is new, has grown or has been cropped.
    is_resized: bool,
    used_rows: i32,
}

impl LayerWriter<'_> {
    fn source(&self) -> String {
        let opening = self.old.as_ref().map_or(QUOTES, |old| old.opening);
        let closing = self.old.as_ref().map_or(QUOTES, |old| old.closing);
        // A first row that followed the quotes on their line stays there, unless the size changes.
        let keeps_first_line = self.old.is_some() && !self.is_resized;
        let mut text = opening.to_owned();
        for (y, row) in self.rows().iter().enumerate() {
            let needs_own_line = y > 0 || !keeps_first_line;
            if needs_own_line && !text.ends_with('\n') {
                text += self.line_end;
            }
            text += row;
        }
        text + closing
    }

    fn rows(&self) -> Vec<String> {
        let mut rows = Vec::new();
        for y in 0..self.floor.size().height {
            match self.old_row(y) {
                Some(old_row) => rows.push(self.rewrite_row(y, old_row)),
                None if self.can_end_before(y) => break,
                None => rows.push(self.new_row(y)),
            }
        }
        if self.is_resized {
            if self.layer == LayerOrMap::Map {
                self.make_size_explicit(&mut rows);
            }
        } else if let Some(old) = &self.old {
            // Whatever the author wrote below the last row stays.
            for old_row in old.rows.iter().skip(rows.len()) {
                rows.push((*old_row).to_owned());
            }
        }
        rows
    }

    /// The old text of the row that is now at `y`.
    fn old_row(&self, y: i32) -> Option<&str> {
        let old_y = usize::try_from(y - self.floor.shift_since_read.y).ok()?;
        let row = self.old.as_ref()?.rows.get(old_y)?;
        let is_indent_of_closing_quotes = !row.ends_with('\n') && row.trim().is_empty();
        if is_indent_of_closing_quotes { None } else { Some(row) }
    }

    /// A layer with fewer rows than the map gets no more, unless they would hold a value.
    fn can_end_before(&self, y: i32) -> bool {
        let is_past_old_rows = self.old.is_some() && y >= self.floor.shift_since_read.y;
        self.layer != LayerOrMap::Map && is_past_old_rows && y >= self.used_rows
    }

    /// Spaces do not count toward a map's size. If cropping left spaces at the edge, this writes
    /// the last row in full.
    fn make_size_explicit(&self, rows: &mut Vec<String>) {
        let size = self.floor.size();
        let shows_width = rows.iter().any(|row| row.trim_end().len() == size.width as usize);
        let ends_in_blank_row = rows.last().is_some_and(|row| row.trim().is_empty());
        if !shows_width || ends_in_blank_row {
            rows.pop();
            rows.push(self.new_row(size.height - 1));
        }
    }

    fn new_row(&self, y: i32) -> String {
        let mut row: String = characters(self.floor, self.layer, y).collect();
        row += self.line_end;
        row
    }

    fn rewrite_row(&self, y: i32, old_row: &str) -> String {
        let old_body = old_row.trim_end_matches(['\r', '\n']);
        let old_line_end = &old_row[old_body.len()..];
        let old_characters: Vec<char> = old_body.chars().collect();
        let blank = self.layer.blank();

        let mut row = Vec::new();
        // The row must reach the last character that it had, and the last that is not blank.
        let mut needed_length = 0;
        for (x, new) in (0..).zip(characters(self.floor, self.layer, y)) {
            let old_x = usize::try_from(x - self.floor.shift_since_read.x).ok();
            let old = old_x.and_then(|old_x| old_characters.get(old_x));
            match old {
                Some(&old) if new == blank && is_rock(old) => row.push(old),
                _ => row.push(new),
            }
            if old.is_some() || new != blank {
                needed_length = row.len();
            }
        }

        // A map row that reached the edge still does; a ragged one stays ragged.
        let reached_edge = old_body.trim_end().len() >= self.old_width;
        if self.is_resized && self.layer == LayerOrMap::Map && reached_edge {
            let trailing_rock = row.iter().rev().take_while(|character| is_rock(**character));
            let rock_start = row.len() - trailing_rock.count();
            row[rock_start..].fill(blank);
        } else {
            row.truncate(needed_length);
        }
        if !self.is_resized {
            // Whatever the author wrote beyond the floor's edge stays.
            let length = row.len();
            row.extend(old_characters.iter().skip(length));
        }
        row.into_iter().chain(old_line_end.chars()).collect()
    }
}

/// Whether a character is one of the two ways to write rock. In any layer, they mean a blank.
fn is_rock(character: char) -> bool {
    character == ' ' || character == '#'
}

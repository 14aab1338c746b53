//! Writes a layer's string again, keeping every row and character that still means the same.

use crate::sheet::{Floor, Layer, Offset, Square};

/// The source of a multi-line string with no escapes, so that each line of the file is one row.
pub struct Rows<'a> {
    opening: &'a str,
    /// Each with its line end, if it has one.
    rows: Vec<&'a str>,
    closing: &'a str,
}

/// One of a floor's three layers; `None` is the map.
pub type LayerOrMap = Option<Layer>;

impl<'a> Rows<'a> {
    /// Where the first row starts in a string's source. `None` for a one-line string, or one with
    /// escapes.
    pub fn first_row_offset(raw: &str) -> Option<usize> {
        let plain = raw.starts_with("'''") || (raw.starts_with("\"\"\"") && !raw.contains('\\'));
        plain.then(|| 3 + Self::after_blank_line(&raw[3..]).unwrap_or(0))
    }

    /// Where the second line starts, if the first is blank.
    pub fn after_blank_line(text: &str) -> Option<usize> {
        let rest = text.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
        Some(text.len() - rest.len())
    }

    fn split(raw: &'a str) -> Option<Self> {
        let (opening, rest) = raw.split_at(Self::first_row_offset(raw)?);
        let (body, closing) = rest.split_at(rest.len().checked_sub(3)?);
        Some(Self { opening, rows: body.split_inclusive('\n').collect(), closing })
    }
}

fn characters(floor: &Floor, which: LayerOrMap, y: i32) -> impl Iterator<Item = char> {
    floor.grid.row(y).map(move |cell| {
        which.map_or(cell.terrain.to_char(), |layer| floor.key.character(cell.mark(layer)))
    })
}

fn default_character(which: LayerOrMap) -> char {
    if which.is_some() { '.' } else { '#' }
}

/// The new string for a layer, or `None` if the file needs no change. `was` is the floor as read,
/// with the source of this layer's string if it had one.
pub fn rewrite(
    floor: &Floor,
    which: LayerOrMap,
    was: Option<(&Floor, Option<&str>)>,
    line_end: &str,
) -> Option<String> {
    let (height, blank) = (floor.size().height, default_character(which));
    let is_resized = was.is_none_or(|(old, _)| {
        old.size() != floor.size() || floor.shift_since_read != Offset::default()
    });
    if let Some((old, _)) = was
        && !is_resized
        && (0..height).all(|y| characters(floor, which, y).eq(characters(old, which, y)))
    {
        return None;
    }
    let raw = was.and_then(|(_, raw)| raw);
    let last_set =
        (0..height).rfind(|y| characters(floor, which, *y).any(|character| character != blank));
    if which.is_some() && raw.is_none() && last_set.is_none() {
        return None;
    }
    let old = raw.and_then(Rows::split);
    let old_rows = old.as_ref().map_or(&[][..], |old| &old.rows);
    let old_row = |y: i32| {
        usize::try_from(y - floor.shift_since_read.y).ok().and_then(|y| old_rows.get(y)).copied()
    };
    let old_width = was.map_or(0, |(old, _)| old.size().width) as usize;

    let mut rows: Vec<String> = Vec::new();
    for y in 0..height {
        // A layer with fewer rows than the map gets no more, unless they would hold a value.
        let spare = which.is_some() && old.is_some() && last_set.is_none_or(|last| y > last);
        rows.push(match old_row(y).filter(|row| row.ends_with('\n') || !row.trim().is_empty()) {
            Some(row) => rewrite_row(floor, which, y, row, is_resized.then_some(old_width)),
            None if spare && y >= floor.shift_since_read.y => break,
            None => characters(floor, which, y).chain(line_end.chars()).collect(),
        });
    }
    if !is_resized {
        rows.extend(old_rows.iter().skip(rows.len()).map(|row| (*row).to_owned()));
    } else if which.is_none() {
        // Spaces do not count toward a map's size. If cropping left spaces at the edge, write the
        // last row in full.
        let reaches = |row: &String| row.trim_end().len() == floor.size().width as usize;
        if !rows.iter().any(reaches) || rows.last().is_some_and(|row| row.trim().is_empty()) {
            rows.pop();
            rows.push(characters(floor, which, height - 1).chain(line_end.chars()).collect());
        }
    }

    let starts_on_new_line = is_resized || old.is_none();
    let (opening, closing) = old.as_ref().map_or(("'''", "'''"), |old| (old.opening, old.closing));
    let mut text = opening.to_owned();
    for (y, row) in rows.iter().enumerate() {
        if !text.ends_with('\n') && (y > 0 || starts_on_new_line) {
            text.push_str(line_end);
        }
        text.push_str(row);
    }
    Some(text + closing)
}

/// `old_width` is given when the floor has grown or been cropped.
fn rewrite_row(
    floor: &Floor,
    which: LayerOrMap,
    y: i32,
    old: &str,
    old_width: Option<usize>,
) -> String {
    let body = old.trim_end_matches(['\r', '\n']);
    let was: Vec<char> = body.chars().collect();
    let blank = default_character(which);
    let mut row = Vec::new();
    let mut needed = 0;
    for (x, now) in characters(floor, which, y).enumerate() {
        let before = (Square::new(x as i32, y) + -floor.shift_since_read).x;
        let kept = usize::try_from(before).ok().and_then(|x| was.get(x)).copied();
        let same = |kept: &char| *kept == now || (now == blank && matches!(kept, ' ' | '#'));
        row.push(kept.filter(same).unwrap_or(now));
        if kept.is_some() || now != blank {
            needed = row.len();
        }
    }
    match old_width {
        None => row.truncate(needed),
        // A map row that reached the edge still does; a ragged one stays ragged.
        Some(width) if which.is_none() && body.trim_end().len() >= width => {
            for rock in row.iter_mut().rev().take_while(|character| matches!(character, ' ' | '#'))
            {
                *rock = blank;
            }
        }
        Some(_) => row.truncate(needed),
    }
    let beyond = was.iter().skip(row.len()).filter(|_| old_width.is_none());
    row.iter().chain(beyond).copied().chain(old[body.len()..].chars()).collect()
}

//! Reads the rows of a floor's `map`, `heights` and `ceilings` into its squares.

use std::ops::Range;

use toml::de::DeTable;

use super::fragment::{Fragment, SpannedValue};
use super::git_markers;
use super::rows::Rows;
use super::{Position, ReadError};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Layer, LayerKey, Length, Mark, Rect, Size, Square, Terrain};

/// The string of one layer.
pub struct LayerText<'a> {
    fragment: &'a Fragment<'a>,
    node: &'a SpannedValue<'a>,
    text: &'a str,
}

impl<'a> LayerText<'a> {
    pub fn find(
        fragment: &'a Fragment,
        table: &'a DeTable,
        name: &str,
    ) -> Result<Option<Self>, ReadError> {
        let Some(node) = table.get(name) else { return Ok(None) };
        let text = node.get_ref().as_str();
        let mut text = text.ok_or_else(|| {
            fragment.error_at(node.span(), format!("`{name}` is rows of text between ''' quotes"))
        })?;
        // Trailing spaces after the opening quotes would otherwise make a first row, and shift
        // every square.
        if fragment.file()[fragment.in_file(node.span())]
            .get(3..)
            .is_some_and(|inside| inside.starts_with([' ', '\t']))
            && let Some(first_row) = Rows::after_blank_line(text)
        {
            text = &text[first_row..];
        }
        Ok(Some(Self { fragment, node, text }))
    }

    /// The size of the floor that this is the `map` of, given how many squares the floors before it
    /// hold.
    pub fn size(&self, earlier_squares: usize) -> Result<Size, ReadError> {
        let mut size = Size::default();
        for (y, row) in self.text.lines().enumerate() {
            let width = row.trim_end_matches(' ').chars().count();
            if width > 0 {
                if width.max(y + 1) > limits::SIDE as usize {
                    return Err(self.error_at(Square::new(0, y as i32), Limit::Side.into()));
                }
                size = Size::new(size.width.max(width as i32), y as i32 + 1);
            }
        }
        if size.height == 0 {
            return Err(self.fragment.error_at(self.node.span(), "this floor's `map` has no rows"));
        }
        limits::check_floor(size, earlier_squares)
            .map(|()| size)
            .map_err(|limit| self.fragment.error_at(self.node.span(), limit))
    }

    pub fn read_map(&self, floor: &mut Floor) -> Result<(), ReadError> {
        for (y, row) in (0..).zip(self.text.lines()) {
            for (columns, character) in runs(row) {
                match Terrain::from_char(character) {
                    Some(Terrain::Rock) => {}
                    Some(terrain) => floor.grid.fill(y, columns, terrain.into()),
                    None => {
                        return Err(
                            self.error_at(Square::new(columns.start, y), not_a_square(character))
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads `heights` or `ceilings` into a floor that already has its map.
    pub fn read_layer(&self, layer: Layer, floor: &mut Floor) -> Result<(), ReadError> {
        for (y, row) in (0..).zip(self.text.lines()) {
            for (columns, character) in runs(row) {
                let error_at = |square, cause: String| {
                    self.error_at(
                        square,
                        format!("{} in `{}` {cause}", describe_char(character), layer.name()),
                    )
                };
                let [first, last] = [columns.start, columns.end - 1].map(|x| Square::new(x, y));
                let mark = read_mark(&floor.key, layer, character)
                    .map_err(|cause| error_at(first, cause))?;
                if mark == Mark::DEFAULT {
                    continue;
                }
                let (mut squares, value) =
                    (Rect { first, last }.squares(), floor.value(layer, mark));
                if !floor.contains(last) {
                    let outside = squares.find(|square| !floor.contains(*square)).unwrap_or(last);
                    return Err(error_at(
                        outside,
                        format!("lies at {outside}, outside the {} map", floor.size()),
                    ));
                }
                if layer == Layer::Ceilings
                    && value <= Length::ZERO
                    && let Some(shut) = squares.find(|square| floor.terrain(*square).has_ceiling())
                {
                    return Err(error_at(shut, format!("is {value}, {}", Limit::Ceiling)));
                }
                floor.grid.fill_layer(y, columns, layer, mark);
            }
        }
        Ok(())
    }

    fn error_at(&self, square: Square, cause: String) -> ReadError {
        let is_marker =
            self.text.lines().nth(square.y as usize).is_some_and(git_markers::is_labelled);
        let cause = if is_marker { git_markers::UNRESOLVED.to_owned() } else { cause };
        let (file, raw) = (self.fragment.file(), self.fragment.in_file(self.node.span()));
        let position = match Rows::first_row_offset(&file[raw.clone()]) {
            Some(first_row) => Position::of(file, raw.start + first_row).moved(square),
            None => Position::of(file, raw.start),
        };
        ReadError { position, cause }
    }
}

/// Splits a row into runs of one character, each with its columns.
fn runs(mut row: &str) -> impl Iterator<Item = (Range<i32>, char)> {
    let mut x = 0;
    std::iter::from_fn(move || {
        let (character, first) = (row.chars().next()?, row.as_bytes()[0]);
        let (length, bytes) = if character.is_ascii() {
            let length = row.bytes().position(|byte| byte != first).unwrap_or(row.len());
            (length, length)
        } else {
            (1, character.len_utf8())
        };
        (row, x) = (&row[bytes..], x + length as i32);
        Some((x - length as i32..x, character))
    })
}

/// The error is the end of a sentence that the caller starts with the character, as in "`x` in
/// `heights` is ...".
#[inline]
fn read_mark(key: &LayerKey, layer: Layer, character: char) -> Result<Mark, String> {
    match key.read(character) {
        Some(Mark::SKY) if layer == Layer::Heights => {
            Err("is open sky, which only a ceiling can be".to_owned())
        }
        Some(mark) => Ok(mark),
        None if LayerKey::is_letter(character) => {
            let other_case =
                key.letters.iter().find(|letter| letter.character.eq_ignore_ascii_case(&character));
            let help = other_case.map(|letter| format!("; did you mean `{}`?", letter.character));
            Err(format!("is not in this floor's `key`{}", help.unwrap_or_default()))
        }
        None => Err("is not a value; use `.`, a digit, or a letter from `key`".to_owned()),
    }
}

fn describe_char(character: char) -> String {
    match character {
        '\t' => "a tab".to_owned(),
        '\u{a0}' => "a no-break space".to_owned(),
        _ if character.is_ascii_graphic() || character.is_alphanumeric() => {
            format!("`{character}`")
        }
        _ => format!("U+{:04X}", u32::from(character)),
    }
}

fn not_a_square(character: char) -> String {
    let help = match character {
        '\t' | '\u{a0}' => "use `#` or spaces for rock",
        'V' => "did you mean `v`?",
        '+' | '@' => "doors and starts are things, each a `[[floor.thing]]`",
        _ => "a map is made of # . ~ = | ^ v < > and spaces",
    };
    format!("{} in `map` is not a square; {help}", describe_char(character))
}

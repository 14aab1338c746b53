//! Reads one floor's heading, `key` and three layers.

use std::ops::Range;

use toml::de::DeTable;

use super::piece::{Node, Piece};
use super::rows::Rows;
use super::{Position, ReadError};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Cell, Floor, Heading, Key, Layer, Length, Letter, Mark, Size, Terrain, value, words};

/// Reads a `[[floor]]` table, given how many squares the floors before it hold.
pub fn read(piece: &Piece, table: &DeTable, span: Range<usize>, elsewhere: usize) -> Result<Floor, ReadError> {
    let map = LayerText::find(piece, table, "map")?.ok_or_else(|| piece.missing("a floor", "map", table, span))?;
    let size = map.size()?;
    limits::admit_floor(size, elsewhere).map_err(|limit| piece.refuse(map.node.span(), limit))?;
    let mut floor = Floor { heading: heading(piece, table)?, key: key(piece, table)?, ..Floor::new(size) };

    let mut layers = Vec::new();
    for layer in Layer::ALL {
        layers.extend(LayerText::find(piece, table, layer.name())?.map(|text| (layer, text, text.rows())));
    }
    let mut cells = Vec::new();
    for (y, row) in map.rows().take(size.height as usize).enumerate() {
        cells.clear();
        for (x, character) in row.trim_end_matches(' ').chars().enumerate() {
            let terrain = Terrain::from_char(character).ok_or_else(|| map.refuse(x, y, not_a_square(character)))?;
            cells.push(Cell { terrain, ..Cell::default() });
        }
        cells.resize(size.width as usize, Cell::default());
        for (layer, text, rows) in &mut layers {
            text.lay_row(&floor, *layer, y, rows.next().unwrap_or_default(), &mut cells)?;
        }
        floor.grid.set_row(y as i32, &cells);
    }
    for (layer, text, rows) in layers {
        (size.height as usize..).zip(rows).try_for_each(|(y, row)| text.lay_row(&floor, layer, y, row, &mut []))?;
    }
    Ok(floor)
}

fn heading(piece: &Piece, table: &DeTable) -> Result<Heading, ReadError> {
    Ok(Heading {
        name: piece.optional(table, "name", |name| value::text(name).map(str::to_owned))?,
        storey: piece.optional(table, "storey", |storey| Ok(limits::admit_coordinate(value::whole(storey)?)?))?,
        ceiling: piece.optional(table, "ceiling", |ceiling| match value::length(ceiling)? {
            length if length > Length::ZERO => Ok(length),
            _ => Err(Limit::Ceiling.into()),
        })?,
    })
}

fn key(piece: &Piece, table: &DeTable) -> Result<Key, ReadError> {
    let Some(node) = table.get("key") else { return Ok(Key::default()) };
    let entries = node.get_ref().as_table();
    let entries = entries.ok_or_else(|| piece.refuse(node.span(), "`key` is a table, as in `key = { a = 2.5 }`"))?;
    if entries.len() > limits::KEY_VALUES {
        return Err(piece.refuse(node.span(), Limit::KeyValues));
    }
    let letters =
        entries.iter().map(|(name, node)| match name.get_ref().parse() {
            Ok(character) if Key::is_letter(character) => {
                Ok(Letter { character, value: piece.read(name.get_ref(), node, value::length)? })
            }
            _ => Err(piece
                .refuse(name.span(), format!("{} in `key` is not a one-column letter", words::quoted(name.get_ref())))),
        });
    Ok(Key { letters: letters.collect::<Result<_, _>>()? })
}

fn spelled(character: char) -> String {
    match character {
        '\t' => "a tab".to_owned(),
        '\u{a0}' => "a no-break space".to_owned(),
        _ if character.is_ascii_graphic() || character.is_alphanumeric() => format!("`{character}`"),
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
    format!("{} in `map` is not a square; {help}", spelled(character))
}

/// The string of one layer.
#[derive(Clone, Copy)]
struct LayerText<'a> {
    piece: &'a Piece<'a>,
    node: &'a Node<'a>,
    text: &'a str,
}

impl<'a> LayerText<'a> {
    fn find(piece: &'a Piece, table: &'a DeTable, name: &str) -> Result<Option<Self>, ReadError> {
        let Some(node) = table.get(name) else { return Ok(None) };
        let text = node.get_ref().as_str();
        let mut text =
            text.ok_or_else(|| piece.refuse(node.span(), format!("`{name}` is rows of text between ''' quotes")))?;
        // Trailing spaces after the opening quotes would otherwise make a first row, and shift every square.
        if piece.file()[piece.in_file(node.span())].get(3..).is_some_and(|inside| inside.starts_with([' ', '\t']))
            && let Some(first_row) = Rows::after_blank_line(text)
        {
            text = &text[first_row..];
        }
        Ok(Some(Self { piece, node, text }))
    }

    fn rows(&self) -> std::str::Lines<'a> {
        self.text.lines()
    }

    fn size(&self) -> Result<Size, ReadError> {
        let mut size = Size::default();
        for (y, row) in self.rows().enumerate() {
            let width = row.trim_end_matches(' ').chars().count();
            if width > 0 {
                if width.max(y + 1) > limits::SIDE as usize {
                    return Err(self.refuse(0, y, Limit::Side.into()));
                }
                size = Size::new(size.width.max(width as i32), y as i32 + 1);
            }
        }
        if size.height == 0 {
            Err(self.piece.refuse(self.node.span(), "this floor's `map` has no rows"))
        } else {
            Ok(size)
        }
    }

    /// Lays one row of `heights` or `ceilings` over the map's cells.
    fn lay_row(&self, floor: &Floor, layer: Layer, y: usize, row: &str, cells: &mut [Cell]) -> Result<(), ReadError> {
        for (x, character) in row.chars().enumerate() {
            let refuse =
                |cause: &str| self.refuse(x, y, format!("{} in `{}` {cause}", spelled(character), layer.name()));
            let mark = match floor.key.read(character) {
                Some(Mark::DEFAULT) => continue,
                Some(Mark::SKY) if layer == Layer::Heights => {
                    return Err(refuse("is open sky, which only a ceiling can be"));
                }
                Some(mark) => mark,
                None if Key::is_letter(character) => {
                    let other_case =
                        floor.key.letters.iter().find(|letter| letter.character.eq_ignore_ascii_case(&character));
                    let help = other_case.map(|letter| format!("; did you mean `{}`?", letter.character));
                    return Err(refuse(&format!("is not in this floor's `key`{}", help.unwrap_or_default())));
                }
                None => return Err(refuse("is not a value; use `.`, a digit, or a letter from `key`")),
            };
            let Some(cell) = cells.get_mut(x) else {
                return Err(refuse(&format!("lies at {x},{y}, outside the {} map", floor.size())));
            };
            let has_ceiling = layer == Layer::Ceilings && !matches!(cell.terrain, Terrain::Rock | Terrain::Crawl);
            if has_ceiling && floor.value(layer, mark) <= Length::ZERO {
                return Err(refuse(&format!("is {}, {}", floor.value(layer, mark), Limit::Ceiling)));
            }
            *cell.mark_mut(layer) = mark;
        }
        Ok(())
    }

    fn refuse(&self, x: usize, y: usize, cause: String) -> ReadError {
        let (file, raw) = (self.piece.file(), self.piece.in_file(self.node.span()));
        let position = match Rows::first_row_offset(&file[raw.clone()]) {
            Some(first_row) => Position::of(file, raw.start + first_row).moved(x, y),
            None => Position::of(file, raw.start),
        };
        ReadError { position, cause }
    }
}

//! Reads the rows of a floor's `map` and layers into its squares.

use std::ops::Range;

use toml::de::DeTable;

use super::fragment::{Fragment, ValueNode};
use super::{Position, ReadError, git_markers, rows};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{
    Floor, Layer, LayerKey, Length, Mark, SheetFormat, Size, Square, Terrain, Walls,
};

/// The string of one layer.
pub(crate) struct LayerText<'a> {
    fragment: &'a Fragment<'a>,
    node: &'a ValueNode<'a>,
    /// The string's value, from its first row on.
    text: &'a str,
}

impl<'a> LayerText<'a> {
    /// The layer that a floor's table has under the key `name`, if any.
    pub(crate) fn find(
        fragment: &'a Fragment,
        table: &'a DeTable,
        name: &str,
    ) -> Result<Option<Self>, ReadError> {
        let Some(node) = table.get(name) else { return Ok(None) };
        let Some(mut text) = node.get_ref().as_str() else {
            let cause = format!("`{name}` is rows of text between ''' quotes");
            return Err(fragment.error_at(node.span(), cause));
        };
        // Trailing spaces after the opening quotes would otherwise make a first row, and shift
        // every square.
        let after_quotes = fragment.source(node).get(rows::QUOTES.len()..).unwrap_or_default();
        if after_quotes.starts_with([' ', '\t'])
            && let Some(first_row) = rows::after_blank_line(text)
        {
            text = &text[first_row..];
        }
        Ok(Some(Self { fragment, node, text }))
    }

    /// The size of the floor that this is the `map` of, given how many squares the floors before it
    /// hold.
    pub(crate) fn size(&self, earlier_squares: usize) -> Result<Size, ReadError> {
        let mut size = Size::default();
        for (y, row) in self.text.lines().enumerate() {
            let width = row.trim_end_matches(' ').chars().count();
            if width == 0 {
                continue;
            }
            let height = y + 1;
            if width.max(height) > limits::SIDE as usize {
                return Err(self.error_at(Square::new(0, y as i32), Limit::Side.into()));
            }
            size = Size::new(size.width.max(width as i32), height as i32);
        }
        if size.height == 0 {
            return Err(self.fragment.error_at(self.node.span(), "this floor's `map` has no rows"));
        }
        if let Err(limit) = limits::check_floor(size, earlier_squares) {
            return Err(self.fragment.error_at(self.node.span(), limit));
        }
        Ok(size)
    }

    pub(crate) fn read_map(&self, floor: &mut Floor, format: SheetFormat) -> Result<(), ReadError> {
        for (y, row) in (0..).zip(self.text.lines()) {
            for run in CharacterRuns::of(row, y) {
                let Some(terrain) = Terrain::from_char(run.character) else {
                    return Err(self.error_at(run.first(), not_a_square(run.character)));
                };
                let needed = format.with_cell(terrain.into());
                if needed != format {
                    let cause = format!(
                        "`{}` in `map` is {}, which {}",
                        run.character,
                        terrain.name(),
                        needed.how_to_get()
                    );
                    return Err(self.error_at(run.first(), cause));
                }
                if terrain != Terrain::Rock {
                    floor.grid.fill(y, run.columns, terrain.into());
                }
            }
        }
        Ok(())
    }

    /// Reads `heights` or `ceilings` into a floor that already has its map.
    pub(crate) fn read_layer(&self, layer: Layer, floor: &mut Floor) -> Result<(), ReadError> {
        for (y, row) in (0..).zip(self.text.lines()) {
            for run in CharacterRuns::of(row, y) {
                match read_mark(floor, layer, &run) {
                    Ok(Mark::DEFAULT) => {}
                    Ok(mark) => floor.grid.fill_layer(y, run.columns, layer, mark),
                    Err(error) => return Err(self.mark_error(floor, layer, &run, error)),
                }
            }
        }
        Ok(())
    }

    /// Reads `walls` into a floor that already has its map.
    pub(crate) fn read_walls(&self, floor: &mut Floor) -> Result<(), ReadError> {
        for (y, row) in (0..).zip(self.text.lines()) {
            for run in CharacterRuns::of(row, y) {
                match Walls::from_char(run.character) {
                    Some(Walls::NONE) => {}
                    Some(walls) if floor.contains(run.last()) => {
                        floor.grid.fill_walls(y, run.columns, walls)
                    }
                    Some(_) => {
                        let square = run.first_outside(floor);
                        let cause = format!(
                            "`{}` in `walls` lies at {square}, outside the {} map, whose border \
                             needs no walls",
                            run.character,
                            floor.size()
                        );
                        return Err(self.error_at(square, cause));
                    }
                    None => return Err(self.error_at(run.first(), not_a_wall(run.character))),
                }
            }
        }
        Ok(())
    }

    fn mark_error(
        &self,
        floor: &Floor,
        layer: Layer,
        run: &CharacterRun,
        error: MarkError,
    ) -> ReadError {
        let square = match error {
            MarkError::OutsideMap(square) | MarkError::CeilingTooLow(square, _) => square,
            MarkError::SkyAsHeight | MarkError::NotInKey | MarkError::NotAValue => run.first(),
        };
        let problem = match error {
            MarkError::SkyAsHeight => "is open sky, which only a ceiling can be".to_owned(),
            MarkError::NotInKey => not_in_key(&floor.key, run.character),
            MarkError::NotAValue => {
                "is not a value; use `.`, a digit, or a letter from `key`".to_owned()
            }
            MarkError::OutsideMap(_) => {
                format!("lies at {square}, outside the {} map", floor.size())
            }
            MarkError::CeilingTooLow(_, ceiling) => format!("is {ceiling}, {}", Limit::Ceiling),
        };
        let character = describe(run.character);
        self.error_at(square, format!("{character} in `{}` {problem}", layer.name()))
    }

    /// An error at a square's character. If the row is one of git's markers, it says that instead.
    fn error_at(&self, square: Square, mut cause: String) -> ReadError {
        let row = self.text.lines().nth(square.y as usize);
        if row.is_some_and(git_markers::is_labelled) {
            cause = git_markers::UNRESOLVED.to_owned();
        }
        let file = self.fragment.file();
        let start = self.fragment.in_file(self.node.span()).start;
        let position = match rows::first_row_offset(self.fragment.source(self.node)) {
            Some(first_row) => Position::of(file, start + first_row).moved(square),
            None => Position::of(file, start),
        };
        ReadError { position, cause }
    }
}

/// Neighbouring squares of one row that have the same character.
struct CharacterRun {
    character: char,
    columns: Range<i32>,
    y: i32,
}

impl CharacterRun {
    fn first(&self) -> Square {
        Square::new(self.columns.start, self.y)
    }

    fn last(&self) -> Square {
        Square::new(self.columns.end - 1, self.y)
    }

    fn first_outside(&self, floor: &Floor) -> Square {
        self.squares().find(|square| !floor.contains(*square)).unwrap_or(self.last())
    }

    fn squares(&self) -> impl Iterator<Item = Square> {
        self.columns.clone().map(|x| Square::new(x, self.y))
    }
}

/// Splits a row into runs. A character that is not ASCII is always a run of its own.
struct CharacterRuns<'a> {
    unread: &'a str,
    x: i32,
    y: i32,
}

impl<'a> CharacterRuns<'a> {
    fn of(row: &'a str, y: i32) -> Self {
        Self { unread: row, x: 0, y }
    }
}

impl Iterator for CharacterRuns<'_> {
    type Item = CharacterRun;

    #[inline]
    fn next(&mut self) -> Option<CharacterRun> {
        let character = self.unread.chars().next()?;
        let mut count = 1;
        if character.is_ascii() {
            let first_other = self.unread.bytes().position(|byte| byte != character as u8);
            count = first_other.unwrap_or(self.unread.len());
        }
        self.unread = &self.unread[count * character.len_utf8()..];
        let start = self.x;
        self.x += count as i32;
        Some(CharacterRun { character, columns: start..self.x, y: self.y })
    }
}

/// Why a character cannot stand where it does in `heights` or `ceilings`.
#[derive(Clone, Copy)]
enum MarkError {
    SkyAsHeight,
    NotInKey,
    NotAValue,
    OutsideMap(Square),
    CeilingTooLow(Square, Length),
}

/// The mark that a run gives to its squares.
#[inline]
fn read_mark(floor: &Floor, layer: Layer, run: &CharacterRun) -> Result<Mark, MarkError> {
    let mark = match floor.key.read(run.character) {
        Some(Mark::DEFAULT) => return Ok(Mark::DEFAULT),
        Some(Mark::SKY) if layer == Layer::Heights => return Err(MarkError::SkyAsHeight),
        Some(mark) => mark,
        None if LayerKey::is_letter(run.character) => return Err(MarkError::NotInKey),
        None => return Err(MarkError::NotAValue),
    };
    if !floor.contains(run.last()) {
        return Err(MarkError::OutsideMap(run.first_outside(floor)));
    }
    if layer == Layer::Ceilings {
        let ceiling = floor.value(layer, mark);
        if ceiling <= Length::ZERO
            && let Some(square) = run.squares().find(|square| floor.terrain(*square).has_ceiling())
        {
            return Err(MarkError::CeilingTooLow(square, ceiling));
        }
    }
    Ok(mark)
}

fn not_in_key(key: &LayerKey, character: char) -> String {
    let mut problem = "is not in this floor's `key`".to_owned();
    let mut letters = key.letters.iter().map(|letter| letter.character);
    if let Some(meant) = letters.find(|letter| letter.eq_ignore_ascii_case(&character)) {
        problem += &format!("; did you mean `{meant}`?");
    }
    problem
}

fn not_a_square(character: char) -> String {
    let help = match character {
        '\t' | '\u{a0}' => "use `#` or spaces for rock",
        'V' => "did you mean `v`?",
        '+' | '@' => "doors and starts are things, each a `[[floor.thing]]`",
        '_' | 'L' => "thin walls go in the `walls` layer",
        _ => "a map is made of # . ~ = | ^ v < > : and spaces",
    };
    format!("{} in `map` is not a square; {help}", describe(character))
}

fn not_a_wall(character: char) -> String {
    let help = match character {
        'l' => "did you mean `L`?",
        _ => "use `|` for a square's west side, `_` for its south side, `L` for both, or `.`",
    };
    format!("{} in `walls` is not a wall; {help}", describe(character))
}

fn describe(character: char) -> String {
    match character {
        '\t' => "a tab".to_owned(),
        '\u{a0}' => "a no-break space".to_owned(),
        _ if character.is_ascii_graphic() || character.is_alphanumeric() => {
            format!("`{character}`")
        }
        _ => format!("U+{:04X}", u32::from(character)),
    }
}

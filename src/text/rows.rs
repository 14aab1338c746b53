//! The strings that hold a floor's rows: which there are, and where the rows lie in their source.

use crate::sheet::{Layer, Walls};

/// The quotes that a new string of rows gets. The other kind, `"""`, is as long.
pub(crate) const QUOTES: &str = "'''";

/// One of the strings that hold a character for each square of a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LayerOrMap {
    Map,
    Layer(Layer),
    Walls,
}

impl LayerOrMap {
    pub(crate) const ALL: [Self; 4] =
        [Self::Map, Self::Layer(Layer::Heights), Self::Layer(Layer::Ceilings), Self::Walls];

    /// Its key in the floor's table.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Layer(layer) => layer.name(),
            Self::Walls => Walls::KEY,
        }
    }

    /// The character of a square that the string says nothing about.
    pub(crate) fn blank(self) -> char {
        match self {
            Self::Map => '#',
            Self::Layer(_) | Self::Walls => '.',
        }
    }
}

/// The source of a multi-line string with no escapes, so that each line of the file is one row.
pub(crate) struct Rows<'a> {
    /// The opening quotes, with the rest of their line if that is blank.
    pub opening: &'a str,
    /// Each with its line end, if it has one.
    pub rows: Vec<&'a str>,
    pub closing: &'a str,
}

impl<'a> Rows<'a> {
    /// `None` for a one-line string, or one with escapes.
    pub(crate) fn split(source: &'a str) -> Option<Self> {
        let (opening, rest) = source.split_at(first_row_offset(source)?);
        let body_length = rest.len().checked_sub(QUOTES.len())?;
        let (body, closing) = rest.split_at(body_length);
        Some(Self { opening, rows: body.split_inclusive('\n').collect(), closing })
    }
}

/// Where the first row starts in a string's source. `None` for a one-line string, or one with
/// escapes.
pub(crate) fn first_row_offset(source: &str) -> Option<usize> {
    let is_literal = source.starts_with(QUOTES);
    let is_unescaped = source.starts_with("\"\"\"") && !source.contains('\\');
    if !is_literal && !is_unescaped {
        return None;
    }
    let blank_line_length = after_blank_line(&source[QUOTES.len()..]).unwrap_or(0);
    Some(QUOTES.len() + blank_line_length)
}

/// Where the second line starts, if the first is blank.
pub(crate) fn after_blank_line(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - rest.len())
}

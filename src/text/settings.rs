//! TOML files that are read and never written: rules, themes, the user's config.

use std::sync::OnceLock;

use super::fragment::{Fragment, MAX_PARSE_COST, TOO_MANY_VALUES};
use super::position::LineIndex;
use super::{Position, ReadError, decode, git_markers, outline};

/// How many bad lines a file may have. Each costs a parse, and a file with more is no TOML at all.
const MAX_BAD_LINES: usize = 20;

/// How many lines are tried as the start of a value that is never closed. Each costs a parse too.
const MAX_LINES_SEARCHED: usize = 20;

/// A parsed file that can still say where each of its keys stands.
#[derive(Debug)]
pub struct Settings {
    pub table: toml::Table,
    text: String,
    lines: OnceLock<LineIndex>,
}

impl Settings {
    pub fn read(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let (text, _) = decode(bytes)?;
        Self::parse(text)
    }

    /// Reads a file as if its lines with syntax errors were blank, and returns those errors too.
    pub(crate) fn read_sound_lines(bytes: Vec<u8>) -> Result<(Self, Vec<ReadError>), ReadError> {
        let (text, _) = decode(bytes)?;
        git_markers::refuse(&text)?;
        let mut lines: Vec<&str> = text.split('\n').collect();
        let mut errors = Vec::new();
        loop {
            let error = match Self::parse(lines.join("\n")) {
                Ok(settings) => return Ok((settings, errors)),
                Err(error) => traced_to_its_start(error, &lines),
            };
            let index = error.position.line - 1;
            errors.push(error);
            let can_be_blanked = lines.get(index).is_some_and(|line| !line.trim().is_empty());
            if !can_be_blanked || errors.len() > MAX_BAD_LINES {
                return Err(errors.swap_remove(0));
            }
            blank_first_line(&mut lines[index..]);
        }
    }

    fn parse(text: String) -> Result<Self, ReadError> {
        git_markers::refuse(&text)?;
        if outline::total_parse_cost(&text) > MAX_PARSE_COST {
            return Err(ReadError::at(&text, 0, TOO_MANY_VALUES));
        }
        let fragment = Fragment::whole(&text);
        let table = fragment.table(&fragment.parse()?)?;
        Ok(Self { table, text, lines: OnceLock::new() })
    }

    /// Where the key at each path is written. One parse serves them all.
    pub fn positions<'a>(&self, paths: impl IntoIterator<Item = &'a [String]>) -> Vec<Position> {
        let fragment = Fragment::whole(&self.text);
        let root = fragment.parse().unwrap_or_default();
        let lines = self.lines.get_or_init(|| LineIndex::of(&self.text));
        let mut positions = Vec::new();
        for path in paths {
            let offset = fragment.offset_of(&root, path);
            positions.push(lines.position(&self.text, offset));
        }
        positions
    }

    /// An error about the key at `path`.
    pub(crate) fn error_at(&self, path: &[String], cause: impl Into<String>) -> ReadError {
        let positions = self.positions([path]);
        ReadError { position: positions[0], cause: cause.into() }
    }
}

/// The parser notices a bracket that is never closed on a later line. This moves such an error to
/// the line of the bracket, and returns any other as it is.
fn traced_to_its_start(error: ReadError, lines: &[&str]) -> ReadError {
    let noticed_on = error.position.line.min(lines.len());
    for line in (1..=noticed_on).rev().take(MAX_LINES_SEARCHED) {
        let text_above = lines[..line - 1].join("\n");
        if Settings::parse(text_above).is_err() {
            continue;
        }
        if line == noticed_on {
            return error;
        }
        let cause = "bad TOML: the value that begins on this line is not closed".to_owned();
        return ReadError { position: Position { line, column: 1 }, cause };
    }
    error
}

/// Blanks a bad line. The pairs under a bad header go with it, or they would fall into the table
/// above.
fn blank_first_line(lines: &mut [&str]) {
    let mut count = 1;
    if is_header(lines[0]) {
        count += lines[1..].iter().take_while(|line| !is_header(line)).count();
    }
    lines[..count].fill("");
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('[')
}

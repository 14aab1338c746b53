//! TOML files that are read and never written: rules, themes, the user's config.

use std::sync::OnceLock;

use super::fragment::{Fragment, MAX_PARSE_COST, TOO_MANY_VALUES};
use super::position::LineIndex;
use super::{Position, ReadError, decode, outline};

/// A parsed file that can still say where each of its keys stands.
#[derive(Debug)]
pub struct Settings {
    pub table: toml::Table,
    text: String,
    lines: OnceLock<LineIndex>,
}

impl Settings {
    pub fn read(bytes: Vec<u8>) -> Result<Self, ReadError> {
        Self::parse(decode(bytes)?.0)
    }

    /// Reads a file as if its lines with syntax errors were blank, and returns those errors too.
    /// The keys under a bad heading go with it, or they would fall into the table above.
    pub fn read_sound_lines(bytes: Vec<u8>) -> Result<(Self, Vec<ReadError>), ReadError> {
        /// Each costs a parse, and a file with more is no TOML at all.
        const MOST_ERRORS: usize = 20;
        let (text, _) = decode(bytes)?;
        super::git_markers::refuse(&text)?;
        let (mut lines, mut errors) = (text.split('\n').collect::<Vec<_>>(), Vec::new());
        let is_heading = |line: &str| line.trim_start().starts_with('[');
        loop {
            let mut error = match Self::parse(lines.join("\n")) {
                Ok(settings) => return Ok((settings, errors)),
                Err(error) => error,
            };
            // A bracket that is never closed is noticed on a later line.
            let noticed = error.position.line.min(lines.len());
            let is_sound_before = |line: &usize| Self::parse(lines[..line - 1].join("\n")).is_ok();
            if let Some(line) = (1..=noticed)
                .rev()
                .take(MOST_ERRORS)
                .find(is_sound_before)
                .filter(|it| *it < noticed)
            {
                let cause = "bad TOML: the value that begins on this line is not closed".to_owned();
                error = ReadError { position: Position { line, column: 1 }, cause };
            }
            let bad = lines.get_mut(error.position.line - 1..).and_then(<[_]>::split_first_mut);
            let bad = bad.filter(|(line, _)| !line.trim().is_empty() && errors.len() < MOST_ERRORS);
            errors.push(error);
            let Some((line, rest)) = bad else { return Err(errors.swap_remove(0)) };
            if is_heading(std::mem::take(line)) {
                let keys = rest.iter().take_while(|line| !is_heading(line)).count();
                rest[..keys].fill("");
            }
        }
    }

    fn parse(text: String) -> Result<Self, ReadError> {
        super::git_markers::refuse(&text)?;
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
        paths
            .into_iter()
            .map(|path| lines.position(&self.text, fragment.offset_of(&root, path)))
            .collect()
    }

    /// An error about the key at `path`.
    pub fn error_at(&self, path: &[String], cause: impl Into<String>) -> ReadError {
        ReadError { position: self.positions([path])[0], cause: cause.into() }
    }
}

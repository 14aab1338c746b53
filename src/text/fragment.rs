//! Parses chosen ranges of a file as one TOML document, and maps positions in that document back to
//! the file.
//!
//! The `toml` crate needs about 4 KB for each table, so a sheet's things are parsed a few at a time
//! and dropped.

use std::borrow::Cow;
use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use super::{ReadError, syntax_hints};
use crate::sheet::words;

/// The limit on one document's parse cost (see `outline`). It keeps the parser near 500 MiB at the
/// worst.
pub const MAX_PARSE_COST: usize = 4_000_000;
pub const TOO_MANY_VALUES: &str =
    "over the limit on TOML values in one file; keep bulk data outside the sheet";

pub type SpannedValue<'i> = Spanned<DeValue<'i>>;

pub struct Fragment<'a> {
    file: &'a str,
    /// For each range, its start in `text` and its start in the file.
    starts: Vec<(usize, usize)>,
    text: Cow<'a, str>,
}

impl<'a> Fragment<'a> {
    pub fn new(file: &'a str, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut joined: Vec<Range<usize>> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => joined.push(range),
            }
        }
        let mut fragment = Self { file, starts: Vec::new(), text: Cow::Borrowed("") };
        for range in joined {
            fragment.starts.push((fragment.text.len(), range.start));
            fragment.text += &file[range];
        }
        fragment
    }

    pub fn whole(file: &'a str) -> Self {
        Self::new(file, std::iter::once(0..file.len()))
    }

    pub fn file(&self) -> &'a str {
        self.file
    }

    pub fn parse(&self) -> Result<DeTable<'_>, ReadError> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let line = self.text[..self.text.floor_char_boundary(span.start)]
                .rfind('\n')
                .map_or(0, |at| at + 1);
            let line = self.text[line..].lines().next().unwrap_or_default();
            self.error_at(span, syntax_hints::cause(line, error.message()))
        })
    }

    /// Where a span of this fragment lies in the file.
    pub fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let index =
            self.starts.partition_point(|(start, _)| *start <= span.start).saturating_sub(1);
        let (here, there) = self.starts.get(index).copied().unwrap_or_default();
        span.start - here + there..span.end - here + there
    }

    pub fn error_at(&self, span: Range<usize>, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.file, self.in_file(span).start, cause)
    }

    /// Converts a value with `read`. An error gets the key's name and the value's position.
    pub fn read<T>(
        &self,
        key: &str,
        node: &SpannedValue,
        read: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<T, ReadError> {
        read(&self.value(node)?)
            .map_err(|cause| self.error_at(node.span(), format!("{}: {cause}", words::quoted(key))))
    }

    /// Converts the value of `key` with `read`, if the table has that key.
    pub fn optional<T>(
        &self,
        table: &DeTable,
        key: &str,
        read: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, ReadError> {
        table.get(key).map(|node| self.read(key, node, read)).transpose()
    }

    /// The error for a table that lacks `key`. `what` names the table, as in `a floor`.
    pub fn missing(&self, what: &str, key: &str, table: &DeTable, at: Range<usize>) -> ReadError {
        self.error_at(at, words::needs(what, key, table.keys().map(|key| key.get_ref().as_ref())))
    }

    /// The tables of `[[header]]`, or of the same list written inline, each with its span.
    pub fn tables<'n, 'i>(
        &self,
        header: &str,
        node: Option<&'n SpannedValue<'i>>,
    ) -> Result<Vec<(&'n DeTable<'i>, Range<usize>)>, ReadError> {
        let Some(node) = node else { return Ok(Vec::new()) };
        let wrong = |node: &SpannedValue| {
            self.error_at(
                node.span(),
                format!("write this as `[[{header}]]`, with double brackets"),
            )
        };
        let items = node.get_ref().as_array().ok_or_else(|| wrong(node))?;
        items
            .iter()
            .map(|item| Ok((item.get_ref().as_table().ok_or_else(|| wrong(item))?, item.span())))
            .collect()
    }

    /// The node without its spans.
    pub fn value(&self, node: &SpannedValue) -> Result<Value, ReadError> {
        let too_large = || self.error_at(node.span(), "this number is too large");
        Ok(match node.get_ref() {
            DeValue::String(text) => Value::String(text.to_string()),
            DeValue::Integer(number) => Value::Integer(
                i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large())?,
            ),
            DeValue::Float(number) => {
                Value::Float(number.as_str().parse().map_err(|_| too_large())?)
            }
            DeValue::Boolean(truth) => Value::Boolean(*truth),
            DeValue::Datetime(date) => Value::Datetime(*date),
            DeValue::Array(items) => {
                Value::Array(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => Value::Table(self.table(table)?),
        })
    }

    pub fn table(&self, table: &DeTable) -> Result<toml::Table, ReadError> {
        table.iter().map(|(key, node)| Ok((key.get_ref().to_string(), self.value(node)?))).collect()
    }

    /// Where in the file the last key of `path` that exists is written.
    pub fn offset_of(&self, root: &DeTable, path: &[String]) -> usize {
        let (mut table, mut span) = (Some(root), 0..0);
        for key in path {
            let Some((key, node)) = table.and_then(|table| table.get_key_value(key.as_str()))
            else {
                break;
            };
            (table, span) = (node.get_ref().as_table(), key.span());
        }
        self.in_file(span).start
    }
}

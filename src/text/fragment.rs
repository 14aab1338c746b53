//! Parses chosen ranges of a file as one TOML document, and maps positions in that document back to
//! the file.
//!
//! The `toml` crate needs about 4 KB for each table, so a sheet's things are parsed a few at a time
//! and dropped.

use std::borrow::Cow;
use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use super::position::line_start;
use super::{ReadError, syntax_hints};
use crate::sheet::{ValueError, words};

/// The limit on one document's parse cost (see `outline`). It keeps the parser near 500 MiB at the
/// worst.
pub(crate) const MAX_PARSE_COST: usize = 4_000_000;
pub(crate) const TOO_MANY_VALUES: &str =
    "over the limit on TOML values in one file; keep bulk data outside the sheet";

/// A parsed value, with its span in the fragment.
pub(crate) type ValueNode<'a> = Spanned<DeValue<'a>>;

/// A parsed table.
pub(crate) struct TableNode<'a> {
    pub entries: &'a DeTable<'a>,
    /// The span of its header in the fragment, or of all of it if it is inline.
    pub span: Range<usize>,
}

pub(crate) struct Fragment<'a> {
    file: &'a str,
    /// The chosen ranges, one after another. It is borrowed as long as they are one range.
    text: Cow<'a, str>,
    pieces: Vec<Piece>,
}

/// Where one unbroken range starts.
#[derive(Clone, Copy, Default)]
struct Piece {
    in_fragment: usize,
    in_file: usize,
}

impl<'a> Fragment<'a> {
    pub(crate) fn new(file: &'a str, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut text = Cow::Borrowed("");
        let mut pieces = Vec::new();
        for range in join_adjacent(ranges) {
            pieces.push(Piece { in_fragment: text.len(), in_file: range.start });
            text += &file[range];
        }
        Self { file, text, pieces }
    }

    pub(crate) fn whole(file: &'a str) -> Self {
        Self::new(file, std::iter::once(0..file.len()))
    }

    pub(crate) fn file(&self) -> &'a str {
        self.file
    }

    pub(crate) fn parse(&self) -> Result<DeTable<'_>, ReadError> {
        match DeTable::parse(&self.text) {
            Ok(root) => Ok(root.into_inner()),
            Err(error) => Err(self.syntax_error(&error)),
        }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> ReadError {
        let span = error.span().unwrap_or_default();
        let start = line_start(&self.text, span.start);
        let line = self.text[start..].lines().next().unwrap_or_default();
        self.error_at(span, syntax_hints::cause(line, error.message()))
    }

    /// Where a span of this fragment lies in the file.
    pub(crate) fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let begun = self.pieces.partition_point(|piece| piece.in_fragment <= span.start);
        let piece = self.pieces[..begun].last().copied().unwrap_or_default();
        let start = piece.in_file + (span.start - piece.in_fragment);
        start..start + span.len()
    }

    /// A node's text in the file.
    pub(crate) fn source(&self, node: &ValueNode) -> &'a str {
        &self.file[self.in_file(node.span())]
    }

    pub(crate) fn error_at(&self, span: Range<usize>, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.file, self.in_file(span).start, cause)
    }

    /// Converts the value of `key`. An error gets the key's name and the value's position.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        node: &ValueNode,
        convert: impl FnOnce(&Value) -> Result<T, ValueError>,
    ) -> Result<T, ReadError> {
        let value = self.value(node)?;
        convert(&value).map_err(|cause| self.error_at(node.span(), cause.in_key(key)))
    }

    /// Converts the value of `key`, if the table has that key.
    pub(crate) fn optional<T>(
        &self,
        table: &DeTable,
        key: &str,
        convert: impl FnOnce(&Value) -> Result<T, ValueError>,
    ) -> Result<Option<T>, ReadError> {
        let Some(node) = table.get(key) else { return Ok(None) };
        self.read(key, node, convert).map(Some)
    }

    /// The error for a table that lacks `key`. `what` names the table, as in `a floor`.
    pub(crate) fn missing(&self, what: &str, key: &str, table: &TableNode) -> ReadError {
        let present = table.entries.keys().map(|name| name.get_ref().as_ref());
        self.error_at(table.span.clone(), words::needs(what, key, present))
    }

    /// The tables of `[[header]]`, or of the same list written inline. `list` is `None` if the file
    /// has neither.
    pub(crate) fn tables<'n>(
        &self,
        header: &str,
        list: Option<&'n ValueNode<'n>>,
    ) -> Result<Vec<TableNode<'n>>, ReadError> {
        let Some(list) = list else { return Ok(Vec::new()) };
        let Some(items) = list.get_ref().as_array() else {
            return Err(self.not_a_list_of_tables(header, list));
        };
        let mut tables = Vec::with_capacity(items.len());
        for item in items.iter() {
            let Some(entries) = item.get_ref().as_table() else {
                return Err(self.not_a_list_of_tables(header, item));
            };
            tables.push(TableNode { entries, span: item.span() });
        }
        Ok(tables)
    }

    fn not_a_list_of_tables(&self, header: &str, node: &ValueNode) -> ReadError {
        self.error_at(node.span(), format!("write this as `[[{header}]]`, with double brackets"))
    }

    /// A node without its spans.
    pub(crate) fn value(&self, node: &ValueNode) -> Result<Value, ReadError> {
        let too_large = || self.error_at(node.span(), "this number is too large");
        match node.get_ref() {
            DeValue::String(text) => Ok(Value::String(text.to_string())),
            DeValue::Integer(number) => {
                let parsed = i64::from_str_radix(number.as_str(), number.radix());
                parsed.map(Value::Integer).map_err(|_| too_large())
            }
            DeValue::Float(number) => {
                number.as_str().parse().map(Value::Float).map_err(|_| too_large())
            }
            DeValue::Boolean(flag) => Ok(Value::Boolean(*flag)),
            DeValue::Datetime(date) => Ok(Value::Datetime(*date)),
            DeValue::Array(items) => {
                let values: Result<_, _> = items.iter().map(|item| self.value(item)).collect();
                values.map(Value::Array)
            }
            DeValue::Table(entries) => self.table(entries).map(Value::Table),
        }
    }

    /// A table without its spans.
    pub(crate) fn table(&self, entries: &DeTable) -> Result<Table, ReadError> {
        let mut table = Table::new();
        for (key, node) in entries {
            table.insert(key.get_ref().to_string(), self.value(node)?);
        }
        Ok(table)
    }

    /// Follows `path` as far as its keys exist, and returns where the last is written in the file.
    pub(crate) fn offset_of(&self, root: &DeTable, path: &[String]) -> usize {
        let mut table = root;
        let mut span = 0..0;
        for name in path {
            let Some((key, node)) = table.get_key_value(name.as_str()) else { break };
            span = key.span();
            let Some(inner) = node.get_ref().as_table() else { break };
            table = inner;
        }
        self.in_file(span).start
    }
}

fn join_adjacent(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    joined
}

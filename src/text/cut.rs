//! Splits a sheet's text before each header. It checks the limits as it goes, before anything is
//! parsed.

use std::ops::Range;

use super::ReadError;
use super::fragment::{MAX_PARSE_COST, TOO_MANY_VALUES};
use super::outline::{self, Statement};
use super::position::next_line_start;
use crate::sheet::limits::{self, Limit};

/// The limit on a whole file's parse cost (see `outline`). Things are parsed a few at a time, but
/// their `props` stay in memory.
const MAX_FILE_PARSE_COST: usize = 9_000_000;

/// A block of a file that has not been parsed yet.
pub(crate) struct RawBlock {
    pub range: Range<usize>,
    pub table: TableIndex,
}

/// The table that a block belongs to. Tables are counted from 0 in file order, because no keys have
/// been given out yet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TableIndex {
    #[default]
    Root,
    Floor(usize),
    /// `index` counts the things of all floors together.
    Thing {
        floor: usize,
        index: usize,
    },
    Expect(usize),
}

/// Splits the whole text into blocks. The last holds whatever follows the last statement.
pub(crate) fn cut(text: &str) -> Result<Vec<RawBlock>, ReadError> {
    let mut cutter = Cutter { text, ..Cutter::default() };
    for statement in outline::statements(text) {
        cutter.add(&statement)?;
    }
    cutter.finish()
}

#[derive(Default)]
struct Cutter<'a> {
    text: &'a str,
    blocks: Vec<RawBlock>,
    /// The block that is being read, up to its latest statement.
    range: Range<usize>,
    /// The table of that block.
    table: TableIndex,
    floors: usize,
    things: usize,
    expects: usize,
    /// The latest thing of the latest floor, which a header such as `[floor.thing.props]` adds to.
    latest_thing: Option<TableIndex>,
    file_cost: usize,
    /// The parse cost of the latest thing.
    thing_cost: usize,
    /// The parse cost of all but the things. That stays in memory while each thing is parsed.
    non_thing_cost: usize,
}

impl Cutter<'_> {
    fn add(&mut self, statement: &Statement) -> Result<(), ReadError> {
        let is_header = !statement.is_pair() && self.text[statement.key.clone()].starts_with('[');
        if is_header {
            if self.range.end == 0 {
                self.range.end = end_of_opening_comments(&self.text[..statement.lines.start]);
            }
            self.close_block();
            self.table = self.enter_table(statement)?;
        }
        self.range.end = statement.lines.end;

        self.file_cost += statement.parse_cost;
        if matches!(self.table, TableIndex::Thing { .. }) {
            self.thing_cost += statement.parse_cost;
        } else {
            self.non_thing_cost += statement.parse_cost;
        }
        self.check_limits(statement)
    }

    fn close_block(&mut self) {
        self.blocks.push(RawBlock { range: self.range.clone(), table: self.table });
        self.range.start = self.range.end;
    }

    /// The table that a header opens or adds to. A new one is counted.
    fn enter_table(&mut self, header: &Statement) -> Result<TableIndex, ReadError> {
        let source = &self.text[header.key.clone()];
        let adds_item = source.starts_with("[[");
        let mut keys = outline::path(source);
        let first = keys.next();
        let second = keys.next();
        let has_third = keys.next().is_some();
        match (first.as_deref(), second.as_deref()) {
            (Some("floor"), None) if adds_item => Ok(self.start_floor()),
            (Some("floor"), None) => {
                Err(self.error_at(header, "write this as `[[floor]]`, with double brackets"))
            }
            (Some("floor"), Some("thing")) if adds_item && !has_third => self.start_thing(header),
            (Some("floor"), Some("thing")) if has_third && let Some(thing) = self.latest_thing => {
                Ok(thing)
            }
            (Some("floor"), _) if self.floors > 0 => Ok(TableIndex::Floor(self.floors - 1)),
            (Some("expect"), None) if adds_item => Ok(self.start_expect()),
            (Some("expect"), _) if self.expects > 0 => Ok(TableIndex::Expect(self.expects - 1)),
            _ => Ok(TableIndex::Root),
        }
    }

    fn start_floor(&mut self) -> TableIndex {
        let floor = TableIndex::Floor(self.floors);
        self.floors += 1;
        self.latest_thing = None;
        floor
    }

    fn start_thing(&mut self, header: &Statement) -> Result<TableIndex, ReadError> {
        if self.floors == 0 {
            return Err(self.error_at(header, "a thing needs a `[[floor]]` above it"));
        }
        let thing = TableIndex::Thing { floor: self.floors - 1, index: self.things };
        self.things += 1;
        self.thing_cost = 0;
        self.latest_thing = Some(thing);
        Ok(thing)
    }

    fn start_expect(&mut self) -> TableIndex {
        let expect = TableIndex::Expect(self.expects);
        self.expects += 1;
        expect
    }

    fn check_limits(&self, statement: &Statement) -> Result<(), ReadError> {
        if self.things > limits::THINGS {
            return Err(self.error_at(statement, Limit::Things));
        }
        if self.floors > limits::FLOORS {
            return Err(self.error_at(statement, Limit::Floors));
        }
        let cost_at_once = self.thing_cost + self.non_thing_cost;
        if self.file_cost > MAX_FILE_PARSE_COST || cost_at_once > MAX_PARSE_COST {
            return Err(self.error_at(statement, TOO_MANY_VALUES));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<RawBlock>, ReadError> {
        let tail = self.range.end..self.text.len();
        let tail_cost = outline::total_parse_cost(&self.text[tail.clone()]);
        if self.non_thing_cost + tail_cost > MAX_PARSE_COST {
            return Err(ReadError::at(self.text, tail.start, TOO_MANY_VALUES));
        }
        self.close_block();
        self.blocks.push(RawBlock { range: tail, table: TableIndex::Root });
        Ok(self.blocks)
    }

    fn error_at(&self, statement: &Statement, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.text, statement.key.start, cause)
    }
}

/// Comments that open the file are about the sheet, not about its first table, so they get a block
/// of their own. `opening` is all the text before the first header.
fn end_of_opening_comments(opening: &str) -> usize {
    next_line_start(opening, opening.trim_end().len()).unwrap_or(0)
}

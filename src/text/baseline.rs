//! A file as it was opened: its text, the sheet read from it, and the position of each part of that
//! sheet.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::arrange::TableList;
use super::encoding::Encoding;
use super::inline::Inline;
use super::position::{self, LineIndex};
use super::rows::{self, LayerOrMap};
use super::{Position, outline};
use crate::sheet::{ExpectKey, FloorKey, Place, Sheet, ThingKey};

/// What a sheet was read from. It never changes; a reload makes a new one.
#[derive(Debug, Default)]
pub struct Baseline {
    pub(super) text: String,
    pub(super) encoding: Encoding,
    pub(super) sheet: Sheet,
    /// The whole text, cut before each header.
    pub(super) blocks: Vec<Block>,
    /// Each table's header, or all of the table where it is written inline.
    pub(super) tables: FxHashMap<Owner, Range<usize>>,
    /// The strings of each floor's `map` and layers.
    pub(super) layers: FxHashMap<(FloorKey, LayerOrMap), Range<usize>>,
    /// Where the keys of the rules tables and the unknown keys are, by their table and their path
    /// in it.
    pub(super) keys: FxHashMap<(Owner, Vec<String>), usize>,
    pub(super) lines: OnceLock<LineIndex>,
}

/// A header with its pairs, and the comments and blank lines above it.
#[derive(Debug, Clone)]
pub(super) struct Block {
    pub range: Range<usize>,
    pub owner: Owner,
}

/// The table that a block belongs to. `[floor.key]` belongs to its floor, and `[floor.thing.props]`
/// to its thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Root,
    Floor(FloorKey),
    Thing(ThingKey),
    Expect(ExpectKey),
}

impl Owner {
    /// The keys of its header.
    pub(super) fn header(self) -> &'static [&'static str] {
        match self {
            Self::Root => &[],
            Self::Floor(_) => &["floor"],
            Self::Thing(_) => &["floor", "thing"],
            Self::Expect(_) => &["expect"],
        }
    }

    /// How many keys its header has.
    pub(super) fn depth(self) -> usize {
        self.header().len()
    }

    /// The floor that it is written under.
    pub(crate) fn floor(self, sheet: &Sheet) -> Option<FloorKey> {
        match self {
            Self::Floor(floor) => Some(floor),
            Self::Thing(thing) => sheet.thing(thing).map(|thing| thing.floor),
            Self::Root | Self::Expect(_) => None,
        }
    }
}

impl Baseline {
    /// The sheet as it was read.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Whether the two were read from the same bytes.
    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        self.encoding == other.encoding && self.text == other.text
    }

    /// About how many bytes of memory it takes, without its sheet.
    pub(crate) fn footprint(&self) -> usize {
        const BYTES_PER_ENTRY: usize = 40;
        let entries = self.blocks.capacity() + self.tables.capacity() + self.keys.capacity();
        self.text.capacity() + entries * BYTES_PER_ENTRY
    }

    /// The position of a square's character in `map`. If the string has escapes, the position of
    /// the string instead.
    pub(crate) fn square_position(&self, place: Place) -> Position {
        let Some(map) = self.layers.get(&(place.floor, LayerOrMap::Map)) else {
            return Position::START;
        };
        match rows::first_row_offset(&self.text[map.clone()]) {
            Some(first_row) => self.position(map.start + first_row).moved(place.square),
            None => self.position(map.start),
        }
    }

    /// The position of a thing's table, or of one key in it.
    pub(crate) fn thing_position(&self, thing: ThingKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Thing(thing), key)
    }

    pub(crate) fn expect_position(&self, expect: ExpectKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Expect(expect), key)
    }

    pub(crate) fn floor_position(&self, floor: FloorKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Floor(floor), key)
    }

    /// The position of a top-level key, or of a key inside the rules tables.
    pub(crate) fn path_position(&self, path: &[String]) -> Position {
        match self.keys.get(&(Owner::Root, path.to_vec())) {
            Some(offset) => self.position(*offset),
            None => Position::START,
        }
    }

    fn key_position(&self, owner: Owner, key: Option<&str>) -> Position {
        if let Some(key) = key
            && let Some(offset) = self.keys.get(&(owner, vec![key.to_owned()]))
        {
            return self.position(*offset);
        }
        match self.tables.get(&owner) {
            Some(table) => self.position(table.start),
            None => Position::START,
        }
    }

    fn position(&self, offset: usize) -> Position {
        let lines = self.lines.get_or_init(|| LineIndex::of(&self.text));
        lines.position(&self.text, offset)
    }

    /// Whether a comment may stand above a thing or inside it. A `#` in one of its strings counts
    /// too.
    pub(crate) fn has_comment(&self, thing: ThingKey) -> bool {
        let owner = Owner::Thing(thing);
        let Some(table) = self.tables.get(&owner) else { return false };
        let index = self.blocks.partition_point(|block| block.range.end <= table.start);
        let block = &self.blocks[index];
        if block.owner == owner {
            return self.block_text(block).contains('#');
        }
        // The thing is written inline, so its comment is on its own lines or on the one above.
        let line_above = self.text[..table.start].rmatch_indices('\n').nth(1);
        let start = line_above.map_or(0, |(newline, _)| newline);
        let end = position::next_line_start(&self.text, table.end).unwrap_or(self.text.len());
        self.text[start..end].contains('#')
    }

    pub(super) fn block_text(&self, block: &Block) -> &str {
        &self.text[block.range.clone()]
    }

    /// The source of one of a floor's layers, if the file has that layer.
    pub(super) fn layer_source(&self, floor: FloorKey, layer: LayerOrMap) -> Option<&str> {
        let range = self.layers.get(&(floor, layer))?;
        Some(&self.text[range.clone()])
    }

    /// The source of a table that is written `{ like = "this" }`.
    pub(super) fn inline_table(&self, owner: Owner) -> Option<&str> {
        let range = self.tables.get(&owner)?;
        let source = &self.text[range.clone()];
        if source.starts_with('{') { Some(source) } else { None }
    }

    /// The source of a list of tables that is written `key = [...]`, and not with `[[headers]]`.
    pub(super) fn inline_list(&self, list: TableList) -> Option<&str> {
        let parent = list.parent();
        if parent == Owner::Root {
            return value_before_next_header(&self.text, list.key());
        }
        if self.inline_list(TableList::Floors).is_none() {
            let from_header = &self.text[self.tables.get(&parent)?.start..];
            let first_pair = outline::statements(from_header).find(outline::Statement::is_pair)?;
            return value_before_next_header(&from_header[first_pair.lines.start..], list.key());
        }
        // An inline floor can only list its things inline, even if it has none yet.
        let floor = Inline::split(self.inline_table(parent).unwrap_or("{}"));
        for pair in &floor.items {
            if let Some(source) = value_before_next_header(pair.source, list.key()) {
                return Some(source);
            }
        }
        Some("[]")
    }

    /// The line end that new lines take, which is that of the first statement.
    pub(super) fn line_end(&self) -> &'static str {
        match outline::statements(&self.text).next() {
            Some(first) if self.text[first.lines.clone()].contains("\r\n") => "\r\n",
            _ => "\n",
        }
    }
}

/// The source of the value of `key`, among the pairs that `text` starts with.
fn value_before_next_header<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    for statement in outline::statements(text) {
        let value = statement.value?;
        if outline::path(&text[statement.key]).eq([key]) {
            return Some(&text[value]);
        }
    }
    None
}

//! A file as it was opened: its text, the sheet read from it, and the position of each part of that
//! sheet.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::encoding::Encoding;
use super::position::LineIndex;
use super::rows::Rows;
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
    /// Each table's header, or all of it where it is written inline.
    pub(super) tables: FxHashMap<Owner, Range<usize>>,
    /// The strings of each floor's `map`, `heights` and `ceilings`.
    pub(super) layers: FxHashMap<FloorKey, [Option<Range<usize>>; 3]>,
    /// Where the keys of the rules tables and the unknown keys are.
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
pub enum Owner {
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

    /// The floor that it is written under.
    pub fn floor(self, sheet: &Sheet) -> Option<FloorKey> {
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
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.encoding == other.encoding && self.text == other.text
    }

    /// About how many bytes of memory it takes, without its sheet.
    pub fn footprint(&self) -> usize {
        self.text.capacity()
            + (self.blocks.capacity() + self.tables.capacity() + self.keys.capacity()) * 40
    }

    /// The position of a square's character in `map`. If the string has escapes, the position of
    /// the string instead.
    pub fn square_position(&self, place: Place) -> Position {
        let Some([Some(map), ..]) = self.layers.get(&place.floor) else { return Position::START };
        let Some(first_row) = Rows::first_row_offset(&self.text[map.clone()]) else {
            return self.position(map.start);
        };
        self.position(map.start + first_row).moved(place.square)
    }

    /// A thing's table, or one key of it.
    pub fn thing_position(&self, thing: ThingKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Thing(thing), key)
    }

    /// Whether a comment may stand above a thing or inside it. A `#` in one of its strings counts
    /// too.
    pub fn has_comment(&self, thing: ThingKey) -> bool {
        let Some(table) = self.tables.get(&Owner::Thing(thing)) else { return false };
        let block =
            &self.blocks[self.blocks.partition_point(|block| block.range.end <= table.start)];
        if block.owner == Owner::Thing(thing) {
            return self.text[block.range.clone()].contains('#');
        }
        // It is written inline, so its comment is on its own lines or on the one above.
        let mut before = self.text[..table.start].rsplit('\n').take(2);
        let mut after = self.text[table.end..].split('\n').take(1);
        self.text[table.clone()].contains('#')
            || before.any(|line| line.contains('#'))
            || after.any(|line| line.contains('#'))
    }

    pub fn expect_position(&self, expect: ExpectKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Expect(expect), key)
    }

    pub fn floor_position(&self, floor: FloorKey, key: Option<&str>) -> Position {
        self.key_position(Owner::Floor(floor), key)
    }

    /// A top-level key, or a key inside the rules tables.
    pub fn path_position(&self, path: &[String]) -> Position {
        self.position(self.keys.get(&(Owner::Root, path.to_vec())).copied().unwrap_or(0))
    }

    fn key_position(&self, owner: Owner, key: Option<&str>) -> Position {
        let of_key = key.and_then(|key| self.keys.get(&(owner, vec![key.to_owned()])).copied());
        self.position(
            of_key.or_else(|| self.tables.get(&owner).map(|table| table.start)).unwrap_or(0),
        )
    }

    fn position(&self, offset: usize) -> Position {
        self.lines.get_or_init(|| LineIndex::of(&self.text)).position(&self.text, offset)
    }

    /// The text of each of its blocks, with the table that it belongs to.
    pub(super) fn block_texts(&self) -> impl Iterator<Item = (Owner, &str)> {
        self.blocks.iter().map(|block| (block.owner, &self.text[block.range.clone()]))
    }

    /// The text of a table that is written `{ like = "this" }`.
    pub(super) fn inline_text(&self, owner: Owner) -> Option<&str> {
        self.tables
            .get(&owner)
            .map(|range| &self.text[range.clone()])
            .filter(|text| text.starts_with('{'))
    }

    /// The line end that new lines take: that of the first statement.
    pub(super) fn line_end(&self) -> &'static str {
        let first =
            outline::statements(&self.text).next().map_or("", |first| &self.text[first.lines]);
        if first.contains("\r\n") { "\r\n" } else { "\n" }
    }
}

//! Reads a sheet. It accepts any spelling whose meaning is clear, and gives an error where it would
//! have to guess.
//!
//! All but the things is parsed as one document. The things follow, a few at a time.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeString, DeTable};

use super::baseline::{Block, Owner};
use super::cut::{RawBlock, TableIndex, cut};
use super::fragment::{Fragment, TableNode};
use super::rows::LayerOrMap;
use super::{
    Baseline, ReadError, decode, fast_path, git_markers, read_expect, read_floor, read_root,
    read_thing,
};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Conflict, ExpectKey, FloorKey, Sheet, Thing, ThingKey};

/// How many bytes of things share one parse.
const BATCH_BYTES: usize = 4_096;

/// Reads the bytes of a sheet file.
pub fn read(bytes: Vec<u8>) -> Result<Baseline, ReadError> {
    let (text, encoding) = decode(bytes)?;
    git_markers::refuse(&text)?;
    let blocks = cut(&text)?;
    let reader = SheetReader { file: &text, ..SheetReader::default() };
    let baseline = reader.read(&blocks)?;
    Ok(Baseline { text, encoding, ..baseline })
}

/// The text of a thing that has a `[[floor.thing]]` header.
struct ThingText {
    /// The index of its floor.
    floor: usize,
    blocks: Vec<Range<usize>>,
}

/// What the things under a floor need to know about it.
#[derive(Clone, Copy)]
struct FloorEntry {
    key: FloorKey,
    /// Whether it has a `thing` key, which makes a `[[floor.thing]]` under it an error.
    lists_things_inline: bool,
}

#[derive(Default)]
struct SheetReader<'a> {
    file: &'a str,
    baseline: Baseline,
    /// Every thing so far.
    things: Vec<(ThingKey, Arc<Thing>)>,
    // These three give the key for each `TableIndex`.
    floors: Vec<FloorEntry>,
    things_with_headers: Vec<ThingKey>,
    expects: Vec<ExpectKey>,
}

impl SheetReader<'_> {
    /// Returns a baseline that lacks only its text and its encoding.
    fn read(mut self, blocks: &[RawBlock]) -> Result<Baseline, ReadError> {
        let mut things: Vec<ThingText> = Vec::new();
        let mut non_things = Vec::new();
        for block in blocks {
            let range = block.range.clone();
            match block.table {
                TableIndex::Thing { index, .. } if index < things.len() => {
                    things[index].blocks.push(range);
                }
                TableIndex::Thing { floor, .. } => {
                    things.push(ThingText { floor, blocks: vec![range] });
                }
                _ => non_things.push(range),
            }
        }

        let fragment = Fragment::new(self.file, non_things);
        let root = fragment.parse()?;
        self.read_root(&fragment, &root)?;
        self.read_floors(&fragment, &root)?;
        self.read_expects(&fragment, &root)?;

        self.things_with_headers.reserve_exact(things.len());
        let mut unread = things.as_slice();
        while !unread.is_empty() {
            let (batch, rest) = unread.split_at(batch_length(unread));
            self.read_batch(batch)?;
            unread = rest;
        }

        self.baseline.blocks = blocks.iter().map(|block| self.with_owner(block)).collect();
        self.baseline.sheet.things = Arc::new(self.things.into_iter().collect());
        Ok(self.baseline)
    }

    fn with_owner(&self, block: &RawBlock) -> Block {
        let owner = match block.table {
            TableIndex::Root => None,
            TableIndex::Floor(index) => self.floors.get(index).map(|floor| Owner::Floor(floor.key)),
            TableIndex::Thing { index, .. } => {
                self.things_with_headers.get(index).copied().map(Owner::Thing)
            }
            TableIndex::Expect(index) => self.expects.get(index).copied().map(Owner::Expect),
        };
        Block { range: block.range.clone(), owner: owner.unwrap_or(Owner::Root) }
    }

    fn read_root(&mut self, fragment: &Fragment, root: &DeTable) -> Result<(), ReadError> {
        let mut sheet = read_root::read(fragment, root)?;
        for key in read_root::rules_keys(fragment, root, &sheet) {
            self.baseline.keys.insert((Owner::Root, key.path), key.offset);
        }
        let is_known = |key: &str| sheet.overrides.contains_key(key) || Sheet::KEYS.contains(&key);
        sheet.unknown = Arc::new(self.read_unknown_keys(fragment, root, Owner::Root, is_known));
        self.baseline.sheet = sheet;
        Ok(())
    }

    fn read_floors(&mut self, fragment: &Fragment, root: &DeTable) -> Result<(), ReadError> {
        let tables = fragment.tables("floor", root.get("floor"))?;
        if tables.is_empty() {
            let root = TableNode { entries: root, span: 0..0 };
            return Err(fragment.missing("a sheet", "floor", &root));
        }
        for table in tables {
            self.read_floor(fragment, &table)?;
        }
        Ok(())
    }

    /// Reads a floor, with the things that it lists inline.
    fn read_floor(&mut self, fragment: &Fragment, table: &TableNode) -> Result<(), ReadError> {
        if self.floors.len() == limits::FLOORS {
            return Err(fragment.error_at(table.span.clone(), Limit::Floors));
        }
        let mut floor = read_floor::read(fragment, table, &self.baseline.sheet)?;
        let format = self.baseline.sheet.format;
        let key = floor.handle;
        let owner = Owner::Floor(key);
        let is_known = |name: &str| format.has_floor_key(name);
        floor.unknown = self.read_unknown_keys(fragment, table.entries, owner, is_known);
        self.baseline.sheet.floors.push(Arc::new(floor));

        self.baseline.tables.insert(owner, fragment.in_file(table.span.clone()));
        for layer in LayerOrMap::ALL {
            if let Some(node) = table.entries.get(layer.name())
                && is_known(layer.name())
            {
                self.baseline.layers.insert((key, layer), fragment.in_file(node.span()));
            }
        }

        let inline_things = table.entries.get("thing");
        for thing in fragment.tables("floor.thing", inline_things)? {
            self.read_thing(fragment, &thing, key)?;
        }
        self.floors.push(FloorEntry { key, lists_things_inline: inline_things.is_some() });
        Ok(())
    }

    fn read_expects(&mut self, fragment: &Fragment, root: &DeTable) -> Result<(), ReadError> {
        for table in fragment.tables("expect", root.get("expect"))? {
            let mut expect = read_expect::read(fragment, &table)?;
            let key = ExpectKey::fresh();
            let owner = Owner::Expect(key);
            let known = expect.keys();
            let is_known = |name: &str| known.contains(&name);
            expect.unknown = self.read_unknown_keys(fragment, table.entries, owner, is_known);
            Arc::make_mut(&mut self.baseline.sheet.expects).insert(key, expect);
            self.baseline.tables.insert(owner, fragment.in_file(table.span));
            self.expects.push(key);
        }
        Ok(())
    }

    /// Reads some things of one floor. The fast path takes them until it meets one that it cannot
    /// read, and the `toml` crate takes the rest.
    fn read_batch(&mut self, batch: &[ThingText]) -> Result<(), ReadError> {
        let floor = match self.floors.get(batch[0].floor) {
            Some(floor) if !floor.lists_things_inline => Some(floor.key),
            _ => None,
        };
        let mut unread = batch;
        if let Some(floor) = floor {
            let count = self.read_by_fast_path(batch, floor)?;
            unread = &batch[count..];
        }

        let blocks = unread.iter().flat_map(|thing| &thing.blocks);
        let fragment = Fragment::new(self.file, blocks.cloned());
        let root = fragment.parse()?;
        let list = root.get("floor").and_then(|floor| floor.get_ref().get("thing"));
        for table in fragment.tables("floor.thing", list)? {
            let Some(floor) = floor else {
                let cause = "this floor already lists its things under `thing`";
                return Err(fragment.error_at(table.span, cause));
            };
            let key = self.read_thing(&fragment, &table, floor)?;
            self.things_with_headers.push(key);
        }
        Ok(())
    }

    /// Returns how many things it has read, from the start of the batch.
    fn read_by_fast_path(
        &mut self,
        batch: &[ThingText],
        floor: FloorKey,
    ) -> Result<usize, ReadError> {
        let format = self.baseline.sheet.format;
        for (count, text) in batch.iter().enumerate() {
            let [block] = text.blocks.as_slice() else { return Ok(count) };
            let Some(parsed) = fast_path::parse(&self.file[block.clone()], floor, format) else {
                return Ok(count);
            };
            let header = block.start + parsed.header.start..block.start + parsed.header.end;
            let key = self.add_thing(parsed.thing, header)?;
            self.things_with_headers.push(key);
        }
        Ok(batch.len())
    }

    fn read_thing(
        &mut self,
        fragment: &Fragment,
        table: &TableNode,
        floor: FloorKey,
    ) -> Result<ThingKey, ReadError> {
        let thing = read_thing::read(fragment, table, floor, &self.baseline.sheet)?;
        let mut unknown_keys = Vec::new();
        for name in table.entries.keys() {
            let text: &str = name.get_ref();
            if thing.unknown.contains_key(text) || text == Conflict::KEY {
                unknown_keys.push(name);
            }
        }
        let key = self.add_thing(thing, fragment.in_file(table.span.clone()))?;
        for name in unknown_keys {
            self.record_key(fragment, Owner::Thing(key), name);
        }
        Ok(key)
    }

    /// `range` is that of the thing's header in the file, or of its whole inline table.
    fn add_thing(&mut self, thing: Thing, range: Range<usize>) -> Result<ThingKey, ReadError> {
        if self.things.len() == limits::THINGS {
            return Err(ReadError::at(self.file, range.start, Limit::Things));
        }
        let key = ThingKey::fresh();
        self.baseline.tables.insert(Owner::Thing(key), range);
        self.things.push((key, Arc::new(thing)));
        Ok(key)
    }

    /// Returns the keys of a table that are not known, and records where each is.
    fn read_unknown_keys(
        &mut self,
        fragment: &Fragment,
        table: &DeTable,
        owner: Owner,
        is_known: impl Fn(&str) -> bool,
    ) -> toml::Table {
        let mut unknown = toml::Table::new();
        for (name, node) in table {
            if is_known(name.get_ref()) {
                continue;
            }
            self.record_key(fragment, owner, name);
            // Nothing depends on an unknown key's value, so a number too large to hold is no reason
            // to refuse the sheet.
            let value = fragment.value(node).unwrap_or_else(|_| fragment.source(node).into());
            unknown.insert(name.get_ref().to_string(), value);
        }
        unknown
    }

    fn record_key(&mut self, fragment: &Fragment, owner: Owner, name: &Spanned<DeString>) {
        let path = vec![name.get_ref().to_string()];
        self.baseline.keys.insert((owner, path), fragment.in_file(name.span()).start);
    }
}

/// How many of the first things are parsed together. Small things of one floor share a parse, and a
/// large one has the memory to itself.
fn batch_length(things: &[ThingText]) -> usize {
    let mut bytes = 0;
    for (count, thing) in things.iter().enumerate() {
        for block in &thing.blocks {
            bytes += block.len();
        }
        if bytes > BATCH_BYTES || thing.floor != things[0].floor {
            return count.max(1);
        }
    }
    things.len()
}

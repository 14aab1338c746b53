//! Puts the blocks of a file in the order of the sheet, moving as few as it can.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Owner;
use super::outline;
use crate::sheet::FloorKey;

/// A block of the text that is being written.
#[derive(Clone)]
pub(crate) struct OutputBlock<'a> {
    pub owner: Owner,
    /// The floor that it is written under.
    pub floor: Option<FloorKey>,
    pub text: Cow<'a, str>,
}

/// One of a sheet's lists of tables.
#[derive(Clone, Copy)]
pub(crate) enum TableList {
    Floors,
    ThingsOn(FloorKey),
    Expects,
}

impl TableList {
    /// The table that has this list.
    pub(crate) fn parent(self) -> Owner {
        match self {
            Self::Floors | Self::Expects => Owner::Root,
            Self::ThingsOn(floor) => Owner::Floor(floor),
        }
    }

    /// The list's key in that table.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Floors => "floor",
            Self::ThingsOn(_) => "thing",
            Self::Expects => "expect",
        }
    }

    /// The table of this list that a block moves with. A floor takes its things' blocks along.
    fn table_of(self, block: &OutputBlock) -> Option<Owner> {
        match (self, block.owner) {
            (Self::Floors, _) => block.floor.map(Owner::Floor),
            (Self::ThingsOn(floor), Owner::Thing(_)) if block.floor == Some(floor) => {
                Some(block.owner)
            }
            (Self::Expects, Owner::Expect(_)) => Some(block.owner),
            _ => None,
        }
    }

    /// The index among `blocks` at which a table is added to the end of this list.
    fn end(self, blocks: &[OutputBlock]) -> usize {
        let last = blocks.iter().rposition(|block| match self {
            Self::Floors => block.floor.is_some(),
            Self::ThingsOn(floor) => block.floor == Some(floor),
            Self::Expects => block.owner != Owner::Root,
        });
        match (last, self) {
            (Some(last), _) => last + 1,
            (None, Self::Expects) => blocks.len(),
            (None, Self::Floors | Self::ThingsOn(_)) => 0,
        }
    }
}

/// Puts the tables of `list` into the order `wanted`.
///
/// A table that is already in order stays where it is. A moved or new table goes before the next
/// one that stayed, or else at the end of the list. A deleted table takes its own comments along.
/// `new_blocks` gives the blocks of a table that the list did not have.
pub(crate) fn arrange<'a>(
    blocks: Vec<OutputBlock<'a>>,
    list: TableList,
    wanted: &[Owner],
    mut new_blocks: impl FnMut(Owner) -> Vec<OutputBlock<'a>>,
) -> Vec<OutputBlock<'a>> {
    // Each wanted table is taken out of this, which leaves the deleted ones.
    let mut unclaimed = indices_by_table(&blocks, list);
    let mut inserted_before = FxHashMap::default();
    let mut moved = FxHashSet::default();
    // The blocks that go before the next table that stays.
    let mut pending = Vec::new();
    let mut last_to_stay = 0;
    for &table in wanted {
        let Some(indices) = unclaimed.remove(&table) else {
            pending.extend(new_blocks(table));
            continue;
        };
        if indices[0] < last_to_stay {
            for index in indices {
                pending.push(blocks[index].clone());
                moved.insert(index);
            }
            continue;
        }
        last_to_stay = indices[0];
        if !pending.is_empty() {
            inserted_before.insert(last_to_stay, pending);
            pending = Vec::new();
        }
    }

    let end = list.end(&blocks);
    let mut arranged = Vec::with_capacity(blocks.len() + pending.len());
    for (index, block) in blocks.into_iter().enumerate() {
        if index == end {
            arranged.append(&mut pending);
        }
        if let Some(inserted) = inserted_before.remove(&index) {
            arranged.extend(inserted);
        }
        let is_deleted = list.table_of(&block).is_some_and(|table| unclaimed.contains_key(&table));
        if is_deleted {
            let text = detached_comments(&block.text).to_owned();
            arranged.push(OutputBlock { owner: Owner::Root, floor: None, text: text.into() });
        } else if !moved.contains(&index) {
            arranged.push(block);
        }
    }
    arranged.append(&mut pending);
    arranged
}

/// Where the blocks of each table of `list` are.
fn indices_by_table(blocks: &[OutputBlock], list: TableList) -> FxHashMap<Owner, Vec<usize>> {
    let mut indices: FxHashMap<Owner, Vec<usize>> = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(table) = list.table_of(block) {
            indices.entry(table).or_default().push(index);
        }
    }
    indices
}

/// The comments that a blank line separates from a block's header. They are about more than one
/// table, so they outlive the block.
fn detached_comments(block: &str) -> &str {
    let Some(header) = outline::statements(block).next() else { return "" };
    let mut offset = 0;
    let mut last_comment_end = 0;
    let mut detached_end = 0;
    for line in block[..header.lines.start].split_inclusive('\n') {
        offset += line.len();
        if line.trim().is_empty() {
            detached_end = last_comment_end;
        } else {
            last_comment_end = offset;
        }
    }
    &block[..detached_end]
}

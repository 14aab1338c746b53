//! Puts the blocks of a file in the order of the sheet, moving as few as it can.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Owner;
use super::outline;
use crate::sheet::FloorKey;

/// A block of the text that is being written.
#[derive(Clone)]
pub struct OutputBlock<'a> {
    pub owner: Owner,
    /// The floor that it is written under.
    pub floor: Option<FloorKey>,
    pub text: Cow<'a, str>,
}

/// Puts the tables that `table_of` picks out into the order `wanted`.
///
/// A table that is already in order stays where it is. A moved or new table goes before the next
/// one that stayed, or else at `end`. A deleted table takes its own comments along. `fresh` makes
/// the blocks of a new table.
pub fn arrange<'a>(
    blocks: Vec<OutputBlock<'a>>,
    table_of: impl Fn(&OutputBlock) -> Option<Owner>,
    wanted: &[Owner],
    end: usize,
    fresh: &mut impl FnMut(Owner) -> Vec<OutputBlock<'a>>,
) -> Vec<OutputBlock<'a>> {
    let mut found: FxHashMap<Owner, Vec<usize>> = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(table) = table_of(block) {
            found.entry(table).or_default().push(index);
        }
    }
    let mut inserted: FxHashMap<usize, Vec<OutputBlock>> = FxHashMap::default();
    let (mut waiting, mut moved, mut reached) = (Vec::new(), FxHashSet::default(), 0);
    for table in wanted {
        match found.remove(table) {
            Some(indices) if indices[0] >= reached => {
                reached = indices[0];
                if !waiting.is_empty() {
                    inserted.insert(reached, std::mem::take(&mut waiting));
                }
            }
            Some(indices) => {
                waiting.extend(indices.iter().map(|index| blocks[*index].clone()));
                moved.extend(indices);
            }
            None => waiting.extend(fresh(*table)),
        }
    }
    let mut arranged = Vec::with_capacity(blocks.len() + waiting.len());
    for (index, block) in blocks.into_iter().enumerate() {
        if index == end {
            arranged.append(&mut waiting);
        }
        arranged.extend(inserted.remove(&index).into_iter().flatten());
        if table_of(&block).is_some_and(|table| found.contains_key(&table)) {
            let above = outline::statements(&block.text)
                .next()
                .map_or("", |header| &block.text[..header.lines.start]);
            arranged.push(OutputBlock {
                owner: Owner::Root,
                floor: None,
                text: set_apart(above).to_owned().into(),
            });
        } else if !moved.contains(&index) {
            arranged.push(block);
        }
    }
    arranged.append(&mut waiting);
    arranged
}

/// Of the lines above a header, the comments that a blank line parts from it. Those are about more
/// than one table.
fn set_apart(above: &str) -> &str {
    let mut end = 0;
    let mut offset = 0;
    let mut last_comment_end = 0;
    for line in above.split_inclusive('\n') {
        offset += line.len();
        if line.trim().is_empty() {
            end = last_comment_end;
        } else {
            last_comment_end = offset;
        }
    }
    &above[..end]
}

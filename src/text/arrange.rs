//! Puts the blocks of a file in the order of the sheet, moving as few as it can.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Owner;
use super::outline;
use crate::sheet::FloorKey;

/// A block on its way out.
#[derive(Clone)]
pub struct Unit<'a> {
    pub owner: Owner,
    /// The floor that it is written under.
    pub floor: Option<FloorKey>,
    pub text: Cow<'a, str>,
}

/// Puts the tables that `table_of` picks out into the order `wanted`. Those already in order stay where they stand,
/// the rest go before the next that stayed or else at `end`, and those that are gone leave only the comments above them.
pub fn arrange<'a>(
    units: Vec<Unit<'a>>,
    table_of: impl Fn(&Unit) -> Option<Owner>,
    wanted: &[Owner],
    end: usize,
    fresh: &mut impl FnMut(Owner) -> Vec<Unit<'a>>,
) -> Vec<Unit<'a>> {
    let mut found: FxHashMap<Owner, Vec<usize>> = FxHashMap::default();
    for (index, unit) in units.iter().enumerate() {
        if let Some(table) = table_of(unit) {
            found.entry(table).or_default().push(index);
        }
    }
    let mut inserted: FxHashMap<usize, Vec<Unit>> = FxHashMap::default();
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
                waiting.extend(indices.iter().map(|index| units[*index].clone()));
                moved.extend(indices);
            }
            None => waiting.extend(fresh(*table)),
        }
    }
    let mut arranged = Vec::with_capacity(units.len() + waiting.len());
    for (index, unit) in units.into_iter().enumerate() {
        if index == end {
            arranged.append(&mut waiting);
        }
        arranged.extend(inserted.remove(&index).into_iter().flatten());
        if table_of(&unit).is_some_and(|table| found.contains_key(&table)) {
            let above = outline::statements(&unit.text).next().map_or("", |header| &unit.text[..header.lines.start]);
            let comments = if above.contains('#') { above.to_owned() } else { String::new() };
            arranged.push(Unit { owner: Owner::Root, floor: None, text: comments.into() });
        } else if !moved.contains(&index) {
            arranged.push(unit);
        }
    }
    arranged.append(&mut waiting);
    arranged
}

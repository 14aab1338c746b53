//! Knows an unpaired thing by where it is in the file.
//!
//! Things come and go, so an index means little. A thing's position is given instead by the
//! **anchors** round it, which are the things that are already paired. Both versions call an anchor
//! by its new key, so their positions can be compared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::ThingMatcher;
use crate::compare::OldAndNew;
use crate::sheet::{FloorKey, Thing, ThingKey};

/// All the things of one version, in file order.
pub(crate) struct FileOrder(Vec<FileEntry>);

struct FileEntry {
    key: ThingKey,
    floor: FloorKey,
    /// The thing's new key, if it is an anchor.
    anchor: Option<ThingKey>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FilePosition {
    /// The last anchor above the thing, or `None` if no anchor is above it.
    anchor: Option<ThingKey>,
    /// How many things are between that anchor and this thing.
    things_between: usize,
}

impl FileOrder {
    /// The order of each version's `things`, with the anchors that `matcher` has found so far.
    pub(crate) fn of_both(
        things: &OldAndNew<Vec<(ThingKey, &Thing)>>,
        matcher: &ThingMatcher,
    ) -> OldAndNew<Self> {
        let unpaired: FxHashSet<_> = matcher.unpaired.new.iter().map(|new| new.key).collect();
        let old_anchor = |key| matcher.twins.get(&key).map(|twin| twin.key);
        let new_anchor = |key| if unpaired.contains(&key) { None } else { Some(key) };
        OldAndNew { old: Self::of(&things.old, old_anchor), new: Self::of(&things.new, new_anchor) }
    }

    fn of(things: &[(ThingKey, &Thing)], anchor: impl Fn(ThingKey) -> Option<ThingKey>) -> Self {
        let entries = things.iter().map(|&(key, thing)| FileEntry {
            key,
            floor: thing.floor,
            anchor: anchor(key),
        });
        Self(entries.collect())
    }

    /// The position of each unpaired thing.
    pub(crate) fn positions(&self) -> FxHashMap<ThingKey, FilePosition> {
        let mut positions = FxHashMap::default();
        let mut position = FilePosition { anchor: None, things_between: 0 };
        for entry in &self.0 {
            if entry.anchor.is_some() {
                position = FilePosition { anchor: entry.anchor, things_between: 0 };
            } else {
                positions.insert(entry.key, position);
                position.things_between += 1;
            }
        }
        positions
    }

    /// For each unpaired thing, the first anchor below it on its floor, if there is one.
    pub(crate) fn next_anchors(&self) -> FxHashMap<ThingKey, ThingKey> {
        let mut next_anchors = FxHashMap::default();
        for floor in self.0.chunk_by(|one, other| one.floor == other.floor) {
            let mut next_anchor = None;
            for entry in floor.iter().rev() {
                if entry.anchor.is_some() {
                    next_anchor = entry.anchor;
                } else if let Some(anchor) = next_anchor {
                    next_anchors.insert(entry.key, anchor);
                }
            }
        }
        next_anchors
    }
}

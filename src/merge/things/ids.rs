//! Decides the id that each thing of the base has in the merged sheet.
//!
//! This comes before the things themselves are merged, so that a link which one side has added can
//! follow the other side's renaming. An id is **made up** if the editor gave it, as with
//! `door-k3f9`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::merge::{Merger, Sides};
use crate::sheet::{Field, Id, MergeSide, Thing, ThingKey};

/// For one version, the merged id of each thing that has another id there, by that other id.
pub(crate) type Renames<'a> = FxHashMap<&'a str, Id>;

/// The renames of all three versions.
#[derive(Default)]
pub(crate) struct MergedIds<'a> {
    pub base: Renames<'a>,
    pub sides: Sides<Renames<'a>>,
}

impl<'a> Merger<'a> {
    pub(in crate::merge) fn merge_ids(&self) -> MergedIds<'a> {
        let mut ids = MergedIds::default();
        let mut seen = FxHashSet::default();
        for (key, base) in self.base.things_in_order() {
            if let Some(id) = &base.id {
                // If several things have one id, a link to that id means the first of them.
                let is_first = seen.insert(id);
                if !is_first {
                    continue;
                }
            }
            let twins = Sides::from_fn(|side| self.sure_twin_thing(side, key));
            // A side that has deleted the thing has not renamed it.
            let side_ids = twins.map(|twin| twin.unwrap_or(base).id.as_ref());
            let winner = self.side_whose_id_wins(key, base, side_ids).unwrap_or(MergeSide::Ours);
            let Some(merged_id) = side_ids[winner] else { continue };

            add_rename(&mut ids.base, base, merged_id);
            for side in MergeSide::BOTH {
                if let Some(twin) = twins[side] {
                    add_rename(&mut ids.sides[side], twin, merged_id);
                }
            }
        }
        ids
    }

    fn sure_twin_thing(&self, side: MergeSide, base_key: ThingKey) -> Option<&'a Thing> {
        let pairing = &self.pairings[side];
        pairing.new.thing(pairing.sure_twin(base_key)?)
    }

    /// Which side's id a thing of the base gets, or `None` if the two ids are in conflict. A
    /// made-up id for a thing that had none gives way to any other id.
    pub(super) fn side_whose_id_wins(
        &self,
        base_key: ThingKey,
        base: &Thing,
        ids: Sides<Option<&Id>>,
    ) -> Option<MergeSide> {
        let was_disputed = self.reopened.has_field(base_key, Field::Id);
        let base_id = if was_disputed { None } else { base.id.as_ref() };
        if let Some(winner) = ids.winner(&base_id) {
            return Some(winner);
        }
        if base_id.is_some() {
            return None;
        }
        match ids.map(|id| id.is_some_and(|id| Id::is_made_up(id.as_str()))) {
            // Taking the lesser gives the same id whichever side is ours.
            Sides { ours: true, theirs: true } if ids.ours < ids.theirs => Some(MergeSide::Ours),
            Sides { ours: true, .. } => Some(MergeSide::Theirs),
            Sides { ours: false, theirs: true } => Some(MergeSide::Ours),
            Sides { ours: false, theirs: false } => None,
        }
    }
}

fn add_rename<'a>(renames: &mut Renames<'a>, thing: &'a Thing, merged_id: &Id) {
    if let Some(id) = &thing.id
        && id != merged_id
    {
        renames.insert(id.as_str(), merged_id.clone());
    }
}

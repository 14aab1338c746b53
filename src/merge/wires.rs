//! Puts back the wires that were cut only because their target was deleted.
//!
//! A wire is written on one thing, its **holder**, and names another, its **target**. Deleting a
//! thing cuts the wires to it. If the merge keeps that thing whole, for someone to choose, it keeps
//! those wires too.

use rustc_hash::FxHashSet;

use super::Sides;
use super::things::{Renames, thing_mut};
use crate::sheet::{Id, Link, MergeSide, Sheet, Thing, ThingKey, WireKind};

/// The wires of the base that one side has taken out and the other has not.
#[derive(Default)]
pub(crate) struct CutWires(Vec<CutWire>);

struct CutWire {
    /// The holder's key in our sheet, which is also its key in the merged sheet.
    holder: ThingKey,
    kind: WireKind,
    target: Link,
    cut_by: MergeSide,
}

impl CutWires {
    /// Adds the cut wires of one holder. Its three versions must be in merged terms.
    pub(crate) fn add(&mut self, holder: ThingKey, base: &Thing, sides: Sides<&Thing>) {
        for (kind, target) in base.wires.iter() {
            if !kind.goes_with_its_target() {
                continue;
            }
            let has_wire = sides.map(|thing| thing.wires.contains(kind, target));
            for side in MergeSide::BOTH {
                if !has_wire[side] && has_wire[side.other()] {
                    self.0.push(CutWire { holder, kind, target: target.clone(), cut_by: side });
                }
            }
        }
    }

    /// Puts back each wire whose target is in the merged sheet, although the side that cut the wire
    /// no longer has it.
    pub(crate) fn restore(
        self,
        merged: &mut Sheet,
        sheets: Sides<&Sheet>,
        renames: &Sides<Renames>,
    ) {
        if self.0.is_empty() {
            return;
        }
        let merged_ids: FxHashSet<Id> = ids(merged).cloned().collect();
        let side_ids = Sides::from_fn(|side| ids_in_merged_terms(sheets[side], &renames[side]));
        for CutWire { holder, kind, target, cut_by } in self.0 {
            // A link to a thing on another sheet is not an id.
            let Ok(id) = target.as_str().parse::<Id>() else { continue };
            if merged_ids.contains(&id)
                && !side_ids[cut_by].contains(&id)
                && let Some(holder) = thing_mut(merged, holder)
                && !holder.wires.contains(kind, &target)
            {
                holder.wires.push(kind, target);
            }
        }
    }
}

fn ids(sheet: &Sheet) -> impl Iterator<Item = &Id> {
    sheet.things.values().filter_map(|thing| thing.id.as_ref())
}

fn ids_in_merged_terms<'a>(sheet: &'a Sheet, renames: &'a Renames) -> FxHashSet<&'a Id> {
    ids(sheet).map(|id| renames.get(id.as_str()).unwrap_or(id)).collect()
}

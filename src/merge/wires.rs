//! Puts back the wires that were cut only because their target was deleted.
//!
//! A wire is written on one thing, its **holder**, and names another, its **target**. Deleting a
//! thing cuts the wires to it. If the merge keeps that thing whole, for someone to choose, it keeps
//! those wires too, in their places in their lists.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Sides;
use super::things::{Renames, thing_mut};
use crate::sheet::{Id, Link, MergeSide, Sheet, Thing, ThingKey, WireKind};

/// The wires of the base that one side has taken out and the other has not.
#[derive(Default)]
pub(crate) struct CutWires(Vec<CutList>);

/// A list of wires from which one side has cut some.
struct CutList {
    /// The holder's key in our sheet, which is also its key in the merged sheet.
    holder: ThingKey,
    kind: WireKind,
    cut_by: MergeSide,
    targets: Vec<Link>,
    /// The list as the other side has it.
    uncut: Vec<Link>,
}

impl CutWires {
    /// Adds the cut wires of one holder. Its three versions must be in merged terms.
    pub(crate) fn add(&mut self, holder: ThingKey, base: &Thing, sides: Sides<&Thing>) {
        if sides.ours.wires == sides.theirs.wires {
            return;
        }
        let kinds: BTreeSet<_> = base.wires.iter().map(|(kind, _)| kind).collect();
        for kind in kinds.into_iter().filter(|kind| kind.goes_with_its_target()) {
            for cut_by in MergeSide::BOTH {
                let uncut: Vec<_> = sides[cut_by.other()].wires.of(kind).cloned().collect();
                let mut targets = uncut.clone();
                targets.retain(|target| base.wires.contains(kind, target));
                targets.retain(|target| !sides[cut_by].wires.contains(kind, target));
                if !targets.is_empty() {
                    self.0.push(CutList { holder, kind, cut_by, targets, uncut });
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
        for mut list in self.0 {
            // A link to a thing on another sheet is not an id.
            list.targets.retain(|target| {
                let id = target.as_str().parse::<Id>();
                id.is_ok_and(|id| merged_ids.contains(&id) && !side_ids[list.cut_by].contains(&id))
            });
            if !list.targets.is_empty()
                && let Some(holder) = thing_mut(merged, list.holder)
            {
                list.restore(holder);
            }
        }
    }
}

impl CutList {
    /// Puts each of the targets back after whatever it follows in the uncut list.
    fn restore(mut self, holder: &mut Thing) {
        let mut links: Vec<_> = holder.wires.of(self.kind).cloned().collect();
        self.targets.retain(|target| !links.contains(target));
        let mut next = 0;
        for link in self.uncut {
            if self.targets.contains(&link) {
                links.insert(next, link);
                next += 1;
            } else if let Some(skipped) = links[next..].iter().position(|kept| *kept == link) {
                next += skipped + 1;
            }
        }
        holder.wires.set(self.kind, links);
    }
}

fn ids(sheet: &Sheet) -> impl Iterator<Item = &Id> {
    sheet.things.values().filter_map(|thing| thing.id.as_ref())
}

fn ids_in_merged_terms<'a>(sheet: &'a Sheet, renames: &'a Renames) -> FxHashSet<&'a Id> {
    ids(sheet).map(|id| renames.get(id.as_str()).unwrap_or(id)).collect()
}

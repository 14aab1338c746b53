//! Deleting a thing cuts the wires to it. If the merge keeps the thing, for someone to choose, it
//! keeps those wires too.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Sides;
use super::things::Renames;
use crate::sheet::{Id, Link, MergeSide, Sheet, Thing, ThingKey};

/// A wire of the base that one side has taken out and the other has not.
pub struct CutWire {
    /// The key in our sheet of the thing that had it.
    holder: ThingKey,
    /// Which of that thing's lists it was in.
    list: usize,
    target: Link,
    cutter: MergeSide,
}

/// All three things are in the merged sheet's terms.
pub fn cut(holder: ThingKey, was: &Thing, now: Sides<&Thing>) -> Vec<CutWire> {
    let mut wires = Vec::new();
    for (list, targets) in was.mechanism.lists().into_iter().enumerate() {
        for target in targets {
            let has = now.map(|thing| thing.mechanism.lists()[list].contains(target));
            let cutter = MergeSide::BOTH.into_iter().find(|side| !has[*side] && has[side.other()]);
            wires.extend(cutter.map(|cutter| CutWire {
                holder,
                list,
                target: target.clone(),
                cutter,
            }));
        }
    }
    wires
}

/// Puts back each wire to a thing that the merged sheet has, and that the side which cut it has
/// not.
pub fn restore(
    wires: Vec<CutWire>,
    merged: &mut Sheet,
    sheets: Sides<&Sheet>,
    renames: &Sides<Renames>,
) {
    if wires.is_empty() {
        return;
    }
    let kept: FxHashSet<_> = ids(merged).cloned().collect();
    let own = Sides::from_fn(|side| {
        ids(sheets[side])
            .map(|id| renames[side].get(id.as_str()).unwrap_or(id))
            .collect::<FxHashSet<_>>()
    });
    for CutWire { holder, list, target, cutter } in wires {
        let is_disputed = target
            .as_str()
            .parse()
            .is_ok_and(|id: Id| kept.contains(&id) && !own[cutter].contains(&id));
        if is_disputed && let Some(thing) = Arc::make_mut(&mut merged.things).get_mut(&holder) {
            let links = &mut Arc::make_mut(thing).mechanism.lists_mut()[list];
            if !links.contains(&target) {
                links.push(target);
            }
        }
    }
}

fn ids(sheet: &Sheet) -> impl Iterator<Item = &Id> {
    sheet.things.values().filter_map(|thing| thing.id.as_ref())
}

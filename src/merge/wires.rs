//! Deleting a thing cuts the wires to it. If the merge keeps the thing, for someone to choose, it
//! keeps those wires too.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Sides;
use super::things::Renames;
use crate::sheet::{Id, Link, MergeSide, Sheet, Thing, ThingKey, WireKind};

/// A wire of the base that one side has taken out and the other has not.
pub struct CutWire {
    /// The key in our sheet of the thing that had it.
    holder: ThingKey,
    kind: WireKind,
    target: Link,
    cutter: MergeSide,
}

/// All three things are in the merged sheet's terms.
pub fn cut(holder: ThingKey, was: &Thing, now: Sides<&Thing>) -> Vec<CutWire> {
    let mut wires = Vec::new();
    for (kind, target) in was.wires.iter() {
        if !kind.goes_with_its_target() {
            continue;
        }
        let has = now.map(|thing| thing.wires.contains(kind, target));
        for cutter in MergeSide::BOTH {
            if !has[cutter] && has[cutter.other()] {
                wires.push(CutWire { holder, kind, target: target.clone(), cutter });
            }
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
    for CutWire { holder, kind, target, cutter } in wires {
        let is_disputed = target
            .as_str()
            .parse()
            .is_ok_and(|id: Id| kept.contains(&id) && !own[cutter].contains(&id));
        if is_disputed && let Some(thing) = Arc::make_mut(&mut merged.things).get_mut(&holder) {
            let wires = &mut Arc::make_mut(thing).wires;
            if !wires.contains(kind, &target) {
                wires.push(kind, target);
            }
        }
    }
}

fn ids(sheet: &Sheet) -> impl Iterator<Item = &Id> {
    sheet.things.values().filter_map(|thing| thing.id.as_ref())
}

//! Finds the triggers and gates that both sides have wired to each other, in different ways.
//!
//! A wire is written on one thing, its **holder**, and names another, its **target**. The holder
//! has a list for each kind of wire, and may be either the trigger or the gate. Merging list by
//! list is therefore not enough. If one side makes a lever toggle a gate and the other makes it
//! shut that gate, the merged lever would do both.
//!
//! So the edits are grouped by **connection**, which is a trigger and a gate. It is a conflict if
//! both sides have edited one connection, and not in the same way.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;

use super::Sides;
use super::things::thing_mut;
use crate::sheet::{
    Conflict, ConflictScope, Field, Link, MergeSide, Sheet, Thing, ThingKey, WireEnd, WireKind,
    value,
};

/// The wires that each side has put in or taken out.
#[derive(Default)]
pub(crate) struct Rewiring(BTreeMap<Connection, Sides<BTreeSet<WireEdit>>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Connection {
    trigger: WiredThing,
    gate: WiredThing,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WiredThing {
    Named(String),
    /// A holder that has no id.
    Nameless(ThingKey),
}

/// The list in which one thing of the merged sheet holds its wires of one kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WireList {
    holder: ThingKey,
    kind: WireKind,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WireEdit {
    list: WireList,
    target: String,
    /// False if the wire was taken out.
    is_added: bool,
}

/// A target that only one side has in some list.
struct DisputedTarget {
    name: String,
    listed_by: MergeSide,
}

impl Rewiring {
    /// Adds the edits to one holder's wires. Its three versions must be in merged terms.
    pub(crate) fn add(&mut self, holder: ThingKey, base: &Thing, sides: Sides<&Thing>) {
        for side in MergeSide::BOTH {
            let wires = &sides[side].wires;
            for (kind, target) in base.wires.iter().chain(wires.iter()) {
                let is_in_side = wires.contains(kind, target);
                if is_in_side == base.wires.contains(kind, target) {
                    continue;
                }
                let edit = WireEdit {
                    list: WireList { holder, kind },
                    target: target.as_str().to_owned(),
                    is_added: is_in_side,
                };
                let connection = edit.connection(base);
                self.0.entry(connection).or_default()[side].insert(edit);
            }
        }
    }

    /// Where the sides disagree about a connection, the merged things get our wires for it, and a
    /// conflict for each list that is involved.
    pub(crate) fn mark_conflicts(self, merged: &mut Sheet) {
        for (list, targets) in self.disputed_targets() {
            if let Some(holder) = thing_mut(merged, list.holder) {
                mark_conflict(holder, list.kind, &targets);
            }
        }
    }

    fn disputed_targets(self) -> BTreeMap<WireList, Vec<DisputedTarget>> {
        let mut disputed: BTreeMap<WireList, Vec<DisputedTarget>> = BTreeMap::new();
        for Sides { ours, theirs } in self.0.into_values() {
            if ours.is_empty() || theirs.is_empty() {
                continue;
            }
            for edit in ours.symmetric_difference(&theirs) {
                let made_by = if ours.contains(edit) { MergeSide::Ours } else { MergeSide::Theirs };
                let listed_by = if edit.is_added { made_by } else { made_by.other() };
                let target = DisputedTarget { name: edit.target.clone(), listed_by };
                disputed.entry(edit.list).or_default().push(target);
            }
        }
        disputed
    }
}

impl WireEdit {
    fn connection(&self, holder: &Thing) -> Connection {
        let holder = match &holder.id {
            Some(id) => WiredThing::Named(id.as_str().to_owned()),
            None => WiredThing::Nameless(self.list.holder),
        };
        let target = WiredThing::Named(self.target.clone());
        match self.list.kind.written_on() {
            WireEnd::Trigger => Connection { trigger: holder, gate: target },
            WireEnd::Target => Connection { trigger: target, gate: holder },
        }
    }
}

/// Gives a holder our version of one list, and a conflict that has both versions.
fn mark_conflict(holder: &mut Thing, kind: WireKind, targets: &[DisputedTarget]) {
    let field = Field::Wire(kind);
    if holder.conflicts.iter().any(|conflict| covers_field(conflict, field)) {
        return;
    }
    let Sides { ours, theirs } = Sides::from_fn(|side| list_for_side(holder, kind, targets, side));
    if field.set(holder, ours.as_ref()).is_ok() {
        let path = vec![field.name().to_owned()];
        holder.conflicts.push(Conflict::Key { of: ConflictScope::Thing, path, ours, theirs });
    }
}

/// Whether resolving a conflict already decides a field of the thing that it is on.
fn covers_field(conflict: &Conflict, field: Field) -> bool {
    match conflict {
        Conflict::Key { path, .. } => *path == [field.name()],
        Conflict::Version { .. } => true,
        _ => false,
    }
}

/// A merged list, with only those of the disputed targets that `side` has. It is `None` if empty.
fn list_for_side(
    holder: &Thing,
    kind: WireKind,
    targets: &[DisputedTarget],
    side: MergeSide,
) -> Option<Value> {
    let mut names: Vec<&str> = holder.wires.of(kind).map(Link::as_str).collect();
    names.retain(|name| targets.iter().all(|target| target.name != *name));
    for target in targets {
        if target.listed_by == side {
            names.push(&target.name);
        }
    }
    value::list_if_any(names)
}

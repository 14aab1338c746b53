//! Finds the pairs of things that both sides have wired to each other, in different ways.
//!
//! A wire is written on one thing, its **holder**, and names another, its **target**. The holder
//! has a list for each kind of wire, and may be the trigger or the thing that the trigger works.
//! Merging list by list is therefore not enough. If one side makes a lever toggle a gate and the
//! other makes it shut that gate, the merged lever would do both.
//!
//! So the edits are grouped by **connection**, which is a trigger and a thing that it works. It is
//! a conflict if both sides have edited one connection, and not in the same way. A sequence's
//! `order` has no part in this, since it is merged whole.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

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
    worked: WiredThing,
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
    /// How often the list named the target in the base, and how often it does after the edit.
    times_before: usize,
    times_after: usize,
}

/// A target that the sides do not name equally often in some list.
struct DisputedTarget {
    name: String,
    times: Sides<usize>,
}

impl Rewiring {
    /// Adds the edits to one holder's wires. Its three versions must be in merged terms.
    pub(crate) fn add(&mut self, holder: ThingKey, base: &Thing, sides: Sides<&Thing>) {
        for side in MergeSide::BOTH {
            let wires = &sides[side].wires;
            if *wires == base.wires {
                continue;
            }
            for (kind, target) in base.wires.iter().chain(wires.iter()) {
                let times = |thing: &Thing| thing.wires.of(kind).filter(|it| *it == target).count();
                if kind == WireKind::Order || times(base) == times(sides[side]) {
                    continue;
                }
                let edit = WireEdit {
                    list: WireList { holder, kind },
                    target: target.as_str().to_owned(),
                    times_before: times(base),
                    times_after: times(sides[side]),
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
                let mut times = Sides::from_fn(|_| edit.times_before);
                times[made_by] = edit.times_after;
                let target = DisputedTarget { name: edit.target.clone(), times };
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
            WireEnd::Trigger => Connection { trigger: holder, worked: target },
            WireEnd::Target => Connection { trigger: target, worked: holder },
        }
    }
}

/// Gives a holder our version of one list, and a conflict that has both versions.
fn mark_conflict(holder: &mut Thing, kind: WireKind, targets: &[DisputedTarget]) {
    let path: Vec<_> = kind.name().split('.').map(str::to_owned).collect();
    if holder.conflicts.iter().any(|conflict| covers_key(conflict, &path)) {
        return;
    }
    let Sides { ours, theirs } = Sides::from_fn(|side| list_for_side(holder, kind, targets, side));
    if Field::Wire(kind).set(holder, ours.as_ref()).is_ok() {
        holder.conflicts.push(Conflict::Key { of: ConflictScope::Thing, path, ours, theirs });
    }
}

/// Whether resolving a conflict already decides a key of the thing that it is on.
fn covers_key(conflict: &Conflict, key: &[String]) -> bool {
    match conflict {
        Conflict::Key { path, .. } => key.starts_with(path),
        Conflict::Version { .. } => true,
        _ => false,
    }
}

/// A merged list, with the disputed targets as `side` has them. It is `None` if empty.
fn list_for_side(
    holder: &Thing,
    kind: WireKind,
    targets: &[DisputedTarget],
    side: MergeSide,
) -> Option<Value> {
    let mut names: Vec<&str> = holder.wires.of(kind).map(Link::as_str).collect();
    names.retain(|name| targets.iter().all(|target| target.name != *name));
    for target in targets {
        names.extend(iter::repeat_n(target.name.as_str(), target.times[side]));
    }
    value::list_if_any(names)
}

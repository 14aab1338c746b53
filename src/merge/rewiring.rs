//! Finds the triggers and gates that both sides have wired to each other, in different ways.
//!
//! A wire is an item in a list, on one end or the other. Merged list by list, a lever
//! that one side has made toggle a gate and the other has made shut it would do both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Sides;
use crate::sheet::{
    Conflict, ConflictScope, Field, Link, MergeSide, Sheet, Thing, ThingKey, WireEnd, WireKind,
    value,
};

/// The wires that each side has put in or taken out, by their trigger and their gate.
#[derive(Default)]
pub struct Rewiring(BTreeMap<[End; 2], Sides<BTreeSet<WireEdit>>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Named(String),
    Nameless(ThingKey),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct WireEdit {
    /// The merged thing that has the list.
    holder: ThingKey,
    kind: WireKind,
    target: String,
    is_added: bool,
}

impl Rewiring {
    /// All three things are in the merged sheet's terms.
    pub fn add(&mut self, holder: ThingKey, was: &Thing, now: Sides<&Thing>) {
        let own_end = || {
            was.id.as_ref().map_or(End::Nameless(holder), |id| End::Named(id.as_str().to_owned()))
        };
        for side in MergeSide::BOTH {
            for (kind, link) in was.wires.iter().chain(now[side].wires.iter()) {
                let is_added = now[side].wires.contains(kind, link);
                if was.wires.contains(kind, link) == is_added {
                    continue;
                }
                let target = link.as_str().to_owned();
                let far_end = End::Named(target.clone());
                let ends = match kind.written_on() {
                    WireEnd::Trigger => [own_end(), far_end],
                    WireEnd::Gate => [far_end, own_end()],
                };
                let edit = WireEdit { holder, kind, target, is_added };
                self.0.entry(ends).or_default()[side].insert(edit);
            }
        }
    }

    /// Where the sides differ, the merged things get our wires, and a conflict for each list.
    pub fn mark_clashes(self, merged: &mut Sheet) {
        // For each list in dispute: its targets, with whether our side has each. Their side has the
        // opposite.
        let mut disputed: BTreeMap<(ThingKey, WireKind), Vec<(String, bool)>> = BTreeMap::new();
        for Sides { ours, theirs } in self.0.into_values() {
            if ours.is_empty() || theirs.is_empty() {
                continue;
            }
            for edit in ours.symmetric_difference(&theirs) {
                let we_have_it = ours.contains(edit) == edit.is_added;
                disputed
                    .entry((edit.holder, edit.kind))
                    .or_default()
                    .push((edit.target.clone(), we_have_it));
            }
        }
        for ((holder, kind), targets) in disputed {
            if let Some(thing) = Arc::make_mut(&mut merged.things).get_mut(&holder) {
                dispute(Arc::make_mut(thing), kind, &targets);
            }
        }
    }
}

fn dispute(thing: &mut Thing, kind: WireKind, targets: &[(String, bool)]) {
    let field = Field::Wire(kind);
    let path = vec![field.name().to_owned()];
    let is_raised = |conflict: &Conflict| match conflict {
        Conflict::Key { path: other, .. } => *other == path,
        _ => matches!(conflict, Conflict::Version { .. }),
    };
    if thing.conflicts.iter().any(is_raised) {
        return;
    }
    let Sides { ours, theirs } = Sides::from_fn(|side| {
        let mut names: Vec<&str> = thing.wires.of(kind).map(Link::as_str).collect();
        names.retain(|name| targets.iter().all(|(target, _)| target != name));
        for (target, we_have_it) in targets {
            if *we_have_it == (side == MergeSide::Ours) {
                names.push(target);
            }
        }
        value::list_if_any(names)
    });
    if field.set(thing, ours.as_ref()).is_ok() {
        thing.conflicts.push(Conflict::Key { of: ConflictScope::Thing, path, ours, theirs });
    }
}

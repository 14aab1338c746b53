//! The things that were changed, deleted or added.
//!
//! A pair that is not sure is reported as one thing deleted and another added. The things of a
//! floor that was itself deleted or added are not listed.

use rustc_hash::FxHashSet;

use super::keys::{self, KeyChange};
use super::{Difference, Topic, logic};
use crate::compare::Pairing;
use crate::compare::walls::spelled_like;
use crate::sheet::{Conflict, Rect, Sheet, Thing, words};

pub(crate) fn differences(pairing: &Pairing) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut twins = FxHashSet::default();
    for (key, old) in pairing.old.things_in_order() {
        let is_floor_kept = pairing.pair_of_old(old.floor).is_some();
        let old = pairing.thing_in_new_terms(old);
        if let Some(twin) = pairing.sure_twin(key) {
            twins.insert(twin);
            if let Some(difference) = change(pairing.new, &old, &pairing.new.things[&twin]) {
                found.push(difference);
            }
        } else if is_floor_kept {
            found.push(of_thing(&old, format!("{} {} deleted", old.called(), located(&old))));
        }
    }
    for (key, new) in pairing.new.things_in_order() {
        if !twins.contains(&key) && pairing.pair_of_new(new.floor).is_some() {
            found.push(addition(new));
        }
    }
    found
}

fn of_thing(thing: &Thing, text: String) -> Difference {
    let areas = vec![Rect::of(thing.at)];
    Difference::on_floor(Topic::Thing, thing.floor, areas, text)
}

/// `at 3,2`, or `on the east side of 3,2`.
fn located(thing: &Thing) -> String {
    match thing.edge() {
        Some(edge) => format!("on {edge}"),
        None => format!("at {}", thing.at),
    }
}

fn addition(thing: &Thing) -> Difference {
    let mut text = format!("{} added {}", thing.called(), located(thing));
    if !thing.members.is_empty() {
        text = format!("{text}: {}", words::list(&thing.members));
    }
    if let Some(summary) = logic::summary(thing) {
        text = format!("{text}: {summary}");
    }
    of_thing(thing, text)
}

/// All that has happened to one thing, or `None` if nothing has. `old` must be in new terms.
fn change(new_sheet: &Sheet, old: &Thing, new: &Thing) -> Option<Difference> {
    if old == new {
        return None;
    }
    let old = &spelled_like(old, new);
    let mut phrases = Vec::new();
    let has_moved = old.place() != new.place();
    if has_moved {
        let origin = match new_sheet.floor(old.floor) {
            Some(_) => new_sheet.describe(old.place(), new.floor),
            None => "a deleted floor".to_owned(),
        };
        phrases.push(format!("moved here from {origin}"));
    }
    let changes = keys::changes(&old.to_table(), &new.to_table());
    for changes in changes.chunk_by(|one, other| one.top_key() == other.top_key()) {
        if changes[0].top_key() != "at" {
            phrases.extend(describe_key(changes, old, new));
        }
    }
    if phrases.is_empty() {
        return None;
    }
    let text = format!("{} at {}: {}", new.called(), new.at, phrases.join("; "));
    let mut difference = of_thing(new, text);
    if has_moved && old.floor == new.floor {
        difference.areas.push(Rect::of(old.at));
    }
    Some(difference)
}

/// `changes` are all under one key of the thing.
fn describe_key(changes: &[KeyChange], old: &Thing, new: &Thing) -> Vec<String> {
    let key = changes[0].top_key();
    let is_understood =
        old.kind == new.kind && [old, new].iter().all(|it| !it.unknown.contains_key(key));
    if is_understood && let Some(field) = new.field(key) {
        let phrases = logic::phrases(field, old, new);
        if !phrases.is_empty() {
            return phrases;
        }
    }
    changes.iter().map(|change| describe_key_change(change, old, new)).collect()
}

fn describe_key_change(change: &KeyChange, old: &Thing, new: &Thing) -> String {
    match (change.top_key(), &old.id, &new.id) {
        (Conflict::KEY, ..) if new.conflicts.is_empty() => {
            "its merge conflict is resolved".to_owned()
        }
        (Conflict::KEY, ..) => "has a merge conflict".to_owned(),
        ("id", Some(old_id), Some(new_id)) => format!("renamed from `{old_id}` to `{new_id}`"),
        _ => change.to_string(),
    }
}

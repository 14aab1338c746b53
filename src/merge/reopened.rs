//! Conflicts that the base has, and that each side has resolved by itself.
//!
//! Git makes such a base when two branches have each merged the other. The base holds one of the
//! two versions, but the side that kept that one has chosen it just as much as the other side has.
//! So the base must not count as evidence.

use toml::{Table, Value};

use super::Sides;
use crate::compare::Pairing;
use crate::sheet::{
    Conflict, ConflictScope, Expect, Field, FloorKey, MergeSide, Square, Thing, ThingKey, value,
};

pub struct Reopened<'a>(Vec<ReopenedConflict<'a>>);

struct ReopenedConflict<'a> {
    key: ThingKey,
    holder: &'a Thing,
    conflict: &'a Conflict,
}

impl<'a> Reopened<'a> {
    pub fn of(pairings: &Sides<Pairing<'a>>) -> Self {
        let mut entries = Vec::new();
        for (key, holder) in pairings.ours.old.things.iter() {
            for conflict in &holder.conflicts {
                let is_still_open = |side: MergeSide| {
                    let twin = pairings[side]
                        .twin(*key)
                        .and_then(|twin| pairings[side].new.thing(twin.key));
                    twin.is_some_and(|twin| twin.conflicts.contains(conflict))
                };
                if !MergeSide::BOTH.into_iter().any(is_still_open) {
                    entries.push(ReopenedConflict { key: *key, holder, conflict });
                }
            }
        }
        Self(entries)
    }

    pub fn squares(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        let entries = self.0.iter().filter(move |entry| entry.holder.floor == floor);
        entries.flat_map(|entry| entry.conflict.clashes(entry.holder.at)).map(|clash| clash.square)
    }

    pub fn has_floor_order(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.conflict, Conflict::FloorOrder { .. }))
    }

    /// Whether either version of a disputed expectation is this one.
    pub fn has_expect(&self, expect: &Expect) -> bool {
        self.0.iter().any(|entry| match entry.conflict {
            Conflict::Expect { ours, theirs } => [ours, theirs].contains(&&Some(expect.to_table())),
            _ => false,
        })
    }

    pub fn has_field(&self, thing: ThingKey, field: Field) -> bool {
        self.thing_paths(thing).contains(&vec![field.name().to_owned()])
    }

    pub fn forget_thing_keys(&self, thing: ThingKey, base: &mut Table) {
        for path in self.thing_paths(thing) {
            forget(base, &path);
        }
    }

    pub fn forget_floor_keys(&self, floor: FloorKey, base: &mut Table) {
        for entry in self.0.iter().filter(|entry| entry.holder.floor == floor) {
            if let Conflict::Key { of: ConflictScope::Floor, path, .. } = entry.conflict {
                forget(base, path);
            }
        }
    }

    pub fn forget_sheet_keys(&self, base: &mut Table) {
        for entry in &self.0 {
            if let Conflict::Key { of: ConflictScope::Sheet, path, .. } = entry.conflict {
                forget(base, path);
            }
        }
    }

    /// The keys of a thing of the base that were in dispute.
    fn thing_paths(&self, thing: ThingKey) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.key == thing) {
            match entry.conflict {
                Conflict::Key { of: ConflictScope::Thing, path, .. } => paths.push(path.clone()),
                Conflict::LeftBehind { turned, .. } => {
                    paths.push(vec![Field::At.name().to_owned()]);
                    paths.extend(turned.keys().map(|key| vec![key.clone()]));
                }
                _ => {}
            }
        }
        paths
    }
}

/// Gives a key a value that neither side has, so that both count as having changed it.
fn forget(base: &mut Table, path: &[String]) {
    value::set_at(base, path, Some(&Value::Float(f64::NAN)));
}

//! A conflict is **reopened** if the base has it and each side has resolved it separately.
//!
//! Git makes such a base when two branches have each merged the other. The base holds one of the
//! two disputed values, so the side that kept that value seems to have changed nothing. But it has
//! made a choice, just as the other side has. So the merge **forgets** the base's value, and the
//! conflict comes back unless the two sides agree.

use toml::{Table, Value};

use super::Sides;
use crate::compare::Pairing;
use crate::sheet::{
    Conflict, ConflictScope, Expect, Field, FloorKey, Side, Square, Thing, ThingKey, value,
};

pub(crate) struct Reopened<'a>(Vec<ReopenedConflict<'a>>);

struct ReopenedConflict<'a> {
    conflict: &'a Conflict,
    /// The thing of the base on which the conflict is written.
    holder: &'a Thing,
    holder_key: ThingKey,
}

impl<'a> Reopened<'a> {
    pub(crate) fn of(pairings: &Sides<Pairing<'a>>) -> Self {
        let base = pairings.ours.old;
        let mut reopened = Vec::new();
        for (&holder_key, holder) in base.things.iter() {
            for conflict in &holder.conflicts {
                if has_resolved(&pairings.ours, holder_key, conflict)
                    && has_resolved(&pairings.theirs, holder_key, conflict)
                {
                    reopened.push(ReopenedConflict { conflict, holder, holder_key });
                }
            }
        }
        Self(reopened)
    }

    /// The squares of a floor of the base that were in dispute.
    pub(crate) fn squares(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        let clashes =
            self.on_floor(floor).flat_map(|entry| entry.conflict.clashes(entry.holder.at));
        clashes.map(|clash| clash.square)
    }

    /// The edges of a floor of the base that were in dispute.
    pub(crate) fn walls(&self, floor: FloorKey) -> impl Iterator<Item = Side> {
        let entries = self.on_floor(floor);
        let clashes = entries.flat_map(|entry| entry.conflict.wall_clashes(entry.holder.at));
        clashes.map(|clash| clash.edge)
    }

    /// Whether the order of the floors was in dispute.
    pub(crate) fn has_floor_order(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.conflict, Conflict::FloorOrder { .. }))
    }

    /// Whether `expect` is either version of an expectation that was in dispute.
    pub(crate) fn has_expect(&self, expect: &Expect) -> bool {
        for entry in &self.0 {
            if let Conflict::Expect { ours, theirs } = entry.conflict {
                let table = Some(expect.to_table());
                if *ours == table || *theirs == table {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a field of a thing of the base was in dispute.
    pub(crate) fn has_field(&self, thing: ThingKey, field: Field) -> bool {
        self.disputed_paths(thing).iter().any(|path| *path == [field.name()])
    }

    pub(crate) fn forget_thing_keys(&self, thing: ThingKey, base: &mut Table) {
        for path in self.disputed_paths(thing) {
            forget(base, &path);
        }
    }

    pub(crate) fn forget_floor_keys(&self, floor: FloorKey, base: &mut Table) {
        for entry in self.on_floor(floor) {
            if let Conflict::Key { of: ConflictScope::Floor, path, .. } = entry.conflict {
                forget(base, path);
            }
        }
    }

    pub(crate) fn forget_sheet_keys(&self, base: &mut Table) {
        for entry in &self.0 {
            if let Conflict::Key { of: ConflictScope::Sheet, path, .. } = entry.conflict {
                forget(base, path);
            }
        }
    }

    fn on_floor(&self, floor: FloorKey) -> impl Iterator<Item = &ReopenedConflict<'a>> {
        self.0.iter().filter(move |entry| entry.holder.floor == floor)
    }

    /// The path of each key of a thing of the base that was in dispute.
    fn disputed_paths(&self, thing: ThingKey) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.holder_key == thing) {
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

/// Whether a side no longer has a conflict that the base has on `holder`.
fn has_resolved(pairing: &Pairing, holder: ThingKey, conflict: &Conflict) -> bool {
    pairing.twin_thing(holder).is_none_or(|twin| !twin.conflicts.contains(conflict))
}

/// Gives a key a value that equals no other, so that both sides count as having changed it.
fn forget(base: &mut Table, path: &[String]) {
    value::set_at(base, path, Some(&Value::Float(f64::NAN)));
}

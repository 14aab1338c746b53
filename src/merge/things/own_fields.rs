//! Looks after the fields of the game's own kinds, where some rules do not know them.
//!
//! A field that holds squares or links must follow growth and renaming. The editor and the merge
//! can do that only for a field that their rules describe.

use toml::Value;

use super::thing_mut;
use crate::merge::{Merger, Sides};
use crate::sheet::{
    Conflict, ConflictScope, MergeSide, Offset, OwnField, Rules, Square, Thing, ThingKey, value,
};

/// The names of the fields of `thing` that a side has left **stale**. A side whose `rules` lacked a
/// field could not keep it up to date when it grew the floor or renamed a thing, so the field is
/// stale if the side still has it just as `base` does. Both things are as their files have them.
pub(crate) fn stale_fields<'a>(rules: &Rules, base: &Thing, thing: &'a Thing) -> Vec<&'a String> {
    let Some(kind) = thing.own_kind() else { return Vec::new() };
    let known_fields: &[OwnField] = match rules.kinds.get(&kind.name) {
        Some(known_kind) => &known_kind.fields,
        None => &[],
    };
    let mut stale = Vec::new();
    for OwnField { name, holds, .. } in &kind.fields {
        let is_known =
            known_fields.iter().any(|known| known.name == *name && known.holds == *holds);
        if !is_known && thing.unknown.get(name) == base.unknown.get(name) {
            stale.push(name);
        }
    }
    stale
}

impl Merger<'_> {
    /// A key that the merged rules do not know may still hold squares, under rules that the merge
    /// was not given. If a side wrote such a key and its floor has shifted in the merge, a conflict
    /// asks whether the value should shift too. `base` is `None` if the side added the thing.
    pub(super) fn mark_unknown_squares(
        &mut self,
        side: MergeSide,
        key: ThingKey,
        base: Option<&Thing>,
    ) {
        let thing = &self.sheets()[side].things[&key];
        let Some(placement) = self.placements.get(&thing.floor) else { return };
        let offset = placement.offset;
        if offset == Offset::default() {
            return;
        }
        let Some(merged_key) = self.merged_key(side, key) else { return };
        for (name, written) in &thing.unknown {
            let is_from_base = base.is_some_and(|base| base.unknown.get(name) == Some(written));
            if is_from_base || thing.own_field(name).is_some() {
                continue;
            }
            if let Some(shifted) = moved_squares(written, &|square| square + offset)
                && self.merged.thing(merged_key).is_some_and(|merged| merged.conflicts.is_empty())
                && let Some(merged) = thing_mut(&mut self.merged, merged_key)
            {
                let mut values = Sides { ours: None, theirs: None };
                values[side] = Some(written.clone());
                values[side.other()] = Some(shifted);
                let Sides { ours, theirs } = values;
                let path = vec![name.clone()];
                merged.conflicts.push(Conflict::Key {
                    of: ConflictScope::Thing,
                    path,
                    ours,
                    theirs,
                });
            }
        }
    }
}

/// `None` unless the value reads as a square, or as a list of squares.
pub(crate) fn moved_squares(written: &Value, carry: &dyn Fn(Square) -> Square) -> Option<Value> {
    if let Ok(square) = value::square(written) {
        let Square { x, y } = carry(square);
        return Some(vec![x, y].into());
    }
    let items = written.as_array()?;
    if items.is_empty() {
        return None;
    }
    let mut shifted = Vec::new();
    for item in items {
        shifted.push(moved_squares(item, carry)?);
    }
    Some(shifted.into())
}

//! The rules may change in the same merge as a sheet. They say which fields of the game's own kinds
//! hold squares and links, and so which values must follow growth and renaming.

use std::sync::Arc;

use toml::{Table, Value};

use super::{Merger, Sides, keys};
use crate::sheet::{
    Conflict, ConflictScope, MergeSide, Offset, RuleSource, Rules, Sheet, Thing, ThingKey, value,
};

/// The rules of the project, as each side had them and as they will be.
#[derive(Clone)]
pub struct ProjectRules {
    pub merged: Arc<Rules>,
    pub ours: Arc<Rules>,
    pub theirs: Arc<Rules>,
}

impl ProjectRules {
    pub fn unchanged(rules: Arc<Rules>) -> Self {
        Self { merged: Arc::clone(&rules), ours: Arc::clone(&rules), theirs: rules }
    }

    /// From the three versions of the rules file. Where they clash, or make no valid rules, ours
    /// hold.
    pub fn of_files(base: &Table, ours: Table, theirs: Table) -> Self {
        let read =
            |file: &Table| Rules::built_in().overridden(file, RuleSource::Project).map(Arc::new);
        let our_rules = read(&ours).unwrap_or_else(|_| Rules::built_in());
        let or_ours = |file: &Table| read(file).unwrap_or_else(|_| Arc::clone(&our_rules));
        let their_rules = or_ours(&theirs);
        let (merged, _) = keys::merge(base, Sides { ours, theirs }, ConflictScope::Sheet);
        Self { merged: or_ours(&merged), ours: our_rules, theirs: their_rules }
    }
}

/// `rules` with a sheet's own laid over them, if those fit.
pub fn with_sheet(rules: &Rules, sheet: &Sheet) -> Rules {
    rules.overridden(&sheet.overrides, RuleSource::Sheet).unwrap_or_else(|_| rules.clone())
}

/// A side whose `rules` lacked a field could not keep it true when it grew the floor or renamed a
/// thing. If it left the field as `base` has it, `now` gets the value of `was`, which is the base's
/// thing in the merged sheet's terms.
pub fn catch_up(rules: &Rules, base: &Thing, own: &Thing, was: &Thing, now: &mut Thing) {
    let Some(kind) = own.own_kind() else { return };
    let known = rules.kinds.get(&kind.name).map_or(&[][..], |known| &known.fields);
    for field in &kind.fields {
        let is_known = known.iter().any(|it| it.name == field.name && it.holds == field.holds);
        if !is_known && own.unknown.get(&field.name) == base.unknown.get(&field.name) {
            value::set_at(
                &mut now.unknown,
                std::slice::from_ref(&field.name),
                was.unknown.get(&field.name),
            );
        }
    }
}

impl Merger<'_> {
    /// A key that the rules do not know may be a field of squares all the same, in rules that the
    /// merge was not shown. If one side wrote such a key while the other shifted the floor, someone
    /// must say whether it shifts too.
    pub(super) fn doubt_unknown_squares(
        &mut self,
        side: MergeSide,
        key: ThingKey,
        was: Option<&Thing>,
    ) {
        let thing = &self.sheets()[side].things[&key];
        let Some((_, shift)) = self.placements.get(&thing.floor).copied() else { return };
        if thing.own.is_none() || shift == Offset::default() {
            return;
        }
        let Some(merged_key) = self.merged_key(side, key) else { return };
        for (name, written) in &thing.unknown {
            let is_old = was.is_some_and(|was| was.unknown.get(name) == Some(written));
            if !is_old
                && thing.own_field(name).is_none()
                && let Some(shifted) = shifted_squares(written, shift)
                && let Some(merged) = Arc::make_mut(&mut self.merged.things).get_mut(&merged_key)
                && merged.conflicts.is_empty()
            {
                let Sides { ours, theirs } = Sides::from_fn(|each| {
                    Some(if each == side { written.clone() } else { shifted.clone() })
                });
                let conflict = Conflict::Key {
                    of: ConflictScope::Thing,
                    path: vec![name.clone()],
                    ours,
                    theirs,
                };
                Arc::make_mut(merged).conflicts.push(conflict);
            }
        }
    }
}

/// `None` unless the value reads as a square, or as a list of squares.
fn shifted_squares(written: &Value, shift: Offset) -> Option<Value> {
    if let Ok(square) = value::square(written) {
        return Some(vec![square.x + shift.x, square.y + shift.y].into());
    }
    let items = written.as_array().filter(|items| !items.is_empty())?;
    items
        .iter()
        .map(|item| shifted_squares(item, shift))
        .collect::<Option<Vec<_>>>()
        .map(Value::from)
}

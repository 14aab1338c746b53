//! Merges tables key by key.
//!
//! A key's **path** is the names of the tables that it is in, followed by its own name. A **set**
//! is a list to which each side may add items, and from which each may take items, without a
//! conflict.

use toml::{Table, Value};

use super::Sides;
use crate::sheet::{Conflict, ConflictScope, Field, Kind, value};

pub(crate) struct MergedTable {
    /// It has our value for each key that is in conflict.
    pub table: Table,
    pub conflicts: Vec<Conflict>,
}

/// `scope` says whether the tables are those of a thing, a floor or the sheet.
pub(crate) fn merge(base: &Table, sides: &Sides<Table>, scope: ConflictScope) -> MergedTable {
    let mut merger = KeyMerger { scope, path: Vec::new(), conflicts: Vec::new() };
    let table = merger.merge_tables(base, sides.as_ref());
    MergedTable { table, conflicts: merger.conflicts }
}

struct KeyMerger {
    scope: ConflictScope,
    /// The path of the key that is being merged.
    path: Vec<String>,
    conflicts: Vec<Conflict>,
}

impl KeyMerger {
    fn merge_tables(&mut self, base: &Table, sides: Sides<&Table>) -> Table {
        let mut merged = Table::new();
        let only_theirs = sides.theirs.keys().filter(|key| !sides.ours.contains_key(*key));
        for key in sides.ours.keys().chain(only_theirs) {
            self.path.push(key.clone());
            if let Some(value) = self.merge_values(base.get(key), sides.map(|side| side.get(key))) {
                merged.insert(key.clone(), value);
            }
            self.path.pop();
        }
        merged
    }

    /// `None` stands for a key that is left out, in the arguments and in the result.
    fn merge_values(
        &mut self,
        base: Option<&Value>,
        sides: Sides<Option<&Value>>,
    ) -> Option<Value> {
        if let Some(merged) = sides.merged(&base) {
            return merged.cloned();
        }
        if sides.both().is_some_and(are_one_number) {
            return sides.ours.cloned();
        }

        let empty = Table::new();
        if let Some(tables) = sides.map(|side| self.as_table(side, &empty)).both() {
            let base = base.and_then(Value::as_table).unwrap_or(&empty);
            let merged = self.merge_tables(base, tables);
            let is_left_out = merged.is_empty() && self.is_outermost();
            return if is_left_out { None } else { Some(merged.into()) };
        }
        if self.is_set()
            && let Some(merged) = merge_sets(items(base), sides.map(items))
        {
            return if merged.is_empty() { None } else { Some(merged.into()) };
        }

        self.conflicts.push(Conflict::Key {
            of: self.scope,
            path: self.path.clone(),
            ours: sides.ours.cloned(),
            theirs: sides.theirs.cloned(),
        });
        sides.ours.cloned()
    }

    /// A side that lacks an outermost table, such as `props` or `[monster]`, counts as having an
    /// empty one. But a side that lacks an inner table, such as `[monster.imp]`, has deleted it.
    fn as_table<'a>(&self, value: Option<&'a Value>, empty: &'a Table) -> Option<&'a Table> {
        match value {
            Some(value) => value.as_table(),
            None if self.is_outermost() => Some(empty),
            None => None,
        }
    }

    fn is_outermost(&self) -> bool {
        self.path.len() == 1
    }

    /// The sets are a thing's lists of wires, and its `allow`.
    fn is_set(&self) -> bool {
        if self.scope != ConflictScope::Thing || !self.is_outermost() {
            return false;
        }
        let mut fields = Kind::ALL.into_iter().filter_map(|kind| kind.field(&self.path[0]));
        fields.any(|field| matches!(field, Field::Wire(_) | Field::Allow))
    }
}

/// Whether the values are one number in two spellings, such as `4` and `4.0`.
fn are_one_number(values: Sides<&Value>) -> bool {
    match (value::number(values.ours), value::number(values.theirs)) {
        (Ok(ours), Ok(theirs)) => ours.to_bits() == theirs.to_bits(),
        _ => false,
    }
}

/// Merges the list of links under `key` as a set, and gives the result to both sides, so that
/// [`merge`] finds no conflict there. The order of such a list may matter to the game, so this does
/// nothing if a side has changed the order.
pub(crate) fn merge_links(key: &str, base: &Table, sides: &mut Sides<Table>) {
    let tables = [base, &sides.ours, &sides.theirs];
    let are_all_lists = tables.iter().all(|table| table.get(key).is_none_or(Value::is_array));
    let base_list = items(base.get(key));
    let lists = sides.as_ref().map(|side| items(side.get(key)));
    let would_conflict = lists.merged(&base_list).is_none();
    if are_all_lists
        && would_conflict
        && have_same_order(base_list, lists.ours)
        && have_same_order(base_list, lists.theirs)
        && let Some(merged) = merge_sets(base_list, lists)
    {
        sides.ours.insert(key.to_owned(), merged.clone().into());
        sides.theirs.insert(key.to_owned(), merged.into());
    }
}

/// Whether the items that both lists have are in the same order in each.
fn have_same_order(one: &[Value], other: &[Value]) -> bool {
    let shared_in_one = one.iter().filter(|item| other.contains(item));
    let shared_in_other = other.iter().filter(|item| one.contains(item));
    shared_in_one.eq(shared_in_other)
}

/// The items of a list. A key that is left out, or is no list, has none.
fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// `None` if both sides took the same item out and each put something in. They have then given two
/// answers to one question.
fn merge_sets(base: &[Value], sides: Sides<&[Value]>) -> Option<Vec<Value>> {
    let Sides { ours, theirs } = sides;
    let both_removed_one = base.iter().any(|item| !ours.contains(item) && !theirs.contains(item));
    let has_added = |side: &[Value]| side.iter().any(|item| !base.contains(item));
    if both_removed_one && has_added(ours) && has_added(theirs) {
        return None;
    }

    let mut merged = ours.to_vec();
    merged.retain(|item| theirs.contains(item) || !base.contains(item));
    for (index, item) in theirs.iter().enumerate() {
        if base.contains(item) || ours.contains(item) {
            continue;
        }
        // An item that they added goes before the first old item that follows it in their list.
        let mut old_followers = theirs[index..].iter().filter(|next| base.contains(next));
        let position = old_followers.find_map(|next| merged.iter().position(|kept| kept == next));
        merged.insert(position.unwrap_or(merged.len()), item.clone());
    }
    Some(merged)
}

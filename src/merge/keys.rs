//! Merges tables key by key.
//!
//! A key's **path** is the names of the tables that it is in, followed by its own name. A **bag**
//! is a list to which each side may add items, and from which each may take items, without a
//! conflict. An item that stands in it twice counts twice.

use toml::{Table, Value};

use super::Sides;
use crate::sheet::{Conflict, ConflictScope, Field, Kind, SheetFormat, Thing, WireKind, value};

pub(crate) struct MergedTable {
    /// It has our value for each key that is in conflict.
    pub table: Table,
    pub conflicts: Vec<Conflict>,
}

/// `scope` says whether the tables are those of a floor or the sheet.
pub(crate) fn merge(base: &Table, sides: &Sides<Table>, scope: ConflictScope) -> MergedTable {
    KeyMerger { scope, is_bag: &|_| false, path: Vec::new(), conflicts: Vec::new() }
        .merge(base, sides)
}

/// Merges the keys of a thing, for a sheet of `format`.
pub(crate) fn merge_thing(
    thing: &Thing,
    format: SheetFormat,
    base: &Table,
    sides: &Sides<Table>,
) -> MergedTable {
    let is_bag = &|path: &[String]| is_bag(thing, format, path);
    let scope = ConflictScope::Thing;
    KeyMerger { scope, is_bag, path: Vec::new(), conflicts: Vec::new() }.merge(base, sides)
}

/// The bags are `allow`, `gives` and the lists of wires, except for a sequence's `order`.
fn is_bag(thing: &Thing, format: SheetFormat, path: &[String]) -> bool {
    if thing.own_field(&path[0]).is_some() {
        return false;
    }
    // A thing whose kind is not defined here may be like any other.
    let field = Kind::ALL.into_iter().find_map(|kind| format.field(kind, &path[0]));
    match field {
        Some(Field::Wire(WireKind::Order)) => false,
        Some(Field::Wire(_) | Field::Allow | Field::Gives) => path.len() == 1,
        Some(Field::Release) => path.len() == 2,
        _ => false,
    }
}

struct KeyMerger<'a> {
    scope: ConflictScope,
    /// Whether the key with a path is a bag.
    is_bag: &'a dyn Fn(&[String]) -> bool,
    /// The path of the key that is being merged.
    path: Vec<String>,
    conflicts: Vec<Conflict>,
}

impl KeyMerger<'_> {
    fn merge(mut self, base: &Table, sides: &Sides<Table>) -> MergedTable {
        let table = self.merge_tables(base, sides.as_ref());
        MergedTable { table, conflicts: self.conflicts }
    }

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
        if (self.is_bag)(&self.path)
            && let Some(merged) = merge_bags(items(base), sides.map(items))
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
}

/// Whether the values are one number in two spellings, such as `4` and `4.0`.
fn are_one_number(values: Sides<&Value>) -> bool {
    match (value::number(values.ours), value::number(values.theirs)) {
        (Ok(ours), Ok(theirs)) => ours.to_bits() == theirs.to_bits(),
        _ => false,
    }
}

/// Merges the list of links under `key` as a bag, and gives the result to both sides, so that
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
        && let Some(merged) = merge_bags(base_list, lists)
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

/// `None` if the sides have given two answers to one question: both took the same item out and each
/// put something in, or both changed how often an item stands there, to different numbers.
fn merge_bags(base: &[Value], sides: Sides<&[Value]>) -> Option<Vec<Value>> {
    for item in sides.ours.iter().chain(sides.theirs) {
        sides.map(|side| times_in(side, item)).winner(&times_in(base, item))?;
    }
    let base = numbered(base);
    let Sides { ours, theirs } = sides.map(numbered);
    let both_removed_one = base.iter().any(|item| !ours.contains(item) && !theirs.contains(item));
    let has_added = |side: &[Numbered]| side.iter().any(|item| !base.contains(item));
    if both_removed_one && has_added(&ours) && has_added(&theirs) {
        return None;
    }

    let mut merged = ours.clone();
    merged.retain(|item| theirs.contains(item) || !base.contains(item));
    for (index, item) in theirs.iter().enumerate() {
        if base.contains(item) || ours.contains(item) {
            continue;
        }
        // An item that they added goes before the first old item that follows it in their list.
        let mut old_followers = theirs[index..].iter().filter(|next| base.contains(next));
        let position = old_followers.find_map(|next| merged.iter().position(|kept| kept == next));
        merged.insert(position.unwrap_or(merged.len()), *item);
    }
    Some(merged.into_iter().map(|(_, item)| item.clone()).collect())
}

/// An item of a list, after the number of equal items before it. No two of one list are equal.
type Numbered<'a> = (usize, &'a Value);

fn numbered(list: &[Value]) -> Vec<Numbered<'_>> {
    list.iter().enumerate().map(|(index, item)| (times_in(&list[..index], item), item)).collect()
}

fn times_in(list: &[Value], item: &Value) -> usize {
    list.iter().filter(|other| *other == item).count()
}

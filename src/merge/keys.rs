//! Merges tables key by key.

use toml::{Table, Value};

use super::Sides;
use crate::sheet::{Conflict, ConflictScope, Field, Kind, value};

/// Whether a key of a thing is a set, to which each side may add and from which each may take.
fn is_set(key: &str) -> bool {
    let mut fields = Kind::ALL.into_iter().filter_map(|kind| kind.field(key));
    fields.any(|field| matches!(field, Field::Wire(_) | Field::Allow))
}

/// The merged table, which has our value for each key that is in conflict, and those conflicts.
pub fn merge(base: &Table, sides: Sides<Table>, of: ConflictScope) -> (Table, Vec<Conflict>) {
    let mut merger = KeyMerger { of, path: Vec::new(), conflicts: Vec::new() };
    (merger.table(base, sides.as_ref()), merger.conflicts)
}

struct KeyMerger {
    of: ConflictScope,
    path: Vec<String>,
    conflicts: Vec<Conflict>,
}

impl KeyMerger {
    fn table(&mut self, base: &Table, sides: Sides<&Table>) -> Table {
        let mut merged = Table::new();
        for key in sides
            .ours
            .keys()
            .chain(sides.theirs.keys().filter(|key| !sides.ours.contains_key(*key)))
        {
            self.path.push(key.clone());
            merged.extend(
                self.value(base.get(key), sides.map(|side| side.get(key)))
                    .map(|value| (key.clone(), value)),
            );
            self.path.pop();
        }
        merged
    }

    fn value(&mut self, base: Option<&Value>, sides: Sides<Option<&Value>>) -> Option<Value> {
        if let Some(merged) = sides.merged(&base) {
            return merged.cloned();
        }
        // `4` and `4.0` are one number.
        let numbers =
            sides.map(|side| side.and_then(|it| value::number(it).ok()).map(f64::to_bits));
        if numbers.ours.is_some() && numbers.ours == numbers.theirs {
            return sides.ours.cloned();
        }
        // With no `props` or no `[monster]`, a side has an empty one. With no `[monster.imp]`, it
        // has deleted the imp.
        let (is_outermost, empty) = (self.path.len() == 1, &Table::new());
        let tables = sides.map(|side| side.map_or(is_outermost.then_some(empty), Value::as_table));
        if let Some((ours, theirs)) = tables.ours.zip(tables.theirs) {
            let merged =
                self.table(base.and_then(Value::as_table).unwrap_or(empty), Sides { ours, theirs });
            return (!(merged.is_empty() && is_outermost)).then(|| merged.into());
        }
        if is_outermost
            && self.of == ConflictScope::Thing
            && is_set(&self.path[0])
            && let Some(merged) = merge_sets(items(base), sides.map(items))
        {
            return (!merged.is_empty()).then(|| merged.into());
        }
        let Sides { ours, theirs } = sides.map(Option::<&Value>::cloned);
        self.conflicts.push(Conflict::Key {
            of: self.of,
            path: self.path.clone(),
            ours: ours.clone(),
            theirs,
        });
        ours
    }
}

/// Gives both sides the merged list under `key`, as for a set. The order may matter here, so
/// neither side may have changed that.
pub fn merge_links(key: &str, base: &Table, sides: &mut Sides<Table>) {
    let (before, now) = (items(base.get(key)), sides.as_ref().map(|side| items(side.get(key))));
    let keeps_order = |list: &[Value]| {
        list.iter()
            .filter(|it| before.contains(it))
            .eq(before.iter().filter(|it| list.contains(it)))
    };
    let are_lists = [base, &sides.ours, &sides.theirs]
        .iter()
        .all(|table| table.get(key).is_none_or(Value::is_array));
    if are_lists
        && now.merged(&before).is_none()
        && keeps_order(now.ours)
        && keeps_order(now.theirs)
        && let Some(merged) = merge_sets(before, now)
    {
        sides.ours.insert(key.to_owned(), merged.clone().into());
        sides.theirs.insert(key.to_owned(), merged.into());
    }
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// `None` if both sides took the same item out and put different ones in, which is two answers to
/// one question.
fn merge_sets(base: &[Value], Sides { ours, theirs }: Sides<&[Value]>) -> Option<Vec<Value>> {
    let is_replaced_twice = base.iter().any(|item| !ours.contains(item) && !theirs.contains(item))
        && [ours, theirs].iter().all(|side| side.iter().any(|item| !base.contains(item)));
    let mut merged: Vec<_> =
        ours.iter().filter(|item| theirs.contains(item) || !base.contains(item)).cloned().collect();
    for (index, item) in
        theirs.iter().enumerate().filter(|(_, item)| !base.contains(item) && !ours.contains(item))
    {
        // It goes before the old item that follows it in their list.
        let mut old_followers = theirs[index..].iter().filter(|next| base.contains(next));
        let at = old_followers.find_map(|next| merged.iter().position(|kept| kept == next));
        merged.insert(at.unwrap_or(merged.len()), item.clone());
    }
    (!is_replaced_twice).then_some(merged)
}

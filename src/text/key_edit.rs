//! A change to one key of a table, and what it makes of a value that is written inline.

use std::collections::VecDeque;
use std::ops::Range;

use toml::{Table, Value};

use super::inline::{Inline, InlineItem};
use super::{emit, outline};

pub(crate) struct KeyEdit {
    pub key: String,
    change: ValueEdit,
}

enum ValueEdit {
    Remove,
    Set {
        /// The source of the whole new value.
        source: String,
        /// A smaller edit with the same result, which keeps more of the old text.
        partial: Option<PartialEdit>,
    },
}

enum PartialEdit {
    /// The edits to the keys of a table.
    Keys(Vec<KeyEdit>),
    /// The items of a list before and after, as `emit` spells them.
    Items { old: Vec<String>, new: Vec<String> },
}

impl KeyEdit {
    pub(crate) fn set(key: &str, source: String) -> Self {
        Self { key: key.to_owned(), change: ValueEdit::Set { source, partial: None } }
    }

    /// The `key = value` to write where the key is new. `None` if the edit removes the key.
    pub(crate) fn pair(&self) -> Option<String> {
        match &self.change {
            ValueEdit::Remove => None,
            ValueEdit::Set { source, .. } => Some(emit::pair(&self.key, source)),
        }
    }

    /// The edits inside the key's value, if that was a table and still is.
    pub(crate) fn inner_edits(&self) -> Option<&[KeyEdit]> {
        match &self.change {
            ValueEdit::Set { partial: Some(PartialEdit::Keys(edits)), .. } => Some(edits),
            _ => None,
        }
    }

    /// The new source of the key's value. `None` if the edit removes the key.
    pub(crate) fn new_source(&self, old_source: &str, line_end: &str) -> Option<String> {
        let ValueEdit::Set { source, partial } = &self.change else { return None };
        match partial {
            Some(PartialEdit::Keys(edits)) if old_source.starts_with('{') => {
                Some(edit_inline_table(old_source, edits, line_end))
            }
            Some(PartialEdit::Items { old, new }) if old_source.starts_with('[') => {
                Some(edit_list(old_source, old, new, line_end))
            }
            _ => Some(source.clone()),
        }
    }
}

/// The edits that turn one table into the other.
pub(crate) fn difference(old: &Table, new: &Table) -> Vec<KeyEdit> {
    let mut edits = Vec::new();
    for key in old.keys() {
        if !new.contains_key(key) {
            edits.push(KeyEdit { key: key.clone(), change: ValueEdit::Remove });
        }
    }
    for (key, new_value) in new {
        let source = emit::value(new_value);
        let partial = match old.get(key) {
            Some(old_value) if emit::value(old_value) == source => continue,
            Some(old_value) => partial_edit(old_value, new_value),
            None => None,
        };
        edits.push(KeyEdit { key: key.clone(), change: ValueEdit::Set { source, partial } });
    }
    edits
}

fn partial_edit(old: &Value, new: &Value) -> Option<PartialEdit> {
    match (old, new) {
        (Value::Table(old), Value::Table(new)) => Some(PartialEdit::Keys(difference(old, new))),
        (Value::Array(old), Value::Array(new)) => Some(PartialEdit::Items {
            old: old.iter().map(emit::value).collect(),
            new: new.iter().map(emit::value).collect(),
        }),
        _ => None,
    }
}

/// The source of a list whose items were `old`, changed to hold `new`.
fn edit_list(source: &str, old: &[String], new: &[String], line_end: &str) -> String {
    let list = Inline::split(source);
    // The old items whose text no new item has taken yet, each with its value.
    let mut unused: VecDeque<_> = old.iter().zip(&list.items).collect();
    let mut items = Vec::new();
    for new_value in new {
        // A list that keeps its length is edited in place. In any other, an item keeps the text of
        // the first one that had its value.
        let index = if old.len() == new.len() {
            Some(0)
        } else {
            unused.iter().position(|(old_value, _)| *old_value == new_value)
        };
        if let Some(index) = index
            && let Some((old_value, old_item)) = unused.remove(index)
        {
            let mut item = old_item.clone();
            if old_value != new_value {
                item.text.clone_from(new_value);
            }
            items.push(item);
        } else {
            items.push(list.new_item(new_value.clone()));
        }
    }
    list.join(&items, line_end)
}

/// The source of an inline table with the edits made.
pub(crate) fn edit_inline_table(source: &str, edits: &[KeyEdit], line_end: &str) -> String {
    let table = Inline::split(source);
    let mut items = table.items.clone();
    for edit in edits {
        let was_replaced = edit_pairs(&mut items, edit, line_end);
        if !was_replaced && let Some(pair) = edit.pair() {
            items.push(table.new_item(pair));
        }
    }
    table.join(&items, line_end)
}

/// Gives the pair of the edit's key its new value, and removes any pair of that key which cannot
/// take it. Returns whether a pair took the value.
fn edit_pairs(items: &mut Vec<InlineItem>, edit: &KeyEdit, line_end: &str) -> bool {
    let mut was_replaced = false;
    let old_items = std::mem::take(items);
    for mut item in old_items {
        let Some(pair) = pair_of_key(&item.text, &edit.key) else {
            items.push(item);
            continue;
        };
        if !pair.is_dotted
            && let Some(source) = edit.new_source(&item.text[pair.value.clone()], line_end)
        {
            item.text.replace_range(pair.value, &source);
            items.push(item);
            was_replaced = true;
        }
    }
    was_replaced
}

struct InlinePair {
    value: Range<usize>,
    /// Whether it sets only a part of its key, as `key.a = 1` does.
    is_dotted: bool,
}

/// The pair that `text` holds, if that sets `key` or a part of it.
fn pair_of_key(text: &str, key: &str) -> Option<InlinePair> {
    let statement = outline::statements(text).next()?;
    let mut path = outline::path(&text[statement.key]);
    let first_key = path.next()?;
    if first_key != key {
        return None;
    }
    let is_dotted = path.next().is_some();
    Some(InlinePair { value: statement.value?, is_dotted })
}

//! Works out, for each table, the edits that turn its text in the baseline into the sheet's.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use toml::Table;

use super::arrange::TableList;
use super::baseline::{Baseline, Owner};
use super::inline::Inline;
use super::key_edit::{self, KeyEdit};
use super::new_tables::{self, RootKeys};
use super::rows::LayerOrMap;
use super::write_layer;
use crate::sheet::{Expect, Field, Floor, FloorKey, Sheet, SheetFormat, Thing, ThingKey, value};

/// A sheet beside the baseline that it was edited from.
pub(crate) struct TableEdits<'a> {
    baseline: &'a Baseline,
    sheet: &'a Sheet,
    line_end: &'static str,
    root: RootKeys,
    floors: Vec<Owner>,
    things_by_floor: FxHashMap<FloorKey, Vec<Owner>>,
    expects: Vec<Owner>,
}

impl<'a> TableEdits<'a> {
    pub(crate) fn new(baseline: &'a Baseline, sheet: &'a Sheet) -> Self {
        let mut things_by_floor: FxHashMap<FloorKey, Vec<Owner>> = FxHashMap::default();
        for (key, thing) in sheet.things.iter() {
            things_by_floor.entry(thing.floor).or_default().push(Owner::Thing(*key));
        }
        let line_end = baseline.line_end();
        let old_root = root_keys(&baseline.sheet);
        let root = new_tables::divide(baseline, &old_root, root_keys(sheet), line_end);
        let floors = tables_in(sheet, TableList::Floors);
        let expects = tables_in(sheet, TableList::Expects);
        Self { baseline, sheet, line_end, root, floors, things_by_floor, expects }
    }

    /// The text of each rules table that gets a new header.
    pub(crate) fn new_root_blocks(&self) -> &[String] {
        &self.root.new_blocks
    }

    /// The tables that a list has now, in order.
    pub(crate) fn tables(&self, list: TableList) -> &[Owner] {
        match list {
            TableList::Floors => &self.floors,
            TableList::Expects => &self.expects,
            TableList::ThingsOn(floor) => match self.things_by_floor.get(&floor) {
                Some(things) => things,
                None => &[],
            },
        }
    }

    /// The edits to a table's old text. There are none for a table that has been deleted.
    pub(crate) fn for_old_text(&self, owner: Owner) -> Vec<KeyEdit> {
        if let Owner::Thing(key) = owner
            && let Some(edits) = self.edits_if_at_most_moved(key)
        {
            return edits;
        }
        let Some(new_keys) = self.new_keys(owner) else { return Vec::new() };
        let old_keys = self.old_keys(owner).unwrap_or_default();
        self.edits(owner, &old_keys, &new_keys)
    }

    /// The edits that fill an empty table.
    pub(crate) fn for_empty_table(&self, owner: Owner) -> Vec<KeyEdit> {
        let Some(new_keys) = self.new_keys(owner) else { return Vec::new() };
        self.edits(owner, &Table::new(), &new_keys)
    }

    /// A short cut for a thing that is unchanged, or has changed only its square. When a floor
    /// grows, that is so of all its things.
    fn edits_if_at_most_moved(&self, key: ThingKey) -> Option<Vec<KeyEdit>> {
        let old = self.baseline.sheet.things.get(&key)?;
        let new = self.sheet.things.get(&key)?;
        if Arc::ptr_eq(old, new) {
            return Some(Vec::new());
        }
        let moved = Thing { at: new.at, ..Thing::clone(old) };
        if **new != moved {
            return None;
        }
        Some(key_edit::difference(&square_key(old), &square_key(new)))
    }

    fn old_keys(&self, owner: Owner) -> Option<Table> {
        let old_sheet = &self.baseline.sheet;
        // The baseline knows nothing of the rules, and both versions must spell a key alike for it
        // to count as unchanged.
        if let Owner::Thing(key) = owner
            && let Some(new) = self.sheet.thing(key)
            && (new.own_kind().is_some() || SheetFormat::lets_own_kind_hide(new.kind))
        {
            let bound = old_sheet.bound(old_sheet.thing(key)?, new.own_kind());
            return Some(bound.to_table());
        }
        plain_keys(old_sheet, owner)
    }

    fn new_keys(&self, owner: Owner) -> Option<Table> {
        if owner == Owner::Root {
            return Some(self.root.patched.clone());
        }
        plain_keys(self.sheet, owner)
    }

    /// The edits to a table's plain keys, then those to its layers and its inline lists.
    fn edits(&self, owner: Owner, old_keys: &Table, new_keys: &Table) -> Vec<KeyEdit> {
        let mut edits = key_edit::difference(old_keys, new_keys);
        match owner {
            Owner::Root => {
                self.add_list_edit(TableList::Floors, &mut edits);
                self.add_list_edit(TableList::Expects, &mut edits);
            }
            Owner::Floor(key) => {
                self.add_layer_edits(key, &mut edits);
                self.add_list_edit(TableList::ThingsOn(key), &mut edits);
            }
            Owner::Thing(_) | Owner::Expect(_) => {}
        }
        edits
    }

    fn add_layer_edits(&self, key: FloorKey, edits: &mut Vec<KeyEdit>) {
        let Some(floor) = self.sheet.floor(key) else { return };
        let is_untouched =
            self.baseline.sheet.floor(key).is_some_and(|old| std::ptr::eq(old, floor));
        if is_untouched {
            return;
        }
        for layer in LayerOrMap::ALL {
            if let Some(source) = write_layer::rewrite(self.baseline, floor, layer, self.line_end) {
                // In an earlier format the name may have been an unknown key, which has now gone.
                edits.retain(|edit| edit.key != layer.name());
                edits.push(KeyEdit::set(layer.name(), source));
            }
        }
    }

    /// Adds the edit that brings a list of tables up to date, if the list is written inline and has
    /// changed.
    fn add_list_edit(&self, list: TableList, edits: &mut Vec<KeyEdit>) {
        let Some(source) = self.baseline.inline_list(list) else { return };
        let inline = Inline::split(source);
        let old_tables = tables_in(&self.baseline.sheet, list);
        let old_items: FxHashMap<_, _> = old_tables.iter().zip(&inline.items).collect();
        let new_tables = self.tables(list);

        let mut has_changed = old_tables != new_tables;
        let mut items = Vec::new();
        for &table in new_tables {
            let mut item = match old_items.get(&table) {
                Some(&item) => item.clone(),
                None => inline.new_item(String::new()),
            };
            let old_source = self.baseline.inline_table(table);
            let table_edits = match old_source {
                Some(_) => self.for_old_text(table),
                None => self.for_empty_table(table),
            };
            let old_source = old_source.unwrap_or("{}");
            if table_edits.is_empty() {
                item.text = old_source.to_owned();
            } else {
                item.text = key_edit::edit_inline_table(old_source, &table_edits, self.line_end);
                has_changed = true;
            }
            items.push(item);
        }
        if has_changed {
            edits.push(KeyEdit::set(list.key(), inline.join(&items, self.line_end)));
        }
    }
}

/// The tables that a list has in `sheet`, in order.
fn tables_in(sheet: &Sheet, list: TableList) -> Vec<Owner> {
    match list {
        TableList::Floors => sheet.floors.iter().map(|floor| Owner::Floor(floor.handle)).collect(),
        TableList::ThingsOn(floor) => {
            sheet.things_on(floor).map(|(key, _)| Owner::Thing(key)).collect()
        }
        TableList::Expects => sheet.expects.keys().copied().map(Owner::Expect).collect(),
    }
}

/// The keys of a table that hold plain values: all but its layers and its lists of tables.
fn plain_keys(sheet: &Sheet, owner: Owner) -> Option<Table> {
    match owner {
        Owner::Root => Some(root_keys(sheet)),
        Owner::Floor(key) => sheet.floor(key).map(floor_keys),
        Owner::Thing(key) => sheet.thing(key).map(Thing::to_table),
        Owner::Expect(key) => sheet.expects.get(&key).map(Expect::to_table),
    }
}

fn root_keys(sheet: &Sheet) -> Table {
    let mut table = Table::new();
    // A file need not name the format that it has by default, and is left as it is.
    if sheet.format != SheetFormat::default() {
        table.insert("format".to_owned(), sheet.format.number().into());
    }
    table.extend(sheet.to_table());
    table
}

fn floor_keys(floor: &Floor) -> Table {
    let mut letters = Table::new();
    for letter in &floor.key.letters {
        letters.insert(letter.character.into(), letter.value.in_metres().into());
    }
    let mut table = floor.to_table();
    if !letters.is_empty() {
        table.insert("key".to_owned(), letters.into());
    }
    table
}

/// A table that holds only a thing's `at`.
fn square_key(thing: &Thing) -> Table {
    value::table_of([(Field::At.name(), Field::At.get(thing))])
}

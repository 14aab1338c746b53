//! Writes a sheet as its baseline's text, changed only where the sheet differs.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use toml::Table;

use super::arrange::{OutputBlock, arrange};
use super::baseline::Owner;
use super::inline::Inline;
use super::patch::{self, Edit};
use super::{Baseline, emit, outline, rows};
use super::{CommentEdits, new_tables};
use crate::sheet::{Field, Floor, FloorKey, Layer, Sheet, SheetFormat, Thing, value, words};

/// The text of a sheet that has never been a file, under a comment.
pub fn print(sheet: &Sheet, comment: &str) -> String {
    let mut text: String =
        comment.lines().map(|line| format!("# {}\n", words::printable(line))).collect();
    text += &format!("format = {}\n", sheet.format);
    text.extend(
        sheet.name.as_deref().map(|name| emit::pair("name", &emit::value(&name.into())) + "\n"),
    );
    for (name, table) in sheet.overrides.iter() {
        text += &format!("\n[{}]\n", emit::key(name));
        text.extend(
            table
                .as_table()
                .into_iter()
                .flatten()
                .map(|(key, value)| emit::pair(key, &emit::value(value)) + "\n"),
        );
    }
    let (blank, rest) =
        (Baseline::default(), Sheet { name: None, overrides: Arc::default(), ..sheet.clone() });
    text + &SheetWriter::new(&blank, &rest, &CommentEdits::default()).text(in_turn)
}

impl Baseline {
    /// The bytes of `sheet`, which was edited from this baseline.
    pub fn write(&self, sheet: &Sheet) -> Vec<u8> {
        self.write_with_comments(sheet, &CommentEdits::default(), in_turn)
    }

    /// The same, with some comments added and others taken out. `both` may run its two functions at
    /// once.
    pub fn write_with_comments(
        &self,
        sheet: &Sheet,
        comments: &CommentEdits,
        both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Vec<u8> {
        self.encoding.encode(SheetWriter::new(self, sheet, comments).text(both))
    }
}

fn in_turn(first: &mut dyn FnMut(), second: &mut (dyn FnMut() + Send)) {
    first();
    second();
}

struct SheetWriter<'a> {
    baseline: &'a Baseline,
    sheet: &'a Sheet,
    comments: &'a CommentEdits,
    line_end: &'static str,
    /// The top-level keys as they are now, but for the tables that get new headers; and the text of
    /// those.
    root: (Table, Vec<String>),
    things: FxHashMap<FloorKey, Vec<Owner>>,
}

impl<'a> SheetWriter<'a> {
    fn new(baseline: &'a Baseline, sheet: &'a Sheet, comments: &'a CommentEdits) -> Self {
        let mut things: FxHashMap<_, Vec<_>> =
            sheet.floors.iter().map(|floor| (floor.handle, Vec::new())).collect();
        for (key, thing) in sheet.things.iter() {
            things.entry(thing.floor).or_default().push(Owner::Thing(*key));
        }
        let (line_end, mut root) = (baseline.line_end(), root_keys(sheet));
        let new_tables =
            new_tables::extract(baseline, &root_keys(&baseline.sheet), &mut root, line_end);
        Self { baseline, sheet, comments, line_end, root: (root, new_tables), things }
    }

    fn floors(sheet: &Sheet) -> Vec<Owner> {
        sheet.floors.iter().map(|floor| Owner::Floor(floor.handle)).collect()
    }

    fn expects(sheet: &Sheet) -> Vec<Owner> {
        sheet.expects.keys().copied().map(Owner::Expect).collect()
    }

    fn text(&self, both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send))) -> String {
        let mut blocks = self.patched_blocks(both);
        let mut carried: FxHashMap<Owner, Vec<OutputBlock>> = FxHashMap::default();
        // A thing that went to another floor takes its text along.
        blocks.retain(|block| {
            let Owner::Thing(key) = block.owner else { return true };
            let Some(thing) =
                self.sheet.thing(key).filter(|thing| Some(thing.floor) != block.floor)
            else {
                return true;
            };
            carried
                .entry(block.owner)
                .or_default()
                .push(OutputBlock { floor: Some(thing.floor), ..block.clone() });
            false
        });
        let mut fresh =
            |owner| carried.remove(&owner).unwrap_or_else(|| vec![self.new_block(owner)]);

        if self.inline_list(Owner::Root, "floor").is_none() {
            let end =
                blocks.iter().rposition(|block| block.floor.is_some()).map_or(0, |last| last + 1);
            blocks = arrange(
                blocks,
                |block| block.floor.map(Owner::Floor),
                &Self::floors(self.sheet),
                end,
                &mut fresh,
            );
            for floor in self.sheet.floors.iter().map(|floor| floor.handle) {
                if self.inline_list(Owner::Floor(floor), "thing").is_none() {
                    let end = blocks
                        .iter()
                        .rposition(|block| block.floor == Some(floor))
                        .map_or(0, |last| last + 1);
                    let thing = |block: &OutputBlock| {
                        (matches!(block.owner, Owner::Thing(_)) && block.floor == Some(floor))
                            .then_some(block.owner)
                    };
                    blocks = arrange(blocks, thing, &self.things[&floor], end, &mut fresh);
                }
            }
        }
        if self.inline_list(Owner::Root, "expect").is_none() {
            let expect = |block: &OutputBlock| {
                matches!(block.owner, Owner::Expect(_)).then_some(block.owner)
            };
            let last = blocks.iter().rposition(|block| block.owner != Owner::Root);
            blocks = arrange(
                blocks,
                expect,
                &Self::expects(self.sheet),
                last.map_or(usize::MAX, |last| last + 1),
                &mut fresh,
            );
        }

        let mut text = String::with_capacity(self.baseline.text.len());
        let push = |text: &mut String, part: &str| {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push_str(self.line_end);
            }
            text.push_str(part);
        };
        for block in blocks.iter().filter(|block| !block.text.is_empty()) {
            push(&mut text, &block.text);
        }
        let homeless = self.comments.homeless(&text);
        if !homeless.is_empty() {
            // A blank line parts them from the last table, which they are not about.
            push(&mut text, self.line_end);
        }
        for comment in homeless {
            push(&mut text, &format!("{comment}{}", self.line_end));
        }
        text
    }

    /// The baseline's blocks in their old order, with each table's keys brought up to date.
    fn patched_blocks(
        &self,
        both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Vec<OutputBlock<'a>> {
        let mut blocks = Vec::new();
        let mut blocks_of: FxHashMap<Owner, Vec<usize>> = FxHashMap::default();
        let mut texts: Vec<(Owner, Cow<str>)> =
            self.baseline.block_texts().map(|(owner, text)| (owner, text.into())).collect();
        // The last block is the comments that end the file.
        let end = texts.len().saturating_sub(1);
        texts.splice(end..end, self.root.1.iter().map(|table| (Owner::Root, table.clone().into())));
        for (owner, text) in texts {
            blocks_of.entry(owner).or_default().push(blocks.len());
            blocks.push(OutputBlock { owner, floor: owner.floor(&self.baseline.sheet), text });
        }
        // When a large floor has grown, its rows are about as much work as its things.
        let patch_all = |floors: bool| -> Vec<_> {
            let tables =
                blocks_of.iter().filter(|(owner, _)| matches!(owner, Owner::Floor(_)) == floors);
            tables
                .flat_map(|(owner, indices)| {
                    indices.iter().zip(self.patched(*owner, indices, &blocks))
                })
                .collect()
        };
        let (mut floors, mut others) = (Vec::new(), Vec::new());
        both(&mut || others = patch_all(false), &mut || floors = patch_all(true));
        for (index, text) in floors.into_iter().chain(others) {
            blocks[*index].text = text;
        }
        blocks
    }

    /// The new text of each of a table's blocks, which are at `indices`. There are none if it is
    /// unchanged.
    fn patched(
        &self,
        owner: Owner,
        indices: &[usize],
        blocks: &[OutputBlock],
    ) -> Vec<Cow<'a, str>> {
        let edits = self.edits(owner, true);
        if edits.is_empty() && !self.comments.concern(owner) {
            return Vec::new();
        }
        let texts: Vec<&str> = indices.iter().map(|index| blocks[*index].text.as_ref()).collect();
        let patched = patch::blocks(&texts, owner.header().len(), &edits, self.line_end);
        let mut patched: Vec<_> = patched.into_iter().map(Cow::from).collect();
        self.comments.apply(owner, &mut patched, self.line_end);
        patched
    }

    fn new_block(&self, owner: Owner) -> OutputBlock<'a> {
        let pairs = self.edits(owner, false).into_iter().filter_map(|edit| edit.pair());
        let lines =
            [String::new(), format!("[[{}]]", owner.header().join("."))].into_iter().chain(pairs);
        let mut text = lines.map(|line| line + self.line_end).collect::<String>().into();
        self.comments.apply(owner, std::slice::from_mut(&mut text), self.line_end);
        OutputBlock { owner, floor: owner.floor(self.sheet), text }
    }

    /// The edits to a table's old text. If `has_old_text` is false, the edits that fill an empty
    /// table.
    fn edits(&self, owner: Owner, has_old_text: bool) -> Vec<Edit> {
        let (old, new) = (&self.baseline.sheet, self.sheet);
        if let Owner::Thing(key) = owner
            && let Some((old, new)) =
                old.things.get(&key).zip(new.things.get(&key)).filter(|_| has_old_text)
        {
            if Arc::ptr_eq(old, new) {
                return Vec::new();
            }
            // When a floor grows, this is so of all its things.
            if **new == (Thing { at: new.at, ..Thing::clone(old) }) {
                let [was, now] = [old, new]
                    .map(|thing| value::table_of([(Field::At.name(), Field::At.get(thing))]));
                return patch::difference(&was, &now);
            }
        }
        let now =
            if owner == Owner::Root { Some(self.root.0.clone()) } else { plain_keys(new, owner) };
        let Some(now) = now else { return Vec::new() };
        let was = match owner {
            // The baseline knows nothing of the rules, and both must spell a key alike for it to
            // count as unchanged.
            Owner::Thing(key)
                if let Some(kind) = new.thing(key).and_then(|thing| thing.own_kind()) =>
            {
                old.thing(key).map(|thing| thing.bound_to(Some(kind), old.format).to_table())
            }
            _ => plain_keys(old, owner),
        };
        let mut edits = patch::difference(&was.filter(|_| has_old_text).unwrap_or_default(), &now);
        match owner {
            Owner::Root => {
                edits.extend(self.list_edit(
                    owner,
                    "floor",
                    &Self::floors(old),
                    &Self::floors(new),
                ));
                edits.extend(self.list_edit(
                    owner,
                    "expect",
                    &Self::expects(old),
                    &Self::expects(new),
                ));
            }
            Owner::Floor(key) => {
                edits.extend(new.floor(key).into_iter().flat_map(|floor| self.layer_edits(floor)));
                if self.inline_list(owner, "thing").is_some() {
                    let was: Vec<_> =
                        old.things_on(key).map(|(thing, _)| Owner::Thing(thing)).collect();
                    edits.extend(self.list_edit(owner, "thing", &was, &self.things[&key]));
                }
            }
            Owner::Thing(_) | Owner::Expect(_) => {}
        }
        edits
    }

    fn layer_edits(&self, floor: &Floor) -> Vec<Edit> {
        let old = self.baseline.sheet.floor(floor.handle);
        if old.is_some_and(|old| std::ptr::eq(old, floor)) {
            return Vec::new();
        }
        let layers = [None, Some(Layer::Heights), Some(Layer::Ceilings)].into_iter().enumerate();
        let edits = layers.filter_map(|(index, which)| {
            let raw = || {
                Some(&self.baseline.text[self.baseline.layers.get(&floor.handle)?[index].clone()?])
            };
            let text = rows::rewrite(floor, which, old.map(|old| (old, raw())), self.line_end)?;
            Some(Edit::set(which.map_or("map", Layer::name), text))
        });
        edits.collect()
    }

    /// The source of `key = [...]` where the tables under `owner` are a list and not `[[headers]]`.
    fn inline_list(&self, owner: Owner, key: &str) -> Option<&'a str> {
        let text = self.baseline.text.as_str();
        let value_in = |source: &'a str| {
            let pairs = outline::statements(source)
                .skip_while(|line| line.value.is_none() && owner != Owner::Root);
            let mut pairs = pairs.map_while(|pair| Some((pair.value?, pair.key)));
            pairs
                .find(|(_, name)| outline::path(&source[name.clone()]).eq([key]))
                .map(|(value, _)| &source[value])
        };
        if owner == Owner::Root {
            return value_in(text);
        }
        let table = self.baseline.tables.get(&owner);
        if self.inline_list(Owner::Root, "floor").is_none() {
            return value_in(&text[table?.start..]);
        }
        let source = table.map_or("{}", |table| &text[table.clone()]);
        let found = Inline::split(source).items.iter().find_map(|item| value_in(item.source));
        found.or(Some("[]"))
    }

    /// The edit that brings an inline list of tables from `was` to `now`.
    fn list_edit(&self, owner: Owner, key: &str, was: &[Owner], now: &[Owner]) -> Option<Edit> {
        let raw = self.inline_list(owner, key)?;
        let source = Inline::split(raw);
        let old_items: FxHashMap<_, _> = was.iter().zip(&source.items).collect();
        let mut changed = was != now;
        let items = now.iter().map(|table| {
            let old_text = self.baseline.inline_text(*table);
            let edits = self.edits(*table, old_text.is_some());
            let mut item = old_items
                .get(table)
                .map_or_else(|| source.item(String::new()), |item| (*item).clone());
            changed |= !edits.is_empty();
            item.body = match old_text {
                Some(text) if edits.is_empty() => text.to_owned(),
                text => patch::inline(text.unwrap_or("{}"), &edits, self.line_end),
            };
            item
        });
        let items: Vec<_> = items.collect();
        changed.then(|| Edit::set(key, source.join(&items, self.line_end)))
    }
}

fn root_keys(sheet: &Sheet) -> Table {
    // A sheet of format 1 need not say so, and is left as it is.
    let format = (sheet.format > SheetFormat::One).then(|| sheet.format.number().into());
    value::table_of([("format", format)]).into_iter().chain(sheet.to_table()).collect()
}

/// The keys of a table that hold plain values: all but layers and lists of tables.
fn plain_keys(sheet: &Sheet, owner: Owner) -> Option<Table> {
    Some(match owner {
        Owner::Root => root_keys(sheet),
        Owner::Floor(key) => {
            let floor @ Floor { key, .. } = sheet.floor(key)?;
            let letters: Table = key
                .letters
                .iter()
                .map(|letter| (letter.character.into(), letter.value.in_metres().into()))
                .collect();
            let mut table = floor.to_table();
            table.extend((!letters.is_empty()).then(|| ("key".to_owned(), letters.into())));
            table
        }
        Owner::Thing(key) => sheet.thing(key)?.to_table(),
        Owner::Expect(key) => sheet.expects.get(&key)?.to_table(),
    })
}

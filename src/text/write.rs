//! Writes a sheet as its baseline's text, changed only where the sheet differs.
//!
//! It patches the keys of each old block, puts the blocks in the sheet's order with new ones among
//! them, and joins them.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use toml::Table;

use super::arrange::{OutputBlock, TableList, arrange};
use super::baseline::Owner;
use super::key_edit::KeyEdit;
use super::patch::patch;
use super::table_edits::TableEdits;
use super::{Baseline, CommentEdits, emit};
use crate::sheet::{Sheet, words};

/// The text of a sheet that has never been a file, under a comment.
pub fn print(sheet: &Sheet, comment: &str) -> String {
    let mut text = String::new();
    for line in comment.lines() {
        text += &format!("# {}\n", words::printable(line));
    }
    text += &format!("format = {}\n", sheet.format);
    if let Some(name) = sheet.name.as_deref() {
        text += &emit::pair("name", &emit::value(&name.into()));
        text.push('\n');
    }
    let no_keys = Table::new();
    for (name, rules) in sheet.overrides.iter() {
        text += &emit::table_block(&[name], rules.as_table().unwrap_or(&no_keys), "\n");
    }

    let empty_file = Baseline::default();
    let rest = Sheet { name: None, overrides: Arc::default(), ..sheet.clone() };
    let no_comments = CommentEdits::default();
    text + &SheetWriter::new(&empty_file, &rest, &no_comments).text(run_in_turn)
}

impl Baseline {
    /// The bytes of `sheet`, which was edited from this baseline.
    pub fn write(&self, sheet: &Sheet) -> Vec<u8> {
        self.write_with_comments(sheet, &CommentEdits::default(), run_in_turn)
    }

    /// The same, with some comments added and others taken out. `run_both` must call its two
    /// functions, and may call them at the same time.
    pub(crate) fn write_with_comments(
        &self,
        sheet: &Sheet,
        comments: &CommentEdits,
        run_both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Vec<u8> {
        let text = SheetWriter::new(self, sheet, comments).text(run_both);
        self.encoding.encode(text)
    }
}

fn run_in_turn(first: &mut dyn FnMut(), second: &mut (dyn FnMut() + Send)) {
    first();
    second();
}

struct SheetWriter<'a> {
    baseline: &'a Baseline,
    sheet: &'a Sheet,
    comments: &'a CommentEdits,
    edits: TableEdits<'a>,
    line_end: &'static str,
}

/// The indices of each table's blocks.
type BlocksByTable = FxHashMap<Owner, Vec<usize>>;

/// The new text of the block at `index`.
struct PatchedBlock<'a> {
    index: usize,
    text: Cow<'a, str>,
}

impl<'a> SheetWriter<'a> {
    fn new(baseline: &'a Baseline, sheet: &'a Sheet, comments: &'a CommentEdits) -> Self {
        let edits = TableEdits::new(baseline, sheet);
        Self { baseline, sheet, comments, edits, line_end: baseline.line_end() }
    }

    fn text(&self, run_both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send))) -> String {
        let mut blocks = self.old_blocks();
        self.patch_blocks(&mut blocks, run_both);
        let blocks = self.arrange_blocks(blocks);
        self.join(&blocks)
    }

    /// The baseline's blocks in their old order, with the new rules tables after them.
    fn old_blocks(&self) -> Vec<OutputBlock<'a>> {
        let mut blocks = Vec::with_capacity(self.baseline.blocks.len());
        for block in &self.baseline.blocks {
            blocks.push(OutputBlock {
                owner: block.owner,
                floor: block.owner.floor(&self.baseline.sheet),
                text: self.baseline.block_text(block).into(),
            });
        }
        // The last block holds the comments that end the file, so it stays last.
        let closing_comments = blocks.pop();
        for text in self.edits.new_root_blocks() {
            blocks.push(OutputBlock { owner: Owner::Root, floor: None, text: text.clone().into() });
        }
        if let Some(closing_comments) = closing_comments {
            blocks.push(closing_comments);
        }
        blocks
    }

    /// Brings the keys and the comments of each table up to date.
    fn patch_blocks(
        &self,
        blocks: &mut [OutputBlock<'a>],
        run_both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) {
        let mut floors = BlocksByTable::default();
        let mut others = BlocksByTable::default();
        for (index, block) in blocks.iter().enumerate() {
            match block.owner {
                Owner::Floor(_) => floors.entry(block.owner).or_default().push(index),
                _ => others.entry(block.owner).or_default().push(index),
            }
        }

        // When a large floor has grown, its rows are about as much work as its things.
        let mut patched_floors = Vec::new();
        let mut patched_others = Vec::new();
        let mut patch_floors = || patched_floors = self.patch_tables(&floors, blocks);
        let mut patch_others = || patched_others = self.patch_tables(&others, blocks);
        run_both(&mut patch_others, &mut patch_floors);

        for patched in patched_floors.into_iter().chain(patched_others) {
            blocks[patched.index].text = patched.text;
        }
    }

    /// The new text of each block of those `tables` that have changed.
    fn patch_tables(
        &self,
        tables: &BlocksByTable,
        blocks: &[OutputBlock],
    ) -> Vec<PatchedBlock<'a>> {
        let mut patched = Vec::new();
        for (&owner, indices) in tables {
            let edits = self.edits.for_old_text(owner);
            if edits.is_empty() && !self.comments.touches(owner) {
                continue;
            }
            let old_texts: Vec<&str> = indices.iter().map(|index| &*blocks[*index].text).collect();
            let new_texts = patch(&old_texts, owner.depth(), &edits, self.line_end);
            let mut new_texts: Vec<_> = new_texts.into_iter().map(Cow::from).collect();
            self.comments.apply(owner, &mut new_texts, self.line_end);
            for (&index, text) in indices.iter().zip(new_texts) {
                patched.push(PatchedBlock { index, text });
            }
        }
        patched
    }

    /// Puts the blocks in the order of the sheet, without those of deleted tables and with those of
    /// new ones.
    fn arrange_blocks(&self, mut blocks: Vec<OutputBlock<'a>>) -> Vec<OutputBlock<'a>> {
        let mut relocated = self.take_relocated_things(&mut blocks);
        for list in self.lists_with_headers() {
            let new_blocks = |owner| match relocated.remove(&owner) {
                Some(old_blocks) => old_blocks,
                None => vec![self.new_block(owner)],
            };
            blocks = arrange(blocks, list, self.edits.tables(list), new_blocks);
        }
        blocks
    }

    /// Takes out the blocks of each thing that went to another floor, so that it can take its text
    /// along.
    fn take_relocated_things(
        &self,
        blocks: &mut Vec<OutputBlock<'a>>,
    ) -> FxHashMap<Owner, Vec<OutputBlock<'a>>> {
        let mut relocated: FxHashMap<Owner, Vec<OutputBlock>> = FxHashMap::default();
        for mut block in blocks.extract_if(.., |block| self.is_under_wrong_floor(block)) {
            block.floor = block.owner.floor(self.sheet);
            relocated.entry(block.owner).or_default().push(block);
        }
        relocated
    }

    fn is_under_wrong_floor(&self, block: &OutputBlock) -> bool {
        let Owner::Thing(key) = block.owner else { return false };
        self.sheet.thing(key).is_some_and(|thing| block.floor != Some(thing.floor))
    }

    /// The lists whose tables are written under `[[headers]]`. An inline list is one value, which
    /// is patched like any other.
    fn lists_with_headers(&self) -> Vec<TableList> {
        let mut lists = vec![TableList::Floors];
        for floor in &self.sheet.floors {
            lists.push(TableList::ThingsOn(floor.handle));
        }
        lists.push(TableList::Expects);
        lists.retain(|list| self.baseline.inline_list(*list).is_none());
        lists
    }

    fn new_block(&self, owner: Owner) -> OutputBlock<'a> {
        let header = format!("[[{}]]", owner.header().join("."));
        let edits = self.edits.for_empty_table(owner);
        let pairs = edits.iter().filter_map(KeyEdit::pair);
        let mut text = Cow::from(emit::block(&header, pairs, self.line_end));
        self.comments.apply(owner, std::slice::from_mut(&mut text), self.line_end);
        OutputBlock { owner, floor: owner.floor(self.sheet), text }
    }

    /// The text of the blocks, and after them the comments that have lost their table.
    fn join(&self, blocks: &[OutputBlock]) -> String {
        let mut text = String::with_capacity(self.baseline.text.len());
        for block in blocks {
            if !block.text.is_empty() {
                self.end_line(&mut text);
                text += &block.text;
            }
        }
        let orphans = self.comments.orphans(&text);
        if !orphans.is_empty() {
            // A blank line separates them from the last table, which they are not about.
            self.end_line(&mut text);
            text += self.line_end;
        }
        for comment in orphans {
            text += comment;
            text += self.line_end;
        }
        text
    }

    /// Ends the last line of `text`, if that has no line end yet.
    fn end_line(&self, text: &mut String) {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push_str(self.line_end);
        }
    }
}

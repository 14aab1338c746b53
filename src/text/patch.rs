//! Changes single keys in the blocks of a table, however each key is written: under a header,
//! inline or dotted.

use std::ops::Range;

use super::emit;
use super::key_edit::KeyEdit;
use super::outline::{self, KeyedStatement};

/// The blocks of one table with the edits made. The first block has the table's own header, which
/// is `depth` keys long.
pub(crate) fn patch(
    blocks: &[&str],
    depth: usize,
    edits: &[KeyEdit],
    line_end: &str,
) -> Vec<String> {
    let statements = outline::keyed_statements(blocks, depth);
    let mut patcher = Patcher { blocks, statements: &statements, line_end, splices: Vec::new() };
    for edit in edits {
        patcher.edit(&[], edit);
    }

    // The last splice is made first, so that the ranges of the others stay true.
    let mut splices = patcher.splices;
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut patched: Vec<String> = blocks.iter().copied().map(str::to_owned).collect();
    for splice in splices.into_iter().rev() {
        patched[splice.block].replace_range(splice.range, &splice.text);
    }
    patched
}

/// The text that replaces a range of one block.
struct Splice {
    block: usize,
    range: Range<usize>,
    text: String,
}

struct Patcher<'a> {
    blocks: &'a [&'a str],
    statements: &'a [KeyedStatement],
    line_end: &'a str,
    splices: Vec<Splice>,
}

impl<'a> Patcher<'a> {
    /// Makes an edit in the table that the keys of `parent` lead to.
    fn edit(&mut self, parent: &[String], edit: &KeyEdit) {
        let mut path = parent.to_vec();
        path.push(edit.key.clone());
        let statements: Vec<_> =
            self.statements.iter().filter(|keyed| keyed.path.starts_with(&path)).collect();

        // A key that is written as one pair keeps its place.
        if let [only] = statements[..]
            && only.path == path
            && let Some(range) = only.statement.value.clone()
            && let Some(source) = edit.new_source(self.value_source(only), self.line_end)
        {
            self.rescue_comments(only, &source);
            self.splices.push(Splice { block: only.block, range, text: source });
            return;
        }
        // A table that is spread over several statements is edited key by key.
        if let Some(inner_edits) = edit.inner_edits() {
            for inner in inner_edits {
                self.edit(&path, inner);
            }
            return;
        }
        for keyed in statements {
            self.remove(keyed);
        }
        if let Some(pair) = edit.pair() {
            self.insert(parent, &pair);
        }
    }

    /// The source of a pair's value. It is empty for a header.
    fn value_source(&self, keyed: &KeyedStatement) -> &'a str {
        match &keyed.statement.value {
            Some(range) => &self.blocks[keyed.block][range.clone()],
            None => "",
        }
    }

    /// Removes a statement, and keeps the comments in it and beside it.
    fn remove(&mut self, keyed: &KeyedStatement) {
        self.rescue_comments(keyed, "");
        let statement = &keyed.statement;
        let rest_of_line = &self.blocks[keyed.block][statement.end()..statement.lines.end];
        let range = match rest_of_line.find('#') {
            Some(comment) => statement.key.start..statement.end() + comment,
            None => statement.lines.clone(),
        };
        self.splices.push(Splice { block: keyed.block, range, text: String::new() });
    }

    /// Moves above the key any comment inside its value that `new_source` has lost, as when a list
    /// item is removed.
    fn rescue_comments(&mut self, keyed: &KeyedStatement, new_source: &str) {
        let mut text = String::new();
        for comment in outline::lost_comments(self.value_source(keyed), new_source) {
            text += comment;
            text += self.line_end;
        }
        if !text.is_empty() {
            let start = keyed.statement.lines.start;
            self.splices.push(Splice { block: keyed.block, range: start..start, text });
        }
    }

    /// Adds a pair to the table that the keys of `parent` lead to.
    fn insert(&mut self, parent: &[String], pair: &str) {
        let mut block = 0;
        let mut offset = self.blocks[0].len();
        let mut dotted_keys = parent;
        if let Some(previous) = self.statement_to_follow(parent, pair) {
            block = previous.block;
            offset = previous.statement.lines.end;
            dotted_keys = &parent[previous.header_keys..];
        }

        let mut line = String::new();
        for key in dotted_keys {
            line += &emit::key(key);
            line.push('.');
        }
        line += pair;
        let starts_line = offset == 0 || self.blocks[block][..offset].ends_with('\n');
        if starts_line {
            line += self.line_end;
        } else {
            line.insert_str(0, self.line_end);
        }
        self.splices.push(Splice { block, range: offset..offset, text: line });
    }

    /// The statement that a new pair goes after: the last of its own table, or else the last of the
    /// nearest table round that one.
    fn statement_to_follow(&self, parent: &[String], pair: &str) -> Option<&'a KeyedStatement> {
        let is_one_line = !pair.contains('\n');
        for length in (0..=parent.len()).rev() {
            let table = &parent[..length];
            let mut last = None;
            for keyed in self.statements {
                let is_in_table = keyed.path.starts_with(table) && keyed.header_keys <= length;
                if !is_in_table {
                    continue;
                }
                // A short key goes above the map, where it can be seen.
                if is_one_line && self.value_source(keyed).contains('\n') {
                    break;
                }
                last = Some(keyed);
            }
            if last.is_some() {
                return last;
            }
        }
        None
    }
}

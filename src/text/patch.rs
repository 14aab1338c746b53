//! Changes single keys in the source of a table, however the table is written: under a header,
//! inline or dotted.

use std::ops::Range;

use toml::{Table, Value};

use super::inline::Inline;
use super::{emit, outline};

/// A change to one key.
pub struct Edit {
    key: String,
    /// The whole new value; `None` removes the key.
    text: Option<String>,
    partial: PartialEdit,
}

/// A smaller edit with the same result, which keeps more of the old text.
enum PartialEdit {
    No,
    Keys(Vec<Edit>),
    /// The old and the new items of a list.
    Items(Vec<String>, Vec<String>),
}

impl Edit {
    pub fn set(key: &str, text: String) -> Self {
        Self { key: key.to_owned(), text: Some(text), partial: PartialEdit::No }
    }

    /// The key as a new table writes it.
    pub fn pair(&self) -> Option<String> {
        self.text.as_ref().map(|text| emit::pair(&self.key, text))
    }

    /// The new source of a value whose source was `raw`.
    fn rewritten(&self, raw: &str, line_end: &str) -> Option<String> {
        match &self.partial {
            PartialEdit::Keys(edits) if raw.starts_with('{') => Some(inline(raw, edits, line_end)),
            PartialEdit::Items(old, new) if raw.starts_with('[') => {
                Some(list(raw, old, new, line_end))
            }
            _ => self.text.clone(),
        }
    }
}

/// The edits that turn one table into the other.
pub fn difference(old: &Table, new: &Table) -> Vec<Edit> {
    let gone = old.keys().filter(|key| !new.contains_key(*key));
    let mut edits: Vec<_> =
        gone.map(|key| Edit { key: key.clone(), text: None, partial: PartialEdit::No }).collect();
    for (key, value) in new {
        let text = emit::value(value);
        let texts = |items: &[Value]| items.iter().map(emit::value).collect();
        let partial = match (old.get(key), value) {
            (Some(was), _) if emit::value(was) == text => continue,
            (Some(Value::Table(was)), Value::Table(now)) => PartialEdit::Keys(difference(was, now)),
            (Some(Value::Array(was)), Value::Array(now)) => {
                PartialEdit::Items(texts(was), texts(now))
            }
            _ => PartialEdit::No,
        };
        edits.push(Edit { key: key.clone(), text: Some(text), partial });
    }
    edits
}

fn list(raw: &str, old: &[String], new: &[String], line_end: &str) -> String {
    let source = Inline::split(raw);
    let mut unused: Vec<_> = old.iter().zip(&source.items).map(Some).collect();
    let items: Vec<_> = (new.iter().enumerate())
        .map(|(index, text)| {
            let same = |slot: &&mut Option<(&String, _)>| slot.is_some_and(|(was, _)| was == text);
            let slot = if old.len() == new.len() {
                unused.get_mut(index)
            } else {
                unused.iter_mut().find(same)
            };
            let Some((was, item)) = slot.and_then(Option::take) else {
                return source.item(text.clone());
            };
            let mut item = item.clone();
            if was != text {
                item.body.clone_from(text);
            }
            item
        })
        .collect();
    source.join(&items, line_end)
}

/// An inline table with the edits made.
pub fn inline(raw: &str, edits: &[Edit], line_end: &str) -> String {
    let source = Inline::split(raw);
    let mut items = source.items.clone();
    for edit in edits {
        let mut done = false;
        items.retain_mut(|item| {
            let Some(pair) = outline::statements(&item.body).next() else { return true };
            let path: Vec<_> = outline::path(&item.body[pair.key]).map(String::from).collect();
            let Some(value) = pair.value.filter(|_| path.first() == Some(&edit.key)) else {
                return true;
            };
            let Some(text) =
                edit.rewritten(&item.body[value.clone()], line_end).filter(|_| path.len() == 1)
            else {
                return false;
            };
            item.body.replace_range(value, &text);
            done = true;
            true
        });
        items.extend(edit.pair().filter(|_| !done).map(|pair| source.item(pair)));
    }
    source.join(&items, line_end)
}

/// The blocks of one table with the edits made. The first block has the table's own header, which
/// is `depth` keys long.
pub fn blocks(blocks: &[&str], depth: usize, edits: &[Edit], line_end: &str) -> Vec<String> {
    let mut patcher = Patcher { blocks, lines: Vec::new(), splices: Vec::new(), line_end };
    for (block, text) in blocks.iter().enumerate() {
        for outline::KeyedStatement { path, from_header, statement } in
            outline::keyed_statements(text, depth)
        {
            patcher.lines.push(PatchLine { block, path, from_header, statement });
        }
    }
    for edit in edits {
        patcher.edit(&[], edit);
    }

    let mut patched: Vec<String> = blocks.iter().map(|text| (*text).to_owned()).collect();
    patcher.splices.sort_by_key(|(_, range, _)| (range.start, range.end));
    for (block, range, text) in patcher.splices.into_iter().rev() {
        patched[block].replace_range(range, &text);
    }
    patched
}

struct PatchLine {
    block: usize,
    /// From the table being patched down to this header or pair.
    path: Vec<String>,
    /// How many keys of the path its header gives.
    from_header: usize,
    statement: outline::Statement,
}

struct Patcher<'a> {
    blocks: &'a [&'a str],
    lines: Vec<PatchLine>,
    splices: Vec<(usize, Range<usize>, String)>,
    line_end: &'a str,
}

impl Patcher<'_> {
    fn edit(&mut self, parent: &[String], edit: &Edit) {
        let path: Vec<_> = parent.iter().chain([&edit.key]).cloned().collect();
        let found: Vec<_> = self.lines.iter().filter(|line| line.path.starts_with(&path)).collect();
        if let [line] = found[..]
            && line.path == path
            && let Some(value) = line.statement.value.clone()
            && let Some(text) =
                edit.rewritten(&self.blocks[line.block][value.clone()], self.line_end)
        {
            self.splices.extend(self.rescue_comments(line, &text));
            return self.splices.push((line.block, value, text));
        }
        if let PartialEdit::Keys(edits) = &edit.partial {
            for edit in edits {
                self.edit(&path, edit);
            }
            return;
        }
        for line @ PatchLine { block, statement, .. } in found {
            self.splices.extend(self.rescue_comments(line, ""));
            let end = statement.value.as_ref().unwrap_or(&statement.key).end;
            let comment = self.blocks[*block][end..statement.lines.end].find('#');
            let range = comment
                .map_or(statement.lines.clone(), |comment| statement.key.start..end + comment);
            self.splices.push((*block, range, String::new()));
        }
        if let Some(pair) = edit.pair() {
            self.insert(parent, &pair);
        }
    }

    /// Moves above the key any comment inside the value that `new` has lost, as when a list item is
    /// removed.
    fn rescue_comments(
        &self,
        PatchLine { block, statement, .. }: &PatchLine,
        new: &str,
    ) -> Option<(usize, Range<usize>, String)> {
        let lost = outline::lost_comments(&self.blocks[*block][statement.value.clone()?], new);
        let text: String = lost.into_iter().flat_map(|comment| [comment, self.line_end]).collect();
        (!text.is_empty()).then_some((*block, statement.lines.start..statement.lines.start, text))
    }

    fn insert(&mut self, parent: &[String], pair: &str) {
        let is_long = |line: &PatchLine| {
            line.statement
                .value
                .clone()
                .is_some_and(|value| self.blocks[line.block][value].contains('\n'))
        };
        let beside = |parent: &[String]| {
            let siblings = self
                .lines
                .iter()
                .filter(|line| line.path.starts_with(parent) && line.from_header <= parent.len());
            // A short key goes above the map, where it can be seen.
            siblings.take_while(|line| pair.contains('\n') || !is_long(line)).last()
        };
        let (block, end, from_header) =
            match (0..=parent.len()).rev().find_map(|keys| beside(&parent[..keys])) {
                Some(line) => (line.block, line.statement.lines.end, line.from_header),
                None => (0, self.blocks[0].len(), 0),
            };
        let dotted: String = parent[from_header..].iter().map(|key| emit::key(key) + ".").collect();
        let text = if end == 0 || self.blocks[block][..end].ends_with('\n') {
            format!("{dotted}{pair}{}", self.line_end)
        } else {
            format!("{}{dotted}{pair}", self.line_end)
        };
        self.splices.push((block, end..end, text));
    }
}

//! Carries what one side of a merge did to the comments into the other side's text.
//!
//! A comment is known by its text and its anchor: the table and the key that it stands above or
//! beside. One that has only changed anchor, as a heading above a deleted thing does, is neither
//! added nor removed.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::baseline::{Baseline, Owner};
use super::outline;

/// The comments to add to a text and to take out of it.
#[derive(Default)]
pub struct CommentEdits {
    added: FxHashMap<Owner, Vec<Comment>>,
    removed: FxHashMap<Owner, Vec<Comment>>,
    /// A line for each comment that either side wrote.
    written: String,
}

#[derive(Clone)]
struct Comment {
    path: Vec<String>,
    stands: Stands,
    text: String,
    /// The comment on the line above, if there is one.
    follows: Option<String>,
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stands {
    /// Above its key, or inside that key's value.
    Above,
    Beside,
    /// In a block that has no keys: the first of the file, or the last.
    Alone {
        is_first: bool,
    },
}

type OwnedComment = (Owner, Comment);

impl CommentEdits {
    /// `owner_in_result` gives the table of the merged sheet that a table of `base` or of `theirs`
    /// has become.
    pub fn between(
        base: &Baseline,
        ours: &Baseline,
        theirs: &Baseline,
        owner_in_result: impl Fn(Owner) -> Owner,
    ) -> Self {
        let [base, ours, theirs] = [base, ours, theirs].map(|version| {
            let blocks = version.block_texts().enumerate();
            let found = blocks.flat_map(|(index, (owner, text))| {
                comments_in(text, owner, index == 0)
                    .into_iter()
                    .map(move |comment| (owner, comment))
            });
            found.map(|(owner, comment)| (owner_in_result(owner), comment)).collect::<Vec<_>>()
        });
        let (by_us, by_them) = (gained(&base, &ours), gained(&base, &theirs));
        let mut edits = Self::default();
        let by_them_alone = unmatched(by_them, by_us.iter().copied());
        for (_, comment) in by_us.iter().chain(&by_them_alone) {
            edits.written.extend([&comment.text, "\n"]);
        }
        for (owner, comment) in by_them_alone {
            edits.added.entry(*owner).or_default().push(comment.clone());
        }
        for (owner, comment) in unmatched(gained(&theirs, &base), gained(&ours, &base)) {
            edits.removed.entry(*owner).or_default().push(comment.clone());
        }
        edits
    }

    pub(super) fn concern(&self, owner: Owner) -> bool {
        self.added.contains_key(&owner) || self.removed.contains_key(&owner)
    }

    /// Makes the edits to the blocks of one table.
    pub(super) fn apply(&self, owner: Owner, blocks: &mut [Cow<str>], line_end: &str) {
        for comment in self.removed.get(&owner).into_iter().flatten() {
            remove(comment, owner, blocks);
        }
        for comment in self.added.get(&owner).into_iter().flatten() {
            let (block, at, text) = place_for(comment, owner, blocks, line_end);
            let needs_line_end = at > 0
                && at == blocks[block].len()
                && text.ends_with('\n')
                && !blocks[block].ends_with('\n');
            blocks[block]
                .to_mut()
                .insert_str(at, &format!("{}{text}", if needs_line_end { line_end } else { "" }));
        }
    }

    /// The comments that a side wrote and that `text` lacks, because the other side deleted what
    /// they stood in.
    pub(super) fn homeless(&self, text: &str) -> Vec<&str> {
        if self.written.is_empty() {
            Vec::new()
        } else {
            outline::lost_comments(&self.written, text)
        }
    }
}

fn comments_in(block: &str, owner: Owner, is_first: bool) -> Vec<Comment> {
    let mut found: Vec<Comment> = Vec::new();

    let mut lines = outline::keyed_statements(block, owner.header().len());
    let mut line = None;
    for range in block.contains('#').then(|| outline::comments(block)).into_iter().flatten() {
        if line
            .as_ref()
            .is_none_or(|line: &outline::KeyedStatement| line.statement.lines.end <= range.start)
        {
            line = lines.find(|line| line.statement.lines.end > range.start);
        }
        let (path, stands) = match &line {
            Some(line) if range.start >= end_of(&line.statement) => {
                (line.path.clone(), Stands::Beside)
            }
            Some(line) => (line.path.clone(), Stands::Above),
            None => (Vec::new(), Stands::Alone { is_first }),
        };
        let follows = found
            .last()
            .filter(|last| last.stands == stands && last.path == path)
            .map(|last| last.text.clone());
        found.push(Comment { path, stands, text: block[range.clone()].to_owned(), follows, range });
    }
    found
}

fn end_of(statement: &outline::Statement) -> usize {
    statement.value.as_ref().unwrap_or(&statement.key).end
}

/// The comments of `after` that are new since `before`.
fn gained<'a>(before: &'a [OwnedComment], after: &'a [OwnedComment]) -> Vec<&'a OwnedComment> {
    let mut moved: FxHashMap<&str, usize> = FxHashMap::default();
    for (_, comment) in unmatched(before, after) {
        *moved.entry(&comment.text).or_default() += 1;
    }
    let mut new = unmatched(after, before);
    new.retain(|(_, comment)| !take_one(moved.get_mut(comment.text.as_str())));
    new
}

/// Those of `comments` that `others` do not have at the same anchor.
fn unmatched<'a>(
    comments: impl IntoIterator<Item = &'a OwnedComment>,
    others: impl IntoIterator<Item = &'a OwnedComment>,
) -> Vec<&'a OwnedComment> {
    let identity =
        |(owner, comment): &'a OwnedComment| (*owner, &comment.path, comment.stands, &comment.text);
    let mut counts = FxHashMap::default();
    for other in others {
        *counts.entry(identity(other)).or_default() += 1;
    }
    comments.into_iter().filter(|comment| !take_one(counts.get_mut(&identity(comment)))).collect()
}

fn take_one(count: Option<&mut usize>) -> bool {
    count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

fn remove(comment: &Comment, owner: Owner, blocks: &mut [Cow<str>]) {
    let alike = blocks.iter().enumerate().flat_map(|(index, block)| {
        let found = comments_in(block, owner, index == 0)
            .into_iter()
            .filter(|found| found.text == comment.text);
        found.map(move |found| (index, found))
    });
    let Some((index, Comment { range, .. })) =
        alike.min_by_key(|(_, found)| found.path != comment.path)
    else {
        return;
    };
    let block = blocks[index].to_mut();
    let start = block[..range.start].trim_end_matches([' ', '\t']).len();
    let is_whole_line = start == 0 || block[..start].ends_with('\n');
    let line_end =
        block[range.end..].find('\n').map_or(block.len(), |newline| range.end + newline + 1);
    block.replace_range(start..if is_whole_line { line_end } else { range.end }, "");
}

/// The block and the offset at which a comment goes, and the text to put there.
fn place_for(
    comment: &Comment,
    owner: Owner,
    blocks: &[Cow<str>],
    line_end: &str,
) -> (usize, usize, String) {
    let whole_line = format!("{}{line_end}", comment.text);
    let lines: Vec<_> = (blocks.iter().enumerate())
        .flat_map(|(index, block)| {
            outline::keyed_statements(block, owner.header().len()).map(move |line| (index, line))
        })
        .collect();
    // Where its key is gone or is written another way, it goes to the nearest table that holds that
    // key.
    let is_alone = matches!(comment.stands, Stands::Alone { .. });
    let mut paths = (0..=comment.path.len()).rev().map(|keys| &comment.path[..keys]);
    let anchor = paths
        .find_map(|path| lines.iter().find(|(_, line)| line.path.starts_with(path)))
        .filter(|_| !is_alone);
    let (block, end) = match anchor {
        Some((block, line)) => {
            let end = end_of(&line.statement);
            if comment.stands == Stands::Beside
                && !blocks[*block][end..line.statement.lines.end].contains('#')
            {
                return (*block, end, format!(" {}", comment.text));
            }
            (*block, line.statement.lines.start)
        }
        None if comment.stands == (Stands::Alone { is_first: false }) => {
            (blocks.len() - 1, blocks[blocks.len() - 1].len())
        }
        None => (
            0,
            lines
                .first()
                .filter(|(block, _)| *block == 0)
                .map_or(blocks[0].len(), |(_, it)| it.statement.lines.start),
        ),
    };
    let text = &blocks[block][..end];
    let start = outline::statements(text).last().map_or(0, |before| before.lines.end);
    let mut above =
        outline::comments(&text[start..]).map(|range| start + range.start..start + range.end);
    let at = match &comment.follows {
        Some(line) => above
            .find(|range| text[range.clone()] == *line)
            .and_then(|it| Some(it.end + text[it.end..].find('\n')? + 1)),
        None => above.next().filter(|_| comment.stands != Stands::Beside).map(|first| first.start),
    };
    (block, at.unwrap_or(end), whole_line)
}

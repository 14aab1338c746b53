//! Finds the comments of a block, each with the key that it stands above or beside.

use std::ops::Range;

use super::baseline::Owner;
use super::outline::{self, KeyedStatement};

#[derive(Clone)]
pub(crate) struct Comment {
    /// The table that it stands in.
    pub owner: Owner,
    pub anchor: Anchor,
    /// From its `#` to the end of the line.
    pub text: String,
    /// The text of the comment before it, if that one has the same anchor.
    pub previous: Option<String>,
    /// Where it is in its block.
    pub range: Range<usize>,
}

/// Where a comment stands in its table.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Anchor {
    /// The keys that lead to its statement. There are none if it has no statement.
    pub path: Vec<String>,
    pub placement: CommentPlacement,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CommentPlacement {
    /// Above its statement, or inside that statement's value.
    Above,
    /// After its statement, on the same line.
    Beside,
    /// In the first block of the file, with no statement after it.
    StartOfFile,
    /// In a later block, with no statement after it. Only the last block has such comments.
    EndOfFile,
}

pub(crate) fn comments_in(block: &str, owner: Owner, is_first_block: bool) -> Vec<Comment> {
    if !block.contains('#') {
        return Vec::new();
    }
    // A map is full of `#` too, and is too long to go through twice for nothing.
    let ranges: Vec<_> = outline::comments(block).collect();
    if ranges.is_empty() {
        return Vec::new();
    }
    let statements = outline::keyed_statements(&[block], owner.depth());
    let mut comments: Vec<Comment> = Vec::new();
    for range in ranges {
        let anchor = anchor_at(range.start, &statements, is_first_block);
        let previous = match comments.last() {
            Some(last) if last.anchor == anchor => Some(last.text.clone()),
            _ => None,
        };
        let text = block[range.clone()].to_owned();
        comments.push(Comment { owner, anchor, text, previous, range });
    }
    comments
}

/// The anchor of the comment that starts at `offset` in a block with these statements.
fn anchor_at(offset: usize, statements: &[KeyedStatement], is_first_block: bool) -> Anchor {
    let index = statements.partition_point(|keyed| keyed.statement.lines.end <= offset);
    let Some(keyed) = statements.get(index) else {
        let placement = if is_first_block {
            CommentPlacement::StartOfFile
        } else {
            CommentPlacement::EndOfFile
        };
        return Anchor { path: Vec::new(), placement };
    };
    let is_beside = offset >= keyed.statement.end();
    let placement = if is_beside { CommentPlacement::Beside } else { CommentPlacement::Above };
    Anchor { path: keyed.path.clone(), placement }
}

//! Puts one comment into the blocks of its table, or takes one out.

use std::borrow::Cow;
use std::ops::Range;

use super::comment::{Anchor, Comment, CommentPlacement, comments_in};
use super::outline::{self, KeyedStatement};
use super::position::next_line_start;

/// Removes a comment with the same text, and prefers one at the same key.
pub(crate) fn remove(comment: &Comment, blocks: &mut [Cow<str>]) {
    let mut elsewhere = None;
    for (index, block) in blocks.iter_mut().enumerate() {
        for found in comments_in(block, comment.owner, index == 0) {
            if found.text != comment.text {
                continue;
            }
            if found.anchor.path == comment.anchor.path {
                erase(block.to_mut(), found.range);
                return;
            }
            if elsewhere.is_none() {
                elsewhere = Some((index, found.range));
            }
        }
    }
    if let Some((index, range)) = elsewhere {
        erase(blocks[index].to_mut(), range);
    }
}

/// Erases a comment with the spaces before it, and with its line if nothing else is on that.
fn erase(block: &mut String, comment: Range<usize>) {
    let before = block[..comment.start].trim_end_matches([' ', '\t']);
    let start = before.len();
    let end = if before.is_empty() || before.ends_with('\n') {
        next_line_start(block, comment.end).unwrap_or(block.len())
    } else {
        comment.end
    };
    block.replace_range(start..end, "");
}

/// Inserts a comment at its anchor, or as near to it as the blocks allow.
pub(crate) fn insert(comment: &Comment, blocks: &mut [Cow<str>], line_end: &str) {
    let statements = outline::keyed_statements(blocks, comment.owner.depth());
    if let Some(keyed) = nearest_statement(&comment.anchor, &statements) {
        let statement = &keyed.statement;
        let block = blocks[keyed.block].to_mut();
        let has_comment_beside = block[statement.end()..statement.lines.end].contains('#');
        if comment.anchor.placement == CommentPlacement::Beside && !has_comment_beside {
            block.insert_str(statement.end(), &format!(" {}", comment.text));
        } else {
            insert_line(comment, block, statement.lines.start, line_end);
        }
    } else if comment.anchor.placement == CommentPlacement::EndOfFile {
        let block = blocks[blocks.len() - 1].to_mut();
        let end = block.len();
        insert_line(comment, block, end, line_end);
    } else {
        let block = blocks[0].to_mut();
        let end = match statements.first() {
            Some(first) if first.block == 0 => first.statement.lines.start,
            _ => block.len(),
        };
        insert_line(comment, block, end, line_end);
    }
}

/// The statement that an anchor names. Where its key is gone or is written another way, it is the
/// first statement of the nearest table that would hold that key.
fn nearest_statement<'a>(
    anchor: &Anchor,
    statements: &'a [KeyedStatement],
) -> Option<&'a KeyedStatement> {
    if matches!(anchor.placement, CommentPlacement::StartOfFile | CommentPlacement::EndOfFile) {
        return None;
    }
    for length in (0..=anchor.path.len()).rev() {
        let prefix = &anchor.path[..length];
        if let Some(found) = statements.iter().find(|keyed| keyed.path.starts_with(prefix)) {
            return Some(found);
        }
    }
    None
}

/// Inserts a comment on a line of its own, among the comment lines that end at `end`.
fn insert_line(comment: &Comment, block: &mut String, end: usize, line_end: &str) {
    let offset = offset_among_comments(comment, &block[..end]).unwrap_or(end);
    if offset == block.len() && !block.is_empty() && !block.ends_with('\n') {
        block.push_str(&format!("{line_end}{}{line_end}", comment.text));
    } else {
        block.insert_str(offset, &format!("{}{line_end}", comment.text));
    }
}

/// Where a comment belongs among those that `text` ends with: after the one that it followed, or
/// first if it followed none. `None` puts it after them all.
fn offset_among_comments(comment: &Comment, text: &str) -> Option<usize> {
    let start = outline::statements(text).last().map_or(0, |last| last.lines.end);
    let lines = &text[start..];
    let mut others = outline::comments(lines);
    if let Some(previous) = &comment.previous {
        let found = others.find(|range| lines[range.clone()] == *previous)?;
        return next_line_start(text, start + found.end);
    }
    if comment.anchor.placement == CommentPlacement::Beside {
        return None;
    }
    let first = others.next()?;
    Some(start + first.start)
}

//! Carries what one side of a merge did to the comments into the other side's text.
//!
//! A comment is known by its text, its table and its anchor. One that has only moved, as a heading
//! above a deleted thing does, is neither added nor removed.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::baseline::{Baseline, Owner};
use super::comment::{Anchor, Comment, comments_in};
use super::multiset::Multiset;
use super::{comment_splice, outline};

/// The comments to add to a text and to take out of it.
#[derive(Default)]
pub(crate) struct CommentEdits {
    added: FxHashMap<Owner, Vec<Comment>>,
    removed: FxHashMap<Owner, Vec<Comment>>,
    /// A line for each comment that either side wrote.
    written: String,
}

impl CommentEdits {
    /// The edits that make in `ours` the changes that `theirs` made to the comments of `base`.
    ///
    /// `owner_in_result` gives the table of the merged sheet that a table of `base` or of `theirs`
    /// has become.
    pub(crate) fn between(
        base: &Baseline,
        ours: &Baseline,
        theirs: &Baseline,
        owner_in_result: impl Fn(Owner) -> Owner,
    ) -> Self {
        let base = all_comments(base, &owner_in_result);
        let ours = all_comments(ours, &owner_in_result);
        let theirs = all_comments(theirs, &owner_in_result);

        let added_by_us = only_in(&ours, &base);
        let added_by_them = only_in(&theirs, &base);
        let to_add = unmatched(added_by_them, added_by_us.iter().copied());
        let removed_by_us = only_in(&base, &ours);
        let removed_by_them = only_in(&base, &theirs);
        let to_remove = unmatched(removed_by_them, removed_by_us);

        let mut written = String::new();
        for comment in added_by_us.iter().chain(&to_add) {
            written += &comment.text;
            written.push('\n');
        }
        Self { added: by_owner(&to_add), removed: by_owner(&to_remove), written }
    }

    /// Whether there is a comment to add to this table or to take out of it.
    pub(super) fn touches(&self, owner: Owner) -> bool {
        self.added.contains_key(&owner) || self.removed.contains_key(&owner)
    }

    /// Makes the edits to the blocks of one table.
    pub(super) fn apply(&self, owner: Owner, blocks: &mut [Cow<str>], line_end: &str) {
        if let Some(removed) = self.removed.get(&owner) {
            for comment in removed {
                comment_splice::remove(comment, blocks);
            }
        }
        if let Some(added) = self.added.get(&owner) {
            for comment in added {
                comment_splice::insert(comment, blocks, line_end);
            }
        }
    }

    /// The comments that a side wrote and that `text` lacks, because the other side deleted the
    /// table that they stood in.
    pub(super) fn orphans(&self, text: &str) -> Vec<&str> {
        if self.written.is_empty() {
            return Vec::new();
        }
        outline::lost_comments(&self.written, text)
    }
}

fn all_comments(version: &Baseline, owner_in_result: impl Fn(Owner) -> Owner) -> Vec<Comment> {
    let mut comments = Vec::new();
    for (index, block) in version.blocks.iter().enumerate() {
        for mut comment in comments_in(version.block_text(block), block.owner, index == 0) {
            comment.owner = owner_in_result(block.owner);
            comments.push(comment);
        }
    }
    comments
}

fn by_owner(comments: &[&Comment]) -> FxHashMap<Owner, Vec<Comment>> {
    let mut grouped: FxHashMap<Owner, Vec<Comment>> = FxHashMap::default();
    for &comment in comments {
        grouped.entry(comment.owner).or_default().push(comment.clone());
    }
    grouped
}

/// The comments of `version` that `other` has neither in the same place nor in another.
fn only_in<'a>(version: &'a [Comment], other: &'a [Comment]) -> Vec<&'a Comment> {
    let displaced = unmatched(other, version);
    let mut displaced_texts: Multiset<_> = displaced.iter().map(|comment| &comment.text).collect();
    let mut found = Vec::new();
    for comment in unmatched(version, other) {
        let has_moved = displaced_texts.remove(&&comment.text);
        if !has_moved {
            found.push(comment);
        }
    }
    found
}

/// Those of `comments` that `others` do not have in the same place.
fn unmatched<'a>(
    comments: impl IntoIterator<Item = &'a Comment>,
    others: impl IntoIterator<Item = &'a Comment>,
) -> Vec<&'a Comment> {
    let mut others: Multiset<_> = others.into_iter().map(CommentIdentity::of).collect();
    let mut found = Vec::new();
    for comment in comments {
        let is_matched = others.remove(&CommentIdentity::of(comment));
        if !is_matched {
            found.push(comment);
        }
    }
    found
}

/// What makes a comment the same one in two versions of a file.
#[derive(PartialEq, Eq, Hash)]
struct CommentIdentity<'a> {
    owner: Owner,
    anchor: &'a Anchor,
    text: &'a str,
}

impl<'a> CommentIdentity<'a> {
    fn of(comment: &'a Comment) -> Self {
        Self { owner: comment.owner, anchor: &comment.anchor, text: &comment.text }
    }
}

//! Merges expectations.
//!
//! Where the sides disagree about an expectation, the merged sheet has ours, and a note on the
//! first floor holds the conflict. An expectation's **question** is its two ends, and who travels
//! between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::things::{MergedIds, Renames};
use super::{MergeError, Merger, Sides, keys};
use crate::sheet::{Conflict, ConflictScope, Expect, ExpectKey, MergeSide};
use crate::text::Owner;

/// The expectations of one version, in merged terms.
type ExpectsByKey = BTreeMap<ExpectKey, Expect>;

/// What becomes of an expectation of the base.
enum ExpectOutcome {
    Merged(Expect),
    Deleted,
    InConflict,
}

impl Merger<'_> {
    pub(super) fn merge_expects(&mut self, ids: &MergedIds) -> Result<(), MergeError> {
        let sheets = self.sheets();
        let base = relinked(&self.base.expects, &ids.base);
        let theirs = relinked(&sheets.theirs.expects, &ids.sides.theirs);
        // The merge starts from our expectations, and keeps their keys.
        let mut merged = relinked(&sheets.ours.expects, &ids.sides.ours);
        for (key, expect) in &base {
            self.merge_old_expect(*key, expect, &theirs, &mut merged)?;
        }
        self.reopen_our_added_expects(&theirs, &merged);
        self.add_their_expects(theirs, &mut merged);
        self.merged.expects = Arc::new(merged);
        Ok(())
    }

    fn merge_old_expect(
        &mut self,
        base_key: ExpectKey,
        base: &Expect,
        theirs: &ExpectsByKey,
        merged: &mut ExpectsByKey,
    ) -> Result<(), MergeError> {
        let twins = Sides::from_fn(|side| self.pairings[side].expects.get(&base_key).copied());
        let sides = Sides {
            ours: twins.ours.map(|key| &merged[&key]),
            theirs: twins.theirs.map(|key| &theirs[&key]),
        };
        let outcome = self.outcome_of(base, sides)?;
        if matches!(outcome, ExpectOutcome::InConflict) {
            self.note_expect_conflict(sides.ours, sides.theirs);
        }

        let Some(our_key) = twins.ours else { return Ok(()) };
        self.owners.insert(Owner::Expect(base_key), Owner::Expect(our_key));
        if let Some(their_key) = twins.theirs {
            self.owners.insert(Owner::Expect(their_key), Owner::Expect(our_key));
        }
        match outcome {
            ExpectOutcome::Merged(expect) => {
                merged.insert(our_key, expect);
            }
            ExpectOutcome::Deleted => {
                merged.remove(&our_key);
            }
            ExpectOutcome::InConflict => {}
        }
        Ok(())
    }

    /// A side that has deleted the expectation has `None`.
    fn outcome_of(
        &self,
        base: &Expect,
        sides: Sides<Option<&Expect>>,
    ) -> Result<ExpectOutcome, MergeError> {
        if self.reopened.has_expect(base) && sides.ours != sides.theirs {
            return Ok(ExpectOutcome::InConflict);
        }
        if let Some(agreed) = sides.merged(&Some(base)) {
            return Ok(agreed.cloned().map_or(ExpectOutcome::Deleted, ExpectOutcome::Merged));
        }
        let Some(sides) = sides.both() else { return Ok(ExpectOutcome::InConflict) };
        let tables = sides.map(Expect::to_table);
        let merged = keys::merge(&base.to_table(), &tables, ConflictScope::Sheet);
        // A route is expected of a class or of a monster, and never of both.
        let travellers = ["class", "monster"].iter().filter(|it| merged.table.contains_key(**it));
        if !merged.conflicts.is_empty() || travellers.count() != base.who().iter().count() {
            return Ok(ExpectOutcome::InConflict);
        }
        let expect = Expect::from_table(&merged.table).map_err(MergeError::InvalidKeys)?;
        Ok(ExpectOutcome::Merged(expect))
    }

    /// An expectation that only we added is a conflict if we got it by resolving a conflict of the
    /// base, since they have resolved that conflict the other way.
    fn reopen_our_added_expects(&mut self, theirs: &ExpectsByKey, merged: &ExpectsByKey) {
        let old_keys = self.keys_of_old_expects(MergeSide::Ours);
        for (key, expect) in merged {
            if !old_keys.contains(key)
                && self.reopened.has_expect(expect)
                && !theirs.values().any(|their_expect| their_expect == expect)
            {
                self.note_expect_conflict(Some(expect), None);
            }
        }
    }

    fn add_their_expects(&mut self, theirs: ExpectsByKey, merged: &mut ExpectsByKey) {
        let old_keys = self.keys_of_old_expects(MergeSide::Theirs);
        let ours = merged.clone();
        for (their_key, added) in theirs {
            if old_keys.contains(&their_key) {
                continue;
            }
            let rival = ours.iter().find(|(_, expect)| expect.asks_the_same_as(&added));
            let merged_key = match rival {
                Some((our_key, _)) => *our_key,
                None => ExpectKey::fresh(),
            };
            self.owners.insert(Owner::Expect(their_key), Owner::Expect(merged_key));
            match rival {
                Some((_, rival)) if *rival != added => {
                    self.note_expect_conflict(Some(rival), Some(&added));
                }
                None if self.reopened.has_expect(&added) => {
                    self.note_expect_conflict(None, Some(&added));
                }
                _ => {
                    merged.insert(merged_key, added);
                }
            }
        }
    }

    /// The keys of a side's expectations that it has from the base.
    fn keys_of_old_expects(&self, side: MergeSide) -> FxHashSet<ExpectKey> {
        self.pairings[side].expects.values().copied().collect()
    }

    fn note_expect_conflict(&mut self, ours: Option<&Expect>, theirs: Option<&Expect>) {
        self.note_on_sheet(Conflict::Expect {
            ours: ours.map(Expect::to_table),
            theirs: theirs.map(Expect::to_table),
        });
    }
}

fn relinked(expects: &ExpectsByKey, renames: &Renames) -> ExpectsByKey {
    let renamed = |id: &str| renames.get(id).cloned();
    expects.iter().map(|(key, expect)| (*key, expect.relinked(&renamed))).collect()
}

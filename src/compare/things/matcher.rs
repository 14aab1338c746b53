//! Runs one pass at a time, and keeps the things that no pass has paired yet.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Twin;
use super::evidence::Located;
use crate::compare::OldAndNew;
use crate::sheet::ThingKey;

pub(crate) struct ThingMatcher<'a> {
    /// In file order.
    pub unpaired: OldAndNew<Vec<Located<'a>>>,
    /// The twin of each old thing that has been paired.
    pub twins: FxHashMap<ThingKey, Twin>,
}

/// An old thing and a new thing that have equal evidence.
#[derive(Clone, Copy)]
pub(crate) struct ThingCandidate<'a> {
    pub old: Located<'a>,
    pub new: Located<'a>,
    /// Whether no other unpaired thing has that evidence. If others do, the old and the new are
    /// matched up in file order.
    pub is_unique: bool,
}

/// What a pass decides about a candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Judgement {
    /// The two are paired.
    Sure,
    /// The two are paired, but the old thing may just as well have been deleted and the new added.
    Unsure,
    /// The two are left for later passes.
    Rejected,
}

impl<'a> ThingMatcher<'a> {
    pub(crate) fn is_done(&self) -> bool {
        self.unpaired.old.is_empty() || self.unpaired.new.is_empty()
    }

    /// Has `judge` decide about the things whose `evidence` is equal. A thing whose evidence is
    /// `None` takes no part.
    pub(crate) fn pass<E: Hash + Eq>(
        &mut self,
        evidence: impl Fn(Located<'a>) -> Option<E>,
        judge: impl Fn(ThingCandidate) -> Judgement,
    ) {
        self.pass_by_version(&evidence, &evidence, judge);
    }

    /// A [pass](Self::pass) that finds the evidence in a different way for each version.
    pub(crate) fn pass_by_version<E: Hash + Eq>(
        &mut self,
        old_evidence: impl Fn(Located<'a>) -> Option<E>,
        new_evidence: impl Fn(Located<'a>) -> Option<E>,
        judge: impl Fn(ThingCandidate) -> Judgement,
    ) {
        if self.is_done() {
            return;
        }
        let mut groups: FxHashMap<E, OldAndNew<Vec<Located>>> = FxHashMap::default();
        for &old in &self.unpaired.old {
            if let Some(evidence) = old_evidence(old) {
                groups.entry(evidence).or_default().old.push(old);
            }
        }
        for &new in &self.unpaired.new {
            if let Some(evidence) = new_evidence(new)
                && let Some(group) = groups.get_mut(&evidence)
            {
                group.new.push(new);
            }
        }

        let mut pairs = Vec::new();
        for group in groups.into_values() {
            let is_unique = group.old.len() == 1 && group.new.len() == 1;
            for (old, new) in group.old.into_iter().zip(group.new) {
                let judgement = judge(ThingCandidate { old, new, is_unique });
                if judgement != Judgement::Rejected {
                    let is_sure = judgement == Judgement::Sure;
                    pairs.push((old.key, Twin { key: new.key, is_sure }));
                }
            }
        }
        self.record(pairs);
    }

    /// Records the twins of some old things, so that later passes leave both alone.
    pub(crate) fn record(&mut self, pairs: Vec<(ThingKey, Twin)>) {
        let taken: FxHashSet<ThingKey> = pairs.iter().map(|(_, twin)| twin.key).collect();
        self.twins.extend(pairs);
        self.unpaired.old.retain(|old| !self.twins.contains_key(&old.key));
        self.unpaired.new.retain(|new| !taken.contains(&new.key));
    }
}

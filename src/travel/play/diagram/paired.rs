//! Asks of many relations whether they lead from one set into another.
//!
//! Above a relation's top, a row stays as it is. So the two sets are walked together just once, and
//! each question starts on the level where its relation does.

use super::relation::CASES;
use super::{Forest, Operation, Relation, Set};
use crate::travel::play::budget::Stopped;

/// For each level, the pairs of nodes that the same bits above lead to in two sets.
pub(crate) struct PairedSets(Vec<Vec<(Set, Set)>>);

impl Forest<'_> {
    pub(crate) fn paired(&mut self, from: Set, to: Set) -> Result<PairedSets, Stopped> {
        let mut levels = Vec::new();
        let mut pairs = vec![(from, to)];
        for _ in 0..=self.height() {
            pairs.retain(|(from, to)| !from.is_empty() && !to.is_empty());
            pairs.sort_unstable();
            pairs.dedup();
            self.budget.spend(pairs.len() / 2)?;
            let mut below = Vec::with_capacity(2 * pairs.len());
            for &(from, to) in &pairs {
                below.extend(self.children(from).into_iter().zip(self.children(to)));
            }
            levels.push(std::mem::replace(&mut pairs, below));
        }
        levels.reverse();
        Ok(PairedSets(levels))
    }

    /// Whether a relation makes some row of the first set into a row of the second.
    pub(crate) fn leads_across(
        &mut self,
        paired: &PairedSets,
        relation: Relation,
    ) -> Result<bool, Stopped> {
        for &(from, to) in &paired.0[self.top(relation).index()] {
            if self.meets(from, relation, to)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn meets(&mut self, from: Set, relation: Relation, to: Set) -> Result<bool, Stopped> {
        if from.is_empty() || relation == Relation::NEVER || to.is_empty() {
            return Ok(false);
        }
        if relation == Relation::SAME && (from == to || self.is_full(to)) {
            return Ok(true);
        }
        let level = self.level(from);
        let meets = self.result_of(level, Operation::Meets(from, relation, to), |forest| {
            let cases = forest.cases(relation, level);
            let sources = forest.children(from);
            let targets = forest.children(to);
            for (before, after) in CASES {
                if forest.meets(sources[before], cases[before][after], targets[after])? {
                    return Ok(1);
                }
            }
            Ok(0)
        })?;
        Ok(meets == 1)
    }
}

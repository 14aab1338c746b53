//! Questions about the sum of a row, where a 1 on each level is worth some amount.

use rustc_hash::FxHashMap;

use super::{Forest, Row, Set};
use crate::travel::play::budget::Stopped;

/// The least and the greatest sum among the rows of a set.
#[derive(Clone, Copy)]
struct SumRange {
    least: i64,
    greatest: i64,
}

struct Sums<'a, 'b> {
    forest: &'a mut Forest<'b>,
    /// By level.
    worth: &'a [i64],
    ranges: FxHashMap<Set, SumRange>,
    filtered: FxHashMap<(Set, i64), Set>,
}

impl Forest<'_> {
    /// A row with the greatest sum, unless the set is empty. Where it has a choice, it takes a 0.
    pub(crate) fn best_row(&mut self, mut set: Set, worth: &[i64]) -> Result<Option<Row>, Stopped> {
        if set.is_empty() {
            return Ok(None);
        }
        let mut sums = Sums::new(self, worth);
        let mut row = Row::new();
        while set != Set::END {
            let [low, high] = sums.forest.children(set);
            let best = sums.range(set)?.greatest;
            if !low.is_empty() && sums.range(low)?.greatest == best {
                set = low;
            } else {
                row.push(sums.forest.level(set));
                set = high;
            }
        }
        Ok(Some(row))
    }

    /// The rows whose sum is at least `least`.
    pub(crate) fn at_least(&mut self, set: Set, worth: &[i64], least: i64) -> Result<Set, Stopped> {
        Sums::new(self, worth).at_least(set, least)
    }
}

impl<'a, 'b> Sums<'a, 'b> {
    fn new(forest: &'a mut Forest<'b>, worth: &'a [i64]) -> Self {
        Self { forest, worth, ranges: FxHashMap::default(), filtered: FxHashMap::default() }
    }

    /// What a 0 and a 1 on a set's own level are worth.
    fn gains(&self, set: Set) -> [i64; 2] {
        [0, self.worth[self.forest.level(set).index()]]
    }

    /// The set must not be empty.
    fn range(&mut self, set: Set) -> Result<SumRange, Stopped> {
        if set == Set::END {
            return Ok(SumRange { least: 0, greatest: 0 });
        }
        if let Some(range) = self.ranges.get(&set) {
            return Ok(*range);
        }
        self.forest.budget.spend(1)?;
        let mut range = SumRange { least: i64::MAX, greatest: i64::MIN };
        for (child, gain) in self.forest.children(set).into_iter().zip(self.gains(set)) {
            if !child.is_empty() {
                let below = self.range(child)?;
                range.least = range.least.min(below.least + gain);
                range.greatest = range.greatest.max(below.greatest + gain);
            }
        }
        self.ranges.insert(set, range);
        Ok(range)
    }

    fn at_least(&mut self, set: Set, least: i64) -> Result<Set, Stopped> {
        if set.is_empty() {
            return Ok(set);
        }
        let range = self.range(set)?;
        if range.least >= least {
            return Ok(set);
        }
        if range.greatest < least {
            return Ok(Set::EMPTY);
        }
        if let Some(kept) = self.filtered.get(&(set, least)) {
            return Ok(*kept);
        }
        self.forest.budget.spend(2)?;
        let gains = self.gains(set);
        let mut children = self.forest.children(set);
        for value in 0..2 {
            children[value] = self.at_least(children[value], least - gains[value])?;
        }
        let kept = self.forest.node(children)?;
        self.filtered.insert((set, least), kept);
        Ok(kept)
    }
}

//! Relations, which say what rows a row may become.

use super::{Forest, Level, Operation, Set};
use crate::travel::play::budget::Stopped;

/// Pairs of rows, before and after. It has nodes only on the levels that it tests or changes, and
/// leaves every other bit as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Relation(pub(super) u32);

/// For a bit's value before and its value after, what then happens on the levels below.
pub(super) type Cases = [[Relation; 2]; 2];

/// Each value before, with each value after.
pub(super) const CASES: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RelationNode {
    level: Level,
    cases: Cases,
}

impl Relation {
    /// It refuses every row.
    pub(crate) const NEVER: Self = Self(0);
    /// It leaves every row as it is.
    pub(crate) const SAME: Self = Self(1);
}

impl RelationNode {
    pub(super) const END: Self = Self { level: Level(0), cases: NO_CASES };
}

const NO_CASES: Cases = [[Relation::NEVER; 2]; 2];

impl Forest<'_> {
    /// Changes the bit on one level. `after` gives its new value, or `None` to refuse the row.
    pub(crate) fn change(
        &mut self,
        level: Level,
        after: impl Fn(bool) -> Option<bool>,
    ) -> Result<Relation, Stopped> {
        let mut cases = NO_CASES;
        for before in [false, true] {
            if let Some(after) = after(before) {
                cases[usize::from(before)][usize::from(after)] = Relation::SAME;
            }
        }
        self.relation(level, cases)
    }

    /// Lets through the rows whose bit on a level has this value.
    pub(crate) fn test(&mut self, level: Level, value: bool) -> Result<Relation, Stopped> {
        self.change(level, |before| (before == value).then_some(before))
    }

    /// Does what either does.
    pub(crate) fn either(&mut self, one: Relation, other: Relation) -> Result<Relation, Stopped> {
        if one == other || other == Relation::NEVER {
            return Ok(one);
        }
        if one == Relation::NEVER {
            return Ok(other);
        }
        let level = self.top(one).max(self.top(other));
        self.relation_for(level, Operation::Either(one.min(other), one.max(other)), |forest| {
            let mut cases = forest.cases(one, level);
            let others = forest.cases(other, level);
            for (before, after) in CASES {
                cases[before][after] =
                    forest.either(cases[before][after], others[before][after])?;
            }
            forest.relation(level, cases)
        })
    }

    /// Does the first, and then the second.
    pub(crate) fn then(&mut self, first: Relation, second: Relation) -> Result<Relation, Stopped> {
        if first == Relation::NEVER || second == Relation::SAME {
            return Ok(first);
        }
        if second == Relation::NEVER || first == Relation::SAME {
            return Ok(second);
        }
        let level = self.top(first).max(self.top(second));
        self.relation_for(level, Operation::Then(first, second), |forest| {
            let firsts = forest.cases(first, level);
            let seconds = forest.cases(second, level);
            let mut cases = NO_CASES;
            for (before, after) in CASES {
                for between in 0..2 {
                    let both = forest.then(firsts[before][between], seconds[between][after])?;
                    cases[before][after] = forest.either(cases[before][after], both)?;
                }
            }
            forest.relation(level, cases)
        })
    }

    /// Leads from each row after to the rows before it.
    pub(crate) fn reversed(&mut self, relation: Relation) -> Result<Relation, Stopped> {
        if relation <= Relation::SAME {
            return Ok(relation);
        }
        let level = self.top(relation);
        self.relation_for(level, Operation::Reversed(relation), |forest| {
            let forward = forest.cases(relation, level);
            let mut cases = NO_CASES;
            for (before, after) in CASES {
                cases[after][before] = forest.reversed(forward[before][after])?;
            }
            forest.relation(level, cases)
        })
    }

    /// What the rows of a set become.
    pub(crate) fn image(&mut self, set: Set, relation: Relation) -> Result<Set, Stopped> {
        if set.is_empty() || relation == Relation::NEVER {
            return Ok(Set::EMPTY);
        }
        if relation == Relation::SAME {
            return Ok(set);
        }
        let level = self.level(set);
        self.set_for(level, Operation::Image(set, relation), |forest| {
            let cases = forest.cases(relation, level);
            let sources = forest.children(set);
            let mut children = [Set::EMPTY; 2];
            for (before, after) in CASES {
                let part = forest.image(sources[before], cases[before][after])?;
                children[after] = forest.union(children[after], part)?;
            }
            forest.node(children)
        })
    }

    /// The highest level that it tests or changes.
    pub(crate) fn top(&self, relation: Relation) -> Level {
        self.relations[relation.0 as usize].level
    }

    /// What it does on a level that is not below its top.
    pub(super) fn cases(&self, relation: Relation, level: Level) -> Cases {
        let node = self.relations[relation.0 as usize];
        if node.level == level {
            return node.cases;
        }
        leaving_alone(relation)
    }

    /// The one node that has these cases.
    fn relation(&mut self, level: Level, cases: Cases) -> Result<Relation, Stopped> {
        if cases == leaving_alone(cases[0][0]) {
            return Ok(cases[0][0]);
        }
        let node = RelationNode { level, cases };
        let fresh = Relation(self.relations.len() as u32);
        let relation = *self.relation_with.entry(node).or_insert(fresh);
        if relation == fresh {
            self.relations.push(node);
            self.check_size()?;
        }
        Ok(relation)
    }

    fn relation_for(
        &mut self,
        level: Level,
        operation: Operation,
        work: impl FnOnce(&mut Self) -> Result<Relation, Stopped>,
    ) -> Result<Relation, Stopped> {
        Ok(Relation(self.result_of(level, operation, |forest| Ok(work(forest)?.0))?))
    }
}

/// The cases of a level whose bit is neither tested nor changed.
fn leaving_alone(below: Relation) -> Cases {
    [[below, Relation::NEVER], [Relation::NEVER, below]]
}

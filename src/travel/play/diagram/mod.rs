//! Decision diagrams: large sets of rows of bits, and the changes that lead from row to row.
//!
//! A *row* has one bit on each [`Level`]. A [`Set`] of rows is a node that asks the top bit, and
//! has a child for each answer: the set of what may follow on the levels below. Equal sets are one
//! node, so what many rows share is stored once, and two sets are compared by their numbers.
//!
//! Nothing here knows what the bits stand for. `docs/search.md` has a worked example.
//!
//! The operations recurse once for each level, so a tall forest needs [`with_stack_for`].

mod paired;
mod relation;
mod saturation;
mod stack;
mod sums;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub(crate) use paired::PairedSets;
pub(crate) use relation::Relation;
pub(crate) use saturation::Moves;
pub(crate) use stack::with_stack_for;

use super::budget::{Budget, Stopped};
use relation::RelationNode;

/// The most nodes that a forest may have. With [`MOST_RESULTS`], this holds it to about 500 MB.
const MOST_NODES: usize = 7_000_000;
/// The cache of results is emptied when it has this many.
const MOST_RESULTS: usize = 7_000_000;

/// The place of a bit in a row. The lowest is 1, and the ends of the diagrams are on level 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(pub u32);

/// A set of rows. It has a node on every level from its own down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Set(u32);

/// The levels on which one row has a 1, from the top down.
pub(crate) type Row = Vec<Level>;

#[derive(Clone, Copy)]
struct SetNode {
    level: Level,
    /// What may follow a 0, and what may follow a 1.
    children: [Set; 2],
}

/// An operation with its operands, whose result can be looked up.
#[derive(Clone, Copy)]
enum Operation {
    Union(Set, Set),
    Intersection(Set, Set),
    Difference(Set, Set),
    Image(Set, Relation),
    Meets(Set, Relation, Set),
    Either(Relation, Relation),
    Then(Relation, Relation),
    Reversed(Relation),
    Saturate(saturation::MovesId, Set, Set),
    Fire(saturation::MovesId, [Set; 2], Relation, Set),
}

/// An operation packed small, since looking operations up is most of the work. The number of a node
/// leaves its top byte free.
type OperationKey = (u32, u32, u32, u32);
const _: () = assert!(MOST_NODES < 1 << 24);

/// What is known on one level. Saturation works on a few levels at a time, so small tables for
/// each stay in the processor's cache where one large table would not.
struct LevelTables {
    /// The set of all rows from this level down.
    full: Set,
    set_with: FxHashMap<[Set; 2], Set>,
    /// The number of the set or relation that each operation gave.
    results: FxHashMap<OperationKey, u32>,
}

/// Holds every node. Each result that it has to work out is one step of the budget.
pub(crate) struct Forest<'a> {
    budget: &'a Budget<'a>,
    sets: Vec<SetNode>,

    relations: Vec<RelationNode>,
    relation_with: FxHashMap<RelationNode, Relation>,
    tables: Vec<LevelTables>,
    /// How many results they have between them.
    results: usize,
    moves_made: u16,
}

impl Level {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Operation {
    #[inline]
    fn key(self) -> OperationKey {
        let (kind, moves, [a, b, c, d]) = match self {
            Self::Union(one, other) => (0, 0, [one.0, other.0, 0, 0]),
            Self::Intersection(one, other) => (1, 0, [one.0, other.0, 0, 0]),
            Self::Difference(one, other) => (2, 0, [one.0, other.0, 0, 0]),
            Self::Image(set, relation) => (3, 0, [set.0, relation.0, 0, 0]),
            Self::Meets(from, relation, to) => (4, 0, [from.0, relation.0, to.0, 0]),
            Self::Either(one, other) => (5, 0, [one.0, other.0, 0, 0]),
            Self::Then(first, second) => (6, 0, [first.0, second.0, 0, 0]),
            Self::Reversed(relation) => (7, 0, [relation.0, 0, 0, 0]),
            Self::Saturate(moves, set, limit) => (8, moves.0, [set.0, limit.0, 0, 0]),
            Self::Fire(moves, [from, into], relation, limit) => {
                (9, moves.0, [from.0, into.0, relation.0, limit.0])
            }
        };
        let [high, low] = u16::to_be_bytes(moves).map(u32::from);
        (kind << 24 | a, high << 24 | b, low << 24 | c, d)
    }
}

impl LevelTables {
    fn new() -> Self {
        Self { full: Set::END, set_with: FxHashMap::default(), results: FxHashMap::default() }
    }
}

impl Set {
    pub(crate) const EMPTY: Self = Self(0);
    /// Below the lowest level: the row has been read to its end, and is a member.
    const END: Self = Self(1);

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl<'a> Forest<'a> {
    /// A forest for rows of this many bits.
    pub(crate) fn new(height: usize, budget: &'a Budget<'a>) -> Result<Self, Stopped> {
        let end = SetNode { level: Level(0), children: [Set::EMPTY; 2] };
        let mut forest = Self {
            budget,
            sets: vec![end; 2],
            relations: vec![RelationNode::END; 2],
            relation_with: FxHashMap::default(),
            tables: vec![LevelTables::new()],
            results: 0,
            moves_made: 0,
        };
        for level in 1..=height {
            let below = forest.all_rows();
            forest.tables.push(LevelTables::new());
            forest.tables[level].full = forest.node([below, below])?;
        }
        Ok(forest)
    }

    pub(crate) fn all_rows(&self) -> Set {
        self.tables[self.height()].full
    }

    fn height(&self) -> usize {
        self.tables.len() - 1
    }

    /// The set whose one row has a 1 wherever `is_one` says.
    pub(crate) fn only(&mut self, is_one: impl Fn(Level) -> bool) -> Result<Set, Stopped> {
        self.budget.spend(self.height() / 4)?;
        let mut set = Set::END;
        for level in 1..=self.height() as u32 {
            let mut children = [Set::EMPTY; 2];
            children[usize::from(is_one(Level(level)))] = set;
            set = self.node(children)?;
        }
        Ok(set)
    }

    pub(crate) fn contains(&self, mut set: Set, is_one: impl Fn(Level) -> bool) -> bool {
        while set > Set::END {
            let SetNode { level, children } = self.sets[set.0 as usize];
            set = children[usize::from(is_one(level))];
        }
        set == Set::END
    }

    /// How many nodes have been made on each level, which shows where the work went.
    pub(crate) fn widths(&self) -> Vec<usize> {
        self.tables.iter().map(|tables| tables.set_with.len()).collect()
    }

    pub(crate) fn union(&mut self, one: Set, other: Set) -> Result<Set, Stopped> {
        if one == other || other.is_empty() {
            return Ok(one);
        }
        if one.is_empty() {
            return Ok(other);
        }
        self.child_by_child(
            Operation::Union(one.min(other), one.max(other)),
            one,
            other,
            Self::union,
        )
    }

    pub(crate) fn intersection(&mut self, one: Set, other: Set) -> Result<Set, Stopped> {
        if one == other || one.is_empty() || self.is_full(other) {
            return Ok(one);
        }
        if other.is_empty() {
            return Ok(other);
        }
        let operation = Operation::Intersection(one.min(other), one.max(other));
        self.child_by_child(operation, one, other, Self::intersection)
    }

    pub(crate) fn difference(&mut self, one: Set, other: Set) -> Result<Set, Stopped> {
        if one == other {
            return Ok(Set::EMPTY);
        }
        if one.is_empty() || other.is_empty() {
            return Ok(one);
        }
        self.child_by_child(Operation::Difference(one, other), one, other, Self::difference)
    }

    fn child_by_child(
        &mut self,
        operation: Operation,
        one: Set,
        other: Set,
        on_children: impl Fn(&mut Self, Set, Set) -> Result<Set, Stopped>,
    ) -> Result<Set, Stopped> {
        self.set_for(self.level(one), operation, |forest| {
            let ones = forest.children(one);
            let others = forest.children(other);
            let low = on_children(forest, ones[0], others[0])?;
            let high = on_children(forest, ones[1], others[1])?;
            forest.node([low, high])
        })
    }

    fn is_full(&self, set: Set) -> bool {
        set == self.tables[self.level(set).index()].full
    }

    fn level(&self, set: Set) -> Level {
        self.sets[set.0 as usize].level
    }

    fn children(&self, set: Set) -> [Set; 2] {
        self.sets[set.0 as usize].children
    }

    /// The one node that has these children.
    fn node(&mut self, children: [Set; 2]) -> Result<Set, Stopped> {
        let child = children[0].max(children[1]);
        if child.is_empty() {
            return Ok(Set::EMPTY);
        }
        let fresh = Set(self.sets.len() as u32);
        let level = Level(self.level(child).0 + 1);
        let set = *self.tables[level.index()].set_with.entry(children).or_insert(fresh);
        if set == fresh {
            self.sets.push(SetNode { level, children });
            self.check_size()?;
        }
        Ok(set)
    }

    /// A relation's node takes about three times the memory of a set's.
    fn check_size(&self) -> Result<(), Stopped> {
        if self.sets.len() + 3 * self.relations.len() > MOST_NODES {
            return Err(Stopped::OverBudget);
        }
        Ok(())
    }

    #[inline]
    fn set_for(
        &mut self,
        level: Level,
        operation: Operation,
        work: impl FnOnce(&mut Self) -> Result<Set, Stopped>,
    ) -> Result<Set, Stopped> {
        Ok(Set(self.result_of(level, operation, |forest| Ok(work(forest)?.0))?))
    }

    /// Looks an operation up, or else does the work and keeps its result. `level` is that of its
    /// operands.
    #[inline]
    fn result_of(
        &mut self,
        level: Level,
        operation: Operation,
        work: impl FnOnce(&mut Self) -> Result<u32, Stopped>,
    ) -> Result<u32, Stopped> {
        let key = operation.key();
        if let Some(result) = self.tables[level.index()].results.get(&key) {
            return Ok(*result);
        }
        self.budget.spend(1)?;
        let result = work(self)?;
        if self.results == MOST_RESULTS {
            for tables in &mut self.tables {
                tables.results = FxHashMap::default();
            }
            self.results = 0;
        }
        self.results += 1;
        self.tables[level.index()].results.insert(key, result);
        Ok(result)
    }
}

//! Saturation (Ciardo, Lüttgen and Siminiceanu, 2001): all the rows that some moves lead to.
//!
//! A move belongs to the top level that it touches. A node is *saturated* when the moves of its
//! level, and of all those below, add no row to it. Nodes are saturated from the bottom up, so the
//! work on a lower part of the rows is done once, whatever stands above it.

use super::relation::CASES;
use super::{Forest, Level, Operation, Relation, Set};
use crate::travel::play::budget::Stopped;

/// Some relations that may be applied any number of times, in any order.
pub(crate) struct Moves {
    id: MovesId,
    /// For each level, all the moves that belong to it as one relation.
    by_level: Vec<Relation>,
}

/// Tells the results for one set of moves from those for another.
#[derive(Clone, Copy)]
pub(super) struct MovesId(pub u16);

impl Forest<'_> {
    pub(crate) fn moves(&mut self, relations: &[Relation]) -> Result<Moves, Stopped> {
        let mut by_level = vec![Relation::NEVER; self.height() + 1];
        for &relation in relations {
            let all = &mut by_level[self.top(relation).index()];
            *all = self.either(*all, relation)?;
        }
        self.moves_with(by_level)
    }

    fn moves_with(&mut self, by_level: Vec<Relation>) -> Result<Moves, Stopped> {
        self.moves_made = self.moves_made.checked_add(1).ok_or(Stopped::OverBudget)?;
        Ok(Moves { id: MovesId(self.moves_made), by_level })
    }

    /// The same moves, each made backwards.
    pub(crate) fn backwards(&mut self, moves: &Moves) -> Result<Moves, Stopped> {
        let mut by_level = Vec::with_capacity(moves.by_level.len());
        for &relation in &moves.by_level {
            by_level.push(self.reversed(relation)?);
        }
        self.moves_with(by_level)
    }

    /// The rows of a set, and all that the moves make of them.
    pub(crate) fn saturated(&mut self, set: Set, moves: &Moves) -> Result<Set, Stopped> {
        self.saturate(set, moves, self.all_rows())
    }

    /// The same, but only the rows of `limit` (Zhao and Ciardo, 2009). No move may lead into the
    /// limit from outside it. That holds for backward moves, if the limit is saturated with the
    /// forward ones.
    pub(crate) fn saturated_within(
        &mut self,
        set: Set,
        moves: &Moves,
        limit: Set,
    ) -> Result<Set, Stopped> {
        let set = self.intersection(set, limit)?;
        self.saturate(set, moves, limit)
    }

    fn saturate(&mut self, set: Set, moves: &Moves, limit: Set) -> Result<Set, Stopped> {
        if set.is_empty() || set == limit {
            return Ok(set);
        }
        let level = self.level(set);
        self.set_for(level, Operation::Saturate(moves.id, set, limit), |forest| {
            let limits = forest.children(limit);
            let mut children = forest.children(set);
            for value in 0..2 {
                children[value] = forest.saturate(children[value], moves, limits[value])?;
            }
            forest.finish(level, children, [Set::EMPTY; 2], moves, limits)
        })
    }

    /// Adds the image of `from` to `into`, and saturates the result. Both are saturated already, so
    /// the work stops wherever the image brings nothing new.
    fn fire(
        &mut self,
        [from, into]: [Set; 2],
        relation: Relation,
        moves: &Moves,
        limit: Set,
    ) -> Result<Set, Stopped> {
        if from.is_empty() || relation == Relation::NEVER || into == limit {
            return Ok(into);
        }
        if relation == Relation::SAME {
            let image = self.intersection(from, limit)?;
            return self.union(into, image);
        }

        let level = self.level(from);
        self.set_for(level, Operation::Fire(moves.id, [from, into], relation, limit), |forest| {
            let cases = forest.cases(relation, level);
            let sources = forest.children(from);
            let limits = forest.children(limit);
            let old = forest.children(into);
            let mut children = old;
            for (before, after) in CASES {
                let sets = [sources[before], children[after]];
                children[after] = forest.fire(sets, cases[before][after], moves, limits[after])?;
            }
            if children == old {
                Ok(into)
            } else {
                forest.finish(level, children, old, moves, limits)
            }
        })
    }

    /// Makes a node of saturated children, firing the moves of its level until they add nothing.
    /// They have been fired already on the `old` children.
    fn finish(
        &mut self,
        level: Level,
        mut children: [Set; 2],
        mut old: [Set; 2],
        moves: &Moves,
        limits: [Set; 2],
    ) -> Result<Set, Stopped> {
        let cases = self.cases(moves.by_level[level.index()], level);
        while let Some(before) = (0..2).find(|value| children[*value] != old[*value]) {
            old[before] = children[before];
            for after in 0..2 {
                let sets = [children[before], children[after]];
                children[after] = self.fire(sets, cases[before][after], moves, limits[after])?;
            }
        }
        self.node(children)
    }
}

//! States of play as the rows of a diagram, and transitions as relations between them.
//!
//! The party is a token. The level of its region has a 1, and those of the other regions a 0. So a
//! step changes just two levels, besides the bits that it uses.

use rustc_hash::FxHashMap;

use super::levels::{LevelFact, Levels};
use crate::sheet::ThingKey;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::diagram::{Forest, Relation, Set};
use crate::travel::play::model::{PlayState, Prepared, Transition};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, BitChange, Cond, Op};

pub(super) struct Space<'a> {
    pub forest: Forest<'a>,
    pub levels: &'a Levels,
    sheet: &'a Prepared<'a>,
    tests: FxHashMap<Cond, Relation>,
}

impl<'a> Space<'a> {
    pub(super) fn new(
        sheet: &'a Prepared<'a>,
        levels: &'a Levels,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let forest = Forest::new(levels.height(), budget)?;
        Ok(Self { forest, levels, sheet, tests: FxHashMap::default() })
    }

    pub(super) fn only(&mut self, state: &PlayState) -> Result<Set, Stopped> {
        self.forest.only(|level| self.levels.is_one(state, level))
    }

    /// The state must be within the bound.
    pub(super) fn contains(&self, set: Set, state: &PlayState) -> bool {
        self.forest.contains(set, |level| self.levels.is_one(state, level))
    }

    /// A state of the set whose bits are worth most, unless the set is empty.
    pub(super) fn best(&mut self, set: Set, worth: &[i64]) -> Result<Option<PlayState>, Stopped> {
        let row = self.forest.best_row(set, worth)?;
        Ok(row.map(|row| self.levels.state(&row, &self.sheet.model.start)))
    }

    /// The states of `from` that a relation leads into `to`.
    pub(super) fn leading(
        &mut self,
        from: Set,
        relation: Relation,
        to: Set,
    ) -> Result<Set, Stopped> {
        let back = self.forest.reversed(relation)?;
        let before = self.forest.image(to, back)?;
        self.forest.intersection(from, before)
    }

    /// Makes a transition, with these ops in place of its own.
    pub(super) fn transition(&mut self, it: &Transition, ops: &[Op]) -> Result<Relation, Stopped> {
        let ends =
            [it.from, it.to].map(|region| self.levels.of(LevelFact::In(self.levels.home(region))));
        let [Some(from), Some(to)] = ends else { return Ok(Relation::NEVER) };
        let leave = self.forest.change(from, |is_here| is_here.then_some(false))?;
        let arrive = self.forest.change(to, |is_here| (!is_here).then_some(true))?;
        let step = self.forest.then(leave, arrive)?;
        let is_there = self.standing_in(it.from)?;
        let step = self.forest.then(is_there, step)?;
        let ops = self.ops(ops)?;
        self.forest.then(step, ops)
    }

    /// The same relation, which now also records that these doors have been entered.
    pub(super) fn entering(
        &mut self,
        mut relation: Relation,
        doors: &[ThingKey],
    ) -> Result<Relation, Stopped> {
        for level in doors.iter().filter_map(|door| self.levels.of(LevelFact::Entered(*door))) {
            let record = self.forest.change(level, |_| Some(true))?;
            relation = self.forest.then(relation, record)?;
        }
        Ok(relation)
    }

    /// Lets through the states of the plays that have entered none of these doors.
    pub(super) fn avoiding(&mut self, doors: &[ThingKey]) -> Result<Relation, Stopped> {
        self.for_doors(doors, |has_entered| (!has_entered).then_some(false))
    }

    /// The same states, with no record of these doors.
    pub(super) fn forgetting(&mut self, set: Set, doors: &[ThingKey]) -> Result<Set, Stopped> {
        let forget = self.for_doors(doors, |_| Some(false))?;
        self.forest.image(set, forget)
    }

    fn for_doors(
        &mut self,
        doors: &[ThingKey],
        after: fn(bool) -> Option<bool>,
    ) -> Result<Relation, Stopped> {
        let mut parts = Vec::new();
        for level in doors.iter().filter_map(|door| self.levels.of(LevelFact::Entered(*door))) {
            parts.push(self.forest.change(level, after)?);
        }
        self.all_of(parts)
    }

    /// Lets through the states with the party in a region.
    pub(super) fn standing_in(&mut self, region: Region) -> Result<Relation, Stopped> {
        let home = self.levels.home(region);
        let Some(level) = self.levels.of(LevelFact::In(home)) else { return Ok(Relation::NEVER) };
        let is_at_home = self.forest.test(level, true)?;
        let can_get_there = self.test(&self.levels.condition(region))?;
        self.forest.then(is_at_home, can_get_there)
    }

    /// Those of the states that have the party on a goal.
    pub(super) fn on_a_goal(&mut self, set: Set) -> Result<Set, Stopped> {
        let mut parts = Vec::new();
        for goal in self.sheet.model.goals() {
            parts.push(self.standing_in(goal)?);
        }
        let on_a_goal = self.any_of(parts)?;
        self.forest.image(set, on_a_goal)
    }

    /// Lets through what a relation does while it sets a bit that was clear.
    pub(super) fn setting(&mut self, relation: Relation, bit: Bit) -> Result<Relation, Stopped> {
        let was_clear = self.test(&bit.is_clear())?;
        let is_set = self.test(&bit.is_set())?;
        let relation = self.forest.then(was_clear, relation)?;
        self.forest.then(relation, is_set)
    }

    pub(super) fn ops(&mut self, ops: &[Op]) -> Result<Relation, Stopped> {
        let mut all = Relation::SAME;
        for op in ops {
            let mut relation = self.test(op.cond())?;
            let outcomes = match op {
                Op::Require(_) => None,
                Op::When(_, changes) => Some([self.changes(changes)?, Relation::SAME]),
                Op::Choose(_, fork) => Some([self.ops(&fork.then)?, self.ops(&fork.otherwise)?]),
            };
            if let Some([then, otherwise]) = outcomes {
                let fails = self.test(&op.cond().negated())?;
                let then = self.forest.then(relation, then)?;
                let otherwise = self.forest.then(fails, otherwise)?;
                relation = self.forest.either(then, otherwise)?;
            }
            all = self.forest.then(all, relation)?;
        }
        Ok(all)
    }

    fn changes(&mut self, changes: &[BitChange]) -> Result<Relation, Stopped> {
        let mut parts = Vec::new();
        for &change in changes {
            let Some(level) = self.levels.of(LevelFact::Set(change.bit())) else { continue };
            parts.push(self.forest.change(level, |before| match change {
                BitChange::Set(_, value) => Some(value),
                BitChange::Flip(_) => Some(!before),
            })?);
        }
        self.all_of(parts)
    }

    /// Lets through the states in which a condition holds.
    pub(super) fn test(&mut self, cond: &Cond) -> Result<Relation, Stopped> {
        let when = |holds| Ok(if holds { Relation::SAME } else { Relation::NEVER });
        match cond {
            Cond::Always(holds) => when(*holds),
            Cond::Is(bit, value) => match self.levels.of(LevelFact::Set(*bit)) {
                Some(level) => self.forest.test(level, *value),
                None => when(self.sheet.model.start.settings.get(*bit) == *value),
            },
            Cond::Carries(spare) => self.test(&spare.counted),
            Cond::AtLeast(count, parts) => {
                if !self.tests.contains_key(cond) {
                    let test = self.at_least(*count, parts)?;
                    self.tests.insert(cond.clone(), test);
                }
                Ok(self.tests[cond])
            }
        }
    }

    fn at_least(&mut self, count: usize, parts: &[Cond]) -> Result<Relation, Stopped> {
        let mut tests = Vec::new();
        for part in parts {
            tests.push(self.test(part)?);
        }
        tests.sort_by_key(|test| self.forest.top(*test));
        // For each number, the test that so many of the parts so far hold.
        let mut holding = vec![Relation::NEVER; count + 1];
        holding[0] = Relation::SAME;
        for (done, &test) in tests.iter().enumerate() {
            let still_to_come = tests.len() - done - 1;
            let least_of_use = count.saturating_sub(still_to_come).max(1);
            for number in (least_of_use..=count.min(done + 1)).rev() {
                let with_this = self.forest.then(test, holding[number - 1])?;
                holding[number] = self.forest.either(with_this, holding[number])?;
            }
        }
        Ok(holding[count])
    }

    /// Does each in turn. Each must touch one level, and those on a level keep their order.
    fn all_of(&mut self, mut parts: Vec<Relation>) -> Result<Relation, Stopped> {
        // From the bottom up, each part adds a node above the rest and nothing is built twice.
        parts.sort_by_key(|part| self.forest.top(*part));
        parts.into_iter().try_fold(Relation::SAME, |all, part| self.forest.then(all, part))
    }

    pub(super) fn any_of(&mut self, mut parts: Vec<Relation>) -> Result<Relation, Stopped> {
        parts.sort_by_key(|part| self.forest.top(*part));
        parts.into_iter().try_fold(Relation::NEVER, |any, part| self.forest.either(any, part))
    }
}

//! A quick bound on all plays: what could be done if each bit kept every value that it has ever
//! had.

use fixedbitset::FixedBitSet;

use super::{Model, PlayState, Transition, TransitionId};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::rules::{Bit, BitChange, Cond, Op};

/// Whatever it leaves out, no play does.
#[derive(Clone)]
pub(crate) struct Bound {
    pub regions: FixedBitSet,
    pub transitions: FixedBitSet,
    /// The transition that first led into each region, in the order that they were found.
    pub ways_in: Vec<TransitionId>,
    /// The bits that may be clear, and those that may be set.
    values: [FixedBitSet; 2],
    /// The transitions from those regions that could do more if the bits had more values.
    waiting: Vec<TransitionId>,
}

impl Bound {
    pub(crate) fn from(model: &Model, state: &PlayState, budget: &Budget) -> Result<Self, Stopped> {
        let mut values = [state.settings.0.clone(), state.settings.0.clone()];
        values[0].toggle_range(..);
        let mut bound = Self {
            regions: FixedBitSet::with_capacity(model.regions()),
            transitions: FixedBitSet::with_capacity(model.transitions.len()),
            ways_in: Vec::new(),
            values,
            waiting: model.leaving(state.region).map(|(id, _)| id).collect(),
        };
        bound.regions.insert(state.region.index());
        bound.grow(model, budget)?;
        Ok(bound)
    }

    /// Tries the waiting transitions until none does anything new.
    pub(crate) fn grow(&mut self, model: &Model, budget: &Budget) -> Result<(), Stopped> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let mut again = Vec::new();
            let mut next = 0;
            while let Some(&id) = self.waiting.get(next) {
                let transition = &model.transitions[id];
                budget.spend(transition.cost)?;
                next += 1;
                if !self.may_do_all_of(&transition.ops) {
                    again.push(id);
                }
                has_grown |= self.try_transition(model, id);
            }
            self.waiting = again;
        }
        Ok(())
    }

    /// Makes a transition if it may be allowed. Returns whether that gave a bit a new value.
    pub(crate) fn try_transition(&mut self, model: &Model, id: TransitionId) -> bool {
        let transition = &model.transitions[id];
        let mut has_grown = false;
        for op in &transition.ops {
            if matches!(op, Op::Require(cond) if !self.may_hold(cond)) {
                return has_grown;
            }
            has_grown |= self.try_op(op);
        }
        self.transitions.insert(id);
        if !self.regions.put(transition.to.index()) {
            self.ways_in.push(id);
            self.waiting.extend(model.leaving(transition.to).map(|(id, _)| id));
        }
        has_grown
    }

    /// Returns whether it gave a bit a new value.
    fn try_op(&mut self, op: &Op) -> bool {
        let mut has_grown = false;
        match op {
            Op::When(cond, changes) if self.may_hold(cond) => {
                for change in changes {
                    has_grown |= self.add_values(*change);
                }
            }
            Op::Choose(cond, fork) => {
                for (holds, may_be_so) in
                    [(true, self.may_hold(cond)), (false, self.may_fail(cond))]
                {
                    for op in fork.ops(holds).iter().filter(|_| may_be_so) {
                        has_grown |= self.try_op(op);
                    }
                }
            }
            Op::Require(_) | Op::When(..) => {}
        }
        has_grown
    }

    fn may_do_all_of(&self, ops: &[Op]) -> bool {
        ops.iter().all(|op| match op {
            Op::Choose(cond, fork) => {
                self.may_hold(cond)
                    && self.may_fail(cond)
                    && self.may_do_all_of(&fork.then)
                    && self.may_do_all_of(&fork.otherwise)
            }
            Op::Require(cond) | Op::When(cond, _) => self.may_hold(cond),
        })
    }

    fn may_fail(&self, cond: &Cond) -> bool {
        !cond.holds(&|bit, value| !self.values[usize::from(!value)][bit.index()])
    }

    fn add_values(&mut self, change: BitChange) -> bool {
        let mut is_new = false;
        for value in [false, true] {
            if change != BitChange::Set(change.bit(), !value) {
                is_new |= !self.values[usize::from(value)].put(change.bit().index());
            }
        }
        is_new
    }

    pub(crate) fn may_hold(&self, cond: &Cond) -> bool {
        cond.holds(&|bit, value| self.values[usize::from(value)][bit.index()])
    }

    /// Whether a bit may be set in one state and clear in another.
    pub(crate) fn may_change(&self, bit: Bit) -> bool {
        self.values.iter().all(|possible| possible[bit.index()])
    }

    /// The transitions that some play may make.
    pub(crate) fn made<'a>(
        &self,
        model: &'a Model,
    ) -> impl Iterator<Item = (TransitionId, &'a Transition)> {
        self.transitions.ones().map(|id| (id, &model.transitions[id]))
    }
}

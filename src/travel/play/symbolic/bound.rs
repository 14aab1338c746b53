//! A quick bound on all plays: what could be done if each bit kept every value that it has ever
//! had.

use fixedbitset::FixedBitSet;

use super::model::{Model, PlayState, TransitionId};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::rules::{BitChange, Cond, Op};

/// Whatever it leaves out, no play does.
pub(crate) struct Bound {
    pub regions: FixedBitSet,
    pub transitions: FixedBitSet,
    /// The bits that may be clear, and those that may be set.
    values: [FixedBitSet; 2],
}

impl Bound {
    pub(crate) fn from(model: &Model, state: &PlayState, budget: &Budget) -> Result<Self, Stopped> {
        let mut values = [state.settings.0.clone(), state.settings.0.clone()];
        values[0].toggle_range(..);
        let transitions = FixedBitSet::with_capacity(model.transitions.len());
        let mut bound =
            Self { regions: FixedBitSet::with_capacity(model.regions()), transitions, values };
        bound.regions.insert(state.region.index());
        let mut waiting: Vec<TransitionId> =
            model.leaving(state.region).map(|(id, _)| id).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let (mut again, mut next) = (Vec::new(), 0);
            while let Some(&id) = waiting.get(next) {
                let transition = &model.transitions[id];
                budget.spend(transition.cost)?;
                next += 1;
                let is_used_up = transition.ops.iter().all(|op| bound.may_hold(op.cond()));
                let is_allowed = bound.apply(&transition.ops, &mut has_grown);
                if is_allowed
                    && !bound.transitions.put(id)
                    && !bound.regions.put(transition.to.index())
                {
                    waiting.extend(model.leaving(transition.to).map(|(id, _)| id));
                }
                if !is_used_up {
                    again.push(id);
                }
            }
            waiting = again;
        }
        Ok(bound)
    }

    pub(crate) fn may_hold(&self, cond: &Cond) -> bool {
        cond.holds(&|bit, value| self.values[usize::from(value)][bit.index()])
    }

    /// Returns whether the move may be allowed.
    fn apply(&mut self, ops: &[Op], has_grown: &mut bool) -> bool {
        for op in ops {
            match (op, self.may_hold(op.cond())) {
                (Op::Require(_), false) => return false,
                (Op::When(_, changes), true) => {
                    for (change, value) in
                        changes.iter().flat_map(|change| [(*change, false), (*change, true)])
                    {
                        if change != BitChange::Set(change.bit(), !value) {
                            *has_grown |=
                                !self.values[usize::from(value)].put(change.bit().index());
                        }
                    }
                }
                _ => {}
            }
        }
        true
    }
}

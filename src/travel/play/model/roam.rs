//! Following a model one state at a time: where the party can roam without changing anything, and
//! what it can change.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;

use super::{Model, PlayState, TransitionId};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{BitSettings, Op};

/// The settings after some ops, borrowed if no bit was touched. `None` if they refuse the move.
pub(crate) fn run<'a>(ops: &[Op], settings: &'a BitSettings) -> Option<Cow<'a, BitSettings>> {
    let mut now = Cow::Borrowed(settings);
    run_on(ops, &mut now)?;
    Some(now)
}

fn run_on(ops: &[Op], now: &mut Cow<BitSettings>) -> Option<()> {
    for op in ops {
        match (op, now.holds(op.cond())) {
            (Op::Require(_), false) => return None,
            (Op::When(_, changes), true) => {
                for change in changes {
                    if now.is_changed_by(*change) {
                        now.to_mut().change(*change);
                    }
                }
            }
            (Op::Choose(_, fork), holds) => run_on(fork.ops(holds), now)?,
            _ => {}
        }
    }
    Some(())
}

/// All that lies open from one state while nothing changes.
pub(crate) struct Roam {
    pub regions: FixedBitSet,
    /// Those regions, nearest first, each with the transition into it and the index of the one
    /// before.
    pub order: Vec<(Region, Option<(TransitionId, usize)>)>,
    /// The transitions from those regions that do change something.
    pub deeds: Vec<TransitionId>,
}

impl Roam {
    /// Stops early on coming to `goal`.
    pub(crate) fn from(
        model: &Model,
        state: &PlayState,
        goal: Option<Region>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let mut regions = FixedBitSet::with_capacity(model.regions());
        regions.insert(state.region.index());
        let (mut order, mut deeds, mut cost) =
            (vec![(state.region, None)], Vec::new(), model.regions() / 256);
        let mut next = 0;
        while let Some(&(region, _)) =
            order.get(next).filter(|_| goal.is_none_or(|goal| !regions[goal.index()]))
        {
            for (id, transition) in model.leaving(region) {
                let after = run(&transition.ops, &state.settings);
                // A door that is open already is passed without counting keys.
                cost += 1 + if matches!(after, Some(Cow::Borrowed(_))) {
                    transition.ops.len()
                } else {
                    transition.cost / 4
                };
                match after {
                    Some(Cow::Owned(after)) if after != state.settings => deeds.push(id),
                    Some(_) if !regions.put(transition.to.index()) => {
                        order.push((transition.to, Some((id, next))))
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        budget.spend(cost)?;
        Ok(Self { regions, order, deeds })
    }

    /// The transitions that lead to a region, if it lies open.
    pub(crate) fn way_to(&self, region: Region) -> Option<Vec<TransitionId>> {
        let (mut way, mut came) =
            (Vec::new(), self.order.iter().rfind(|(found, _)| *found == region)?.1);
        while let Some((id, before)) = came {
            way.push(id);
            came = self.order[before].1;
        }
        way.reverse();
        Some(way)
    }
}

impl Model {
    /// Where a play from the start ends.
    pub(crate) fn state_after(&self, play: &[TransitionId]) -> PlayState {
        let mut state = self.start.clone();
        for &id in play {
            let transition = &self.transitions[id];
            let after = run(&transition.ops, &state.settings).expect("the play is from this model");
            if let Cow::Owned(settings) = after {
                state.settings = settings;
            }
            state.region = transition.to;
        }
        state
    }
}

impl PlayState {
    /// The state after a transition, wherever the party was before it.
    pub(crate) fn after(&self, model: &Model, id: TransitionId) -> Option<Self> {
        let transition = &model.transitions[id];
        Some(Self {
            region: transition.to,
            settings: run(&transition.ops, &self.settings)?.into_owned(),
        })
    }
}

//! What a trap comes to: where the party ends up, and what it lacks there.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use crate::sheet::ThingKey;
use crate::travel::adjacency::Adjacency;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::drift::{Component, Drift};
use crate::travel::play::model::{Bound, PlayState, Prepared};
use crate::travel::play::regions::Region;

/// How things stand with a party that has lost.
pub(crate) struct Plight {
    place: Vec<Component>,
    /// `None` where the bound cannot tell, as when the party has one key for two locks.
    pub lack: Option<Lack>,
    /// The bits that decide whether the barred ways are open.
    pub deciding_bits: FixedBitSet,
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Lack {
    /// The regions on the way to a goal that the party comes up to, and cannot enter.
    barred: BTreeSet<Region>,
    /// The triggers that their doors wait for, and that it cannot fire.
    triggers: BTreeSet<ThingKey>,
}

impl Lack {
    /// Whether no way leads to a goal, whatever the gates do.
    pub(crate) fn is_dead_end(&self) -> bool {
        self.barred.is_empty()
    }
}

impl Plight {
    pub(crate) fn of(sheet: &Prepared, lost: &PlayState, budget: &Budget) -> Result<Self, Stopped> {
        let Prepared { plan, machine, regions, model, .. } = *sheet;
        budget.spend(4 * (model.transitions.len() + model.regions()))?;
        let bound = Bound::from(model, lost, budget)?;
        let made = bound.transitions.ones().map(|id| &model.transitions[id]);
        let drift = Drift::from(lost.region, &made.map(|it| (it.from, it.to)).collect::<Vec<_>>());
        let mut deciding_bits = FixedBitSet::new();
        if !bound.regions.is_disjoint(&model.goals) {
            return Ok(Self { place: vec![drift.landing], lack: None, deciding_bits });
        }

        // A door that only a timer holds is a way too, although only a racing party goes through it.
        let resting = |region| regions.resting(region);
        let mut near = FixedBitSet::with_capacity(model.regions());
        near.extend(bound.regions.ones().map(|index| resting(Region(index as u32)).index()));
        let onward = leading_to_a_goal(sheet, &near);
        let mut lack = Lack::default();
        for way in model
            .transitions
            .iter()
            .filter(|it| near[resting(it.from).index()] && onward[resting(it.to).index()])
        {
            lack.barred.insert(resting(way.to));
            for op in &way.ops {
                op.mark_bits(&mut deciding_bits);
            }
            let awaited =
                way.barriers.iter().flat_map(|key| plan.circuit().gate(*key).awaited()).copied();
            lack.triggers.extend(
                awaited
                    .filter(|it| machine.is_live(*it) && !bound.may_hold(&machine.has_fired(*it))),
            );
        }
        Ok(Self { place: drift.dead_ends, lack: Some(lack), deciding_bits })
    }

    /// A closet more or less makes no other place, so two places are the same if each part of one
    /// meets the other.
    pub(crate) fn is_in_the_same_place(&self, other: &Self) -> bool {
        let meet = |one: &Component, other: &Component| {
            one.iter().any(|region| other.binary_search(region).is_ok())
        };
        let covers = |one: &Self, other: &Self| {
            one.place.iter().all(|own| other.place.iter().any(|it| meet(own, it)))
        };
        covers(self, other) && covers(other, self)
    }
}

/// The regions from which, with every gate out of the way, a goal can be reached without entering
/// `avoided`.
fn leading_to_a_goal(sheet: &Prepared, avoided: &FixedBitSet) -> FixedBitSet {
    let Prepared { regions, model, .. } = *sheet;
    let backwards =
        model.transitions.iter().map(|it| (regions.resting(it.to), regions.resting(it.from)));
    let prior = Adjacency::new(model.regions(), backwards.collect());
    let mut leading = FixedBitSet::with_capacity(model.regions());
    let mut waiting: Vec<_> = model.goals().collect();
    while let Some(region) = waiting.pop() {
        if !avoided[region.index()] && !leading.put(region.index()) {
            waiting.extend(prior.from(region));
        }
    }
    leading
}

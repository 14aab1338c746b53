//! Looks for a win one state at a time. It proves little, but often finds a play where the exact
//! search is too large.
//!
//! It is a best-first width search (Lipovetzky and Geffner): states that show something new go
//! first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roam::Roam;
use super::{Model, PlayState, TransitionId};
use crate::travel::adjacency::Adjacency;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Region;
use crate::travel::play::solve::Win;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strategy {
    FewestDeeds,
    MostPromising,
}

/// A budget that is enough for most sheets, and short enough not to be noticed.
pub(crate) const QUICK: usize = 4_000_000;

struct Visit {
    state: PlayState,
    /// The deed that led here, and the visit before.
    came: Option<(TransitionId, usize)>,
    deeds: usize,
    /// Every region that has lain open on the way here.
    covered: FixedBitSet,
    /// How near to a goal any of those is.
    nearest: u32,
}

/// What has been seen among the states that have made the same progress.
#[derive(Default)]
struct Novelty {
    regions: FixedBitSet,
    /// The bits seen clear and those seen set: anywhere, and with the party in each region.
    values: FxHashMap<Option<Region>, [FixedBitSet; 2]>,
}

/// `None` if no play from that state wins.
pub(crate) fn find_win(
    model: &Model,
    from: &PlayState,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<Win>, Stopped> {
    budget.spend(4 * model.transitions.len())?;
    let distances = distances(model);
    // What a visit holds, in bytes, is charged to the budget, which so bounds the memory too.
    let upkeep = 160 + model.bits() / 2 + model.regions() / 8;
    let (mut visits, mut seen, mut queue) =
        (Vec::<Visit>::new(), FxHashSet::default(), BinaryHeap::new());
    let mut novelties = FxHashMap::<_, Novelty>::default();
    let mut fresh = vec![(from.clone(), None)];
    loop {
        for (state, came) in fresh.drain(..).filter(|(state, _)| seen.insert(state.clone())) {
            budget.spend(upkeep)?;
            let roam = Roam::from(model, &state, None, budget)?;
            let before = came.map(|(_, before): (_, usize)| &visits[before]);
            let nearest = roam.order.iter().filter_map(|(region, _)| distances[region.index()]);
            let Some(nearest) = nearest.min() else { continue };
            let visit = Visit {
                came,
                deeds: before.map_or(0, |before| before.deeds + 1),
                covered: before
                    .map_or_else(|| roam.regions.clone(), |before| &before.covered | &roam.regions),
                nearest: before.map_or(nearest, |before| before.nearest.min(nearest)),
                state,
            };
            if let Some((goal, _)) =
                roam.order.iter().find(|(region, _)| model.goals[region.index()])
            {
                let back = std::iter::successors(came, |(_, before)| visits[*before].came);
                let deeds: Vec<_> = back.map(|(deed, _)| deed).collect();
                return Ok(Some((deeds.into_iter().rev().collect(), *goal)));
            }
            let progress = (Reverse(visit.nearest), visit.covered.count_ones(..));
            let promise = (strategy == Strategy::MostPromising).then(|| {
                (novelties.entry(progress).or_default().of(&visit.state, &roam), progress)
            });
            queue.push((promise, Reverse(visit.deeds), Reverse(visits.len())));
            visits.push(visit);
        }
        let Some((.., Reverse(best))) = queue.pop() else { return Ok(None) };
        let state = &visits[best].state;
        let deeds = Roam::from(model, state, None, budget)?.deeds;
        budget.spend(deeds.len() * (4 + model.bits() / 64))?;
        fresh.extend(
            deeds
                .into_iter()
                .filter_map(|deed| Some((state.after(model, deed)?, Some((deed, best))))),
        );
    }
}

impl Novelty {
    /// Higher for a state that is newer: in where it can roam, in a bit's value, or in a bit's
    /// value in this region.
    fn of(&mut self, state: &PlayState, roam: &Roam) -> [bool; 3] {
        let roams_further = !roam.regions.is_subset(&self.regions);
        self.regions.union_with(&roam.regions);
        let mut values = [state.settings.0.clone(), state.settings.0.clone()];
        values[0].toggle_range(..);
        let [anywhere, here] = [None, Some(state.region)].map(|region| {
            let mut is_new = false;
            for (seen, now) in self.values.entry(region).or_default().iter_mut().zip(&values) {
                is_new |= !now.is_subset(seen);
                seen.union_with(now);
            }
            is_new
        });
        [roams_further, anywhere, here]
    }
}

/// How many transitions each region is from a goal, with every gate out of the way.
pub(crate) fn distances(model: &Model) -> Vec<Option<u32>> {
    let prior = Adjacency::new(
        model.regions(),
        model.transitions.iter().map(|it| (it.to, it.from)).collect(),
    );
    let mut distances = vec![None; model.regions()];
    let mut waiting: VecDeque<_> = model.goals().map(|goal| (goal, 0)).collect();
    while let Some((region, distance)) = waiting.pop_front() {
        if distances[region.index()].is_none() {
            distances[region.index()] = Some(distance);
            waiting.extend(prior.from(region).iter().map(|before| (*before, distance + 1)));
        }
    }
    distances
}

//! Makes a model's graph smaller, and orders its regions and its bits by where they are on the map.
//!
//! A region that is only passed through, such as a doorway or the square of a key, is taken out,
//! and each way in is joined to each way out. Fetching a key then becomes a loop on its room, which
//! a sweep finishes on the spot.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::bound::Bound;
use super::model::{Model, TransitionId};
use super::simplify::simplified;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, Op};

/// Transitions in a row.
pub(crate) struct Passage {
    pub from: Region,
    pub to: Region,
    pub ops: Vec<Op>,
    pub transitions: Vec<TransitionId>,
}

/// A passage by its place in [`Reduced::passages`].
pub(crate) type PassageId = usize;

pub(crate) struct Reduced {
    pub passages: Vec<Passage>,
    /// Those that join the regions which are left.
    pub live: Vec<PassageId>,
    /// For each region that was taken out, in that order: its ways in, and its ways out.
    pub removed: Vec<[Vec<PassageId>; 2]>,
    /// For each region that is left, its place in a sweep. A room shares that with its small dead
    /// ends.
    pub stations: Vec<usize>,
    /// Every bit, in the order that a sweep comes to where it is changed.
    pub bits: Vec<Bit>,
}

/// Longer passages would cost more to apply than they save.
const MOST_OPS: usize = 12;
const MOST_TRANSITIONS: usize = 200;
const MOST_PAIRS: usize = 36;
/// The largest dead end that shares its station with the room that it leads off.
const SMALL_BRANCH: usize = 3;

struct Reducer {
    passages: Vec<Passage>,
    /// For each region, the passages into it and those out of it.
    ways: Vec<[BTreeSet<PassageId>; 2]>,
    known: FxHashSet<(Region, Region, Vec<Op>)>,
}

impl Reduced {
    /// The start and the goals stay.
    pub(crate) fn new(model: &Model, bound: &Bound, budget: &Budget) -> Result<Self, Stopped> {
        let ways = vec![Default::default(); model.regions()];
        let mut reducer = Reducer { passages: Vec::new(), ways, known: FxHashSet::default() };
        for (id, it) in bound.transitions.ones().map(|id| (id, &model.transitions[id])) {
            let passage =
                Passage { from: it.from, to: it.to, ops: it.ops.clone(), transitions: vec![id] };
            if reducer.is_new(&passage) {
                reducer.add(passage);
            }
        }
        let mut stays = model.goals.clone();
        stays.insert(model.start.region.index());
        let (mut removed, mut has_shrunk) = (Vec::new(), true);
        while std::mem::take(&mut has_shrunk) {
            // Dead ends and doorways first: taking out a room joins all of its doors to each other.
            let mut regions: Vec<_> =
                bound.regions.difference(&stays).map(|region| Region(region as u32)).collect();
            regions.sort_by_key(|region| reducer.pairs(*region));
            for region in regions {
                if let Some(ways) = reducer.remove(region, budget)? {
                    removed.push(ways);
                    stays.insert(region.index());
                    has_shrunk = true;
                }
            }
        }
        let live = reducer.ways.iter().flat_map(|[_, out]| out).copied().collect();
        let (order, stations) = reducer.sweep_order(model.start.region);
        let bits = reducer.bit_order(&order, model.bits());
        Ok(Self { passages: reducer.passages, live, removed, stations, bits })
    }
}

impl Reducer {
    fn is_new(&self, passage: &Passage) -> bool {
        let is_idle =
            passage.from == passage.to && passage.ops.iter().all(|op| op.changes().is_empty());
        !is_idle && !self.known.contains(&(passage.from, passage.to, passage.ops.clone()))
    }

    fn add(&mut self, passage: Passage) {
        if self.known.insert((passage.from, passage.to, passage.ops.clone())) {
            self.ways[passage.to.index()][0].insert(self.passages.len());
            self.ways[passage.from.index()][1].insert(self.passages.len());
            self.passages.push(passage);
        }
    }

    fn pairs(&self, region: Region) -> usize {
        self.ways[region.index()].iter().map(BTreeSet::len).product()
    }

    /// Takes a region out unless that would add passages. Returns its ways in and out.
    fn remove(
        &mut self,
        region: Region,
        budget: &Budget,
    ) -> Result<Option<[Vec<PassageId>; 2]>, Stopped> {
        let [ways_in, ways_out] = &self.ways[region.index()];
        budget.spend(1)?;
        if self.pairs(region) > MOST_PAIRS || !ways_in.is_disjoint(ways_out) {
            return Ok(None);
        }
        let mut joined = Vec::new();
        for (first, second) in
            ways_in.iter().flat_map(|first| ways_out.iter().map(move |second| (first, second)))
        {
            let (first, second) = (&self.passages[*first], &self.passages[*second]);
            budget.spend(
                16 + 4 * first
                    .ops
                    .iter()
                    .chain(&second.ops)
                    .map(|op| op.cond().size())
                    .sum::<usize>(),
            )?;
            let Some(ops) = simplified(first.ops.iter().chain(&second.ops)) else { continue };
            let transitions = [first.transitions.as_slice(), &second.transitions].concat();
            let passage = Passage { from: first.from, to: second.to, ops, transitions };
            joined.extend(self.is_new(&passage).then_some(passage));
        }
        let is_long = |passage: &Passage| {
            passage.ops.len() > MOST_OPS || passage.transitions.len() > MOST_TRANSITIONS
        };
        if joined.len() > ways_in.len() + ways_out.len() || joined.iter().any(is_long) {
            return Ok(None);
        }
        let ways = std::mem::take(&mut self.ways[region.index()]).map(Vec::from_iter);
        for id in ways.iter().flatten() {
            self.ways[self.passages[*id].to.index()][0].remove(id);
            self.ways[self.passages[*id].from.index()][1].remove(id);
        }
        for passage in joined {
            self.add(passage);
        }
        Ok(Some(ways))
    }

    /// Walks the tree of shortest ways from the start, smaller branches first. Returns that order,
    /// and the stations.
    fn sweep_order(&self, start: Region) -> (Vec<Region>, Vec<usize>) {
        let (mut children, mut sizes) =
            (vec![Vec::new(); self.ways.len()], vec![1; self.ways.len()]);
        let (mut nearest_first, mut seen) =
            (vec![start], FixedBitSet::with_capacity(self.ways.len()));
        seen.insert(start.index());
        let mut next = 0;
        while let Some(&region) = nearest_first.get(next) {
            let neighbours = self.ways[region.index()][1].iter().map(|id| self.passages[*id].to);
            children[region.index()] = neighbours.filter(|to| !seen.put(to.index())).collect();
            nearest_first.extend(&children[region.index()]);
            next += 1;
        }
        for region in nearest_first.iter().rev() {
            sizes[region.index()] +=
                children[region.index()].iter().map(|child| sizes[child.index()]).sum::<usize>();
            children[region.index()].sort_by_key(|child| sizes[child.index()]);
        }
        let (mut order, mut stations, mut station) = (Vec::new(), vec![0; self.ways.len()], 0);
        let mut waiting = vec![start];
        while let Some(region) = waiting.pop() {
            station += usize::from(region != start && sizes[region.index()] > SMALL_BRANCH);
            stations[region.index()] = station;
            order.push(region);
            waiting.extend(children[region.index()].iter().rev());
        }
        (order, stations)
    }

    fn bit_order(&self, regions: &[Region], count: usize) -> Vec<Bit> {
        let mut rank = vec![usize::MAX; self.ways.len()];
        for (place, region) in regions.iter().enumerate() {
            rank[region.index()] = place;
        }
        let mut live: Vec<_> =
            self.ways.iter().flat_map(|[_, out]| out).map(|id| &self.passages[*id]).collect();
        live.sort_by_key(|it| (rank[it.from.index()].max(rank[it.to.index()]), it.from == it.to));
        let changed = live
            .iter()
            .flat_map(|passage| &passage.ops)
            .flat_map(Op::changes)
            .map(|change| change.bit());
        let mut seen = FixedBitSet::with_capacity(count);
        changed.chain((0..count as u32).map(Bit)).filter(|bit| !seen.put(bit.index())).collect()
    }
}

//! Floods the graph from one region, firing triggers and waking the barriers that wait on them.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::graph::{Features, Fired, Graph, Region};

/// When `is_optimistic`, every trigger that is met fires; otherwise only those with a way back. It
/// stops early at a region that `ends_at` picks.
pub(crate) fn spread(
    graph: &Graph,
    from: Region,
    fired: Fired,
    limits: &Limits,
    is_optimistic: bool,
    ends_at: impl Fn(Region) -> bool,
) -> Flooded {
    let mut flood = Flood {
        graph,
        limits,
        is_optimistic,
        spread: Flooded {
            from,
            fired,
            fired_in: Vec::new(),
            stood: graph.no_regions(),
            order: Vec::with_capacity(graph.len().min(1024)),
            relevant: graph.no_triggers(),
            returning: graph.no_regions(),
            frontier: Vec::new(),
        },
        met: graph.no_regions(),
        passable: graph.no_regions(),
        waiting_on: WaitLists { first: vec![0; graph.triggers], links: Vec::new() },
        to_mark: Vec::new(),
        to_enter: VecDeque::new(),
    };
    for set in [&mut flood.met, &mut flood.passable, &mut flood.spread.returning] {
        set.insert(from.index());
    }
    flood.stand(from);
    let mut tested = 0;
    while !flood.spread.order[tested..].iter().any(|region| ends_at(*region)) {
        tested = flood.spread.order.len();
        let Some(region) = flood.to_enter.pop_front() else { break };
        flood.enter(region);
    }
    let mut spread = flood.spread;
    spread.frontier.retain(|region| !spread.stood[region.index()]);
    spread
}

/// Where the party will not go.
#[derive(Default)]
pub(crate) struct Limits {
    /// Triggers whose squares it keeps off.
    pub avoided: Vec<usize>,
    /// Barriers that stay shut whatever has fired.
    pub shut: FixedBitSet,
}

/// All that lies open from one region.
#[derive(Clone)]
pub(crate) struct Flooded {
    pub from: Region,
    pub fired: Fired,
    /// The regions where triggers were fired, in order, since the play began.
    pub fired_in: Vec<Region>,
    /// Where the party can stand with just those triggers fired.
    pub stood: FixedBitSet,
    /// The same regions, nearest first.
    pub order: Vec<Region>,
    /// The triggers that any barrier it came up to waits on: no others can matter from here.
    pub relevant: Fired,
    /// The regions from which it can get back to `from`.
    pub returning: FixedBitSet,
    /// Regions with an unfired trigger that it can enter, but was not seen to come back from.
    pub frontier: Vec<Region>,
}

struct Flood<'a> {
    graph: &'a Graph,
    limits: &'a Limits,
    is_optimistic: bool,
    spread: Flooded,
    met: FixedBitSet,
    /// Met, and with all its barriers open.
    passable: FixedBitSet,
    /// Regions to look at again when a trigger fires.
    waiting_on: WaitLists,
    to_mark: Vec<Region>,
    to_enter: VecDeque<Region>,
}

/// A list of regions for each trigger, all in one vector, since a flood makes thousands of them.
struct WaitLists {
    /// One past the index of each list's first link; 0 for an empty list.
    first: Vec<u32>,
    links: Vec<(Region, u32)>,
}

impl WaitLists {
    fn push(&mut self, trigger: usize, region: Region) {
        self.links.push((region, self.first[trigger]));
        self.first[trigger] = self.links.len() as u32;
    }

    fn pop(&mut self, trigger: usize) -> Option<Region> {
        let (region, next) = self.links[self.first[trigger].checked_sub(1)? as usize];
        self.first[trigger] = next;
        Some(region)
    }
}

impl Flood<'_> {
    fn enter(&mut self, region: Region) {
        let graph = self.graph;
        let features = graph.features(region);
        if self.spread.stood[region.index()]
            || !(graph.is_bare(region) || self.can_enter(region, features))
        {
            return;
        }
        let is_new = !self.passable.put(region.index());
        if self.is_optimistic {
            return self.stand(region);
        }
        if is_new && graph.next.from(region).iter().any(|next| self.spread.returning[next.index()])
        {
            return self.mark_returning(region);
        }
        let Some(trigger) = features.fires.iter().find(|trigger| !self.spread.fired[**trigger])
        else {
            return self.stand(region);
        };
        self.waiting_on.push(*trigger, region);
        if is_new {
            self.spread.frontier.push(region);
        }
    }

    /// A region that only waits on a trigger is put to sleep until that fires.
    fn can_enter(&mut self, region: Region, features: &Features) -> bool {
        if features.barriers.iter().any(|barrier| self.limits.shut.contains(*barrier))
            || features.fires.iter().any(|trigger| self.limits.avoided.contains(trigger))
        {
            return false;
        }
        for trigger in &features.needs {
            self.spread.relevant.insert(*trigger);
        }
        let lacking = features.needs.iter().find(|trigger| !self.spread.fired[**trigger]);
        let Some(trigger) = lacking else { return true };
        self.waiting_on.push(*trigger, region);
        false
    }

    fn mark_returning(&mut self, region: Region) {
        self.spread.returning.insert(region.index());
        let mut next = Some(region);
        while let Some(region) = next {
            self.stand(region);
            for prior in self.graph.prior.from(region) {
                if self.passable[prior.index()] && !self.spread.returning.put(prior.index()) {
                    self.to_mark.push(*prior);
                }
            }
            next = self.to_mark.pop();
        }
    }

    fn stand(&mut self, region: Region) {
        if self.spread.stood.put(region.index()) {
            return;
        }
        self.spread.order.push(region);
        for &trigger in &self.graph.features(region).fires {
            if !self.spread.fired.put(trigger) {
                while let Some(woken) = self.waiting_on.pop(trigger) {
                    self.to_enter.push_back(woken);
                }
                if self.spread.fired_in.last() != Some(&region) {
                    self.spread.fired_in.push(region);
                }
            }
        }
        for next in self.graph.next.from(region) {
            if !self.met.put(next.index()) {
                self.to_enter.push_back(*next);
            }
        }
    }
}

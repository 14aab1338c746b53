//! The search over thorough plays, which fire all that can be fetched and come back from before going on.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::graph::{Fired, Graph, Region};
use crate::travel::{Cancel, Cancelled};

/// One question's graph and budget.
pub struct Search<'a> {
    pub graph: &'a Graph,
    budget: usize,
    states: Cell<usize>,
    cancel: &'a Cancel,
}

/// Why a search has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    OverBudget,
    Cancelled,
}

/// Where the party will not go.
#[derive(Default)]
pub struct Limits {
    /// Triggers whose squares it keeps off.
    pub shunned: Vec<usize>,
    /// Locks that stay shut whatever has fired.
    pub shut: FixedBitSet,
}

/// All that lies open from one region.
#[derive(Clone)]
pub struct Spread {
    pub from: Region,
    pub fired: Fired,
    /// The regions where triggers were fired, in order, since the play began.
    pub fired_in: Vec<Region>,
    /// Where the party can stand with just those triggers fired.
    pub stood: FixedBitSet,
    /// The same regions, nearest first.
    pub order: Vec<Region>,
    /// The triggers that any lock it came up to waits on: no others can matter from here.
    pub relevant: Fired,
    /// The regions from which it can get back to `from`.
    returning: FixedBitSet,
    /// Regions with an unfired trigger that it can enter, but was not seen to come back from.
    frontier: Vec<Region>,
}

/// A question to put to [`Search::explore`].
pub trait Quest {
    /// Sees each state that a play gets to. `Break` ends the search.
    fn visit(&mut self, state: &Spread) -> Result<ControlFlow<()>, Halt>;

    /// Whether the plays that go on from `state` could tell anything new. `hope` is all that they could do if every
    /// move could be taken back.
    fn is_worth(&mut self, state: &Spread, hope: &Spread) -> Result<bool, Halt>;

    /// Adds the triggers that matter to the question even where they open nothing further.
    fn add_concerns(&self, _concerns: &mut Fired) {}

    /// A region that answers the question as soon as it is stood on.
    fn ends_at(&self, _region: Region) -> bool {
        false
    }
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph, budget: usize, cancel: &'a Cancel) -> Self {
        Self { graph, budget, states: Cell::new(0), cancel }
    }

    /// The bound on all plays: what could be done from the start if every move could be taken back.
    pub fn hope_from_start(graph: &Graph, cancel: &Cancel) -> Result<Spread, Cancelled> {
        Search::new(graph, usize::MAX, cancel).hope(graph.start, graph.no_triggers(), &[]).map_err(|_| Cancelled)
    }

    /// The same bound, from any state, and for a party that keeps off some triggers.
    pub fn hope(&self, from: Region, fired: Fired, shunned: &[usize]) -> Result<Spread, Halt> {
        self.spread(from, fired, &Limits { shunned: shunned.to_vec(), ..Limits::default() }, true, |_| false)
    }

    pub fn states(&self) -> usize {
        self.states.get()
    }

    pub fn spend(&self, states: usize) -> Result<(), Halt> {
        self.cancel.check().map_err(|Cancelled| Halt::Cancelled)?;
        self.states.set(self.states.get() + states);
        if self.states.get() > self.budget { Err(Halt::OverBudget) } else { Ok(()) }
    }

    /// Puts a question to the thorough plays from one state, depth first.
    ///
    /// A play that comes back to where an earlier one stood can do all that the earlier could, so it takes the
    /// earlier one's place. That is what keeps optional detours from multiplying.
    pub fn explore(&self, from: Region, fired: Fired, limits: &Limits, quest: &mut impl Quest) -> Result<(), Halt> {
        let root = self.spread(from, fired, limits, false, |region| quest.ends_at(region))?;
        if quest.visit(&root)?.is_break() {
            return Ok(());
        }
        let mut waiting = vec![(root, 0)];
        // The states that the current one came through: where each stood, its key, and how many waited before it.
        let mut ancestors: Vec<(Region, (usize, Fired), usize)> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut led_away = self.graph.no_regions();
        while let Some((mut state, depth)) = waiting.pop() {
            ancestors.truncate(depth);
            if state.frontier.is_empty() {
                continue;
            }
            let hope = self.spread(state.from, state.fired.clone(), limits, true, |_| false)?;
            if !quest.is_worth(&state, &hope)? {
                continue;
            }
            let mut concerns = hope.relevant;
            quest.add_concerns(&mut concerns);
            concerns.intersect_with(&state.fired);
            let key = (state.returning.minimum().unwrap_or_default(), concerns);
            if !seen.insert(key.clone()) {
                continue;
            }
            ancestors.push((state.from, key, waiting.len()));
            // Detours first: each one that comes back makes the work on its siblings needless.
            state.frontier.sort_by_key(|region| !led_away[region.index()]);
            while let Some(entered) = state.frontier.pop() {
                let mut child =
                    self.spread(entered, state.fired.clone(), limits, false, |region| quest.ends_at(region))?;
                child.fired_in.splice(..0, state.fired_in.iter().copied());
                if quest.visit(&child)?.is_break() {
                    return Ok(());
                }
                if let Some(depth) = ancestors.iter().position(|(stood, ..)| child.stood[stood.index()]) {
                    waiting.truncate(ancestors[depth].2);
                    ancestors.drain(depth..).for_each(|(_, key, _)| _ = seen.remove(&key));
                    waiting.push((child, depth));
                    break;
                }
                led_away.insert(entered.index());
                state.frontier.retain(|sibling| !child.returning[sibling.index()]);
                child.order = Vec::new();
                waiting.push((child, ancestors.len()));
            }
        }
        Ok(())
    }

    /// Floods from a region. When `hopeful`, every trigger that is met fires; otherwise only those with a way back.
    fn spread(
        &self,
        from: Region,
        fired: Fired,
        limits: &Limits,
        hopeful: bool,
        ends_at: impl Fn(Region) -> bool,
    ) -> Result<Spread, Halt> {
        let graph = self.graph;
        let mut flood = Flood {
            graph,
            limits,
            hopeful,
            spread: Spread {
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
            asleep: Sleepers { first: vec![0; graph.triggers.len()], links: Vec::new() },
            to_mark: Vec::new(),
            to_admit: VecDeque::new(),
        };
        for set in [&mut flood.met, &mut flood.passable, &mut flood.spread.returning] {
            set.insert(from.index());
        }
        flood.stand(from);
        let mut tested = 0;
        while !flood.spread.order[tested..].iter().any(|region| ends_at(*region)) {
            tested = flood.spread.order.len();
            let Some(region) = flood.to_admit.pop_front() else { break };
            flood.admit(region);
        }
        let mut spread = flood.spread;
        spread.frontier.retain(|region| !spread.stood[region.index()]);
        // Clearing the sets is work too, and on a large graph it can outweigh a small flood.
        self.spend(spread.order.len() + (graph.len() + 8 * graph.triggers.len()) / 256 + 16)?;
        Ok(spread)
    }
}

struct Flood<'a> {
    graph: &'a Graph,
    limits: &'a Limits,
    hopeful: bool,
    spread: Spread,
    met: FixedBitSet,
    /// Met, and with all its locks open.
    passable: FixedBitSet,
    /// Regions to look at again when a trigger fires.
    asleep: Sleepers,
    to_mark: Vec<Region>,
    to_admit: VecDeque<Region>,
}

/// A list of regions for each trigger, all in one vector, since a flood makes thousands of them.
struct Sleepers {
    /// One past the index of each list's first link; 0 for an empty list.
    first: Vec<u32>,
    links: Vec<(Region, u32)>,
}

impl Sleepers {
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
    fn admit(&mut self, region: Region) {
        let graph = self.graph;
        let furnishing = graph.furnishing(region);
        let barred = furnishing.locks.iter().any(|lock| self.limits.shut.contains(*lock))
            || furnishing.fires.iter().any(|trigger| self.limits.shunned.contains(trigger));
        if barred || self.spread.stood[region.index()] {
            return;
        }
        furnishing.needs.iter().for_each(|trigger| self.spread.relevant.insert(*trigger));
        if let Some(trigger) = furnishing.needs.iter().find(|trigger| !self.spread.fired[**trigger]) {
            return self.asleep.push(*trigger, region);
        }
        let is_new = !self.passable.put(region.index());
        if self.hopeful {
            return self.stand(region);
        }
        if is_new && graph.next.from(region).iter().any(|next| self.spread.returning[next.index()]) {
            return self.mark_returning(region);
        }
        let Some(trigger) = furnishing.fires.iter().find(|trigger| !self.spread.fired[**trigger]) else {
            return self.stand(region);
        };
        self.asleep.push(*trigger, region);
        self.spread.frontier.extend(is_new.then_some(region));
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
        for &trigger in &self.graph.furnishing(region).fires {
            if !self.spread.fired.put(trigger) {
                while let Some(woken) = self.asleep.pop(trigger) {
                    self.to_admit.push_back(woken);
                }
                if self.spread.fired_in.last() != Some(&region) {
                    self.spread.fired_in.push(region);
                }
            }
        }
        for next in self.graph.next.from(region) {
            if !self.met.put(next.index()) {
                self.to_admit.push_back(*next);
            }
        }
    }
}

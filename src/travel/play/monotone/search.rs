//! The search over thorough plays, which fire all that can be fetched and come back from before
//! going on.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::flood::{self, Flooded, Limits};
use super::graph::{Fired, Graph, Region};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::{Cancel, Cancelled};

/// One question's graph and budget.
pub(crate) struct PlaySearch<'a> {
    pub graph: &'a Graph,
    pub budget: Budget<'a>,
}

/// A question to put to [`PlaySearch::explore`].
pub(crate) trait PlayVisitor {
    /// Sees each state that a play gets to. `Break` ends the search.
    fn visit(&mut self, state: &Flooded) -> Result<ControlFlow<()>, Stopped>;

    /// Whether the plays that go on from `state` could tell anything new. `bound` is all that they
    /// could do if every move could be taken back.
    fn is_worth_expanding(&mut self, state: &Flooded, bound: &Flooded) -> Result<bool, Stopped>;

    /// Adds the triggers that matter to the question even where they open nothing further.
    fn add_relevant(&self, _concerns: &mut Fired) {}

    /// A region that answers the question as soon as it is stood on.
    fn ends_at(&self, _region: Region) -> bool {
        false
    }
}

impl<'a> PlaySearch<'a> {
    pub(crate) fn new(graph: &'a Graph, budget: usize, cancel: &'a Cancel) -> Self {
        Self { graph, budget: Budget::new(budget, cancel) }
    }

    /// The bound on all plays: what could be done from the start if every move could be taken back.
    pub(crate) fn bound_from_start(graph: &Graph, cancel: &Cancel) -> Result<Flooded, Cancelled> {
        PlaySearch::new(graph, usize::MAX, cancel)
            .bound(graph.start, graph.no_triggers(), &[])
            .map_err(|_| Cancelled)
    }

    /// The same bound, from any state, and for a party that keeps off some triggers.
    pub(crate) fn bound(
        &self,
        from: Region,
        fired: Fired,
        avoided: &[usize],
    ) -> Result<Flooded, Stopped> {
        self.spread(
            from,
            fired,
            &Limits { avoided: avoided.to_vec(), ..Limits::default() },
            true,
            |_| false,
        )
    }

    /// Puts a question to the thorough plays from one state, depth first.
    ///
    /// A play that comes back to where an earlier one stood can do all that the earlier could, so
    /// it takes the earlier one's place. That is what keeps optional detours from multiplying.
    pub(crate) fn explore(
        &self,
        from: Region,
        fired: Fired,
        limits: &Limits,
        visitor: &mut impl PlayVisitor,
    ) -> Result<(), Stopped> {
        let root = self.spread(from, fired, limits, false, |region| visitor.ends_at(region))?;
        if visitor.visit(&root)?.is_break() {
            return Ok(());
        }
        let mut waiting = vec![(root, 0)];
        // The states that the current one came through: where each stood, its key, and how many
        // waited before it.
        let mut ancestors: Vec<(Region, (usize, Fired), usize)> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut led_away = self.graph.no_regions();
        while let Some((mut state, depth)) = waiting.pop() {
            ancestors.truncate(depth);
            if state.frontier.is_empty() {
                continue;
            }
            let bound = self.spread(state.from, state.fired.clone(), limits, true, |_| false)?;
            if !visitor.is_worth_expanding(&state, &bound)? {
                continue;
            }
            let mut relevant = bound.relevant;
            visitor.add_relevant(&mut relevant);
            relevant.intersect_with(&state.fired);
            let key = (state.returning.minimum().unwrap_or_default(), relevant);
            if !seen.insert(key.clone()) {
                continue;
            }
            ancestors.push((state.from, key, waiting.len()));
            // Detours first: each one that comes back makes the work on its siblings needless.
            state.frontier.sort_by_key(|region| !led_away[region.index()]);
            while let Some(entered) = state.frontier.pop() {
                let mut child =
                    self.spread(entered, state.fired.clone(), limits, false, |region| {
                        visitor.ends_at(region)
                    })?;
                child.fired_in.splice(..0, state.fired_in.iter().copied());
                if visitor.visit(&child)?.is_break() {
                    return Ok(());
                }
                if let Some(depth) =
                    ancestors.iter().position(|(stood, ..)| child.stood[stood.index()])
                {
                    waiting.truncate(ancestors[depth].2);
                    for (_, key, _) in ancestors.drain(depth..) {
                        seen.remove(&key);
                    }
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

    /// Floods from a region, and pays for it.
    fn spread(
        &self,
        from: Region,
        fired: Fired,
        limits: &Limits,
        is_optimistic: bool,
        ends_at: impl Fn(Region) -> bool,
    ) -> Result<Flooded, Stopped> {
        let graph = self.graph;
        let spread = flood::spread(graph, from, fired, limits, is_optimistic, ends_at);
        // Clearing the sets is work too, and on a large graph it can outweigh a small flood.
        self.budget.spend(spread.order.len() + (graph.len() + 8 * graph.triggers) / 256 + 16)?;
        Ok(spread)
    }
}

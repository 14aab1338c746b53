//! The question of what can be reached and opened. Firing more never hurts here, so thorough plays
//! answer it exactly.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::flood::Flooded;
use super::graph::{Fired, Graph};
use super::search::PlayVisitor;
use crate::travel::play::budget::Stopped;

pub(crate) struct ReachQuery<'a> {
    graph: &'a Graph,
    /// The regions asked about that no play has stood in yet.
    wanted: FixedBitSet,
    pub reached: FixedBitSet,
    /// The barriers asked about that no play has opened yet.
    pub shut: Vec<usize>,
}

impl<'a> ReachQuery<'a> {
    pub(crate) fn new(graph: &'a Graph, regions: FixedBitSet, barriers: Vec<usize>) -> Self {
        Self { graph, reached: graph.no_regions(), wanted: regions, shut: barriers }
    }
}

impl PlayVisitor for ReachQuery<'_> {
    fn visit(&mut self, state: &Flooded) -> Result<ControlFlow<()>, Stopped> {
        self.reached.union_with(&state.stood);
        self.wanted.difference_with(&state.stood);
        self.shut.retain(|barrier| !self.graph.opens(*barrier, &state.fired));
        Ok(if self.wanted.is_clear() && self.shut.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn is_worth_expanding(&mut self, _: &Flooded, bound: &Flooded) -> Result<bool, Stopped> {
        Ok(!self.wanted.is_disjoint(&bound.stood)
            || self.shut.iter().any(|barrier| self.graph.opens(*barrier, &bound.fired)))
    }

    fn add_relevant(&self, relevant: &mut Fired) {
        relevant.extend(
            self.shut.iter().flat_map(|barrier| &self.graph.barriers[*barrier].needs).copied(),
        );
    }
}

//! Whether the party can still win from some state.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::flood::{Flooded, Limits};
use super::graph::{Fired, Region};
use super::search::{PlaySearch, PlayVisitor};
use crate::travel::play::budget::Stopped;

/// How many answers are remembered for each region.
const REMEMBERED: usize = 16;

/// Returns whether the goal can still be reached, and remembers what it has found.
pub(crate) struct EscapeTest<'a> {
    pub search: &'a PlaySearch<'a>,
    /// Regions that lead to a goal through no barrier.
    pub safe: FixedBitSet,
    /// Regions that lead to a goal through regions that some play reaches.
    pub may_win: FixedBitSet,
    /// For each region: `(true, set)` wins with at least that set, `(false, set)` loses with at
    /// most that set.
    known: FxHashMap<Region, VecDeque<(bool, Fired)>>,
}

impl<'a> EscapeTest<'a> {
    pub(crate) fn new(search: &'a PlaySearch<'a>, reached: &FixedBitSet) -> Self {
        let graph = search.graph;
        Self {
            search,
            safe: graph.leading_to_goal(|region| graph.needs(region).next().is_none()),
            may_win: graph.leading_to_goal(|region| reached[region.index()]),
            known: FxHashMap::default(),
        }
    }

    /// Some triggers of `most` that with `least` are enough to [escape](Self::escapes), none of
    /// them needless. `None` if even all of `most` is not enough.
    pub(crate) fn keys_of_a_way_out(
        &mut self,
        region: Region,
        back: Option<Region>,
        least: &Fired,
        most: &Fired,
    ) -> Result<Option<Vec<usize>>, Stopped> {
        let mut enough = least.clone();
        let mut added = Vec::new();
        while !self.escapes(region, &enough, back)? {
            let beyond = self.search.bound(region, enough.clone(), &[])?;
            let lacking: Vec<_> =
                beyond.relevant.difference(&enough).filter(|trigger| most[*trigger]).collect();
            if lacking.is_empty() {
                return Ok(None);
            }
            enough.extend(lacking.iter().copied());
            added.extend(lacking);
        }
        let mut keys = Vec::new();
        for trigger in added {
            enough.remove(trigger);
            if !self.escapes(region, &enough, back)? {
                enough.insert(trigger);
                keys.push(trigger);
            }
        }
        Ok(Some(keys))
    }

    /// Whether the party can get from `region` to a goal, or else to `back`, where it would be no
    /// worse off.
    pub(crate) fn escapes(
        &mut self,
        region: Region,
        fired: &Fired,
        back: Option<Region>,
    ) -> Result<bool, Stopped> {
        if self.safe[region.index()] || !self.may_win[region.index()] {
            return Ok(self.safe[region.index()]);
        }
        self.search.budget.spend(1)?;
        // An answer that holds with nothing fired holds always, and most regions that are asked
        // about again have one.
        if back.is_none() && !fired.is_clear() && !self.known.contains_key(&region) {
            self.escapes(region, &self.search.graph.no_triggers(), None)?;
        }
        let known = self.known.entry(region).or_default();
        if let Some((wins, _)) = known
            .iter()
            .find(|(wins, set)| if *wins { set.is_subset(fired) } else { fired.is_subset(set) })
        {
            return Ok(*wins);
        }
        let mut escape = EscapeQuery {
            safe: &self.safe,
            back,
            ended: None,
            relevant: self.search.graph.no_triggers(),
        };
        self.search.explore(region, fired.clone(), &Limits::default(), &mut escape)?;
        let mut set = escape.relevant;
        match escape.ended {
            Some(end) if !self.safe[end.index()] => return Ok(true),
            Some(_) => set.intersect_with(fired),
            None => {
                set.toggle_range(..);
                set.union_with(fired);
            }
        }
        known.push_front((escape.ended.is_some(), set));
        known.truncate(REMEMBERED);
        Ok(escape.ended.is_some())
    }
}

struct EscapeQuery<'a> {
    safe: &'a FixedBitSet,
    back: Option<Region>,
    ended: Option<Region>,
    /// The triggers that the answer rests on.
    relevant: Fired,
}

impl PlayVisitor for EscapeQuery<'_> {
    fn visit(&mut self, state: &Flooded) -> Result<ControlFlow<()>, Stopped> {
        self.relevant.union_with(&state.relevant);
        self.ended = state.order.iter().rev().copied().find(|region| self.ends_at(*region));
        Ok(if self.ended.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn is_worth_expanding(&mut self, _: &Flooded, bound: &Flooded) -> Result<bool, Stopped> {
        self.relevant.union_with(&bound.relevant);
        Ok(bound.order.iter().any(|region| self.ends_at(*region)))
    }

    fn ends_at(&self, region: Region) -> bool {
        self.safe[region.index()] || self.back == Some(region)
    }
}

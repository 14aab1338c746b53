//! Finds soft-locks: moves before which the goal can be reached, and after which it cannot.
//!
//! Most one-way moves are cleared outright, because the triggers that every play to them has fired
//! are enough to get out. The rest are candidates. A small sheet is searched through every order of
//! triggers, which shows each trap by a short play. On a larger one, [`TrapSearch::settle`] works
//! out which triggers a trapped party must have skipped.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::dominators::{self, FACTS};
use super::escape::EscapeTest;
use super::fate::TrapFate;
use super::flood::{Flooded, Limits};
use super::graph::{Fired, Region};
use super::search::{PlaySearch, PlayVisitor};
use crate::travel::play::budget::Stopped;

/// The most states that the search through every order of triggers visits before it gives way.
pub(crate) const SMALL_SHEET_STATES: usize = 2_000;

/// A trapping move between regions.
#[derive(Clone)]
pub(crate) struct TrapMove {
    pub ends: (Region, Region),
    /// The regions where a play to it fires triggers.
    pub fired_in: Vec<Region>,
    pub fate: TrapFate,
}

struct TrapCandidate {
    from: Region,
    to: Region,
    /// The triggers that have fired in every play that makes this move.
    least: Fired,
}

pub(crate) fn find(
    search: &PlaySearch,
    bound: &Flooded,
    reached: &FixedBitSet,
    every_play: usize,
    confirmed: &mut Vec<TrapMove>,
) -> Result<(), Stopped> {
    let graph = search.graph;
    let mut escape = EscapeTest::new(search, reached);
    let one_way = graph.next.pairs().filter(|(from, to)| {
        let happens = reached[from.index()] && reached[to.index()] && escape.may_win[from.index()];
        happens && !escape.safe[to.index()] && graph.next.from(*to).binary_search(from).is_err()
    });
    let mut candidates: Vec<_> =
        one_way.map(|(from, to)| TrapCandidate { from, to, least: graph.no_triggers() }).collect();
    if candidates.is_empty() {
        return Ok(());
    }
    for first in (0..graph.triggers).step_by(FACTS) {
        let fired = dominators::on_every_way(search, bound, |region| {
            dominators::bits(&graph.features(region).fires, first)
        })?;
        for candidate in &mut candidates {
            let facts = fired[candidate.from.index()];
            candidate.least.extend(
                (first..graph.triggers.min(first + FACTS))
                    .filter(|trigger| facts >> (trigger - first) & 1 == 1),
            );
        }
    }
    let mut traps =
        TrapSearch { candidates: Vec::new(), downstream: graph.no_triggers(), confirmed };
    for mut candidate in candidates {
        candidate.least.extend(graph.needs(candidate.to));
        if !escape.escapes(candidate.to, &candidate.least, Some(candidate.from))? {
            traps.candidates.push(candidate);
        }
    }
    if traps.candidates.is_empty() || traps.try_every_play(&mut escape, every_play)? {
        return Ok(());
    }
    traps.downstream =
        graph.needed_beyond(traps.candidates.iter().map(|candidate| candidate.from).collect());
    for candidate in std::mem::take(&mut traps.candidates) {
        traps.settle(&mut escape, bound, candidate)?;
    }
    Ok(())
}

struct TrapSearch<'a> {
    candidates: Vec<TrapCandidate>,
    /// The triggers of every barrier that lies beyond a candidate.
    downstream: Fired,
    confirmed: &'a mut Vec<TrapMove>,
}

impl TrapSearch<'_> {
    /// Confirms one candidate or clears it.
    ///
    /// A trapped party lacks some trigger of every way out. So this takes one way, and tries each
    /// of its triggers as the first that the party lacks. A branch ends when a party that avoids
    /// those triggers could not get to the move, or would have lost before it, or has no way out
    /// left. In the last case, thorough plays say whether it happens.
    fn settle(
        &mut self,
        escape: &mut EscapeTest,
        bound: &Flooded,
        candidate: TrapCandidate,
    ) -> Result<(), Stopped> {
        let search = escape.search;
        let from = candidate.from;
        let to = candidate.to;
        let graph = search.graph;
        let mut branches = vec![(Vec::new(), candidate.least.clone())];
        self.candidates = vec![candidate];
        while let Some((avoided, mut fired)) =
            branches.pop().filter(|_| !self.candidates.is_empty())
        {
            let narrower = (!avoided.is_empty())
                .then(|| search.bound(graph.start, graph.no_triggers(), &avoided))
                .transpose()?;
            let most = narrower.as_ref().unwrap_or(bound);
            if !most.stood[from.index()]
                || !fired.is_subset(&most.fired)
                || !escape.escapes(from, &most.fired, None)?
            {
                continue;
            }
            let Some(keys) = escape.keys_of_a_way_out(to, Some(from), &fired, &most.fired)? else {
                let limits = Limits { avoided, ..Limits::default() };
                search.explore(
                    graph.start,
                    graph.no_triggers(),
                    &limits,
                    &mut (&mut *self, &mut *escape),
                )?;
                continue;
            };
            for key in keys {
                branches.push(([avoided.as_slice(), &[key]].concat(), fired.clone()));
                fired.insert(key);
            }
        }
        Ok(())
    }
    /// Tries the candidates that leave a region where the party stands, with exactly these triggers
    /// fired.
    fn try_from(
        &mut self,
        escape: &mut EscapeTest,
        stands: impl Fn(Region) -> bool,
        fired: &Fired,
        fired_in: &[Region],
    ) -> Result<(), Stopped> {
        escape.search.budget.spend(self.candidates.len() / 16)?;
        for index in (0..self.candidates.len()).rev() {
            let TrapCandidate { from, to, .. } = self.candidates[index];
            let is_open =
                stands(from) && escape.search.graph.needs(to).all(|trigger| fired[trigger]);
            if is_open
                && !escape.escapes(to, fired, Some(from))?
                && escape.escapes(from, fired, None)?
            {
                self.candidates.swap_remove(index);
                let fate = TrapFate::of(escape.search, to, fired)?;
                self.confirmed.push(TrapMove {
                    ends: (from, to),
                    fired_in: fired_in.to_vec(),
                    fate,
                });
            }
        }
        Ok(())
    }

    /// Breadth first, so that each trap is shown by a short play. Returns whether it settled every
    /// candidate.
    fn try_every_play(&mut self, escape: &mut EscapeTest, most: usize) -> Result<bool, Stopped> {
        let graph = escape.search.graph;
        let mut waiting = VecDeque::from([(graph.start, graph.no_triggers(), Vec::new())]);
        let mut seen = FxHashSet::default();
        while let Some((region, mut fired, mut fired_in)) =
            waiting.pop_front().filter(|_| !self.candidates.is_empty())
        {
            let mut fires_more = false;
            for trigger in &graph.features(region).fires {
                if !fired.put(*trigger) {
                    fires_more = true;
                }
            }
            if fires_more {
                fired_in.push(region);
            }
            if !seen.insert((region, fired.clone())) {
                continue;
            }
            if seen.len() + waiting.len() / 8 > most {
                return Ok(false);
            }
            escape.search.budget.spend(1)?;
            self.try_from(escape, |from| from == region, &fired, &fired_in)?;
            let open = graph
                .next
                .from(region)
                .iter()
                .filter(|next| graph.needs(**next).all(|trigger| fired[trigger]));
            waiting.extend(
                open.take(8 * most + 8).map(|next| (*next, fired.clone(), fired_in.clone())),
            );
        }
        Ok(true)
    }
}

impl PlayVisitor for (&mut TrapSearch<'_>, &mut EscapeTest<'_>) {
    fn visit(&mut self, state: &Flooded) -> Result<ControlFlow<()>, Stopped> {
        let (traps, escape) = self;
        traps.try_from(
            escape,
            |region| state.stood[region.index()],
            &state.fired,
            &state.fired_in,
        )?;
        Ok(if traps.candidates.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn is_worth_expanding(&mut self, state: &Flooded, bound: &Flooded) -> Result<bool, Stopped> {
        let (traps, escape) = self;
        for candidate in
            traps.candidates.iter().filter(|candidate| bound.stood[candidate.from.index()])
        {
            if !escape.escapes(
                candidate.to,
                &(&candidate.least | &state.fired),
                Some(candidate.from),
            )? {
                return escape.escapes(state.from, &state.fired, None);
            }
        }
        Ok(false)
    }

    /// The way out may pass barriers that an avoided trigger hides from this search.
    fn add_relevant(&self, relevant: &mut Fired) {
        relevant.union_with(&self.0.downstream);
    }
}

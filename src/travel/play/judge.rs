//! Whether the party can still win from some state.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::graph::{Fired, Region};
use super::search::{Halt, Limits, Quest, Search, Spread};

/// How many answers are remembered for each region.
const REMEMBERED: usize = 16;
/// Each candidate costs a search, so past this many the suspect is left to the main one.
const MOST_MOTIVES: usize = 48;

/// Answers whether the goal can still be reached, and remembers what it has found.
pub struct Judge<'a> {
    pub search: &'a Search<'a>,
    /// Regions that lead to a goal through no lock.
    pub safe: FixedBitSet,
    /// Regions that lead to a goal through regions that some play reaches.
    pub hopeful: FixedBitSet,
    /// For each region: `(true, set)` wins with at least that set, `(false, set)` loses with at most that set.
    known: FxHashMap<Region, VecDeque<(bool, Fired)>>,
}

impl<'a> Judge<'a> {
    pub fn new(search: &'a Search<'a>, reached: &FixedBitSet) -> Self {
        let graph = search.graph;
        Self {
            search,
            safe: graph.leading_to_goal(|region| graph.needs(region).next().is_none()),
            hopeful: graph.leading_to_goal(|region| reached[region.index()]),
            known: FxHashMap::default(),
        }
    }

    /// `None` if a move is no trap in any play that has fired `least`. Otherwise, the triggers whose lack most likely
    /// makes it one, which may be none.
    ///
    /// It finds a small set of further triggers that is enough to get out. Any trapped play lacks one of them, so if
    /// lacking any one keeps the party from the move, or loses the game before it too, the move is never what loses it.
    pub fn motives(&mut self, from: Region, to: Region, least: &Fired) -> Result<Option<Vec<usize>>, Halt> {
        let (mut enough, mut added) = (least.clone(), Vec::new());
        while !self.escapes(to, &enough, Some(from))? {
            let beyond = self.search.hope(to, enough.clone(), None)?;
            let lacking: Vec<_> = beyond.relevant.difference(&enough).collect();
            if lacking.is_empty() || added.len() + lacking.len() > MOST_MOTIVES {
                return Ok(Some(Vec::new()));
            }
            enough.extend(lacking.iter().copied());
            added.extend(lacking);
        }
        let mut motives = Vec::new();
        for trigger in added {
            enough.remove(trigger);
            if !self.escapes(to, &enough, Some(from))? {
                enough.insert(trigger);
                let graph = self.search.graph;
                let most = self.search.hope(graph.start, graph.no_triggers(), Some(trigger))?;
                motives.extend((most.stood[from.index()] && self.escapes(from, &most.fired, None)?).then_some(trigger));
            }
        }
        Ok((!motives.is_empty()).then_some(motives))
    }

    /// Whether the party can get from `region` to a goal, or else to `back`, where it would be no worse off.
    pub fn escapes(&mut self, region: Region, fired: &Fired, back: Option<Region>) -> Result<bool, Halt> {
        if self.safe[region.index()] || !self.hopeful[region.index()] {
            return Ok(self.safe[region.index()]);
        }
        self.search.spend(1)?;
        // An answer that holds with nothing fired holds always, and most regions that are asked about again have one.
        if back.is_none() && !fired.is_clear() && !self.known.contains_key(&region) {
            self.escapes(region, &self.search.graph.no_triggers(), None)?;
        }
        let known = self.known.entry(region).or_default();
        if let Some((wins, _)) =
            known.iter().find(|(wins, set)| if *wins { set.is_subset(fired) } else { fired.is_subset(set) })
        {
            return Ok(*wins);
        }
        let mut escape = Escape { safe: &self.safe, back, ended: None, relevant: self.search.graph.no_triggers() };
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

struct Escape<'a> {
    safe: &'a FixedBitSet,
    back: Option<Region>,
    ended: Option<Region>,
    /// The triggers that the answer rests on.
    relevant: Fired,
}

impl Quest for Escape<'_> {
    fn visit(&mut self, state: &Spread) -> Result<ControlFlow<()>, Halt> {
        self.relevant.union_with(&state.relevant);
        self.ended = state.order.iter().rev().copied().find(|region| self.ends_at(*region));
        Ok(if self.ended.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn is_worth(&mut self, _: &Spread, hope: &Spread) -> Result<bool, Halt> {
        self.relevant.union_with(&hope.relevant);
        Ok(hope.order.iter().any(|region| self.ends_at(*region)))
    }

    fn ends_at(&self, region: Region) -> bool {
        self.safe[region.index()] || self.back == Some(region)
    }
}

//! Finds soft-locks: moves before which the goal can be reached, and after which it cannot.
//!
//! Most one-way moves are cleared outright, because the triggers that every play to them has fired are enough to get
//! out. The rest are suspects. A small sheet is searched through every order of triggers. A larger one is searched
//! through its thorough plays: shunning the likeliest sets of triggers, then none, then each in turn. That can miss a
//! trap that needs two skipped.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::flood::{Limits, Spread};
use super::graph::{Fired, Region};
use super::judge::Judge;
use super::needs::{self, FACTS};
use super::search::{Halt, Quest, Search};

/// The most states that the search through every order of triggers visits before it gives way.
pub const EVERY_PLAY: usize = 2_000;

/// A trapping move between regions.
pub struct Conviction {
    pub ends: (Region, Region),
    /// The regions where a play to it fires triggers.
    pub fired_in: Vec<Region>,
    pub lacking: Fired,
}

struct Suspect {
    from: Region,
    to: Region,
    /// The triggers that have fired in every play that makes this move.
    least: Fired,
}

pub fn convict(
    search: &Search,
    hope: &Spread,
    reached: &FixedBitSet,
    every_play: usize,
    convicted: &mut Vec<Conviction>,
) -> Result<(), Halt> {
    let graph = search.graph;
    let mut judge = Judge::new(search, reached);
    let one_way = graph.next.pairs().filter(|(from, to)| {
        let happens = reached[from.index()] && reached[to.index()] && judge.hopeful[from.index()];
        happens && !judge.safe[to.index()] && graph.next.from(*to).binary_search(from).is_err()
    });
    let mut suspects: Vec<_> = one_way.map(|(from, to)| Suspect { from, to, least: graph.no_triggers() }).collect();
    if suspects.is_empty() {
        return Ok(());
    }
    for first in (0..graph.triggers.len()).step_by(FACTS) {
        let fired = needs::on_every_way(search, hope, |region| needs::bits(&graph.furnishing(region).fires, first))?;
        for suspect in &mut suspects {
            let facts = fired[suspect.from.index()];
            suspect.least.extend(
                (first..graph.triggers.len().min(first + FACTS)).filter(|trigger| facts >> (trigger - first) & 1 == 1),
            );
        }
    }
    let mut hunt = Hunt { suspects: Vec::new(), downstream: graph.no_triggers(), convicted };
    let mut likeliest = BTreeSet::new();
    for mut suspect in suspects {
        suspect.least.extend(graph.needs(suspect.to));
        if let Some(motives) = judge.motives(hope, suspect.from, suspect.to, &suspect.least)? {
            likeliest.extend(motives);
            hunt.suspects.push(suspect);
        }
    }
    if hunt.suspects.is_empty() || hunt.try_every_play(&mut judge, every_play)? {
        return Ok(());
    }
    hunt.downstream = graph.needed_beyond(hunt.suspects.iter().map(|suspect| suspect.from).collect());
    let each_alone = std::iter::once(Vec::new()).chain((0..graph.triggers.len()).map(|trigger| vec![trigger]));
    for shunned in likeliest.iter().cloned().chain(each_alone.filter(|shunned| !likeliest.contains(shunned))) {
        if hunt.suspects.iter().any(|suspect| shunned.iter().all(|trigger| !suspect.least[*trigger])) {
            let limits = Limits { shunned, ..Limits::default() };
            search.explore(graph.start, graph.no_triggers(), &limits, &mut (&mut hunt, &mut judge))?;
        }
    }
    Ok(())
}

struct Hunt<'a> {
    suspects: Vec<Suspect>,
    /// The triggers of every lock that lies beyond a suspect.
    downstream: Fired,
    convicted: &'a mut Vec<Conviction>,
}

impl Hunt<'_> {
    /// Tries the suspects that leave a region where the party stands, with exactly these triggers fired.
    fn try_from(
        &mut self,
        judge: &mut Judge,
        stands: impl Fn(Region) -> bool,
        fired: &Fired,
        fired_in: &[Region],
    ) -> Result<(), Halt> {
        judge.search.spend(self.suspects.len() / 16)?;
        for index in (0..self.suspects.len()).rev() {
            let Suspect { from, to, .. } = self.suspects[index];
            let is_open = stands(from) && judge.search.graph.needs(to).all(|trigger| fired[trigger]);
            if is_open && !judge.escapes(to, fired, Some(from))? && judge.escapes(from, fired, None)? {
                self.suspects.swap_remove(index);
                let beyond = judge.search.hope(to, fired.clone(), &[])?;
                let mut lacking = beyond.relevant;
                lacking.difference_with(&beyond.fired);
                self.convicted.push(Conviction { ends: (from, to), fired_in: fired_in.to_vec(), lacking });
            }
        }
        Ok(())
    }

    /// Breadth first, so that each trap is shown by a short play. Answers whether it settled every suspect.
    fn try_every_play(&mut self, judge: &mut Judge, most: usize) -> Result<bool, Halt> {
        let graph = judge.search.graph;
        let mut waiting = VecDeque::from([(graph.start, graph.no_triggers(), Vec::new())]);
        let mut seen = FxHashSet::default();
        while let Some((region, mut fired, mut fired_in)) = waiting.pop_front().filter(|_| !self.suspects.is_empty()) {
            let newly = graph.furnishing(region).fires.iter().filter(|trigger| !fired.put(**trigger)).count();
            fired_in.extend((newly > 0).then_some(region));
            if !seen.insert((region, fired.clone())) {
                continue;
            }
            if seen.len() + waiting.len() / 8 > most {
                return Ok(false);
            }
            judge.search.spend(1)?;
            self.try_from(judge, |from| from == region, &fired, &fired_in)?;
            let open = graph.next.from(region).iter().filter(|next| graph.needs(**next).all(|trigger| fired[trigger]));
            waiting.extend(open.take(8 * most + 8).map(|next| (*next, fired.clone(), fired_in.clone())));
        }
        Ok(true)
    }
}

impl Quest for (&mut Hunt<'_>, &mut Judge<'_>) {
    fn visit(&mut self, state: &Spread) -> Result<ControlFlow<()>, Halt> {
        let (hunt, judge) = self;
        hunt.try_from(judge, |region| state.stood[region.index()], &state.fired, &state.fired_in)?;
        Ok(if hunt.suspects.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn is_worth(&mut self, state: &Spread, hope: &Spread) -> Result<bool, Halt> {
        let (hunt, judge) = self;
        for suspect in hunt.suspects.iter().filter(|suspect| hope.stood[suspect.from.index()]) {
            if !judge.escapes(suspect.to, &(&suspect.least | &state.fired), Some(suspect.from))? {
                return judge.escapes(state.from, &state.fired, None);
            }
        }
        Ok(false)
    }

    /// The way out may pass locks that a shunned trigger hides from this search.
    fn add_concerns(&self, concerns: &mut Fired) {
        concerns.union_with(&self.0.downstream);
    }
}

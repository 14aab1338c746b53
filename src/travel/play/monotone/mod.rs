//! The search for sheets without mechanisms, where a trigger fires once and only ever opens doors.
//!
//! Firing more never hurts there, so it is enough to follow *thorough* plays, which fire all that
//! can be fetched and come back from before they take any one-way move.
//!
//! A *barrier* is a door or a cover. The only ones that this search numbers are those that wait for
//! triggers, since every other is always open.

mod barriers;
mod bypass;
mod dominators;
mod escape;
mod fate;
mod flood;
mod graph;
mod landings;
mod layered;
mod layers;
mod prune;
mod reachable;
mod search;
mod traps;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use layers::LayeredSheet;
pub(crate) use traps::SMALL_SHEET_STATES;

use super::budget::{Stopped, within_budget};
use super::regions::{Region, Regions};
use super::witness::Leg;
use super::{OtherTraps, PlayQuestion, Plays, Tangle, Witness};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::{Cancel, Cancelled};
use flood::{Flooded, Limits};
use graph::{Graph, PlainGraph};
use reachable::ReachQuery;
use search::{PlaySearch, PlayVisitor};

/// The most steps that each question may take. A step is a visit to a region with a set of fired
/// triggers.
///
/// Ordinary work grows with the sheet, at a few floods of its regions for each barrier and each
/// trigger. The rest is for one-way choices, and is kept small so that a sheet which explodes the
/// search is given up on promptly.
fn budget(graph: &Graph) -> usize {
    (2_000_000 + 4 * graph.len() * (graph.barriers.len() + graph.triggers)).min(50_000_000)
}

/// `every_play` caps the search that tries every order of triggers.
pub(crate) fn search(
    plan: &Plan,
    start: Place,
    every_play: usize,
    cancel: &Cancel,
) -> Result<Plays, Cancelled> {
    let (regions, plain) = PlainGraph::scan(plan, start, cancel)?;
    let regions = Arc::new(regions);
    let plain = Arc::new(plain);
    let graph = &plain.graph;
    let budget = budget(graph);
    let mut unproven = Vec::new();
    let mut steps = 0;
    let mut ask = |question, answer: &mut dyn FnMut(&PlaySearch) -> Result<(), Stopped>| {
        let search = PlaySearch::new(graph, budget, cancel);
        let is_proven = within_budget(answer(&search))?.is_some();
        if !is_proven {
            unproven.push(question);
        }
        steps += search.budget.spent();
        Ok(is_proven)
    };

    let bound = PlaySearch::bound_from_start(graph, cancel)?;
    let may_open = (0..graph.barriers.len()).filter(|barrier| graph.opens(*barrier, &bound.fired));
    let mut reachable = ReachQuery::new(graph, bound.stood.clone(), may_open.collect());
    let proven = ask(PlayQuestion::Reach, &mut |search| {
        search.explore(graph.start, graph.no_triggers(), &Limits::default(), &mut reachable)
    })?;
    let is_exit_open =
        super::exits(plan).next().is_some() && reachable.reached.is_disjoint(&graph.goals);
    let stuck: BTreeSet<_> = reachable.shut.iter().copied().filter(|_| proven).collect();
    let never_opening = (0..graph.barriers.len())
        .filter(|barrier| stuck.contains(barrier) || !graph.opens(*barrier, &bound.fired));
    let never_opening = never_opening.map(|barrier| graph.barriers[barrier].thing).collect();
    let reached = if proven { reachable.reached } else { bound.stood.clone() };

    let mut bypassed = Vec::new();
    ask(PlayQuestion::Bypass, &mut |search| {
        bypass::find(search, plan, &regions, &bound, &mut bypassed)
    })?;
    let mut confirmed = Vec::new();
    ask(PlayQuestion::Traps, &mut |search| {
        traps::find(search, &bound, &reached, every_play, &mut confirmed)
    })?;
    if is_exit_open && !reached.is_disjoint(&graph.goals) {
        unproven.insert(0, PlayQuestion::WayOut);
    }
    let traps = landings::traps(plan, &regions, &plain, &Arc::new(reached.clone()), &confirmed);
    let passed = BTreeSet::new();
    Ok(Plays {
        regions,
        reached,
        passed,
        never_opening,
        bypassed,
        needs_secret: false,
        needed_secrets: Vec::new(),
        traps,
        other_traps: if unproven.contains(&PlayQuestion::Traps) {
            OtherTraps::Unknown
        } else {
            OtherTraps::None
        },
        unproven,
        tangle: Tangle::default(),
        steps,
    })
}

/// The play that goes through the regions where triggers are fired, and ends with `last`.
fn witness(regions: &Regions, plain: &PlainGraph, fired_in: &[Region], last: Leg) -> Witness {
    let firing = |region: &Region| match plain.pulls.get(region) {
        Some(pull) => pull.clone(),
        None => Leg::walk_to(regions.sample(*region)),
    };
    Witness(fired_in.iter().map(firing).chain([last]).collect())
}

struct WinQuery<'a> {
    graph: &'a Graph,
    /// The goal that was reached, and where triggers were fired on the way.
    won: Option<(Region, Vec<Region>)>,
}

impl PlayVisitor for WinQuery<'_> {
    fn visit(&mut self, state: &Flooded) -> Result<ControlFlow<()>, Stopped> {
        self.won = state
            .order
            .iter()
            .find(|region| self.ends_at(**region))
            .map(|goal| (*goal, state.fired_in.clone()));
        Ok(if self.won.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn is_worth_expanding(&mut self, _: &Flooded, bound: &Flooded) -> Result<bool, Stopped> {
        Ok(!bound.stood.is_disjoint(&self.graph.goals))
    }

    fn ends_at(&self, region: Region) -> bool {
        self.graph.goals[region.index()]
    }
}

//! The party's play: what it can reach, which locks can open, and where it can trap itself.
//!
//! A search over squares and sets of triggers explodes, so the squares are first joined, by [`scan`], into regions
//! that can be crossed every way. [`search`] then fires all that can be fetched and come back from before it takes any
//! one-way move. Each question has a budget counted in states, so that the answer never depends on the machine.

mod bypass;
mod dominators;
mod escape;
mod flood;
mod graph;
mod landings;
mod locks;
mod reachable;
mod regions;
mod replay;
mod scan;
mod search;
mod traps;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

pub use landings::Trap;
pub use replay::Witness;

use super::{Body, Cancel, Cancelled, Gates, Mover, Stop};
use crate::plan::Plan;
use crate::sheet::{FloorKey, Place, Thing, ThingKey};
use flood::Limits;
use graph::Graph;
use reachable::ReachQuery;
use regions::Regions;
use search::{PlaySearch, Stopped};

/// The most states that each of the three questions may visit. A state is a region with a set of fired triggers.
///
/// Honest work grows with the sheet, at a few floods of its regions for each lock and each trigger. The rest is for
/// one-way choices, and is kept small so that a sheet which explodes the search is given up on promptly.
fn budget(graph: &Graph) -> usize {
    (2_000_000 + 4 * graph.len() * (graph.locks.len() + graph.triggers.len())).min(50_000_000)
}

/// What the plays of a sheet come to.
#[derive(Debug)]
pub struct Plays {
    regions: Regions,
    /// The regions that some play stands on, with those that the budget left undecided.
    reached: FixedBitSet,
    /// The locked doors and covers whose triggers no one play fires.
    pub never_opening: Vec<ThingKey>,
    /// The locked doors that can be walked round, each with the two squares that show it.
    pub bypassed: Vec<(ThingKey, [Place; 2])>,
    pub traps: Vec<Trap>,
    pub unproven: Vec<PlayQuestion>,
    /// How many states were searched in all.
    pub states: usize,
    /// How many each question was allowed.
    pub budget: usize,
}

/// What a search can run out of budget on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayQuestion {
    Reach,
    Bypass,
    Traps,
}

/// Where the party starts. `Err(None)` if the sheet has no start.
pub fn start(plan: &Plan) -> Result<Place, Option<Stop>> {
    let place = plan.start().ok_or(None)?.1.place();
    let waits = |gate: &Thing| gate.is_locked() && gate.opened_by.iter().any(|link| plan.trigger(link).is_some());
    let locked = plan.floor(place.floor).gates_at(place.square).filter(|(_, gate)| waits(gate));
    let gates = Gates { all_open: true, held: locked.map(|(key, _)| (key, false)).collect() };
    Mover { plan, body: &Body::party(plan.rules()), gates: &gates }.stand_at(place).map_err(Some)?;
    Ok(place)
}

impl Plays {
    /// `None` if there is no start to play from.
    pub fn search(plan: &Plan, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        Self::search_within(plan, traps::EVERY_PLAY, cancel)
    }

    /// With a chosen cap on the search that tries every order of triggers.
    pub fn search_within(plan: &Plan, every_play: usize, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        let Ok(start) = start(plan) else { return Ok(None) };
        let regions = scan::regions(plan, start, cancel)?;
        let (graph, budget) = (&regions.graph, budget(&regions.graph));
        let (mut unproven, mut states) = (Vec::new(), 0);
        let mut ask = |question, answer: &mut dyn FnMut(&PlaySearch) -> Result<(), Stopped>| {
            let search = PlaySearch::new(graph, budget, cancel);
            match answer(&search) {
                Err(Stopped::Cancelled) => return Err(Cancelled),
                Err(Stopped::OverBudget) => unproven.push(question),
                Ok(()) => {}
            }
            states += search.states();
            Ok(!unproven.contains(&question))
        };

        let bound = PlaySearch::bound_from_start(graph, cancel)?;
        let mut reachable = ReachQuery::new(
            graph,
            bound.stood.clone(),
            (0..graph.locks.len()).filter(|lock| graph.opens(*lock, &bound.fired)).collect(),
        );
        let proven = ask(PlayQuestion::Reach, &mut |search| {
            search.explore(graph.start, graph.no_triggers(), &Limits::default(), &mut reachable)
        })?;
        let stuck: BTreeSet<_> = reachable.shut.iter().copied().filter(|_| proven).collect();
        let never_opening =
            (0..graph.locks.len()).filter(|lock| stuck.contains(lock) || !graph.opens(*lock, &bound.fired));
        let never_opening = never_opening.map(|lock| graph.locks[lock].thing).collect();
        let reached = if proven { reachable.reached } else { bound.stood.clone() };

        let mut bypassed = Vec::new();
        ask(PlayQuestion::Bypass, &mut |search| bypass::find(search, plan, &regions, &bound, &mut bypassed))?;
        let mut confirmed = Vec::new();
        ask(PlayQuestion::Traps, &mut |search| traps::find(search, &bound, &reached, every_play, &mut confirmed))?;
        let traps = landings::traps(plan, &regions, &confirmed);
        Ok(Some(Self { regions, reached, never_opening, bypassed, traps, unproven, states, budget }))
    }

    /// False only where it is proven that no play stands on the square.
    pub fn may_stand(&self, place: Place) -> bool {
        self.regions.of(place).is_some_and(|region| self.reached[region.index()])
    }

    /// The open squares of a floor on which it is proven that no play stands, as indices in reading order.
    pub fn unreached_on(&self, floor: FloorKey) -> FixedBitSet {
        self.regions.open_squares_outside(floor, &self.reached)
    }
}

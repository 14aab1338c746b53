//! What a trap comes to: where the party ends up, and which triggers it lacks there.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::flood::Flooded;
use super::graph::{Fired, Graph, Region};
use super::search::PlaySearch;
use crate::travel::play::budget::Stopped;
use crate::travel::play::drift::Drift;

/// Traps with equal fates are one fault.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TrapFate {
    /// The first region of each dead end that the party can get to.
    place: Vec<Region>,
    /// The triggers that it has left behind, and that would open a way on.
    pub lacking: Vec<usize>,
    /// Whether no way leads to a goal, whatever has fired.
    pub is_dead_end: bool,
}

impl TrapFate {
    /// For a party that has lost, in `landing` with these triggers fired.
    pub(crate) fn of(search: &PlaySearch, landing: Region, fired: &Fired) -> Result<Self, Stopped> {
        let graph = search.graph;
        let beyond = search.bound(landing, fired.clone(), &[])?;
        let mut moves = Vec::new();
        for &from in &beyond.order {
            let open = graph.next.from(from).iter().filter(|to| beyond.stood[to.index()]);
            moves.extend(open.map(|to| (from, *to)));
        }
        let drift = Drift::from(landing, &moves);
        // The bound reaches a goal when the party has lost only because it must choose between
        // one-way moves.
        let has_a_choice = beyond.order.iter().any(|region| graph.goals[region.index()]);
        let place = if has_a_choice { vec![drift.landing] } else { drift.dead_ends };
        let place = place.iter().map(|component| component[0]).collect();
        if beyond.relevant.is_subset(&beyond.fired) {
            return Ok(Self { place, lacking: Vec::new(), is_dead_end: !has_a_choice });
        }

        let ahead = regions_ahead(graph, landing);
        search.budget.spend(ahead.count_ones(..) / 8)?;
        let lacking = lacking(graph, &beyond, &ahead, has_a_choice);
        Ok(Self { place, lacking, is_dead_end: ahead.is_disjoint(&graph.goals) })
    }
}

/// Where the party could go if every barrier were open.
fn regions_ahead(graph: &Graph, landing: Region) -> FixedBitSet {
    let mut ahead = graph.no_regions();
    let mut waiting = vec![landing];
    while let Some(region) = waiting.pop() {
        if !ahead.put(region.index()) {
            waiting.extend(graph.next.from(region));
        }
    }
    ahead
}

/// The unfired triggers of the barriers that bar the way to a goal, or to another such trigger.
fn lacking(graph: &Graph, beyond: &Flooded, ahead: &FixedBitSet, has_a_choice: bool) -> Vec<usize> {
    let mut fired_from = FxHashMap::<usize, Vec<Region>>::default();
    for region in ahead.ones().map(|index| Region(index as u32)) {
        for trigger in &graph.features(region).fires {
            fired_from.entry(*trigger).or_default().push(region);
        }
    }
    let mut wanted = graph.no_triggers();
    let mut seen = graph.no_regions();
    let mut waiting: Vec<_> = graph.goals.ones().map(|goal| Region(goal as u32)).collect();
    while let Some(region) = waiting.pop() {
        let is_had = beyond.stood[region.index()] && !has_a_choice;
        if !ahead[region.index()] || is_had || seen.put(region.index()) {
            continue;
        }
        waiting.extend(graph.prior.from(region));
        for trigger in graph.needs(region) {
            if !beyond.fired[trigger] && !wanted.put(trigger) {
                waiting.extend(fired_from.get(&trigger).into_iter().flatten());
            }
        }
    }
    wanted.ones().filter(|trigger| !fired_from.contains_key(trigger)).collect()
}

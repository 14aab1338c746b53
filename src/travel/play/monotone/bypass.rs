//! Finds the waiting doors that can be walked round.

use fixedbitset::FixedBitSet;

use super::dominators::{self, FACTS};
use super::flood::{Flooded, Limits};
use super::graph::Region;
use super::reachable::ReachQuery;
use super::search::PlaySearch;
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::play::budget::Stopped;
use crate::travel::play::regions::Regions;

/// A waiting door, and the pairs of squares on either side of it that might both be reached without
/// it.
struct BypassCandidate {
    barrier: usize,
    sides: Vec<[(Place, Region); 2]>,
}

pub(crate) fn find(
    search: &PlaySearch,
    plan: &Plan,
    regions: &Regions,
    bound: &Flooded,
    found: &mut Vec<(ThingKey, [Place; 2])>,
) -> Result<(), Stopped> {
    let graph = search.graph;
    let mut candidates = Vec::new();
    for first in (0..graph.barriers.len()).step_by(FACTS) {
        let passed = dominators::on_every_way(search, bound, |region| {
            dominators::bits(&graph.features(region).barriers, first)
        })?;
        for barrier in first..graph.barriers.len().min(first + FACTS) {
            let key = graph.barriers[barrier].thing;
            let floor = plan.floor(plan.thing(key).floor);

            if !floor.is_open(plan.thing(key).at) || !plan.circuit().gate(key).waits_for_triggers()
            {
                continue;
            }
            let side = |place| {
                let is_free = |region: &Region| {
                    bound.stood[region.index()]
                        && passed[region.index()] >> (barrier - first) & 1 == 0
                };
                Some((place, regions.of(place).filter(is_free)?))
            };
            let pairs = floor.sides_of_door(key).into_iter();
            let mut sides: Vec<_> = pairs
                .filter_map(|[a, b]| Some([side(a.on(floor.handle))?, side(b.on(floor.handle))?]))
                .collect();
            sides.dedup_by_key(|pair| pair.map(|(_, region)| region));
            if !sides.is_empty() {
                candidates.push(BypassCandidate { barrier, sides });
            }
        }
    }

    // Whatever is reached with many doors shut is reached with one, so a search can convict a whole
    // batch.
    let mut batches = vec![candidates];
    while let Some(mut batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let mut limits =
            Limits { avoided: Vec::new(), shut: FixedBitSet::with_capacity(graph.barriers.len()) };
        limits.shut.extend(batch.iter().map(|door| door.barrier));
        let mut wanted = graph.no_regions();
        wanted.extend(
            batch
                .iter()
                .flat_map(|door| door.sides.iter().flatten())
                .map(|(_, region)| region.index()),
        );
        let mut reachable = ReachQuery::new(graph, wanted, Vec::new());
        if graph.features(graph.start).barriers.iter().all(|barrier| !limits.shut[*barrier]) {
            search.explore(graph.start, graph.no_triggers(), &limits, &mut reachable)?;
        }
        let was_alone = batch.len() == 1;
        batch.retain(|door| {
            let reached = door
                .sides
                .iter()
                .find(|pair| pair.iter().all(|(_, region)| reachable.reached[region.index()]));
            found
                .extend(reached.map(|pair| {
                    (graph.barriers[door.barrier].thing, pair.map(|(place, _)| place))
                }));
            reached.is_none()
        });
        if !was_alone {
            // Neighbours in the file often guard the same room, so they go to different halves.
            let mut is_odd = false;
            let halves: (Vec<_>, Vec<_>) = batch.into_iter().partition(|_| {
                is_odd = !is_odd;
                is_odd
            });
            batches.extend([halves.0, halves.1].into_iter().filter(|half| !half.is_empty()));
        }
    }
    Ok(())
}

//! Cuts a thorough play down to the triggers that a trap needs, so that it is short enough to
//! watch.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use fixedbitset::FixedBitSet;

use super::escape::EscapeTest;
use super::graph::{Graph, Region};
use super::search::PlaySearch;
use super::traps::TrapMove;
use crate::travel::Cancel;

/// A trigger's place in a play: the index of the region where it fires.
type Firing = usize;

/// What a way pays for each trigger that it adds to the play, against 1 for each region.
const DETOUR: usize = 1_000;

/// Some of the regions where a play fires triggers, in order. They are enough to come to the move
/// with the goal still in reach. Firing less cannot make the move less of a trap. `None` if that
/// was too much work.
pub(crate) fn needed(graph: &Graph, reached: &FixedBitSet, trap: &TrapMove) -> Option<Vec<Region>> {
    let &(from, to) = &trap.ends;
    let fired_in = &trap.fired_in;
    let mut firings = vec![Firing::MAX; graph.triggers];
    let mut fired = graph.no_triggers();
    for (firing, region) in fired_in.iter().enumerate() {
        for &trigger in &graph.features(*region).fires {
            if !fired.put(trigger) {
                firings[trigger] = firing;
            }
        }
    }
    let cancel = Cancel::default();
    let search = PlaySearch::new(graph, super::budget(graph), &cancel);
    let keys = EscapeTest::new(&search, reached)
        .keys_of_a_way_out(from, None, &graph.no_triggers(), &fired)
        .ok()??;
    let mut kept: BTreeSet<_> =
        keys.into_iter().chain(graph.needs(to)).map(|trigger| firings[trigger]).collect();
    kept.insert(fired_in.len());

    // Each stretch between two kept firings needs a way, which may add earlier firings, and so more
    // stretches.
    let mut settled = BTreeSet::new();
    loop {
        let mut stretches =
            std::iter::once(None).chain(kept.iter().copied().map(Some)).zip(kept.iter().copied());
        let Some((earlier, firing)) = stretches.find(|stretch| !settled.contains(stretch)) else {
            break;
        };
        let ends = [
            earlier.map_or(graph.start, |firing| fired_in[firing]),
            *fired_in.get(firing).unwrap_or(&from),
        ];
        let way = cheapest_way(graph, ends, |region| {
            let features = graph.features(region);
            let is_open = features.needs.iter().all(|trigger| firings[*trigger] < firing);
            let fires_in_time = features.fires.iter().all(|trigger| firings[*trigger] <= firing);
            let added = features
                .needs
                .iter()
                .chain(&features.fires)
                .filter(|it| !kept.contains(&firings[**it]))
                .count();
            (is_open && fires_in_time).then_some(1 + DETOUR * added)
        })?;
        let features = way.into_iter().map(|region| graph.features(region));
        kept.extend(
            features
                .flat_map(|it| it.needs.iter().chain(&it.fires))
                .map(|trigger| firings[*trigger]),
        );
        settled.insert((earlier, firing));
    }
    Some(kept.into_iter().filter_map(|firing| fired_in.get(firing).copied()).collect())
}

/// The regions that it enters, in no order. `price` is `None` for one that may not be entered.
fn cheapest_way(
    graph: &Graph,
    [from, to]: [Region; 2],
    price: impl Fn(Region) -> Option<usize>,
) -> Option<Vec<Region>> {
    let mut came_from = vec![None; graph.len()];
    let mut waiting = BinaryHeap::from([(Reverse(0), from)]);
    while let Some((Reverse(cost), region)) = waiting.pop() {
        if region == to {
            let back = std::iter::successors(Some(to), |region| came_from[region.index()]);
            return Some(back.take_while(|region| *region != from).collect());
        }
        // A region costs the same from every side, so the first way to it is the cheapest.
        for &next in graph.next.from(region) {
            if let Some(price) =
                price(next).filter(|_| next != from && came_from[next.index()].is_none())
            {
                came_from[next.index()] = Some(region);
                waiting.push((Reverse(cost + price), next));
            }
        }
    }
    None
}

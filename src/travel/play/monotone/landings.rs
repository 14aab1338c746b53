//! Turns trapping moves between regions into faults that a designer can find on the map.

use std::sync::{Arc, LazyLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::prune;
use super::traps::TrapMove;
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::patches;
use crate::travel::play::Trap;
use crate::travel::play::regions::Regions;
use crate::travel::play::witness::{Leg, move_between};

/// One trap for each patch of squares that the moves land on.
pub fn traps(
    plan: &Plan,
    regions: &Arc<Regions>,
    graph: &Arc<Graph>,
    reached: &Arc<FixedBitSet>,
    confirmed: &[TrapMove],
) -> Vec<Trap> {
    let plays: FxHashMap<_, _> = confirmed.iter().map(|trap_move| (trap_move.ends, trap_move)).collect();
    let mut landing_on: FxHashMap<Place, Vec<_>> = FxHashMap::default();
    for &(from, to) in regions.drops.iter().filter(|_| !plays.is_empty()) {
        if let Some(trap_move) = regions.at(from).zip(regions.at(to)).and_then(|ends| plays.get(&ends)) {
            landing_on.entry(regions.place(to)).or_default().push((from, to, *trap_move));
        }
    }

    let mut traps = Vec::new();
    for floor in plan.floors().filter(|floor| landing_on.keys().any(|place| place.floor == floor.handle)) {
        let (size, mut landings) = (floor.size(), FixedBitSet::with_capacity(floor.size().area()));
        landings.extend(
            landing_on.keys().filter(|place| place.floor == floor.handle).filter_map(|place| size.index(place.square)),
        );
        for patch in patches(size, landings) {
            let mut moves: Vec<_> = patch.iter().flat_map(|square| &landing_on[&square.on(floor.handle)]).collect();
            moves.sort_unstable_by_key(|(from, to, _)| (*from, *to));
            let (from, to, trap_move) = *moves[0];
            let lacking = trap_move.lacking.ones().map(|trigger| graph.triggers[trigger]).collect();
            moves.dedup_by_key(|(from, ..)| *from);
            let (from, to) = (regions.place(from), regions.place(to));
            let fatal = move_between(plan, from, to).expect("the scan found this move");
            let kept = (Arc::clone(regions), Arc::clone(graph), Arc::clone(reached), trap_move.clone());
            let witness = move || {
                let (regions, graph, reached, trap_move) = kept;
                let fired_in = prune::needed(&graph, &reached, &trap_move).unwrap_or(trap_move.fired_in);
                super::witness(&regions, &fired_in, Some(Leg { to: from, then: Some(fatal) }))
            };
            traps.push(Trap {
                from_squares: moves.iter().map(|(from, ..)| regions.place(*from)).collect(),
                witness: Arc::new(LazyLock::new(Box::new(witness))),
                fatal: (fatal, to),
                last_deeds: Vec::new(),
                earlier_deeds: Vec::new(),
                lacking,
            });
        }
    }
    traps
}

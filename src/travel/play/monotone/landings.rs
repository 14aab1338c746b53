//! Turns trapping moves between regions into faults that a designer can find on the map.

use std::sync::{Arc, LazyLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::fate::TrapFate;
use super::graph::PlainGraph;
use super::prune;
use super::traps::TrapMove;
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::patches_of;
use crate::travel::play::Trap;
use crate::travel::play::regions::{Regions, SquareIndex};
use crate::travel::play::witness::{Leg, move_between};

/// A trapping move from one square to another.
#[derive(Clone, Copy)]
struct Fall<'a> {
    from: SquareIndex,
    to: SquareIndex,
    trap_move: &'a TrapMove,
}

/// The moves that land on one patch of squares are one trap, and so are the patches that have the
/// same fate.
pub(crate) fn traps(
    plan: &Plan,
    regions: &Arc<Regions>,
    plain: &Arc<PlainGraph>,
    reached: &Arc<FixedBitSet>,
    confirmed: &[TrapMove],
) -> Vec<Trap> {
    let plays: FxHashMap<_, _> =
        confirmed.iter().map(|trap_move| (trap_move.ends, trap_move)).collect();
    let mut landing_on: FxHashMap<Place, Vec<_>> = FxHashMap::default();
    for &(from, to) in regions.drops.iter().filter(|_| !plays.is_empty()) {
        if let Some(trap_move) =
            regions.at(from).zip(regions.at(to)).and_then(|ends| plays.get(&ends))
        {
            landing_on.entry(regions.place(to)).or_default().push(Fall { from, to, trap_move });
        }
    }

    for &(doorway, from, to) in &plain.doorways {
        if let Some(trap_move) = regions.of(to).and_then(|far| plays.get(&(doorway, far)))
            && let Some((near, far)) =
                regions.layout.square_index(from).zip(regions.layout.square_index(to))
        {
            landing_on.entry(to).or_default().push(Fall { from: near, to: far, trap_move });
        }
    }
    let mut groups: Vec<Vec<Fall>> = Vec::new();
    let mut group_of = FxHashMap::<&TrapFate, usize>::default();
    for floor in
        plan.floors().filter(|floor| landing_on.keys().any(|place| place.floor == floor.handle))
    {
        let size = floor.size();
        let mut landings = FixedBitSet::with_capacity(size.area());
        landings.extend(
            landing_on
                .keys()
                .filter(|place| place.floor == floor.handle)
                .filter_map(|place| size.index(place.square)),
        );
        for patch in patches_of(floor, landings) {
            let falls: Vec<_> = patch
                .iter()
                .flat_map(|square| &landing_on[&square.on(floor.handle)])
                .copied()
                .collect();
            let first =
                falls.iter().min_by_key(|fall| (fall.from, fall.to)).expect("a patch has a square");
            let group = *group_of.entry(&first.trap_move.fate).or_insert(groups.len());
            if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].extend(falls);
        }
    }
    groups.into_iter().map(|falls| trap(plan, regions, plain, reached, falls)).collect()
}

/// The trap that the first of `falls` shows.
fn trap(
    plan: &Plan,
    regions: &Arc<Regions>,
    plain: &Arc<PlainGraph>,
    reached: &Arc<FixedBitSet>,
    mut falls: Vec<Fall>,
) -> Trap {
    falls.sort_unstable_by_key(|fall| (fall.from, fall.to));
    falls.dedup_by_key(|fall| fall.from);
    let trap_move = falls[0].trap_move;
    let from = regions.place(falls[0].from);
    let to = regions.place(falls[0].to);
    let fatal = move_between(plan, from, to).expect("the scan found this move");
    let kept = (Arc::clone(regions), Arc::clone(plain), Arc::clone(reached), trap_move.clone());
    let witness = move || {
        let (regions, plain, reached, trap_move) = kept;
        let fired_in =
            prune::needed(&plain.graph, &reached, &trap_move).unwrap_or(trap_move.fired_in);
        super::witness(&regions, &plain, &fired_in, Leg::moving_from(from, fatal))
    };
    Trap {
        from_squares: falls.iter().map(|fall| regions.place(fall.from)).collect(),
        witness: Arc::new(LazyLock::new(Box::new(witness))),
        fatal: (fatal, to),
        last_deeds: Vec::new(),
        earlier_deeds: Vec::new(),
        last_deed_that_matters: None,
        short_at: None,
        running: None,
        lacking: trap_move.fate.lacking.iter().map(|trigger| plain.triggers[*trigger]).collect(),
        is_dead_end: trap_move.fate.is_dead_end,
    }
}

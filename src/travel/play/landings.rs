//! Turns trapping moves between regions into faults that a designer can find on the map.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Witness;
use super::regions::Regions;
use super::traps::TrapMove;
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::{Body, Gates, Move, Mover, patches};

/// One patch of squares that trapping moves land on.
#[derive(Debug, Clone)]
pub struct Trap {
    /// The squares that those moves leave, in file order and then reading order.
    pub leaves: Vec<Place>,
    /// A play that ends with such a move from the first of them.
    pub witness: Witness,
    /// Triggers that the play has left behind, and that locks in its way then wait on.
    pub lacking: Vec<ThingKey>,
    /// Whether what the party has lost is an exit. In a sheet with none, it is the way back to the start.
    pub has_exit: bool,
}

/// One trap for each patch of squares that the moves land on.
pub fn traps(plan: &Plan, regions: &Regions, confirmed: &[TrapMove]) -> Vec<Trap> {
    let plays: FxHashMap<_, _> = confirmed.iter().map(|trap_move| (trap_move.ends, trap_move)).collect();
    let mut landing_on: FxHashMap<Place, Vec<_>> = FxHashMap::default();
    for &(from, to) in regions.drops.iter().filter(|_| !plays.is_empty()) {
        if let Some(trap_move) = regions.at(from).zip(regions.at(to)).and_then(|ends| plays.get(&ends)) {
            landing_on.entry(regions.place(to)).or_default().push((from, to, *trap_move));
        }
    }
    let mover = Mover { plan, body: &Body::party(plan.rules()), gates: Gates::OPEN };
    let mut traps = Vec::new();
    for floor in plan.floors().filter(|floor| landing_on.keys().any(|place| place.floor == floor.handle)) {
        let (size, mut landings) = (floor.size(), FixedBitSet::with_capacity(floor.size().area()));
        landings.extend(
            landing_on.keys().filter(|place| place.floor == floor.handle).filter_map(|place| size.index(place.square)),
        );
        for patch in patches(size, landings) {
            let mut moves: Vec<_> = patch.iter().flat_map(|square| &landing_on[&square.on(floor.handle)]).collect();
            moves.sort_unstable_by_key(|(from, to, _)| (*from, *to));
            let (from, to, TrapMove { fired_in, lacking, .. }) = *moves[0];
            let lacking = lacking.ones().map(|trigger| regions.graph.triggers[trigger]).collect();
            moves.dedup_by_key(|(from, ..)| *from);
            let mut moves_there = mover.moves(regions.place(from)).filter(|way| way.outcome.is_ok());
            let Some(Move { kind, .. }) = moves_there.find(|way| way.to == regions.place(to)) else { continue };
            let witness = Witness {
                kind,
                via: fired_in.iter().map(|region| regions.sample(*region)).collect(),
                from: regions.place(from),
                to: regions.place(to),
            };
            traps.push(Trap {
                leaves: moves.iter().map(|(from, ..)| regions.place(*from)).collect(),
                witness,
                lacking,
                has_exit: regions.graph.has_exit,
            });
        }
    }
    traps
}

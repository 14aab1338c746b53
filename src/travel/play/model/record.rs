//! Writes down every move of a sheet.

use rustc_hash::FxHashSet;

use super::recorder::{self, OP_COST, RecordedWay};
use super::simplify::simplified;
use super::{Model, PlayState, Sites, Transition};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Regions;
use crate::travel::play::rules::{Op, Party, Turn};

impl Model {
    pub(crate) fn new(
        plan: &Plan,
        regions: &Regions,
        sites: &Sites,
        start: Place,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let Sites { machine, clocks, .. } = *sites;
        budget.spend(OP_COST * (regions.count() + regions.drops.len() + sites.found.len()))?;
        let mut transitions = Vec::new();
        let mut seen = FxHashSet::default();
        for (square, party_move) in sites.moves(plan, regions) {
            let Some(from) = regions.of(square) else { continue };
            let enters = party_move.target(plan, square);
            let barriers = enters.map_or_else(Vec::new, |to| party_move.barriers(plan, to));
            let turn = Turn { machine, plan, timers: clocks.counting_at(square) };
            for RecordedWay { end, mut ops, carriers, cost } in
                recorder::ways_of(turn, square, party_move, budget)?
            {
                for timer in clocks.waited_out(square, end) {
                    ops.push(Op::Require(machine.register(timer).equals(0)));
                }
                let Some((to, ops)) = regions.of(end).zip(simplified(&ops)) else { continue };
                // Going through a door shows that it opens, even where that changes nothing.
                let does_nothing = ops.is_empty()
                    || (barriers.is_empty() && ops.iter().all(|op| op.changes().is_empty()));
                let is_idle = from == to && carriers.is_empty() && does_nothing;
                if !is_idle
                    && seen.insert((from, to, ops.clone(), carriers.clone(), barriers.clone()))
                {
                    transitions.push(Transition {
                        from,
                        to,
                        ops,
                        cost,
                        square,
                        party_move,
                        enters,
                        barriers: barriers.clone(),
                        carriers,
                    });
                }
            }
        }
        transitions.sort_by_key(|transition| transition.from);
        let first = PlayState::of(&Party::begin(machine, plan, start).0, machine, regions);
        Ok(Self::with(transitions, regions.count(), first, regions.goals(plan, start)))
    }
}

//! Writes down every move of a sheet, by following it as the rules of play unfold it.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::simplify::simplified;
use super::{Model, PlayState, Sites, Transition};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::falls::{Branches, Carrier};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Regions;
use crate::travel::play::rules::{Bit, BitChange, Cond, Follower, Happening, Op, Party};

/// Writes a move down as it unfolds.
#[derive(Clone)]
struct Recorder<'a> {
    ops: Vec<Op>,
    carriers: Vec<Carrier>,
    live_bits: usize,
    budget: &'a Budget<'a>,
    stopped: &'a Cell<Result<(), Stopped>>,
}

/// What it costs to keep an op, and each bit that it reads, against a step of any search. They
/// bound a model's memory.
const OP_COST: usize = 64;
const BIT_COST: usize = 12;

impl Follower for Recorder<'_> {
    fn branch(mut self, cond: Cond) -> Branches<Self> {
        // Pits that lead to pits can fork a move without end.
        let cost = OP_COST * (1 + self.ops.len()) + self.carriers.len() + cond.size();
        self.stopped.set(self.stopped.get().and_then(|()| self.budget.spend(cost)));
        match cond {
            _ if self.stopped.get().is_err() => Branches { holds: None, fails: None },
            Cond::Always(holds) => Branches::decided(self, holds),
            cond => {
                let mut fails = self.clone();
                fails.ops.push(Op::Require(cond.negated()));
                self.ops.push(Op::Require(cond));
                Branches { holds: Some(self), fails: Some(fails) }
            }
        }
    }

    fn when(&mut self, cond: Cond, mut changes: Vec<BitChange>, happening: Option<Happening>) {
        if let Some(Happening::Carried(carrier)) = happening {
            self.carriers.push(carrier);
        }
        let is_live = |bit: Bit| bit.index() < self.live_bits;
        changes.retain(|change| is_live(change.bit()));
        if !changes.is_empty() {
            // Such a bit only keeps a trigger from doing again what is done for good.
            let cond = cond.given(&|bit| if is_live(bit) { None } else { Some(false) });
            self.ops.push(Op::When(cond, changes));
        }
    }
}

impl Model {
    pub(crate) fn new(
        plan: &Plan,
        regions: &Regions,
        sites: &Sites,
        start: Place,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let machine = sites.machine;
        let stopped = &Cell::new(Ok(()));
        let live_bits = machine.live_bits();
        budget.spend(OP_COST * (regions.count() + regions.drops.len() + sites.found.len()))?;
        let mut transitions = Vec::new();
        let mut seen = FxHashSet::default();
        for (square, party_move) in sites.moves(plan, regions) {
            let Some(from) = regions.of(square) else { continue };
            let enters = party_move.target(plan, square);
            let barriers = enters.map_or_else(Vec::new, |to| party_move.barriers(plan, to));
            let recorder =
                Recorder { ops: Vec::new(), carriers: Vec::new(), live_bits, budget, stopped };
            for (end, Recorder { ops, carriers, .. }) in
                machine.unfold(plan, square, party_move, recorder)
            {
                let cost =
                    1 + ops.iter().map(|op| op.cond().size() + op.changes().len()).sum::<usize>();
                budget.spend(OP_COST * (1 + ops.len()) + BIT_COST * (cost + carriers.len()))?;
                let Some((to, ops)) = regions.of(end).zip(simplified(&ops)) else { continue };
                let is_idle = from == to && ops.is_empty() && carriers.is_empty();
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
            stopped.get()?;
        }
        transitions.sort_by_key(|transition| transition.from);
        let first = PlayState::of(&Party::begin(machine, plan, start).0, machine, regions);
        Ok(Self::with(transitions, regions.count(), first, regions.goals(plan, start)))
    }
}

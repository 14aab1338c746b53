//! Writes one move down as ops, by following it as the rules of play unfold it.

use std::cell::Cell;

use crate::sheet::Place;
use crate::travel::falls::{Branches, Carrier};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::rules::{
    Bit, BitChange, Cond, Follower, Fork, Happening, MoveRules, Op, PartyMove,
};

/// What it costs to keep an op, and each bit that it reads, against a step of any search. They
/// bound a model's memory.
pub(super) const OP_COST: usize = 64;
const BIT_COST: usize = 12;

/// One way that a move can go.
pub(crate) struct RecordedWay {
    pub end: Place,
    pub ops: Vec<Op>,
    pub carriers: Vec<Carrier>,
    /// What it costs to evaluate the ops.
    pub cost: usize,
}

#[derive(Clone)]
struct Recorder<'a> {
    ops: Vec<Op>,
    carriers: Vec<Carrier>,
    live_bits: usize,
    budget: &'a Budget<'a>,
    stopped: &'a Cell<Result<(), Stopped>>,
}

/// Every way that a move can go.
pub(crate) fn ways_of(
    rules: MoveRules,
    from: Place,
    party_move: PartyMove,
    budget: &Budget,
) -> Result<Vec<RecordedWay>, Stopped> {
    let stopped = &Cell::new(Ok(()));
    let mut ways = Vec::new();
    for (end, Recorder { ops, carriers, .. }) in
        rules.unfold(from, party_move, Recorder::new(rules, budget, stopped))
    {
        let cost = 1 + ops.iter().map(Op::size).sum::<usize>();
        budget.spend(OP_COST * (1 + ops.len()) + BIT_COST * (cost + carriers.len()))?;
        ways.push(RecordedWay { end, ops, carriers, cost });
    }
    stopped.get()?;
    Ok(ways)
}

/// What the timers of `rules` do in any move.
pub(crate) fn countdown(rules: MoveRules, budget: &Budget) -> Result<Vec<Op>, Stopped> {
    let stopped = &Cell::new(Ok(()));
    let mut recorder = Recorder::new(rules, budget, stopped);
    rules.count_down(&mut recorder);
    stopped.get()?;
    Ok(recorder.ops)
}

impl<'a> Recorder<'a> {
    fn new(
        rules: MoveRules,
        budget: &'a Budget<'a>,
        stopped: &'a Cell<Result<(), Stopped>>,
    ) -> Self {
        let live_bits = rules.machine.live_bits();
        Self { ops: Vec::new(), carriers: Vec::new(), live_bits, budget, stopped }
    }

    /// Returns whether it may go on.
    fn spend(&self, cost: usize) -> bool {
        self.stopped.set(self.stopped.get().and_then(|()| self.budget.spend(cost)));
        self.stopped.get().is_ok()
    }

    fn is_live(&self, bit: Bit) -> bool {
        bit.index() < self.live_bits
    }

    /// A bit that is not live only keeps a trigger from doing again what is done for good.
    fn on_live_bits(&self, cond: &Cond) -> Cond {
        cond.given(&|bit| if self.is_live(bit) { None } else { Some(false) })
    }
}

impl Follower for Recorder<'_> {
    fn branch(mut self, cond: Cond) -> Branches<Self> {
        // Pits that lead to pits can fork a move without end.
        if !self.spend(OP_COST * (1 + self.ops.len()) + self.carriers.len() + cond.size()) {
            return Branches { holds: None, fails: None };
        }
        if let Cond::Always(holds) = cond {
            return Branches::decided(self, holds);
        }
        let mut fails = self.clone();
        fails.ops.push(Op::Require(cond.negated()));
        self.ops.push(Op::Require(cond));
        Branches { holds: Some(self), fails: Some(fails) }
    }

    fn when(&mut self, cond: Cond, mut changes: Vec<BitChange>, happening: Option<Happening>) {
        if let Some(Happening::Carried(carrier)) = happening {
            self.carriers.push(carrier);
        }
        changes.retain(|change| self.is_live(change.bit()));
        if !changes.is_empty() {
            self.ops.push(Op::When(self.on_live_bits(&cond), changes));
        }
    }

    fn choose(&mut self, cond: Cond, mut then: impl FnMut(&mut Self, bool)) {
        let cond = self.on_live_bits(&cond);
        if let Cond::Always(holds) = cond {
            return then(self, holds);
        }
        if !self.spend(OP_COST + BIT_COST * cond.size()) {
            return;
        }
        let before = self.ops.len();
        then(self, true);
        let if_it_holds = self.ops.split_off(before);
        then(self, false);
        let otherwise = self.ops.split_off(before);
        self.ops.push(Op::Choose(cond, Fork::new(if_it_holds, otherwise)));
    }

    fn give_up(&mut self) {
        self.stopped.set(self.stopped.get().and(Err(Stopped::OverBudget)));
    }
}

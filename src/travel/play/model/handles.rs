//! Takes the doors that have a button on each side out of a model.
//!
//! A *handle* is a switch that moves one gate and does nothing else. If each region from which a
//! move asks for that gate has a handle for it, then it never matters how the gate stands: the party
//! can always put it right first. Its bit is *free*, and the search does without it. Half the doors
//! of a real dungeon are like that.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Model, Transition};
use crate::sheet::Place;
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, BitChange, Cond, Machine, Op, PartyMove};

/// How the party gives a free bit the value that a move asks for.
#[derive(Clone, Copy)]
pub(crate) struct HandlePull {
    pub bit: Bit,
    pub value: bool,
    pub square: Place,
    pub party_move: PartyMove,
}

/// By the region that it is in, and the value that it can give a bit.
type Handles = FxHashMap<(Region, Bit, bool), HandlePull>;

impl Model {
    /// Takes each free bit out of the transitions. It then keeps the value that it starts with.
    pub(super) fn free_bits_with_handles(&mut self, machine: &Machine) {
        let gates = machine.moving_gates().filter_map(|gate| machine.bit_of_gate(gate));
        let of_gates: FixedBitSet = gates.map(Bit::index).collect();
        let mut handles = self.handles();
        handles.retain(|(_, bit, _), _| of_gates.contains(bit.index()));
        let mut free: FixedBitSet = handles.keys().map(|(_, bit, _)| bit.index()).collect();
        if free.is_clear() {
            return;
        }
        let mut bound = FixedBitSet::new();
        for transition in &self.transitions {
            transition.mark_bits_that_matter(&handles, &mut bound);
        }
        free.difference_with(&bound);
        for transition in &mut self.transitions {
            transition.do_without(&free, &handles);
        }
        self.free = free;
    }

    fn handles(&self) -> Handles {
        let mut handles = Handles::default();
        for it in self.transitions.iter().filter(|it| it.from == it.to && it.carriers.is_empty()) {
            let (PartyMove::Pull(_), [Op::When(Cond::Always(true), changes)]) =
                (it.party_move, &it.ops[..])
            else {
                continue;
            };
            let [change] = changes[..] else { continue };
            let bit = change.bit();
            for value in
                [false, true].into_iter().filter(|value| change != BitChange::Set(bit, !value))
            {
                let pull = HandlePull { bit, value, square: it.square, party_move: it.party_move };
                handles.entry((it.from, bit, value)).or_insert(pull);
            }
        }
        handles
    }
}

impl Transition {
    /// The free bits that it leaves set, if they were clear before.
    pub(crate) fn free_bits_left_set(&self) -> BTreeSet<Bit> {
        let mut set = BTreeSet::new();
        for &change in &self.free_changes {
            let was_set = set.remove(&change.bit());
            if change == BitChange::Set(change.bit(), true)
                || (change == BitChange::Flip(change.bit()) && !was_set)
            {
                set.insert(change.bit());
            }
        }
        set
    }

    /// Marks each bit that it uses, unless it only asks for what a handle at hand can give, or
    /// changes it whatever the other bits are.
    fn mark_bits_that_matter(&self, handles: &Handles, bits: &mut FixedBitSet) {
        let mut changed = Vec::new();
        for op in &self.ops {
            match op {
                Op::Require(Cond::Is(bit, value))
                    if handles.contains_key(&(self.from, *bit, *value))
                        && !changed.contains(bit) => {}
                Op::When(Cond::Always(true), changes) => {
                    changed.extend(changes.iter().map(|change| change.bit()))
                }
                _ => {
                    op.mark_bits(bits);
                    bits.extend(op.changes().iter().map(|change| change.bit().index()));
                }
            }
        }
    }

    fn do_without(&mut self, free: &FixedBitSet, handles: &Handles) {
        let is_free = |bit: Bit| free.contains(bit.index());
        for mut op in std::mem::take(&mut self.ops) {
            match &mut op {
                Op::Require(Cond::Is(bit, value)) if is_free(*bit) => {
                    self.handle_pulls.push(handles[&(self.from, *bit, *value)]);
                    continue;
                }
                Op::When(_, changes) => {
                    self.free_changes
                        .extend(changes.extract_if(.., |change| is_free(change.bit())));
                    if changes.is_empty() {
                        continue;
                    }
                }
                _ => {}
            }
            self.ops.push(op);
        }
    }
}

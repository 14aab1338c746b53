//! The bits that a play can change, conditions on them, and changes to them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fixedbitset::FixedBitSet;

/// One thing that a play can change, such as that a key has been picked up. Every bit is clear
/// before the play begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(pub u32);

/// Something that is true while a bit has this value, such as that a gate is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BitFact {
    pub bit: Bit,
    pub value: bool,
}

/// A value for every bit. With the party's square, it is the whole state of a play.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BitSettings(pub FixedBitSet);

/// A condition on the bits.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cond {
    Always(bool),
    Is(Bit, bool),
    /// At least so many of the parts hold. Unless that is one or all, the parts are different bits.
    AtLeast(usize, Arc<[Cond]>),
    /// The party has a key to spend, or a weight. This is kept whole, so that a search can judge it another way.
    Carries(SpareKey),
}

/// A type of key, by the order in which the machine came to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct KeyType(pub usize);

/// That more keys of a type have been picked up than spent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpareKey {
    pub(crate) key_type: KeyType,
    /// The same, spelled out in bits.
    pub(crate) counted: Arc<Cond>,
}

/// A machine has one for each type, and its bits may run to hundreds.
impl Hash for SpareKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key_type.hash(state);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BitChange {
    Set(Bit, bool),
    Flip(Bit),
}

/// One instruction of a move. Each sees the changes of those before it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// Unless it holds, the move is not made.
    Require(Cond),
    When(Cond, Vec<BitChange>),
    /// Does one list of ops if it holds, and another if not. Neither list requires anything.
    Choose(Cond, Arc<Fork>),
}

/// The two lists of an [`Op::Choose`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fork {
    pub then: Vec<Op>,
    pub otherwise: Vec<Op>,
    /// Every change that either may make.
    changes: Vec<BitChange>,
}

impl Fork {
    pub(crate) fn new(then: Vec<Op>, otherwise: Vec<Op>) -> Arc<Self> {
        let changes = then.iter().chain(&otherwise).flat_map(Op::changes).copied().collect();
        Arc::new(Self { then, otherwise, changes })
    }

    pub(crate) fn ops(&self, holds: bool) -> &[Op] {
        if holds { &self.then } else { &self.otherwise }
    }
}

impl Bit {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn is_set(self) -> Cond {
        Cond::Is(self, true)
    }

    pub(crate) fn is_clear(self) -> Cond {
        Cond::Is(self, false)
    }
}

impl BitFact {
    pub(crate) fn is_true(self) -> Cond {
        Cond::Is(self.bit, self.value)
    }

    pub(crate) fn is_false(self) -> Cond {
        Cond::Is(self.bit, !self.value)
    }

    pub(crate) fn make_true(self) -> BitChange {
        BitChange::Set(self.bit, self.value)
    }

    pub(crate) fn make_false(self) -> BitChange {
        BitChange::Set(self.bit, !self.value)
    }
}

impl BitChange {
    pub(crate) fn bit(self) -> Bit {
        match self {
            Self::Set(bit, _) | Self::Flip(bit) => bit,
        }
    }
}

impl BitSettings {
    pub fn get(&self, bit: Bit) -> bool {
        self.0.contains(bit.index())
    }

    pub(crate) fn holds(&self, cond: &Cond) -> bool {
        cond.holds(&|bit, value| self.get(bit) == value)
    }

    pub(crate) fn is_changed_by(&self, change: BitChange) -> bool {
        match change {
            BitChange::Set(bit, value) => self.get(bit) != value,
            BitChange::Flip(_) => true,
        }
    }

    pub fn change(&mut self, change: BitChange) {
        if self.is_changed_by(change) {
            self.0.toggle(change.bit().index());
        }
    }
}

impl Cond {
    /// Folds away the parts that are always true or always false.
    pub(crate) fn at_least(mut count: usize, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut undecided = Vec::new();
        for part in parts {
            match part {
                Self::Always(true) => count = count.saturating_sub(1),
                Self::Always(false) => {}
                part => undecided.push(part),
            }
        }
        if count == 0 {
            return Self::Always(true);
        }
        if count > undecided.len() {
            return Self::Always(false);
        }
        if undecided.len() == 1 {
            return undecided.swap_remove(0);
        }
        Self::AtLeast(count, undecided.into())
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::at_least(1, parts)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts);
        Self::at_least(parts.len(), parts)
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Is(bit, value) => Self::Is(*bit, !value),
            Self::AtLeast(count, parts) => {
                let must_fail = parts.len() + 1 - count;
                Self::AtLeast(must_fail, parts.iter().map(Self::negated).collect())
            }
            Self::Carries(spare) => spare.counted.negated(),
        }
    }

    /// `is` says whether a bit has a value.
    pub(crate) fn holds(&self, is: &impl Fn(Bit, bool) -> bool) -> bool {
        match self {
            Self::Always(holds) => *holds,
            Self::Is(bit, value) => is(*bit, *value),
            Self::AtLeast(1, parts) => parts.iter().any(|part| part.holds(is)),
            Self::AtLeast(count, parts) if *count == parts.len() => {
                parts.iter().all(|part| part.holds(is))
            }
            Self::AtLeast(count, parts) => {
                let holding = parts.iter().filter(|part| part.holds(is));
                holding.take(*count).count() == *count
            }
            Self::Carries(spare) => spare.counted.holds(is),
        }
    }

    /// What is left of it when some bits are known.
    pub(crate) fn given(&self, known: &impl Fn(Bit) -> Option<bool>) -> Self {
        match self {
            Self::Is(bit, value) if let Some(actual) = known(*bit) => {
                Self::Always(actual == *value)
            }
            Self::AtLeast(count, parts) => {
                Self::at_least(*count, parts.iter().map(|part| part.given(known)))
            }
            _ => self.clone(),
        }
    }

    /// The same condition, with something else for each [`Cond::Carries`].
    pub(crate) fn with_keys(&self, has_key: &impl Fn(&SpareKey) -> Self) -> Self {
        match self {
            Self::Carries(spare) => has_key(spare),
            Self::AtLeast(count, parts) => {
                Self::at_least(*count, parts.iter().map(|part| part.with_keys(has_key)))
            }
            _ => self.clone(),
        }
    }

    /// Shows `visit` each bit that it reads, with the value that it asks for.
    pub(crate) fn for_each_bit(&self, visit: &mut impl FnMut(Bit, bool)) {
        match self {
            Self::Always(_) => {}
            Self::Is(bit, value) => visit(*bit, *value),
            Self::AtLeast(_, parts) => {
                for part in parts.iter() {
                    part.for_each_bit(visit);
                }
            }
            Self::Carries(spare) => spare.counted.for_each_bit(visit),
        }
    }

    /// Shows `visit` each bit that it reads, other than to count keys.
    pub(crate) fn for_each_plain_bit(&self, visit: &mut impl FnMut(Bit)) {
        match self {
            Self::Is(bit, _) => visit(*bit),
            Self::AtLeast(_, parts) => {
                for part in parts.iter() {
                    part.for_each_plain_bit(visit);
                }
            }
            Self::Always(_) | Self::Carries(_) => {}
        }
    }

    /// Shows `visit` each type of key that it asks the party to have.
    pub(crate) fn for_each_key_type(&self, visit: &mut impl FnMut(KeyType)) {
        match self {
            Self::Carries(spare) => visit(spare.key_type),
            Self::AtLeast(_, parts) => {
                for part in parts.iter() {
                    part.for_each_key_type(visit);
                }
            }
            Self::Always(_) | Self::Is(..) => {}
        }
    }

    /// Adds the bits that it reads to a set.
    pub(crate) fn mark_bits(&self, bits: &mut FixedBitSet) {
        self.for_each_bit(&mut |bit, _| bits.grow_and_insert(bit.index()));
    }

    /// About what it costs to evaluate and to keep: one for each bit that it reads. Keys are
    /// counted only at a shut lock, and all locks share that part, so it is one too.
    pub fn size(&self) -> usize {
        match self {
            Self::AtLeast(_, parts) => parts.iter().map(Self::size).sum(),
            _ => 1,
        }
    }
}

impl Op {
    /// The same op, on the condition that `change` makes of its own. The ops within it stay as they are.
    pub(crate) fn with_cond(&self, change: impl FnOnce(&Cond) -> Cond) -> Self {
        match self {
            Self::Require(cond) => Self::Require(change(cond)),
            Self::When(cond, changes) => Self::When(change(cond), changes.clone()),
            Self::Choose(cond, fork) => Self::Choose(change(cond), Arc::clone(fork)),
        }
    }

    pub(crate) fn cond(&self) -> &Cond {
        match self {
            Self::Require(cond) | Self::When(cond, _) | Self::Choose(cond, _) => cond,
        }
    }

    /// Shows `visit` its condition, and those of the ops within it.
    pub(crate) fn for_each_cond(&self, visit: &mut impl FnMut(&Cond)) {
        visit(self.cond());
        if let Self::Choose(_, fork) = self {
            for op in fork.then.iter().chain(&fork.otherwise) {
                op.for_each_cond(visit);
            }
        }
    }

    /// Adds the bits that it reads to a set.
    pub(crate) fn mark_bits(&self, bits: &mut FixedBitSet) {
        self.for_each_cond(&mut |cond| cond.mark_bits(bits));
    }

    /// About what it costs to evaluate and to keep.
    pub(crate) fn size(&self) -> usize {
        let mut size = self.changes().len();
        self.for_each_cond(&mut |cond| size += cond.size());
        size
    }

    /// Every change that it may make.
    pub(crate) fn changes(&self) -> &[BitChange] {
        match self {
            Self::Require(_) => &[],
            Self::When(_, changes) => changes,
            Self::Choose(_, fork) => &fork.changes,
        }
    }
}

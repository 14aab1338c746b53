//! The bits that a play can change, conditions on them, and changes to them.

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

    /// Adds the bits that it reads to a set.
    pub(crate) fn mark_bits(&self, bits: &mut FixedBitSet) {
        match self {
            Self::Always(_) => {}
            Self::Is(bit, _) => bits.grow_and_insert(bit.index()),
            Self::AtLeast(_, parts) => {
                for part in parts.iter() {
                    part.mark_bits(bits);
                }
            }
        }
    }

    /// How many bits it reads, which is what it costs to evaluate.
    pub fn size(&self) -> usize {
        match self {
            Self::AtLeast(_, parts) => parts.iter().map(Self::size).sum(),
            _ => 1,
        }
    }
}

impl Op {
    pub(crate) fn cond(&self) -> &Cond {
        match self {
            Self::Require(cond) | Self::When(cond, _) => cond,
        }
    }

    pub(crate) fn changes(&self) -> &[BitChange] {
        match self {
            Self::Require(_) => &[],
            Self::When(_, changes) => changes,
        }
    }
}

//! The bits that a play can change, conditions on them, and changes to them.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

/// One fact that a play can change, such as that a key has been picked up. Every bit is clear
/// before the play begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(pub u32);

/// A value for every bit. With the party's square, it is the whole state of a play.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BitSettings(pub FixedBitSet);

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
pub enum Op {
    /// Unless it holds, the move is not made.
    Require(Cond),
    When(Cond, Vec<BitChange>),
}

impl Bit {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BitChange {
    pub fn bit(self) -> Bit {
        let (Self::Set(bit, _) | Self::Flip(bit)) = self;
        bit
    }
}

impl BitSettings {
    pub fn get(&self, bit: Bit) -> bool {
        self.0.contains(bit.index())
    }

    pub fn holds(&self, cond: &Cond) -> bool {
        cond.holds(&|bit, value| self.get(bit) == value)
    }

    pub fn is_changed_by(&self, change: BitChange) -> bool {
        !matches!(change, BitChange::Set(bit, value) if self.get(bit) == value)
    }

    pub fn change(&mut self, change: BitChange) {
        if self.is_changed_by(change) {
            self.0.toggle(change.bit().index());
        }
    }
}

impl Cond {
    /// Folds away the parts that are always true or always false.
    pub fn at_least(mut count: usize, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for part in parts {
            match part {
                Self::Always(holds) => count = count.saturating_sub(usize::from(holds)),
                part => open.push(part),
            }
        }
        match open.len() {
            length if count == 0 || count > length => Self::Always(count == 0),
            1 => open.swap_remove(0),
            _ => Self::AtLeast(count, open.into()),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::at_least(1, parts)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts);
        Self::at_least(parts.len(), parts)
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Is(bit, value) => Self::Is(*bit, !value),
            Self::AtLeast(count, parts) => {
                Self::AtLeast(parts.len() + 1 - count, parts.iter().map(Self::negated).collect())
            }
        }
    }

    /// `is` says whether a bit has a value.
    pub fn holds(&self, is: &impl Fn(Bit, bool) -> bool) -> bool {
        match self {
            Self::Always(holds) => *holds,
            Self::Is(bit, value) => is(*bit, *value),
            Self::AtLeast(1, parts) => parts.iter().any(|part| part.holds(is)),
            Self::AtLeast(count, parts) if *count == parts.len() => {
                parts.iter().all(|part| part.holds(is))
            }
            Self::AtLeast(count, parts) => {
                parts.iter().filter(|part| part.holds(is)).nth(count - 1).is_some()
            }
        }
    }

    /// What is left of it when some bits are known.
    pub fn given(&self, known: &impl Fn(Bit) -> Option<bool>) -> Self {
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
    pub fn mark_bits(&self, bits: &mut FixedBitSet) {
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
    pub fn cond(&self) -> &Cond {
        let (Self::Require(cond) | Self::When(cond, _)) = self;
        cond
    }

    pub fn changes(&self) -> &[BitChange] {
        match self {
            Self::Require(_) => &[],
            Self::When(_, changes) => changes,
        }
    }
}

//! A small whole number that is kept in bits: a count, a place in a sequence, or the moves left.

use super::logic::BitFact;
use super::{Bit, BitChange, BitSettings, Cond, Follower};

/// Its binary digits, the lowest first. Each fact is true while its digit is 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Register(Vec<BitFact>);

impl Register {
    /// One that holds up to `greatest`, and holds `first` while its bits are all clear.
    pub(super) fn new(first: usize, greatest: usize, mut new_bit: impl FnMut() -> Bit) -> Self {
        let mut digits = Vec::new();
        for place in 0..usize::BITS - greatest.leading_zeros() {
            digits.push(BitFact { bit: new_bit(), value: !is_one(first, place as usize) });
        }
        Self(digits)
    }

    pub(crate) fn bits(&self) -> impl Iterator<Item = Bit> {
        self.0.iter().map(|digit| digit.bit)
    }

    pub(crate) fn value(&self, settings: &BitSettings) -> usize {
        let mut value = 0;
        for (place, digit) in self.0.iter().enumerate() {
            if settings.get(digit.bit) == digit.value {
                value += 1 << place;
            }
        }
        value
    }

    /// When each digit is 1, and what it is then worth.
    pub(super) fn digits(&self) -> impl Iterator<Item = (Cond, i32)> {
        self.0.iter().enumerate().map(|(place, digit)| (digit.is_true(), 1 << place))
    }

    pub(crate) fn equals(&self, value: usize) -> Cond {
        if value >> self.0.len() != 0 {
            return Cond::Always(false);
        }
        Cond::all(self.bits_for(value).map(|(bit, is_set)| Cond::Is(bit, is_set)))
    }

    /// Whether a change may make one of its digits 1.
    pub(crate) fn may_be_raised_by(&self, change: BitChange) -> bool {
        self.0.iter().any(|digit| change.bit() == digit.bit && change != digit.make_false())
    }

    /// Each of its bits, as it is while it holds a value.
    pub(crate) fn bits_for(&self, value: usize) -> impl Iterator<Item = (Bit, bool)> {
        let digits = self.0.iter().enumerate();
        digits.map(move |(place, digit)| (digit.bit, digit.value == is_one(value, place)))
    }

    pub(super) fn changes_to(&self, value: usize) -> Vec<BitChange> {
        self.bits_for(value).map(|(bit, is_set)| BitChange::Set(bit, is_set)).collect()
    }

    pub(super) fn set(&self, value: usize, follower: &mut impl Follower) {
        follower.when(Cond::Always(true), self.changes_to(value), None);
    }

    /// Adds one, unless it holds `greatest`.
    pub(super) fn count_up(&self, greatest: usize, follower: &mut impl Follower) {
        self.count(greatest, BitFact::is_true, follower);
    }

    /// Takes one off, unless it holds 0.
    pub(super) fn count_down(&self, follower: &mut impl Follower) {
        self.count(0, BitFact::is_false, follower);
    }

    /// A digit flips if each one below it `carries`.
    fn count(&self, limit: usize, carries: fn(BitFact) -> Cond, follower: &mut impl Follower) {
        follower.choose(self.equals(limit), |follower, is_at_limit| {
            if is_at_limit {
                return;
            }
            // Each change sees those before it, so the lower digits must change last.
            for (place, digit) in self.0.iter().enumerate().rev() {
                let all_carry = Cond::all(self.0[..place].iter().copied().map(carries));
                follower.when(all_carry, vec![BitChange::Flip(digit.bit)], None);
            }
        });
    }
}

fn is_one(value: usize, place: usize) -> bool {
    value >> place & 1 == 1
}

//! A value for each side of a merge, and the rule by which three versions of a value are merged.

use std::ops::{Index, IndexMut};

use crate::sheet::MergeSide;

#[derive(Debug, Clone, Copy, Default)]
pub struct Sides<T> {
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub(super) fn from_fn(mut make: impl FnMut(MergeSide) -> T) -> Self {
        Self { ours: make(MergeSide::Ours), theirs: make(MergeSide::Theirs) }
    }

    pub(super) fn try_from_fn<E>(make: impl Fn(MergeSide) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { ours: make(MergeSide::Ours)?, theirs: make(MergeSide::Theirs)? })
    }

    /// Makes the two values through `run_both`, which may make them on two threads.
    pub(super) fn from_fn_at_once(
        run_both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
        make: impl Fn(MergeSide) -> T + Sync,
    ) -> Self
    where
        T: Send,
    {
        let mut ours = None;
        let mut theirs = None;
        let mut make_ours = || ours = Some(make(MergeSide::Ours));
        let mut make_theirs = || theirs = Some(make(MergeSide::Theirs));
        run_both(&mut make_ours, &mut make_theirs);
        Sides { ours, theirs }.both().expect("`run_both` runs both functions")
    }

    pub(super) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides { ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub(super) fn as_ref(&self) -> Sides<&T> {
        Sides { ours: &self.ours, theirs: &self.theirs }
    }

    pub(super) fn swapped(self) -> Self {
        Self { ours: self.theirs, theirs: self.ours }
    }
}

impl<T> Sides<Option<T>> {
    /// The two values, if each side has one.
    pub(super) fn both(self) -> Option<Sides<T>> {
        Some(Sides { ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T: PartialEq> Sides<T> {
    /// The three-way merge of one value. The side that changed the value wins, and ours wins if the
    /// two are equal. The result is `None` if both sides changed it, and differently.
    pub(super) fn winner(&self, base: &T) -> Option<MergeSide> {
        if self.theirs == *base || self.theirs == self.ours {
            Some(MergeSide::Ours)
        } else if self.ours == *base {
            Some(MergeSide::Theirs)
        } else {
            None
        }
    }

    /// The value of the [winner](Self::winner).
    pub(super) fn merged(self, base: &T) -> Option<T> {
        let winner = self.winner(base)?;
        Some(winner.pick(self.ours, self.theirs))
    }
}

impl<T> Index<MergeSide> for Sides<T> {
    type Output = T;

    fn index(&self, side: MergeSide) -> &T {
        side.pick(&self.ours, &self.theirs)
    }
}

impl<T> IndexMut<MergeSide> for Sides<T> {
    fn index_mut(&mut self, side: MergeSide) -> &mut T {
        side.pick(&mut self.ours, &mut self.theirs)
    }
}

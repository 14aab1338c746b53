//! How much work a search may do. It is counted in steps and never in time, so the answer is the
//! same on every machine.

use std::cell::Cell;

use crate::travel::{Cancel, Cancelled};

pub(crate) struct Budget<'a> {
    limit: usize,
    spent: Cell<usize>,
    cancel: &'a Cancel,
}

/// Why a search has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stopped {
    OverBudget,
    Cancelled,
}

impl From<Cancelled> for Stopped {
    fn from(Cancelled: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl<'a> Budget<'a> {
    pub(crate) fn new(limit: usize, cancel: &'a Cancel) -> Self {
        Self { limit, spent: Cell::new(0), cancel }
    }

    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Stopped> {
        self.cancel.check()?;
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > self.limit { Err(Stopped::OverBudget) } else { Ok(()) }
    }

    pub(crate) fn spent(&self) -> usize {
        self.spent.get()
    }
}

/// Makes running out of budget into `None`, for a caller that goes on without the answer.
pub(crate) fn within_budget<T>(answer: Result<T, Stopped>) -> Result<Option<T>, Cancelled> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(Stopped::OverBudget) => Ok(None),
        Err(Stopped::Cancelled) => Err(Cancelled),
    }
}

//! Runtime keys. Ids are optional, may clash and can be renamed, so the program holds these
//! instead.

use std::sync::atomic::{AtomicU64, Ordering};

/// One counter for the whole process, so that no key is ever reused, not even across a reload.
/// Only the order of keys is ever observed, and that does not depend on other threads.
fn next() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names a floor for as long as the program runs. Never saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloorKey(u64);

/// Names a thing for as long as the program runs. Never saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThingKey(u64);

/// Names an expectation for as long as the program runs. Never saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpectKey(u64);

impl FloorKey {
    pub(crate) fn fresh() -> Self {
        Self(next())
    }
}

impl ThingKey {
    /// Bounds for range queries; no thing has either.
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const LAST: Self = Self(u64::MAX);

    pub(crate) fn fresh() -> Self {
        Self(next())
    }
}

impl ExpectKey {
    pub(crate) fn fresh() -> Self {
        Self(next())
    }
}

//! A set that counts how many times it holds each item.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(crate) struct Multiset<T> {
    counts: FxHashMap<T, usize>,
}

impl<T: Hash + Eq> Multiset<T> {
    /// Takes out one copy of `item`. Returns whether there was one.
    pub(crate) fn remove(&mut self, item: &T) -> bool {
        match self.counts.get_mut(item) {
            None | Some(0) => false,
            Some(count) => {
                *count -= 1;
                true
            }
        }
    }
}

impl<T: Hash + Eq> FromIterator<T> for Multiset<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut counts = FxHashMap::default();
        for item in items {
            *counts.entry(item).or_default() += 1;
        }
        Self { counts }
    }
}

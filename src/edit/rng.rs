//! Seeded chance. The same seed gives the same rolls on any machine.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::plan::Plan;
use crate::sheet::{Id, Kind, Thing};

#[derive(Debug)]
pub struct SeededRng(ChaCha8Rng);

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of `0..count`; 0 when `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// One of `range`, which must not be empty.
    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below(range.end().abs_diff(*range.start()) as usize + 1) as i32
    }

    /// True `times` in every `of`.
    pub(crate) fn chance(&mut self, times: usize, of: usize) -> bool {
        self.below(of) < times
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// One of a fixed list.
    pub fn one_of<T: Copy, const COUNT: usize>(&mut self, items: [T; COUNT]) -> T {
        items[self.below(COUNT)]
    }

    /// One of `items`, each as often as its weight says, unless they weigh nothing.
    pub(crate) fn weighted<'a, T>(
        &mut self,
        items: &'a [T],
        weight: impl Fn(&T) -> usize,
    ) -> Option<&'a T> {
        let roll = self.below(items.iter().map(&weight).sum());
        let mut passed = 0;
        items.iter().find(|item| {
            passed += weight(item);
            roll < passed
        })
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// An id that no thing of the plan has.
    pub fn id_for(&mut self, plan: &Plan, kind: Kind) -> Id {
        self.id(kind, |id| plan.find(id.as_str()).is_some())
    }

    /// A new id such as `door-k3f9`. The tail is random, not a counter, so that two branches merge
    /// without a clash.
    pub fn id(&mut self, kind: Kind, is_taken: impl Fn(&Id) -> bool) -> Id {
        self.id_with_stem(kind.name(), is_taken)
    }

    /// The same, for a thing that may be of one of the game's own kinds.
    pub(crate) fn id_like(&mut self, thing: &Thing, is_taken: impl Fn(&Id) -> bool) -> Id {
        self.id_with_stem(
            thing.own_kind().map_or(thing.kind.name(), |kind| kind.name.as_str()),
            is_taken,
        )
    }

    fn id_with_stem(&mut self, stem: &str, is_taken: impl Fn(&Id) -> bool) -> Id {
        loop {
            let tail: String = (0..Id::TAIL_LENGTH)
                .map(|_| char::from(Id::TAIL[self.below(Id::TAIL.len())]))
                .collect();
            if let Some(id) = format!("{stem}-{tail}")
                .parse()
                .ok()
                .filter(|id: &Id| Id::is_made_up(id.as_str()) && !is_taken(id))
            {
                return id;
            }
        }
    }
}

//! Seeded chance. The same seed gives the same rolls on any machine.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::sheet::{Id, Kind};

#[derive(Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of `0..count`; 0 when `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A new id such as `door-k3f9`. The tail is random, not a counter, so that two branches merge without a clash.
    pub fn id(&mut self, kind: Kind, is_taken: impl Fn(&Id) -> bool) -> Id {
        // No vowels, so that a tail spells nothing; no `l`, `0` or `1`, so that it reads back.
        const TAIL: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
        loop {
            let tail: String = (0..4).map(|_| char::from(TAIL[self.below(TAIL.len())])).collect();
            if let Some(id) = format!("{}-{tail}", kind.name()).parse().ok().filter(|id| !is_taken(id)) {
                return id;
            }
        }
    }
}

//! Everywhere that a body can get to.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Cancel, Cancelled, Mover};
use crate::sheet::{FloorKey, Place, Size};

/// A set of squares, across floors.
#[derive(Debug, Clone, Default)]
pub struct Reach(FxHashMap<FloorKey, (Size, FixedBitSet)>);

impl Reach {
    pub fn contains(&self, place: Place) -> bool {
        let floor = self.0.get(&place.floor);
        floor.is_some_and(|(size, squares)| {
            size.index(place.square).is_some_and(|index| squares.contains(index))
        })
    }

    /// Returns whether the place is new.
    fn insert(&mut self, place: Place, size: Size) -> bool {
        let (_, squares) = self
            .0
            .entry(place.floor)
            .or_insert_with(|| (size, FixedBitSet::with_capacity(size.area())));
        let Some(index) = size.index(place.square) else {
            return false;
        };
        let was_there = squares.put(index);
        !was_there
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|(_, squares)| squares.count_ones(..)).sum()
    }
}

impl Mover<'_> {
    /// Diagonals are left out: each is allowed only where two straight moves are.
    pub fn reach(&self, from: Place, cancel: &Cancel) -> Result<Reach, Cancelled> {
        let mut reach = Reach::default();
        let mut skies = BTreeSet::new();
        let mut waiting = Vec::new();
        let mut add = |place: Place, waiting: &mut Vec<Place>| {
            if reach.insert(place, self.plan.floor(place.floor).size()) {
                waiting.push(place);
            }
        };
        if self.stand_at(from).is_ok() {
            add(from, &mut waiting);
        }
        while let Some(here) = waiting.pop() {
            cancel.check()?;
            for next in self.moves(here).filter(|next| next.outcome.is_ok()) {
                add(next.to, &mut waiting);
            }
            if let Some(sky) = self.sky_over(here)
                && skies.insert(sky)
            {
                for landing in sky.squares(self.plan).filter(|place| self.stand_at(*place).is_ok())
                {
                    add(landing, &mut waiting);
                }
            }
        }
        Ok(reach)
    }
}

//! Everywhere that a body can get to.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Cancel, Cancelled, Mover};
use crate::sheet::{Direction, FloorKey, Place, Size};

/// A set of squares, across floors.
#[derive(Debug, Clone, Default)]
pub struct Reach(FxHashMap<FloorKey, (Size, FixedBitSet)>);

impl Reach {
    pub fn contains(&self, place: Place) -> bool {
        let floor = self.0.get(&place.floor);
        floor.is_some_and(|(size, squares)| size.index(place.square).is_some_and(|index| squares.contains(index)))
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|(_, squares)| squares.count_ones(..)).sum()
    }
}

impl Mover<'_> {
    /// Diagonals are left out: each is allowed only where two straight moves are.
    pub fn reach(&self, from: Place, cancel: &Cancel) -> Result<Reach, Cancelled> {
        let mut reach = Reach::default();
        let mut landings: Vec<_> = self.stand_at(from).is_ok().then_some(from).into_iter().collect();
        while let Some(landing) = landings.pop() {
            let floor = self.plan.floor(landing.floor);
            let size = floor.size();
            let (_, seen) =
                reach.0.entry(landing.floor).or_insert_with(|| (size, FixedBitSet::with_capacity(size.area())));
            let mut waiting = vec![landing.square];
            while let Some(square) = waiting.pop() {
                if size.index(square).is_none_or(|index| seen.put(index)) {
                    continue;
                }
                cancel.check()?;
                for direction in Direction::ALL {
                    let next = square.toward(direction);
                    if size.index(next).is_some_and(|index| !seen[index]) && self.step(floor, square, direction).is_ok()
                    {
                        waiting.push(next);
                    }
                }
                landings.extend(self.stairs(floor, square).iter().filter(|(_, way)| way.is_ok()).map(|(far, _)| *far));
            }
        }
        Ok(reach)
    }
}

//! The air under one sky, as the search for a route sees it: a grid with nothing in the way, over
//! every floor of that sky.
//!
//! A flight is as long as the distance that it covers. Crossing this grid finds the best one to
//! each square, without trying every pair of squares.

use super::flight::Sky;
use crate::plan::Plan;
use crate::sheet::{FloorKey, Rect, Square};

pub(crate) struct Airspace {
    pub floors: Vec<FloorKey>,
    /// The least rectangle that holds every square under the sky.
    bounds: Rect,
    /// For each square of that, the best cost so far. It is 0 where no flight has come.
    costs: Vec<u64>,
}

impl Airspace {
    pub(crate) fn new(plan: &Plan, sky: Sky) -> Self {
        let bounds = Rect::around(sky.squares(plan).map(|place| place.square))
            .expect("a sky is over some square");
        let floors = sky.floors(plan).map(|floor| floor.handle).collect();
        Self { floors, bounds, costs: vec![0; bounds.size().area()] }
    }

    fn index(&self, square: Square) -> Option<usize> {
        let offset = square - self.bounds.first;
        self.bounds.size().index(Square::new(offset.x, offset.y))
    }

    /// Returns whether the square is in the airspace, and this is the cheapest way over it so far.
    pub(crate) fn improve(&mut self, square: Square, cost: u64) -> bool {
        let Some(index) = self.index(square) else { return false };
        let is_better = self.costs[index] == 0 || cost < self.costs[index];
        if is_better {
            self.costs[index] = cost;
        }
        is_better
    }

    pub(crate) fn is_best(&self, square: Square, cost: u64) -> bool {
        self.index(square).is_some_and(|index| self.costs[index] == cost)
    }
}

//! The party's walks with every door and cover open, for the many short searches of one sheet.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Place, Square};
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover};

/// It asks the passage function about each square at most once.
pub(super) struct Walks<'a> {
    plan: &'a Plan,
    body: &'a Body,
    /// For each square of the floors that it has come to, its spot plus one, or 0.
    numbers: FxHashMap<FloorKey, Vec<u32>>,
    spots: Vec<WalkSpot>,
    /// The spots that moves lead to.
    onward: Vec<SpotId>,
    /// The number of the search under way.
    search: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SpotId(u32);

struct WalkSpot {
    place: Place,
    /// Its part of [`Walks::onward`], once that is known.
    onward: Option<Range<usize>>,
    /// The last search that came to it, and the spot that it came from.
    search: u32,
    came_from: SpotId,
}

/// What a search is to do on coming to a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    GoOn,
    TurnBack,
    Stop,
}

impl SpotId {
    /// Spots are numbered from 0, in the order that searches first come to them.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'a> Walks<'a> {
    pub(super) fn new(plan: &'a Plan, party: &'a Body) -> Self {
        Self {
            plan,
            body: party,
            numbers: FxHashMap::default(),
            spots: Vec::new(),
            onward: Vec::new(),
            search: 0,
        }
    }

    /// Shows `visit` each square that can be walked to from any of the `origins`, nearest first.
    pub(super) fn spread(
        &mut self,
        origins: &[Place],
        cancel: &Cancel,
        mut visit: impl FnMut(SpotId, Place) -> Next,
    ) -> Result<(), Cancelled> {
        self.search += 1;
        let mut waiting = VecDeque::new();
        for &origin in origins {
            if let Some(id) = self.spot_at(self.plan.floor(origin.floor), origin.square) {
                self.arrive(id, id, &mut waiting);
            }
        }
        while let Some(here) = waiting.pop_front() {
            cancel.check()?;
            match visit(here, self.spots[here.index()].place) {
                Next::Stop => break,
                Next::TurnBack => continue,
                Next::GoOn => {}
            }
            for index in self.moves_from(here) {
                self.arrive(self.onward[index], here, &mut waiting);
            }
        }
        Ok(())
    }

    /// The squares by which the last search came to a spot, from its origin on.
    pub(super) fn way_to(&self, id: SpotId) -> Vec<Place> {
        let mut way: Vec<_> = self.way_back(id).map(|id| self.spots[id.index()].place).collect();
        way.reverse();
        way
    }

    /// Whether the party can go back over each move of that way.
    pub(super) fn can_return_from(&mut self, id: SpotId) -> bool {
        let way: Vec<_> = self.way_back(id).collect();
        way.array_windows().all(|&[from, to]| {
            let moves = self.moves_from(from);
            self.onward[moves].contains(&to)
        })
    }

    fn way_back(&self, last: SpotId) -> impl Iterator<Item = SpotId> {
        std::iter::successors(Some(last), |id| {
            let before = self.spots[id.index()].came_from;
            if before == *id { None } else { Some(before) }
        })
    }

    fn arrive(&mut self, id: SpotId, from: SpotId, waiting: &mut VecDeque<SpotId>) {
        let spot = &mut self.spots[id.index()];
        if spot.search != self.search {
            spot.search = self.search;
            spot.came_from = from;
            waiting.push_back(id);
        }
    }

    fn moves_from(&mut self, id: SpotId) -> Range<usize> {
        if let Some(known) = &self.spots[id.index()].onward {
            return known.clone();
        }
        let Place { floor, square } = self.spots[id.index()].place;
        let floor = self.plan.floor(floor);
        let mover = Mover { plan: self.plan, body: self.body, gates: Gates::OPEN };
        // A search may begin where the party cannot stand.
        let can_stand = mover.stand(floor, square).is_ok();
        let first = self.onward.len();
        for side in Direction::ALL {
            let can_step = match can_stand {
                true => mover.can_step_on(floor, square, side),
                false => mover.step(floor, square, side).is_ok(),
            };
            if can_step {
                let next = self.spot_at(floor, square.toward(side));
                self.onward.extend(next);
            }
        }
        for jump in mover.jumps(floor, square).filter(|jump| jump.outcome.is_ok()) {
            let next = self.spot_at(self.plan.floor(jump.to.floor), jump.to.square);
            self.onward.extend(next);
        }
        self.spots[id.index()].onward = Some(first..self.onward.len());
        first..self.onward.len()
    }

    /// `None` off the floor.
    fn spot_at(&mut self, floor: FloorPlan, square: Square) -> Option<SpotId> {
        let place = square.on(floor.handle);
        let size = floor.size();
        let numbers = self.numbers.entry(place.floor).or_insert_with(|| vec![0; size.area()]);
        let number = &mut numbers[size.index(place.square)?];
        if *number == 0 {
            let id = SpotId(self.spots.len() as u32);
            self.spots.push(WalkSpot { place, onward: None, search: 0, came_from: id });
            *number = id.0 + 1;
        }
        Some(SpotId(*number - 1))
    }
}

//! The party's walks, for the many searches of one sheet. Every door and cover is open, and the pits
//! and teleporters are as they start. A search may bar some of them.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Place, Square, ThingKey};
use crate::travel::play::PartyMove;
use crate::travel::{Body, Cancel, Cancelled, Gates, MoveKind, Mover};

/// The gates that a walk must not go onto or through.
pub(super) type BarredGates = FxHashSet<ThingKey>;

/// It asks the passage function about each square at most once.
pub(super) struct Walks<'a> {
    plan: &'a Plan,
    body: &'a Body,
    /// For each square of the floors that it has come to, its spot plus one, or 0.
    numbers: FxHashMap<FloorKey, Vec<u32>>,
    spots: Vec<WalkSpot>,
    /// The spots that moves lead to.
    onward: Vec<SpotId>,
    /// The gates of those moves that have any, by their indices.
    gates: FxHashMap<usize, Vec<ThingKey>>,
    is_gated: FixedBitSet,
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
            gates: FxHashMap::default(),
            is_gated: FixedBitSet::new(),
            search: 0,
        }
    }

    /// Shows `visit` each square that can be walked to from any of the `origins`, nearest first.
    pub(super) fn spread(
        &mut self,
        origins: &[Place],
        barred: &BarredGates,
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
                if self.is_passable(index, barred) {
                    self.arrive(self.onward[index], here, &mut waiting);
                }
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
    pub(super) fn can_return_from(&mut self, id: SpotId, barred: &BarredGates) -> bool {
        let way: Vec<_> = self.way_back(id).collect();
        way.array_windows().all(|&[from, to]| {
            let mut moves = self.moves_from(from);
            moves.any(|index| self.onward[index] == to && self.is_passable(index, barred))
        })
    }

    fn is_passable(&self, index: usize, barred: &BarredGates) -> bool {
        !self.is_gated.contains(index) || !self.gates[&index].iter().any(|it| barred.contains(it))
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
                let onto = square.toward(side);
                let next = self.spot_at(floor, onto);
                self.add_move(next, PartyMove::Step(side), floor, onto);
            }
        }
        for jump in mover.jumps(floor, square).filter(|jump| jump.outcome.is_ok()) {
            let far_floor = self.plan.floor(jump.to.floor);
            let next = self.spot_at(far_floor, jump.to.square);
            match jump.kind {
                MoveKind::Step(side) => {
                    self.add_move(next, PartyMove::Step(side), floor, square.toward(side))
                }
                _ => self.add_move(next, PartyMove::Stairs(0), far_floor, jump.to.square),
            }
        }
        self.spots[id.index()].onward = Some(first..self.onward.len());
        first..self.onward.len()
    }

    /// Adds a move that goes onto a square, and ends on the spot `next`.
    fn add_move(&mut self, next: Option<SpotId>, how: PartyMove, floor: FloorPlan, onto: Square) {
        let Some(next) = next else { return };
        if !floor.is_clear(onto) {
            self.is_gated.grow_and_insert(self.onward.len());
            self.gates.insert(self.onward.len(), how.gates(self.plan, onto.on(floor.handle)));
        }
        self.onward.push(next);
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

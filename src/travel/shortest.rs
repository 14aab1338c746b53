//! The search for a shortest route, square by square.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::airspace::Airspace;
use super::flight::Sky;
use super::{Cancel, Cancelled, Goal, Move, Mover, Route};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, FloorKey, Place, Rect, Square};

/// Costs are in 2^-24ths of a square, which keeps them whole; a diagonal is then off by under 3e-8.
const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = 23_726_566;

/// What a refused move costs when looking for what stops a body: more than any detour.
const REFUSED: u64 = STRAIGHT << 16;

#[derive(Clone, Copy)]
pub(crate) enum RouteMode {
    Shortest,
    /// Takes refused moves too, at a price.
    Forced,
}

/// What the search knows of each square of one floor. All of it starts as zeros, which cost nothing
/// until touched.
struct FloorCosts {
    /// The best cost so far, plus one.
    cost: Vec<u64>,
    /// The move that got there, as an index into the eight squares round, or `BY_JUMP`, or
    /// `BY_AIR`.
    came: Vec<u8>,
    /// One bit for each direction that may be taken, and `KNOWN` once they have been asked.
    exits: Vec<u8>,
}

const BY_JUMP: u8 = 8;
const BY_AIR: u8 = 9;
const KNOWN: u8 = 1 << 4;

/// Where the search has got to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RoutePoint {
    Ground(Place),
    Air(Aloft),
}

/// A flyer in the middle of a flight under the sky.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Aloft {
    sky: Sky,
    over: Square,
    take_off: Place,
}

/// A* within a floor; Dijkstra where stairs could make any estimate too high.
pub(crate) struct RouteSearch<'a> {
    mover: Mover<'a>,
    mode: RouteMode,
    tables: FxHashMap<FloorKey, FloorCosts>,
    airspaces: FxHashMap<Sky, Airspace>,
    jumped_from: FxHashMap<Place, Place>,
}

impl<'a> RouteSearch<'a> {
    pub(crate) fn new(mover: Mover<'a>, mode: RouteMode) -> Self {
        Self {
            mover,
            mode,
            tables: FxHashMap::default(),
            airspaces: FxHashMap::default(),
            jumped_from: FxHashMap::default(),
        }
    }

    pub(crate) fn run(
        mut self,
        from: Place,
        goal: Goal,
        cancel: &Cancel,
    ) -> Result<Option<Route>, Cancelled> {
        let mover = self.mover;
        let mode = self.mode;
        if mover.stand_at(from).is_err() {
            return Ok(None);
        }
        let has_jumps = mover.plan.may_have_landings()
            || mover.plan.sheet().things.values().any(|thing| thing.local_to().is_some());

        let estimate = |square: Square| {
            let left = goal.area.clamp(square) - square;
            let x = u64::from(left.x.unsigned_abs());
            let y = u64::from(left.y.unsigned_abs());
            if has_jumps { 0 } else { x.min(y) * DIAGONAL + x.abs_diff(y) * STRAIGHT }
        };
        let mut queue = BinaryHeap::from([(Reverse(0), 1, RoutePoint::Ground(from))]);
        self.improve(mover.plan.floor(from.floor), from.square, 1, 0);
        let mut moves = Vec::new();
        while let Some((_, cost, position)) = queue.pop() {
            cancel.check()?;
            let here = match position {
                RoutePoint::Ground(here) => here,
                RoutePoint::Air(aloft) => {
                    self.fly_on(aloft, cost, |square, cost, next| {
                        queue.push((Reverse(cost.saturating_add(estimate(square))), cost, next));
                    });
                    continue;
                }
            };
            let floor = mover.plan.floor(here.floor);
            let table = self.table(floor);
            if floor.size().index(here.square).is_none_or(|index| table.cost[index] < cost) {
                continue;
            }
            if here.floor == goal.floor && goal.area.contains(here.square) {
                return Ok(Some(self.trace(from, here)));
            }
            table.moves(&mover, floor, here.square, mode, &mut moves);
            for Move { to: far, outcome: way, .. } in mover.jumps(floor, here.square) {
                if way.is_ok() || matches!(mode, RouteMode::Forced) {
                    moves.push((far, if way.is_ok() { STRAIGHT } else { REFUSED }, BY_JUMP));
                }
            }
            for (next, price, came) in moves.drain(..) {
                let there = if came == BY_JUMP { mover.plan.floor(next.floor) } else { floor };
                let cost = cost.saturating_add(price);
                if self.improve(there, next.square, cost, came) {
                    if came == BY_JUMP {
                        self.jumped_from.insert(next, here);
                    }
                    queue.push((
                        Reverse(cost.saturating_add(estimate(next.square))),
                        cost,
                        RoutePoint::Ground(next),
                    ));
                }
            }
            // Taking off costs as much as a step, so a flyer keeps to the ground where that is as
            // short.
            let cost = cost.saturating_add(STRAIGHT);
            if let Some(aloft) = self.take_off(here, cost) {
                queue.push((
                    Reverse(cost.saturating_add(estimate(here.square))),
                    cost,
                    RoutePoint::Air(aloft),
                ));
            }
        }
        Ok(None)
    }

    /// `None` if the body cannot take off here, or has had a better way into the air over this
    /// square.
    fn take_off(&mut self, here: Place, cost: u64) -> Option<Aloft> {
        let sky = self.mover.sky_over(here)?;
        let airspace =
            self.airspaces.entry(sky).or_insert_with(|| Airspace::new(self.mover.plan, sky));
        if airspace.improve(here.square, cost) {
            Some(Aloft { sky, over: here.square, take_off: here })
        } else {
            None
        }
    }

    /// Gives `found` each position that a flight can go on to or come down on, with its square and
    /// its cost.
    fn fly_on(&mut self, aloft: Aloft, cost: u64, mut found: impl FnMut(Square, u64, RoutePoint)) {
        let airspace = self.airspaces.get_mut(&aloft.sky).expect("it was made at the take-off");
        if !airspace.is_best(aloft.over, cost) {
            return;
        }
        for over in Rect::of(aloft.over).widened(1).squares() {
            let cost = cost.saturating_add(if over.distance(aloft.over) == 2 {
                DIAGONAL
            } else {
                STRAIGHT
            });
            if airspace.improve(over, cost) {
                found(over, cost, RoutePoint::Air(Aloft { over, ..aloft }));
            }
        }
        for landing in airspace.floors.clone().into_iter().map(|floor| aloft.over.on(floor)) {
            if self.mover.sky_over(landing).is_none() {
                continue;
            }
            let cost = match self.mover.stand_at(landing) {
                Ok(()) => cost,
                Err(_) if matches!(self.mode, RouteMode::Forced) => cost.saturating_add(REFUSED),
                Err(_) => continue,
            };
            if self.improve(self.mover.plan.floor(landing.floor), landing.square, cost, BY_AIR) {
                self.jumped_from.insert(landing, aloft.take_off);
                found(landing.square, cost, RoutePoint::Ground(landing));
            }
        }
    }

    fn table(&mut self, floor: FloorPlan) -> &mut FloorCosts {
        let area = floor.size().area();
        let empty =
            || FloorCosts { cost: vec![0; area], came: vec![0; area], exits: vec![0; area] };
        self.tables.entry(floor.handle).or_insert_with(empty)
    }

    fn improve(&mut self, floor: FloorPlan, square: Square, cost: u64, came: u8) -> bool {
        let table = self.table(floor);
        let Some(index) = floor.size().index(square) else { return false };
        let better = table.cost[index] == 0 || cost < table.cost[index];
        if better {
            (table.cost[index], table.came[index]) = (cost, came);
        }
        better
    }

    fn trace(&self, from: Place, end: Place) -> Route {
        let mut route = Route { path: vec![end], length: 0.0 };
        let mut here = end;
        while here != from {
            let index = self.mover.plan.floor(here.floor).size().index(here.square);
            let came = index.map_or(BY_JUMP, |index| self.tables[&here.floor].came[index]);
            let back = Direction::ALL[usize::from(came % 4)].opposite();
            let (before, length) = match came {
                BY_JUMP => (self.jumped_from[&here], 1.0),
                BY_AIR => (
                    self.jumped_from[&here],
                    flight_length(self.jumped_from[&here].square, here.square),
                ),
                ..4 => (here.toward(back), 1.0),
                _ => (here.toward(back).toward(back.clockwise()), std::f64::consts::SQRT_2),
            };
            route.length += length;
            route.path.push(before);
            here = before;
        }
        route.path.reverse();
        route
    }
}

/// One for taking off, and the distance in straight and diagonal moves.
fn flight_length(from: Square, to: Square) -> f64 {
    let x = from.x.abs_diff(to.x);
    let y = from.y.abs_diff(to.y);
    1.0 + f64::from(x.abs_diff(y)) + f64::from(x.min(y)) * std::f64::consts::SQRT_2
}

impl FloorCosts {
    fn may_go(
        &mut self,
        mover: &Mover,
        floor: FloorPlan,
        square: Square,
        direction: Direction,
    ) -> bool {
        let Some(index) = floor.size().index(square) else { return false };
        if self.exits[index] == 0 {
            let allowed = Direction::ALL
                .into_iter()
                .filter(|direction| mover.step(floor, square, *direction).is_ok());
            self.exits[index] = allowed.fold(KNOWN, |bits, direction| bits | 1 << direction as u8);
        }
        self.exits[index] & 1 << direction as u8 != 0
    }

    /// Adds each move from a square: where it ends, its cost, and its entry for `came`.
    fn moves(
        &mut self,
        mover: &Mover,
        floor: FloorPlan,
        here: Square,
        mode: RouteMode,
        moves: &mut Vec<(Place, u64, u8)>,
    ) {
        let mut may_go = |square, direction| self.may_go(mover, floor, square, direction);
        for direction in Direction::ALL {
            let next = here.toward(direction);
            let turn = direction.clockwise();
            if may_go(here, direction) {
                moves.push((next.on(floor.handle), STRAIGHT, direction as u8));
                if matches!(mode, RouteMode::Shortest)
                    && may_go(next, turn)
                    && may_go(here, turn)
                    && may_go(here.toward(turn), direction)
                {
                    moves.push((next.toward(turn).on(floor.handle), DIAGONAL, 4 + direction as u8));
                }
            } else if matches!(mode, RouteMode::Forced) && floor.is_open(next) {
                moves.push((next.on(floor.handle), REFUSED, direction as u8));
            }
        }
    }
}

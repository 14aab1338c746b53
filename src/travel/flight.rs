//! The moves that only a flyer has: down through air or an open pit and back up, and from anywhere
//! under a sky to anywhere else.

use super::{Move, MoveKind, Mover, Reason, Stop};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{FloorKey, Length, Place, Square, ThingKey};

/// All the squares under one sky are a single flight apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sky {
    /// The one that all the floors with a `storey` share.
    Building,
    Floor(FloorKey),
}

impl Sky {
    fn of(floor: FloorPlan) -> Self {
        if floor.heading.storey.is_some() { Self::Building } else { Self::Floor(floor.handle) }
    }

    /// `None` for rock, and for a square with a roof.
    pub(crate) fn over(floor: FloorPlan, square: Square) -> Option<Self> {
        if floor.is_open(square) && floor.ceiling(square) == Length::SKY {
            Some(Self::of(floor))
        } else {
            None
        }
    }

    pub(crate) fn floors(self, plan: &Plan) -> impl Iterator<Item = FloorPlan<'_>> {
        plan.floors().filter(move |floor| Self::of(*floor) == self)
    }

    /// The squares that are open to it, in file order and then reading order.
    pub(crate) fn squares(self, plan: &Plan) -> impl Iterator<Item = Place> {
        let rows =
            self.floors(plan).flat_map(|floor| (0..floor.size().height).map(move |y| (floor, y)));
        rows.flat_map(|(floor, y)| {
            let runs = floor.floor.grid.runs(y).map(|(columns, _)| columns);
            let open = runs
                .filter(move |columns| Self::over(floor, Square::new(columns.start, y)).is_some());
            open.flatten().map(move |x| Square::new(x, y).on(floor.handle))
        })
    }
}

/// The other end of each drop that a square is the top or the bottom of, with its pit if it is not
/// through air.
pub(super) fn shafts(plan: &Plan, place: Place) -> impl Iterator<Item = (Option<ThingKey>, Place)> {
    let pits = plan.shafts_at(place).map(|(pit, to)| (Some(pit), to));
    let air = plan.under_air(place).into_iter().chain(plan.air_over(place));
    pits.chain(air.map(|to| (None, to)))
}

impl<'a> Mover<'a> {
    /// The sky that this body can take off into from a square.
    #[inline]
    pub(crate) fn sky_over(self, place: Place) -> Option<Sky> {
        if self.body.flies { Sky::over(self.plan.floor(place.floor), place.square) } else { None }
    }

    /// Whether this body flies, and both places are under one sky.
    pub(super) fn shares_a_sky(self, from: Place, to: Place) -> bool {
        self.sky_over(from).is_some_and(|sky| self.sky_over(to) == Some(sky))
    }

    /// A flyer's moves down through the air or the pits of a square, and up through those over it.
    pub(super) fn pit_flights(self, from: Place) -> Vec<Move> {
        let mut flights = Vec::new();
        if !self.body.flies {
            return flights;
        }
        for (pit, to) in shafts(self.plan, from) {
            let outcome = match pit.filter(|pit| !self.is_open(*pit)) {
                Some(pit) => {
                    Err(Stop { at: self.plan.thing(pit).place(), reason: Reason::Shut(pit) })
                }
                None => self.stand_at(to),
            };
            if self.plan.floor(to.floor).is_open(to.square) {
                flights.push(Move { kind: MoveKind::Flight, to, outcome });
            }
        }
        flights
    }

    /// Whether it takes a flight to get from one square of a route to the next.
    pub fn must_fly(self, from: Place, to: Place) -> bool {
        if !self.body.flies || (from.floor == to.floor && !self.shares_a_sky(from, to)) {
            return false;
        }
        let apart = to.square - from.square;
        let is_beside = from.floor == to.floor && apart.x.abs() <= 1 && apart.y.abs() <= 1;
        if is_beside && self.go(self.plan.floor(from.floor), from.square, to.square).is_ok() {
            return false;
        }
        !self.takes_stairs(from, to)
    }
}

//! The shortest route, across floors: "this charge stops" is not "nothing can get there".

use super::shortest::{Manner, Search};
use super::{Cancel, Cancelled, Mover, Walk};
use crate::sheet::{FloorKey, Place, Rect, Thing};

/// Any square of a rectangle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    pub floor: FloorKey,
    pub area: Rect,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// The squares stood on, the first included.
    pub path: Vec<Place>,
    /// In squares: 1 for a straight move or stairs, √2 for a diagonal.
    pub length: f64,
}

/// A body's route, or failing that, its way to what stops it.
#[derive(Debug, Clone, PartialEq)]
pub struct Way {
    /// With no route and no stop, only rock lies between, and the path is empty.
    pub walk: Walk,
    /// The length of the route, if there is one.
    pub length: Option<f64>,
}

impl From<Place> for Goal {
    fn from(place: Place) -> Self {
        Self { floor: place.floor, area: Rect::of(place.square) }
    }
}

impl From<&Thing> for Goal {
    fn from(thing: &Thing) -> Self {
        Self { floor: thing.floor, area: thing.rect() }
    }
}

impl Mover<'_> {
    pub fn route(&self, from: Place, to: Goal, cancel: &Cancel) -> Result<Option<Route>, Cancelled> {
        Search::new(*self, Manner::Shortest).run(from, to, cancel)
    }

    /// A route of straight moves and stairs, as the party plays, that keeps off the squares which `shuns` picks.
    pub fn play_route(&self, from: Place, to: Place, shuns: &dyn Fn(Place) -> bool) -> Option<Route> {
        Cancel::never(|cancel| Search::new(*self, Manner::Played(shuns)).run(from, to.into(), cancel))
    }

    pub fn way(&self, from: Place, to: Goal, cancel: &Cancel) -> Result<Way, Cancelled> {
        Ok(match self.route(from, to, cancel)? {
            Some(Route { path, length }) => Way { walk: Walk { path, stop: None }, length: Some(length) },
            None => Way { walk: self.obstacle(from, to, cancel)?, length: None },
        })
    }

    /// For a body with no route: what it can cover of the way with fewest obstacles, and the first obstacle.
    pub fn obstacle(&self, from: Place, to: Goal, cancel: &Cancel) -> Result<Walk, Cancelled> {
        if let Err(stop) = self.stand_at(from) {
            return Ok(Walk { path: Vec::new(), stop: Some(stop) });
        }
        let mut path =
            Search::new(*self, Manner::Forced).run(from, to, cancel)?.map(|route| route.path).unwrap_or_default();
        let refused = path.windows(2).enumerate().find_map(|(index, pair)| {
            let (floor, here, next) = (self.plan.floor(pair[0].floor), pair[0].square, pair[1]);
            let mut ways: Vec<_> =
                self.stairs(floor, here).into_iter().filter(|(far, _)| *far == next).map(|(_, way)| way).collect();
            if next.floor == floor.handle && here.distance(next.square) == 1 {
                ways.push(self.go(floor, here, next.square));
            }
            let stop = ways.iter().all(Result::is_err).then(|| ways.first()?.err())??;
            Some((index + 1, stop))
        });
        path.truncate(refused.map_or(0, |(stood, _)| stood));
        Ok(Walk { path, stop: refused.map(|(_, stop)| stop) })
    }
}

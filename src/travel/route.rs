//! The shortest route, across floors: "this charge stops" is not "nothing can get there".

use super::shortest::{RouteMode, RouteSearch};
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
    /// In squares: 1 for a straight move, stairs or a pit, and √2 for a diagonal. A flight under
    /// the sky is 1 more than the distance that it covers.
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
    pub fn route(
        &self,
        from: Place,
        to: Goal,
        cancel: &Cancel,
    ) -> Result<Option<Route>, Cancelled> {
        RouteSearch::new(*self, RouteMode::Shortest).run(from, to, cancel)
    }

    pub fn way(&self, from: Place, to: Goal, cancel: &Cancel) -> Result<Way, Cancelled> {
        Ok(match self.route(from, to, cancel)? {
            Some(Route { path, length }) => {
                Way { walk: Walk { path, stop: None }, length: Some(length) }
            }
            None => Way { walk: self.obstacle(from, to, cancel)?, length: None },
        })
    }

    /// For a body with no route: what it can cover of the way with fewest obstacles, and the first
    /// obstacle.
    pub(crate) fn obstacle(
        &self,
        from: Place,
        to: Goal,
        cancel: &Cancel,
    ) -> Result<Walk, Cancelled> {
        if let Err(stop) = self.stand_at(from) {
            return Ok(Walk { path: Vec::new(), stop: Some(stop) });
        }
        let mut path = RouteSearch::new(*self, RouteMode::Forced)
            .run(from, to, cancel)?
            .map(|route| route.path)
            .unwrap_or_default();
        let refused = (1..)
            .zip(path.windows(2))
            .find_map(|(stood, pair)| Some((stood, self.move_between(pair[0], pair[1]).err()?)));
        path.truncate(refused.map_or(0, |(stood, _)| stood));
        Ok(Walk { path, stop: refused.map(|(_, stop)| stop) })
    }
}

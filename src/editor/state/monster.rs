//! The monster of monster mode.

use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::{Body, Gates, Mover, Reach, Stop, Walk, Way};

#[derive(Debug)]
pub struct SimulatedMonster {
    pub body: Body,
    pub from: Place,
    pub goal: Option<Place>,
    pub gates: Gates,
    /// How many moves it has been stepped forward.
    pub moves: usize,
    pub shows_route: bool,
    pub shows_reach: bool,
    /// Its straight line; only its own square if it has no goal on its floor.
    pub walk: Walk,
    /// From the worker: its route, or the way to what stops it.
    pub route: Option<Way>,
    /// From the worker.
    pub reach: Option<Reach>,
    /// Goes up whenever the worker's answers stop being true.
    pub version: u64,
}

impl SimulatedMonster {
    pub fn new(plan: &Plan, body: Body, from: Place) -> Self {
        let mut monster = Self {
            body,
            from,
            goal: None,
            gates: Gates::default(),
            moves: 0,
            shows_route: false,
            shows_reach: false,
            walk: Walk { path: Vec::new(), stop: None },
            route: None,
            reach: None,
            version: 0,
        };
        monster.update(plan);
        monster
    }

    /// Walks again, after any change to the monster or to the map.
    pub(crate) fn update(&mut self, plan: &Plan) {
        if let Ok(body) = Body::named(plan.rules(), self.body.name.as_str()) {
            self.body = body;
        }
        let goal = self.goal.filter(|goal| goal.floor == self.from.floor).unwrap_or(self.from);
        self.walk =
            Mover { plan, body: &self.body, gates: &self.gates }.walk(self.from, goal.square);
        (self.route, self.reach) = (None, None);
        self.version += 1;
    }

    /// There is no straight line to another floor, so there it follows its route.
    pub(crate) fn follows_route(&self) -> bool {
        self.goal.is_some_and(|goal| goal.floor != self.from.floor)
    }

    /// What stepping goes along.
    pub(crate) fn track(&self) -> &Walk {
        self.route.as_ref().filter(|_| self.follows_route()).map_or(&self.walk, |route| &route.walk)
    }

    /// The moves that it has made, which an edit may have cut short.
    pub(crate) fn progress(&self) -> usize {
        self.moves.min(self.track().path.len().saturating_sub(1))
    }

    pub fn at(&self) -> Place {
        self.track().path.get(self.progress()).copied().unwrap_or(self.from)
    }

    pub fn stop(&self) -> Option<Stop> {
        self.track().stop
    }
}

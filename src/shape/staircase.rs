//! A flight of stairs. The party may walk straight over its square in any direction, so the flight
//! stands clear of both ways through the middle.

use super::{Hole, Point, Stand, half_a_lane, half_a_wall};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Thing};

const TREADS: usize = 7;
/// How much of a wall's length a flight takes.
const SHARE: f64 = 0.78;
const PARAPET_HEIGHT: f64 = 800.0;
const PARAPET_THICKNESS: f64 = 100.0;

/// It is measured as its [`Stand`] measures things.
#[derive(Clone, Copy)]
pub(crate) struct Staircase {
    stand: Stand,
    aside: [f64; 2],
    ahead: [f64; 2],
}

impl Staircase {
    /// It stands against the wall that it faces, or else along a wall, or else in a corner.
    pub(crate) fn of(floor: FloorPlan, stairs: &Thing) -> Self {
        let mut stand = Stand::of(floor, stairs);
        let rules = floor.plan.rules();
        let is_wall = |side: Direction| floor.edge(stairs.at, side).is_solid();
        let far = stand.space.width / 2.0 - half_a_wall(rules);
        let near = half_a_lane(rules).min(far);
        let long = [-SHARE * far, SHARE * far];
        let right = stand.facing.clockwise();
        if is_wall(stand.facing) {
            Self { stand, aside: long, ahead: [near, far] }
        } else if is_wall(right) {
            Self { stand, aside: [near, far], ahead: long }
        } else if is_wall(right.opposite()) {
            Self { stand, aside: [-far, -near], ahead: long }
        } else if is_wall(stand.facing.opposite()) {
            stand.facing = stand.facing.opposite();
            Self { stand, aside: long, ahead: [near, far] }
        } else {
            Self { stand, aside: [near, far], ahead: [near, far] }
        }
    }

    /// The hole that it needs if it goes down.
    pub(crate) fn hole(self) -> Hole {
        Hole::under(self.stand.block(self.aside, [0.0; 2], self.ahead))
    }

    /// A low wall round three sides of that hole, so that it can be seen from afar.
    pub(crate) fn parapet(self) -> [(Point, Point); 3] {
        let [left, right] = self.aside;
        let [near, far] = self.ahead;
        let thickness = PARAPET_THICKNESS.min((right - left) / 4.0).min((far - near) / 4.0);
        let levels = [0.0, PARAPET_HEIGHT.min(self.stand.space.height / 2.0)];
        [
            self.stand.block([left, left + thickness], levels, self.ahead),
            self.stand.block([right - thickness, right], levels, self.ahead),
            self.stand.block([left + thickness, right - thickness], levels, [far - thickness, far]),
        ]
    }

    /// From its near end: going up, or going down into a hole of some `depth`.
    pub(crate) fn treads(self, depth: Option<f64>) -> [(Point, Point); TREADS] {
        let count = TREADS as f64;
        let [near, far] = self.ahead;
        let tread = (far - near) / count;
        let riser = (self.stand.space.height * 0.8).min(2_100.0) / count;
        std::array::from_fn(|step| {
            let step = step as f64;
            let levels = match depth {
                Some(depth) => [-depth, -(step + 0.5) * (riser * 0.6).min(depth / count)],
                None => [0.0, (step + 1.0) * riser],
            };
            self.stand.block(self.aside, levels, [near + step * tread, near + (step + 1.0) * tread])
        })
    }
}

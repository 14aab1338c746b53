//! Where a body's eye is, and which way it looks.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::plan::Plan;
use crate::shape::{Doorway, OpenSpace, Point, along, millimetres};
use crate::sheet::{Direction, Place};
use crate::travel::Body;

/// The eye is this share of the way up a body.
const EYE_LEVEL: f64 = 0.9;
/// It is set back from the middle of the square by this share of the way's width, so that the
/// square's own sides show.
const SET_BACK: f64 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Eye {
    pub position: Point,
    /// In radians clockwise from north.
    pub yaw: f64,
    /// In radians above level.
    pub pitch: f64,
}

impl Eye {
    /// The eye of a body on a square. Under a low ceiling it crouches.
    pub fn of(
        plan: &Plan,
        body: &Body,
        place: Place,
        facing: Direction,
        pitch_degrees: i32,
    ) -> Self {
        let floor = plan.floor(place.floor);
        let space = OpenSpace::of(floor, place.square);
        let mut position = space.point(facing.opposite(), SET_BACK * space.width, 0.0);
        let mut headroom = if space.is_sky { f64::INFINITY } else { space.height };
        let door =
            floor.doors_over(place.square).find_map(|(key, thing)| Some((thing, floor.door(key)?)));
        if let Some((thing, door)) = door {
            let doorway = Doorway::through(floor, thing, door, place.square);
            let own = OpenSpace::of(floor, thing.at).centre;
            let [left, right] = doorway.opening.map(|end| own[doorway.axis] + end);
            let spare = ((right - left) / 2.0).min(600.0);
            position[doorway.axis] = position[doorway.axis].max(left + spare).min(right - spare);
            headroom = headroom.min(doorway.lintel - doorway.bottom);
        }
        let height = if Self::crouches(plan, body, place) { body.lowest } else { body.height };
        position[1] = space.level_under(position) + EYE_LEVEL * millimetres(height).min(headroom);
        Self {
            position,
            yaw: f64::from(facing as u8) * FRAC_PI_2,
            pitch: f64::from(pitch_degrees).to_radians(),
        }
    }

    pub(crate) fn crouches(plan: &Plan, body: &Body, place: Place) -> bool {
        let floor = plan.floor(place.floor);
        floor.is_open(place.square)
            && body.height + plan.rules().measures.margin > floor.ceiling(place.square)
    }

    /// The eye that is a share of the way to another, turning the shorter way round.
    pub fn toward(self, other: Self, share: f64) -> Self {
        let turn = (other.yaw - self.yaw + PI).rem_euclid(TAU) - PI;
        let mut position = along(self.position, along(other.position, self.position, -1.0), share);
        // It climbs before it goes over a step, and goes over an edge before it falls.
        let lead = if other.position[1] > self.position[1] { share.sqrt() } else { share * share };
        position[1] = self.position[1] + (other.position[1] - self.position[1]) * lead;
        Self {
            position,
            yaw: self.yaw + turn * share,
            pitch: self.pitch + (other.pitch - self.pitch) * share,
        }
    }
}

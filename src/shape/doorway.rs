//! A door's frame: a wall across its span, with an opening the size of its rule.

use super::{OpenSpace, Point, millimetres};
use crate::plan::{Door, FloorPlan};
use crate::sheet::{Axis, Thing};

const THICKNESS: f64 = 300.0;
/// How much of a door with no rule shows, so that it can be seen at all.
const TRIM: f64 = 50.0;

/// It is measured from the floor in the middle of the door's own square.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Doorway {
    /// The axis of a [`Point`] that it is built along.
    pub axis: usize,
    /// The wall's ends, then the opening's.
    pub wall: [f64; 2],
    pub opening: [f64; 2],
    pub bottom: f64,
    pub top: f64,
    /// The top of the opening.
    pub lintel: f64,
}

impl Doorway {
    pub(crate) fn of(floor: FloorPlan, thing: &Thing, door: &Door) -> Self {
        let own = OpenSpace::of(floor, thing.at);
        let axis = if door.across == Axis::X { 0 } else { 2 };
        let mut left = 0.0_f64;
        let mut right = 0.0_f64;
        let mut bottom = 0.0_f64;
        let mut top = 0.0_f64;
        for space in door.span.squares().map(|square| OpenSpace::of(floor, square)) {
            let aside = space.centre[axis] - own.centre[axis];
            let level = space.centre[1] - own.centre[1];
            (left, right) =
                (left.min(aside - space.width / 2.0), right.max(aside + space.width / 2.0));
            (bottom, top) = (bottom.min(level), top.max(level + space.height));
        }
        let rule =
            floor.plan.rule_of(thing).and_then(|name| floor.plan.rules().door_rules.get(name));
        let (width, lintel) = rule.map_or((right - left - 2.0 * TRIM, top - TRIM), |rule| {
            (millimetres(rule.width), millimetres(rule.height))
        });
        let middle = left.midpoint(right);
        let half = width.clamp(0.0, right - left) / 2.0;
        Self {
            axis,
            wall: [left, right],
            opening: [middle - half, middle + half],
            bottom,
            top,
            lintel,
        }
    }

    /// Two jambs and a lintel, each as the corners of a box.
    pub(crate) fn frame(self) -> [(Point, Point); 3] {
        let [left, right] = self.opening;
        [
            ([self.wall[0], left], self.bottom),
            ([right, self.wall[1]], self.bottom),
            (self.opening, self.lintel),
        ]
        .map(|(ends, foot)| self.slab(ends, [foot, self.top], THICKNESS))
    }

    /// What fills the opening while the door is shut.
    pub(crate) fn leaf(self) -> (Point, Point) {
        self.slab(self.opening, [self.bottom, self.lintel.min(self.top)], THICKNESS / 3.0)
    }

    /// The whole wall with no opening, as thick as asked.
    pub(crate) fn wall(self, thickness: f64) -> (Point, Point) {
        self.slab(self.wall, [self.bottom, self.top], thickness)
    }

    /// A box in the plane of the door.
    pub(crate) fn slab(
        self,
        ends: [f64; 2],
        [foot, top]: [f64; 2],
        thickness: f64,
    ) -> (Point, Point) {
        let mut least = [-thickness / 2.0, foot, -thickness / 2.0];
        let mut most = [thickness / 2.0, top, thickness / 2.0];
        (least[self.axis], most[self.axis]) = (ends[0], ends[1]);
        (least, most)
    }
}

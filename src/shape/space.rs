//! The open air of one square.

use super::Point;
use crate::plan::{FloorPlan, edge_height};
use crate::sheet::{Axis, Direction, Floor, Length, Rules, Square};

pub(crate) fn millimetres(length: Length) -> f64 {
    length.in_millimetres().into()
}

/// Half the width of the way that the party needs through the middle of a square.
pub(crate) fn half_a_lane(rules: &Rules) -> f64 {
    millimetres(rules.party.width) / 2.0 + millimetres(rules.measures.margin)
}

/// The open air of one square.
#[derive(Clone, Copy)]
pub(crate) struct OpenSpace {
    /// On the floor, in the middle of the square.
    pub centre: Point,
    /// The floor's rise for each millimetre east, and south.
    slope: [f64; 2],
    pub width: f64,
    /// Under open sky, this is only how high the walls are drawn.
    pub height: f64,
    pub is_sky: bool,
    /// Set where its top is level, and is not `height` over the floor.
    pub roof: Option<f64>,
}

impl OpenSpace {
    pub(crate) fn of(floor: FloorPlan, square: Square) -> Self {
        let side = millimetres(floor.plan.rules().measures.square);
        let [x, z] = [square.x, square.y].map(|at| (f64::from(at) + 0.5) * side);
        let mut space = Self {
            centre: [x, millimetres(floor.height(square)), z],
            slope: [0.0; 2],
            roof: None,
            width: if floor.is_open(square) {
                millimetres(floor.width(square)).min(side)
            } else {
                side
            },
            height: millimetres(floor.ceiling(square)),
            is_sky: floor.ceiling(square) == Length::SKY,
        };
        if space.is_sky || space.height <= 0.0 {
            space.height = millimetres(Floor::USUAL_CEILING);
        }
        if let Some(axis) = floor.terrain(square).uphill().map(Direction::axis) {
            let [back, front] = [axis.forward().opposite(), axis.forward()]
                .map(|end| millimetres(edge_height(&floor, square, end)));
            (space.centre[1], space.slope[axis as usize]) =
                (back.midpoint(front), (front - back) / side);
        }
        space
    }

    /// The level of the floor under a point, were the square to reach that far.
    pub(crate) fn level_under(self, [x, _, z]: Point) -> f64 {
        self.centre[1] + self.rise(x - self.centre[0], z - self.centre[2])
    }

    /// How much higher the floor is, so far east and south of the middle.
    pub(crate) fn rise(self, east: f64, south: f64) -> f64 {
        east * self.slope[0] + south * self.slope[1]
    }

    /// The point on the floor that lies `out` toward a side, and `aside` east or south of that.
    pub(crate) fn point(self, side: Direction, out: f64, aside: f64) -> Point {
        let out = if side == side.axis().forward() { out } else { -out };
        let [x, z] = if side.axis() == Axis::X { [out, aside] } else { [aside, out] };
        let rise = self.rise(x, z);
        // To a tenth of a millimetre, so that neighbours agree on where they meet.
        [self.centre[0] + x, ((self.centre[1] + rise) * 10.0).round() / 10.0, self.centre[2] + z]
    }

    /// The line across its floor that lies `out` toward a side, from its west or north end.
    pub(super) fn line(self, side: Direction, out: f64) -> [Point; 2] {
        [-0.5, 0.5].map(|share| self.point(side, out, share * self.width))
    }

    /// The upright edge from the floor at `foot` to the ceiling.
    pub(super) fn post(self, foot: Point) -> [Point; 2] {
        [foot, at_level(foot, self.top_over(foot[1]))]
    }

    /// The level of its top, over a point of its floor that is at this level.
    pub(crate) fn top_over(self, level: f64) -> f64 {
        self.roof.unwrap_or(level + self.height)
    }
}

pub(super) fn at_level([x, _, z]: Point, y: f64) -> Point {
    [x, y, z]
}

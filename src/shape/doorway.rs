//! A door's frame: a wall across its span, with an opening the size of its rule.

use super::{OpenSpace, Point, Storey, millimetres};
use crate::plan::{Door, FloorPlan, edge_height};
use crate::sheet::{Axis, Side, Thing, ThingKey};

const THICKNESS: f64 = 300.0;
/// How much of a door with no rule shows, so that it can be seen at all.
const TRIM: f64 = 50.0;

/// It is measured from the floor in the middle of the door's own square.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Doorway {
    /// The axis of a [`Point`] that it is built along.
    pub axis: usize,
    /// How far east or south of the square's middle its wall stands.
    pub offset: f64,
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
        let wall = Self {
            axis,
            offset: 0.0,
            wall: [left, right],
            opening: [left, right],
            bottom,
            top,
            lintel: top,
        };
        wall.with_opening(floor, thing, 0.0)
    }

    /// The whole of a square's middle, in the way of whoever goes along `axis`.
    pub(super) fn across_middle(space: OpenSpace, axis: Axis) -> Self {
        let wall = [-space.width / 2.0, space.width / 2.0];
        let axis = if axis == Axis::X { 2 } else { 0 };
        Self {
            axis,
            offset: 0.0,
            wall,
            opening: wall,
            bottom: 0.0,
            top: space.height,
            lintel: space.height,
        }
    }

    /// The whole of an edge, as far as it is open, with no wall in it yet.
    pub(crate) fn across_edge(storey: Storey, side: Side) -> Self {
        let floor = storey.floor;
        let own = OpenSpace::of(floor, side.square);
        let mut half = millimetres(floor.plan.rules().measures.square) / 2.0;
        let mut offset = half;
        let mut bottom = f64::MIN;
        let mut tops = Vec::new();
        let mut usual_top = f64::MIN;
        for near in [side, side.reversed()] {
            if near != side && !floor.is_open(near.square) {
                offset = own.width / 2.0;
                continue;
            }
            let space = storey.space(near.square);
            let level = millimetres(edge_height(&floor, near.square, near.direction));
            half = half.min(space.width / 2.0);
            bottom = bottom.max(level);
            usual_top = usual_top.max(level + space.height);
            if !space.is_sky {
                tops.push(space.top_over(level));
            }
        }
        let top = tops.into_iter().reduce(f64::min).unwrap_or(usual_top) - own.centre[1];
        if side.direction != side.direction.axis().forward() {
            offset = -offset;
        }
        let whole = Self::across_middle(own, side.direction.axis());
        Self { offset, wall: [-half, half], bottom: bottom - own.centre[1], top, ..whole }
    }

    /// The doorway of any door, on its square or in an edge.
    pub(crate) fn of_door(storey: Storey, key: ThingKey) -> Option<Self> {
        let floor = storey.floor;
        let thing = floor.plan.thing(key);
        let Some(side) = thing.edge() else {
            return Some(Self::of(floor, thing, floor.door(key)?));
        };
        let wall = Self::across_edge(storey, side);
        Some(wall.with_opening(floor, thing, wall.bottom))
    }

    /// Gives a wall the opening of a door's rule, which is measured up from `sill`.
    fn with_opening(self, floor: FloorPlan, door: &Thing, sill: f64) -> Self {
        let [left, right] = self.wall;
        let rule =
            floor.plan.rule_of(door).and_then(|name| floor.plan.rules().door_rules.get(name));
        let (width, lintel) = rule.map_or((right - left - 2.0 * TRIM, self.top - TRIM), |rule| {
            (millimetres(rule.width), sill + millimetres(rule.height))
        });
        let middle = left.midpoint(right);
        let half = width.clamp(0.0, right - left) / 2.0;
        Self { opening: [middle - half, middle + half], lintel, ..self }
    }

    /// The point on the floor in the middle of its opening.
    pub(crate) fn middle(self) -> Point {
        let mut middle = [self.offset, 0.0, self.offset];
        middle[self.axis] = self.opening[0].midpoint(self.opening[1]);
        middle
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
        let [near, far] = [self.offset - thickness / 2.0, self.offset + thickness / 2.0];
        let mut least = [near, foot, near];
        let mut most = [far, top, far];
        (least[self.axis], most[self.axis]) = (ends[0], ends[1]);
        (least, most)
    }
}

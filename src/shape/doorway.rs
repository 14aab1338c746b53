//! A door's frame: a wall across its span. A door with a rule has an opening of that size on each
//! square of the span, and any other has one opening from end to end.

use super::{OpenSpace, Point, Storey, along, half_a_lane, half_a_wall, millimetres};
use crate::plan::{Door, FloorPlan, edge_height};
use crate::sheet::{Axis, DoorRule, Rect, Rules, Side, Square, Thing, ThingKey};

const THICKNESS: f64 = 300.0;
/// How much of a door with no rule shows, so that it can be seen at all. It is less where the
/// margin is too small for it.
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
    /// The doorway by which a door is passed on one square of its span.
    pub(crate) fn through(floor: FloorPlan, thing: &Thing, door: &Door, square: Square) -> Self {
        let own = OpenSpace::of(floor, thing.at);
        let axis = if door.across == Axis::X { 0 } else { 2 };
        let mut left = f64::MAX;
        let mut right = f64::MIN;
        let mut bottom = f64::MAX;
        let mut top = f64::MIN;
        for square in squares_of_one_opening(floor, thing, door, square).squares() {
            let space = OpenSpace::of(floor, square);
            let aside = space.centre[axis] - own.centre[axis];
            let level = space.centre[1] - own.centre[1];
            left = left.min(aside - space.width / 2.0);
            right = right.max(aside + space.width / 2.0);
            bottom = bottom.min(level);
            top = top.max(level + space.height);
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
        wall.with_opening(floor, thing)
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

    /// The doorways of any door, on its squares or in an edge, from the west or the north.
    pub(crate) fn all_of(storey: Storey, key: ThingKey) -> Vec<Self> {
        let floor = storey.floor;
        let thing = floor.plan.thing(key);
        if let Some(side) = thing.edge() {
            return vec![Self::across_edge(storey, side).with_opening(floor, thing)];
        }
        let Some(door) = floor.door(key) else { return Vec::new() };
        let forward = door.across.forward();
        let side = millimetres(floor.plan.rules().measures.square);
        let can_go_round = (side - THICKNESS) / 2.0 >= 2.0 * half_a_lane(floor.plan.rules());
        let mut doorways = Vec::new();
        for square in door.span.squares() {
            let squares = squares_of_one_opening(floor, thing, door, square);
            if square != squares.first {
                continue;
            }
            // No jamb stands in a way in from the side, or where the party could not go round it.
            let mut doorway = Self::through(floor, thing, door, square);
            let ends = [squares.first.side(forward.opposite()), squares.last.side(forward)];
            for (end, side) in ends.into_iter().enumerate() {
                let is_pier = can_go_round && door.span.contains(side.beyond());
                if !is_pier && !floor.edge(side.square, side.direction).is_solid() {
                    doorway.opening[end] = doorway.wall[end];
                }
            }
            // Nor does a lintel stand in the way of a fall.
            let is_fallen_onto = |at| storey.above().is_some_and(|it| it.is_fallen_through(at));
            if squares.squares().any(is_fallen_onto) {
                doorway.lintel = doorway.top;
            }
            doorways.push(doorway);
        }
        doorways
    }

    /// The boxes that shut a door: one in each opening, and one in each way in from the side.
    pub(crate) fn leaves(storey: Storey, key: ThingKey) -> Vec<(Point, Point)> {
        let floor = storey.floor;
        let mut leaves: Vec<_> = Self::all_of(storey, key).into_iter().map(Self::leaf).collect();
        let Some(door) = floor.door(key) else { return leaves };
        let own = OpenSpace::of(floor, floor.plan.thing(key).at).centre;
        let forward = door.across.forward();
        for side in [door.span.first.side(forward.opposite()), door.span.last.side(forward)] {
            if !floor.edge(side.square, side.direction).is_solid() {
                let shift = along(OpenSpace::of(floor, side.square).centre, own, -1.0);
                let (least, most) = Self::across_edge(storey, side).wall(THICKNESS / 3.0);
                leaves.push((along(least, shift, 1.0), along(most, shift, 1.0)));
            }
        }
        leaves
    }

    /// Gives a wall the opening of a door's rule.
    fn with_opening(self, floor: FloorPlan, door: &Thing) -> Self {
        let [left, right] = self.wall;
        let trim = TRIM.min(millimetres(floor.plan.rules().measures.margin) / 2.0);
        let (width, lintel) = match rule_of(floor, door) {
            Some(rule) => (millimetres(rule.width), self.bottom + millimetres(rule.height)),
            None => (right - left - 2.0 * trim, self.top - trim),
        };
        let middle = left.midpoint(right);
        let half = width.clamp(0.0, right - left) / 2.0;
        Self { opening: [middle - half, middle + half], lintel, ..self }
    }

    /// The point on the floor in the middle of its opening.
    pub(crate) fn middle(self) -> Point {
        let mut middle = [self.offset, self.bottom, self.offset];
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
    fn leaf(self) -> (Point, Point) {
        self.slab(self.opening, [self.bottom, self.lintel.min(self.top)], THICKNESS / 3.0)
    }

    /// What a secret door looks like: a thin wall if it is in an edge, and otherwise rock.
    pub(crate) fn disguise(self, door: &Thing, rules: &Rules) -> (Point, Point) {
        if door.side.is_some() {
            self.wall(2.0 * half_a_wall(rules))
        } else {
            self.wall(millimetres(rules.measures.square))
        }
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

fn rule_of<'a>(floor: FloorPlan<'a>, door: &'a Thing) -> Option<&'a DoorRule> {
    floor.plan.rules().door_rules.get(floor.plan.rule_of(door)?)
}

/// The squares of a span that share an opening with this one.
fn squares_of_one_opening(floor: FloorPlan, thing: &Thing, door: &Door, square: Square) -> Rect {
    if rule_of(floor, thing).is_some() { Rect::of(square) } else { door.span }
}

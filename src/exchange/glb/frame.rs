//! A door's frame: a wall across its span, with an opening the size of its rule.

use super::mesh::Mesh;
use super::shell::{OpenSpace, millimetres};
use crate::plan::{Door, FloorPlan};
use crate::sheet::{Axis, Thing};

const THICKNESS: f64 = 300.0;
/// How much of a door with no rule shows, so that it can be seen at all.
const TRIM: f64 = 50.0;

/// Two jambs and a lintel, measured from the floor in the middle of the door's own square.
pub fn build(floor: FloorPlan, thing: &Thing, door: &Door) -> Mesh {
    let own = OpenSpace::of(floor, thing.at);
    let along = if door.across == Axis::X { 0 } else { 2 };
    let (mut left, mut right, mut bottom, mut top) = (0.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
    for space in door.span.squares().map(|square| OpenSpace::of(floor, square)) {
        let (aside, level) = (space.centre[along] - own.centre[along], space.centre[1] - own.centre[1]);
        (left, right) = (left.min(aside - space.width / 2.0), right.max(aside + space.width / 2.0));
        (bottom, top) = (bottom.min(level), top.max(level + space.height));
    }
    let rule = floor.plan.rule_of(thing).and_then(|name| floor.plan.rules().door_rules.get(name));
    let (width, height) = rule
        .map_or((right - left - 2.0 * TRIM, top - TRIM), |rule| (millimetres(rule.width), millimetres(rule.height)));
    let (middle, half) = (left.midpoint(right), width.clamp(0.0, right - left) / 2.0);

    let mut mesh = Mesh::default();
    let mut block = |from: f64, to: f64, foot: f64| {
        let (mut least, mut most) =
            ([-THICKNESS / 2.0, foot, -THICKNESS / 2.0], [THICKNESS / 2.0, top, THICKNESS / 2.0]);
        (least[along], most[along]) = (from, to);
        mesh.block(least, most);
    };
    block(left, middle - half, bottom);
    block(middle + half, right, bottom);
    block(middle - half, middle + half, height);
    mesh
}

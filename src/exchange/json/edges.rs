//! What the plan says about the edges between squares: thin walls, and the things that stand there.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::combined;
use crate::plan::{Edge, FloorPlan};
use crate::shape::{OpenSpace, millimetres};
use crate::sheet::{Direction, DoorRule, Name, Side, Square, Thing, Walls};

/// One row of the `walls` layer, with only the walls that have an effect.
pub(super) fn wall_row(floor: FloorPlan, y: i32) -> String {
    let mut row = String::new();
    for (x, cell) in (0..).zip(floor.grid.row(y)) {
        let is_wall = |direction| floor.edge(Square::new(x, y), direction) == Edge::Wall;
        let west = cell.walls.west && is_wall(Direction::West);
        let south = cell.walls.south && is_wall(Direction::South);
        row.push(Walls { west, south }.to_char());
    }
    row
}

/// An entry for each edge that has things in it. If several doors share an edge, it gets a rule
/// that is as strict as all of theirs, which is added to `table`.
pub(super) fn filled_edges(floor: FloorPlan, table: &mut BTreeMap<Name, DoorRule>) -> Vec<String> {
    let sides = floor.things().filter_map(|(_, thing)| thing.edge());
    let sides: BTreeSet<_> = sides.map(Side::as_stored).collect();
    let mut entries = Vec::new();
    for side in sides {
        if !floor.is_open_on_both_sides(side) {
            continue;
        }
        let things: Vec<_> =
            floor.things_in_edge(side).map(|(key, _)| floor.plan.address(key)).collect();
        let rules = floor.doors_in_edge(side).filter_map(|(_, door)| floor.plan.rule_of(door));
        let rule = rules.cloned().reduce(|one, other| combined(&one, &other, table));
        let entry = json!({ "things": things, "rule": rule.as_ref().map(Name::as_str) });
        entries.push(format!("\"{},{}\": {entry}", side.square, side.direction.name()));
    }
    entries
}

/// The opening of a door in an edge. With no rule, it is all the space that the two squares share.
pub(super) fn opening(floor: FloorPlan, door: &Thing, side: Side) -> Value {
    let square = millimetres(floor.plan.rules().measures.square);
    let near = OpenSpace::of(floor, side.square);
    let mut centre = near.point(side.direction, square / 2.0, 0.0);
    let mut top = centre[1] + near.height;
    let mut shared_width = near.width;
    if floor.is_open(side.beyond()) {
        let far = OpenSpace::of(floor, side.beyond());
        let level = far.level_under(centre);
        centre[1] = centre[1].max(level);
        let far_top = level + far.height;
        top = match (near.is_sky, far.is_sky) {
            (false, false) => top.min(far_top),
            (false, true) => top,
            (true, false) => far_top,
            (true, true) => top.max(far_top),
        };
        shared_width = shared_width.min(far.width);
    }

    let mut width = shared_width;
    let mut height = (top - centre[1]).max(0.0);
    let rules = &floor.plan.rules().door_rules;
    if let Some(rule) = floor.plan.rule_of(door).and_then(|name| rules.get(name)) {
        width = width.min(millimetres(rule.width));
        height = height.min(millimetres(rule.height));
    }
    super::opening_in_metres(centre, (shared_width - width) / 2.0, width, height)
}

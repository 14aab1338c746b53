//! The shapes of doors, stairs, pits, sockets, bars and glass, each measured from the middle of its
//! square's floor.

use super::Mesh;
use crate::look::{Glyph, leads};
use crate::plan::FloorPlan;
use crate::shape::{
    self, Doorway, Hole, OpenSpace, Point, SHAFT_DEPTH, Staircase, Stand, Storey, Surface, Sweep,
    UP, along,
};
use crate::sheet::{Direction, Kind, Square, Thing, ThingKey};

const LID_THICKNESS: f64 = 50.0;

/// The hole that the things on a square need in its floor, where the shell has none.
pub(super) fn hole_in(storey: Storey, square: Square) -> Option<Hole> {
    let things = storey.floor.things_at(square);
    things.filter_map(|(_, thing)| dug_by(storey, thing)).next().map(|(hole, _)| hole)
}

/// The hole of a pit or of stairs down, and how deep it is.
fn dug_by(storey: Storey, thing: &Thing) -> Option<(Hole, f64)> {
    let floor = storey.floor;
    let goes_down = thing.kind == Kind::Stairs && leads(floor, thing) == Some(Glyph::Down);
    if thing.kind != Kind::Pit && (!goes_down || floor.has_pit(thing.at)) {
        return None;
    }
    if !floor.is_open(thing.at) || floor.is_air(thing.at) || storey.shaft(thing.at).is_some() {
        return None;
    }
    let space = OpenSpace::of(floor, thing.at);
    if thing.kind == Kind::Pit {
        return Some((Hole::in_the_middle(space.width), shape::pit_depth(floor.plan.rules())));
    }
    // Stairs stop short of the floor underneath.
    let room = if storey.is_lowest() { SHAFT_DEPTH } else { space.centre[1] - storey.bottom() };
    Some((Staircase::of(floor, thing).hole(), SHAFT_DEPTH.min(room)))
}

/// All of a thing that never moves. `None` for a thing that has no shape.
pub(crate) fn shape_of(storey: Storey, key: ThingKey) -> Option<(Surface, Mesh)> {
    let (surface, boxes) = boxes_of(storey, key)?;
    Some((surface, lining_of(storey, storey.floor.plan.thing(key)).with_boxes(boxes)))
}

/// The same, without the lining of its hole.
pub(crate) fn boxes_of(storey: Storey, key: ThingKey) -> Option<(Surface, Vec<(Point, Point)>)> {
    let floor = storey.floor;
    let thing = floor.plan.thing(key);
    Some(match thing.kind {
        Kind::Door => {
            let doorways = Doorway::all_of(storey, key).into_iter();
            (Surface::DoorFrames, doorways.flat_map(Doorway::frame).collect())
        }
        _ if !floor.is_open(thing.at) => return None,
        Kind::Stairs => {
            let depth = dug_by(storey, thing).map(|(_, depth)| depth);
            let staircase = Staircase::of(floor, thing);
            let mut boxes = Vec::from(staircase.treads(depth));
            if depth.is_some() {
                boxes.extend(staircase.parapet());
            }
            (Surface::Stairs, boxes)
        }
        Kind::Pit => (Surface::Pits, Vec::new()),
        Kind::Socket if floor.wall_under(thing).is_some() => {
            (Surface::DoorFrames, Stand::of(floor, thing).socket().into())
        }
        Kind::Bars => (Surface::Bars, screen(storey, thing)),
        Kind::Glass => (Surface::Glass, screen(storey, thing)),
        _ => return None,
    })
}

/// The walls and the bottom of a thing's hole. It is empty if the thing digs none.
pub(crate) fn lining_of(storey: Storey, thing: &Thing) -> Mesh {
    let mut mesh = Mesh::default();
    let Some((hole, depth)) = dug_by(storey, thing) else { return mesh };
    let space = OpenSpace::of(storey.floor, thing.at);
    // On a ramp, the top of the hole slopes with the floor.
    let to_floor = |[x, y, z]: Point| [x, if y == 0.0 { space.rise(x, z) } else { y }, z];
    let (least, most) = hole.between([-depth, 0.0]);
    for side in shape::sides_of_box(least, most) {
        let is_joined =
            |way: Direction| shape::toward(way) == side.facing && storey.pits_join(thing.at, way);
        if side.facing != UP && !Direction::ALL.into_iter().any(is_joined) {
            let [from, to] = [side.from, side.to].map(|line| line.map(to_floor));
            mesh.add(Sweep { from, to, facing: side.facing.map(|part| -part) });
        }
    }
    mesh
}

/// What covers a pit while it is shut, with a ramp up any step beside it. `None` if no play can
/// find the pit shut.
pub(crate) fn lid_of(floor: FloorPlan, key: ThingKey) -> Option<Mesh> {
    let pit = floor.plan.thing(key);
    let can_be_shut = floor.plan.circuit().gate(key).can_be_shut();
    if pit.kind != Kind::Pit || !can_be_shut || !floor.is_open(pit.at) {
        return None;
    }
    let space = OpenSpace::of(floor, pit.at);
    let mut mesh = Mesh::default();
    let mut add = |face: Sweep, place: &dyn Fn(Point) -> Point| {
        let [from, to] = [face.from, face.to].map(|line| line.map(place));
        mesh.add(Sweep { from, to, ..face });
    };
    let (least, most) = Hole::in_the_middle(space.width).between([-LID_THICKNESS, 0.0]);
    for side in shape::sides_of_box(least, most) {
        add(side, &|[x, y, z]| [x, y + space.rise(x, z), z]);
    }
    for ramp in shape::step_ramps(floor, pit.at) {
        add(ramp, &|point| along(point, space.centre, -1.0));
    }
    Some(mesh)
}

pub(crate) fn screen(storey: Storey, thing: &Thing) -> Vec<(Point, Point)> {
    shape::screen(storey, thing).into_iter().map(|(_, corners)| corners).collect()
}

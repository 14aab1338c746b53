//! The shapes of doors, stairs, pits, sockets, bars and glass, each measured from the middle of its
//! square's floor.

use super::mesh::Mesh;
use crate::look::{Glyph, leads};
use crate::plan::FloorPlan;
use crate::shape::{self, Doorway, HOLE, Point, SHAFT_DEPTH, Stand, Storey, Surface, Sweep, UP};
use crate::sheet::{Kind, Thing, ThingKey};

/// Whether a thing needs a hole in the floor, where the shell has none.
pub(crate) fn makes_hole(storey: Storey, thing: &Thing) -> bool {
    let goes_down = thing.kind == Kind::Pit
        || (thing.kind == Kind::Stairs && leads(storey.floor, thing) == Some(Glyph::Down));
    goes_down && !storey.floor.is_air(thing.at) && storey.shaft(thing.at).is_none()
}

/// `None` for a thing that has no shape.
pub(crate) fn shape_of(storey: Storey, key: ThingKey) -> Option<(Surface, Mesh)> {
    let floor = storey.floor;
    let thing = floor.plan.thing(key);
    let stand = Stand::of(floor, thing);
    // A shaft stops short of the floor underneath.
    let room =
        if storey.is_lowest() { SHAFT_DEPTH } else { stand.space.centre[1] - storey.bottom() };
    let depth = makes_hole(storey, thing).then_some(SHAFT_DEPTH.min(room));
    let (surface, boxes) = match thing.kind {
        Kind::Door => (Surface::DoorFrames, Doorway::of_door(storey, key)?.frame().into()),
        _ if !floor.is_open(thing.at) => return None,
        Kind::Stairs => (Surface::Stairs, stand.treads(depth).into()),
        Kind::Pit => (Surface::Pits, Vec::new()),
        Kind::Socket if floor.wall_under(thing).is_some() => {
            (Surface::DoorFrames, stand.socket().into())
        }
        Kind::Bars => (Surface::Bars, screen(storey, thing)),
        Kind::Glass => (Surface::Glass, screen(storey, thing)),
        _ => return None,
    };
    let mut mesh = of_boxes(boxes);
    if let Some((least, most)) =
        depth.map(|depth| stand.slab(HOLE * stand.space.width / 2.0, [-depth, 0.0]))
    {
        // On a ramp, the top of the hole slopes with the floor.
        let to_floor = |[x, y, z]: Point| [x, if y == 0.0 { stand.space.rise(x, z) } else { y }, z];
        for side in shape::sides_of_box(least, most).filter(|side| side.facing != UP) {
            let [from, to] = [side.from, side.to].map(|line| line.map(to_floor));
            mesh.add(Sweep { from, to, facing: side.facing.map(|part| -part) });
        }
    }
    Some((surface, mesh))
}

/// What covers a pit that starts shut. A game hides it to open the pit.
pub(crate) fn lid_of(floor: FloorPlan, key: ThingKey) -> Option<Mesh> {
    let thing = floor.plan.thing(key);
    let stand = (thing.kind == Kind::Pit && !floor.plan.starts_open(key))
        .then(|| Stand::of(floor, thing))?;
    Some(of_boxes(vec![stand.slab(HOLE * stand.space.width / 2.0, [-50.0, 0.0])]))
}

fn screen(storey: Storey, thing: &Thing) -> Vec<(Point, Point)> {
    shape::screen(storey, thing).into_iter().map(|(_, corners)| corners).collect()
}

fn of_boxes(boxes: Vec<(Point, Point)>) -> Mesh {
    let mut mesh = Mesh::default();
    for face in boxes.into_iter().flat_map(|(least, most)| shape::sides_of_box(least, most)) {
        mesh.add(face);
    }
    mesh
}

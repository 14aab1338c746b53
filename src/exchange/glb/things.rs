//! The shapes of doors, stairs, pits, bars and glass, each measured from the middle of its square's
//! floor.

use super::mesh::Mesh;
use crate::look::{Glyph, leads};
use crate::plan::FloorPlan;
use crate::shape::{
    self, Doorway, HOLE, OpenSpace, Point, SHAFT_DEPTH, Stand, Storey, Surface, Sweep, UP,
};
use crate::sheet::{Direction, Kind, Thing, ThingKey};

/// Whether a thing needs a hole in the floor.
pub(crate) fn makes_hole(floor: FloorPlan, thing: &Thing) -> bool {
    thing.kind == Kind::Pit
        || (thing.kind == Kind::Stairs && leads(floor, thing) == Some(Glyph::Down))
}

/// The floor of a square's middle, as four faces round a hole.
pub(crate) fn rim(space: OpenSpace) -> [Sweep; 4] {
    let outer = space.width / 2.0;
    let inner = HOLE * outer;
    Direction::ALL.map(|side| {
        let [from, to] =
            [inner, outer].map(|half| [-half, half].map(|aside| space.point(side, half, aside)));
        Sweep { from, to, facing: UP }
    })
}

/// `None` for a thing that has no shape.
pub(crate) fn shape_of(floor: FloorPlan, key: ThingKey, storey: Storey) -> Option<(Surface, Mesh)> {
    let thing = floor.plan.thing(key);
    let stand = Stand::of(floor, thing);
    // A shaft stops short of the floor underneath.
    let depth = storey
        .underside
        .map_or(SHAFT_DEPTH, |underside| SHAFT_DEPTH.min(stand.space.centre[1] - underside));
    let depth = makes_hole(floor, thing).then_some(depth);
    let (surface, boxes) = match thing.kind {
        Kind::Door => {
            (Surface::DoorFrames, Doorway::of(floor, thing, floor.door(key)?).frame().into())
        }
        _ if !floor.is_open(thing.at) => return None,
        Kind::Stairs => (Surface::Stairs, stand.treads(depth).into()),
        Kind::Pit => (Surface::Pits, Vec::new()),
        Kind::Bars => (Surface::Bars, screen(floor, thing)),
        Kind::Glass => (Surface::Glass, screen(floor, thing)),
        _ => return None,
    };
    let mut mesh = of_boxes(boxes);
    if let Some((least, most)) =
        depth.map(|depth| stand.slab(HOLE * stand.space.width / 2.0, [-depth, 0.0]))
    {
        for side in shape::sides_of_box(least, most).filter(|side| side.facing != UP) {
            mesh.add(Sweep { facing: side.facing.map(|part| -part), ..side });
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

fn screen(floor: FloorPlan, thing: &Thing) -> Vec<(Point, Point)> {
    shape::screen(floor, thing).into_iter().map(|(_, corners)| corners).collect()
}

fn of_boxes(boxes: Vec<(Point, Point)>) -> Mesh {
    let mut mesh = Mesh::default();
    for face in boxes.into_iter().flat_map(|(least, most)| shape::sides_of_box(least, most)) {
        mesh.add(face);
    }
    mesh
}

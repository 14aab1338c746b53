//! What the level's scene is made of: each floor's shell, and the parts of each thing.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::meshes::MeshStore;
use crate::exchange::blockout::{self, Mesh, NodeNames, things};
use crate::exchange::json;
use crate::plan::{Edge, FloorPlan, Plan};
use crate::shape::{self, Doorway, OpenSpace, Point, Stack, Stand, Storey, Surface};
use crate::sheet::{Direction, Kind, Square, Thing, ThingKey};

pub(super) fn floors(plan: &Plan, meshes: &mut MeshStore) -> Result<Vec<Value>, String> {
    let stack = Stack::of(plan);
    let mut names = NodeNames::of(plan);
    let mut floors = Vec::new();
    for floor in plan.floors() {
        let storey = stack.storey(floor.handle);
        let room_types = room_types(floor);
        let type_at = |square| room_types.get(&square).copied();
        let mut shell = Vec::new();
        for (room_type, group) in blockout::shell(storey, meshes.faces, type_at)? {
            for (surface, mesh) in Surface::ALL.into_iter().zip(group) {
                let Some(mut part) = meshes.add(surface, mesh)? else { continue };
                let name = match room_type {
                    Some(room_type) => format!("{room_type}-{}", surface.name()),
                    None => surface.name().to_owned(),
                };
                part["name"] = names.claim_on(floor, &name).into();
                part["room_type"] = room_type.into();
                shell.push(part);
            }
        }
        let mut things = Vec::new();
        for (key, thing) in plan.sheet().things_on(floor.handle) {
            let mut node = thing_node(storey, key, meshes)?;
            node["name"] = names.of_thing(key).into();
            node["room_type"] = type_at(thing.at).into();
            things.push(node);
        }
        let name = names.claim(&format!("floor-{}", plan.sheet().floor_number(floor.handle)));
        let elevation = storey.height_over(stack.storey(plan.sheet().floors[0].handle));
        let mut node = json!({ "name": name, "elevation": elevation / 1000.0 });
        node["shell"] = shell.into();
        node["things"] = things.into();
        floors.push(node);
    }
    Ok(floors)
}

/// The type of the smallest room that has one, on each square.
fn room_types(floor: FloorPlan<'_>) -> FxHashMap<Square, &str> {
    let mut rooms: Vec<_> = floor.rooms_in(floor.bounds()).collect();
    rooms.sort_by_key(|room| room.rect().size().area());
    let mut types = FxHashMap::default();
    for room in rooms {
        let Some(room_type) = &room.type_name else { continue };
        let area = room.rect().intersection(floor.bounds());
        for square in area.into_iter().flat_map(|area| area.squares()) {
            types.entry(square).or_insert(room_type.as_str());
        }
    }
    types
}

/// A thing has up to three meshes. Its `frame` always stays. Its `fixture`, and its `leaf` which
/// moves, give way to a scene of the user's, and then only their collision stays.
fn thing_node(storey: Storey, key: ThingKey, meshes: &mut MeshStore) -> Result<Value, String> {
    let floor = storey.floor;
    let thing = floor.plan.thing(key);
    let space = OpenSpace::of(floor, thing.at);
    let mut add_boxes = |boxes: Option<(Surface, Vec<(Point, Point)>)>| match boxes {
        Some((surface, boxes)) => meshes.add(surface, Mesh::of_boxes(boxes)),
        None => Ok(None),
    };
    let mut frame = None;
    let mut fixture = None;
    let mut leaf = None;
    match thing.kind {
        Kind::Door if thing.secret => {
            let doorways = Doorway::all_of(storey, key).into_iter();
            let walls = doorways.map(|doorway| doorway.disguise(thing, floor.plan.rules()));
            leaf = add_boxes(Some((Surface::Walls, walls.collect())))?;
        }
        Kind::Door => {
            frame = add_boxes(things::boxes_of(storey, key).map(|(_, it)| (Surface::Walls, it)))?;
            leaf = add_boxes(Some((Surface::DoorFrames, Doorway::leaves(storey, key))))?;
        }
        Kind::Cover if floor.is_open(thing.at) => {
            leaf = add_boxes(Some((Surface::DoorFrames, things::screen(storey, thing))))?;
        }
        Kind::Stairs | Kind::Bars | Kind::Glass | Kind::Pit => {
            fixture = add_boxes(things::boxes_of(storey, key))?;
            frame = meshes.add(Surface::Pits, things::lining_of(storey, thing))?;
            if let Some(lid) = things::lid_of(floor, key) {
                leaf = meshes.add(Surface::DoorFrames, lid)?;
            }
        }
        _ => {}
    }
    // A cover, and a secret door that nothing works, look shut until somebody pushes through.
    let is_worked = floor.plan.circuit().gate(key).can_be_shut();
    let is_pushed = match thing.kind {
        Kind::Cover => !is_worked && thing.open != Some(true),
        _ => !is_worked && thing.secret,
    };
    Ok(json!({
        "entry": json::thing(floor, key, thing).to_string(),
        "address": floor.plan.address(key),
        "kind": thing.kind_name(),
        "at": [thing.at.x, thing.at.y],
        "like": thing.kind.name(),
        "called": thing.called().replace('`', "\""),
        "position": metres(space.centre),
        "mounts": mounts(storey, key, thing),
        "hangs": floor.wall_under(thing).is_some(),
        "is_pushed": is_pushed,
        "frame": frame,
        "fixture": fixture,
        "leaf": leaf,
    }))
}

/// Where a scene goes that stands for a thing: in each opening of a door, at the foot of the wall
/// that a thing hangs on, or else in the middle of the square. Each has the room that there is.
fn mounts(storey: Storey, key: ThingKey, thing: &Thing) -> Vec<Value> {
    let floor = storey.floor;
    let Stand { space, facing } = Stand::of(floor, thing);
    let mount = |position: Point, facing: Direction, size: [f64; 2]| {
        let size = size.map(|length| length / 1000.0);
        json!({ "position": metres(position), "facing": facing as usize, "size": size })
    };
    let doorways = match thing.edge() {
        _ if thing.kind == Kind::Door => Doorway::all_of(storey, key),
        Some(side) => {
            let wall = Doorway::across_edge(storey, side);
            vec![Doorway { opening: wall.wall, lintel: wall.top, ..wall }]
        }
        None => {
            let mut out = 0.0;
            if floor.wall_under(thing).is_some() {
                out = space.width / 2.0;
                if floor.edge(thing.at, facing) == Edge::Wall {
                    out -= shape::half_a_wall(floor.plan.rules());
                }
            }
            let foot = shape::along(space.point(facing, out, 0.0), space.centre, -1.0);
            return vec![mount(foot, facing, [space.width, space.height])];
        }
    };
    let mut mounts = Vec::new();
    for doorway in doorways {
        let through = if doorway.axis == 0 { Direction::North } else { Direction::East };
        let mut wishes = [thing.facing, thing.one_way, thing.side].into_iter().flatten();
        let facing = wishes.find(|way| way.axis() == through.axis()).unwrap_or(through);
        let width = doorway.opening[1] - doorway.opening[0];
        let height = doorway.lintel.min(doorway.top) - doorway.bottom;
        mounts.push(mount(doorway.middle(), facing, [width, height]));
    }
    mounts
}

fn metres(point: Point) -> Point {
    point.map(|part| part / 1000.0)
}

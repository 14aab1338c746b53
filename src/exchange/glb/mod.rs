//! A glTF 2.0 blockout in metres: X runs east, Y up and Z south.

mod container;
mod mesh;

use serde_json::{Value, json};

use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::shape::{self, Doorway, OpenSpace, Surface};
use crate::sheet::Square;
use container::Container;
use mesh::Mesh;

/// At 120 bytes a face, this keeps an export well under 1 GiB of memory.
const MOST_FACES: usize = 2_000_000;
/// Between one floor's highest ceiling and the lowest ground of the floor above, in millimetres.
const SLAB: f64 = 500.0;

pub fn write(plan: &Plan, floors: &[FloorPlan]) -> Result<Vec<u8>, String> {
    json::check_span_limit(floors)?;
    let (mut container, mut faces) = (Container::default(), 0);
    let mut roots = Vec::new();
    for (&floor, elevation) in floors.iter().zip(elevations(floors)) {
        let meshes = shell(floor, MOST_FACES.saturating_sub(faces))
            .ok_or("over the limit of 2,000,000 faces a blockout; export one floor at a time, or a smaller one")?;
        let mut children = Vec::new();
        for (surface, mesh) in Surface::ALL.into_iter().zip(meshes) {
            faces += mesh.faces();
            let node = container.add_mesh(mesh, surface).map(|mesh| json!({ "name": surface.name(), "mesh": mesh }));
            children.extend(node.map(|node| container.add_node(&node)));
        }
        for (key, thing) in plan.sheet().things_on(floor.handle) {
            let name = thing.id.as_ref().map_or_else(|| default_name(thing.kind.name(), thing.at), ToString::to_string);
            let translation = OpenSpace::of(floor, thing.at).centre.map(|part| part / 1000.0);
            let mut node =
                json!({ "name": name, "translation": translation, "extras": json::thing(floor, key, thing) });
            if let Some(frame) = floor.door(key).map(|door| frame(Doorway::of(floor, thing, door))) {
                faces += frame.faces();
                if let Some(mesh) = container.add_mesh(frame, Surface::DoorFrames) {
                    node["mesh"] = mesh.into();
                }
            }
            children.push(container.add_node(&node));
        }
        roots.push(container.add_node(&floor_node(floor, elevation, children)));
    }
    Ok(container.into_bytes(&json!({ "name": plan.sheet().name.as_deref().unwrap_or("sheet"), "nodes": roots })))
}

/// One mesh for each [`Surface`], or `None` once they pass `most_faces` together.
fn shell(floor: FloorPlan, most_faces: usize) -> Option<[Mesh; 7]> {
    let (side, mut meshes) = (shape::millimetres(floor.plan.rules().measures.square), <[Mesh; 7]>::default());
    for y in 0..floor.size().height {
        let row = (0..floor.size().width).map(|x| Square::new(x, y));
        for square in row.filter(|square| floor.is_open(*square)) {
            shape::faces_of(floor, square, |surface, face| meshes[surface as usize].add(face));
        }
        for mesh in &mut meshes {
            mesh.close_north_of(f64::from(y + 1) * side);
        }
        if meshes.iter().map(Mesh::faces).sum::<usize>() > most_faces {
            return None;
        }
    }
    Some(meshes)
}

fn frame(doorway: Doorway) -> Mesh {
    let mut mesh = Mesh::default();
    for face in doorway.frame().into_iter().flat_map(|(least, most)| shape::sides_of_box(least, most)) {
        mesh.add(face);
    }
    mesh
}

fn default_name(kind: &str, at: Square) -> String {
    format!("{kind}-{}-{}", at.x, at.y)
}

fn floor_node(floor: FloorPlan, elevation: f64, children: Vec<usize>) -> Value {
    let number = floor.plan.sheet().floor_number(floor.handle);
    let mut node = json!({
        "name": format!("floor-{number}"),
        "translation": [0.0, elevation / 1000.0, 0.0],
        "extras": { "number": number, "name": floor.heading.name, "storey": floor.heading.storey },
    });
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

/// A sheet does not say where its floors lie, so they are stacked clear of each other with the first at 0:
/// a building's by storey, and a dungeon's each under the last.
fn elevations(floors: &[FloorPlan]) -> Vec<f64> {
    let mut upward: Vec<_> = (0..floors.len()).rev().collect();
    if floors.iter().all(|floor| floor.heading.storey.is_some()) {
        upward.sort_by_key(|index| floors[*index].heading.storey);
    }
    let (mut elevations, mut level) = (vec![0.0; floors.len()], 0.0);
    for index in upward.into_iter().filter(|_| floors.len() > 1) {
        let floor = floors[index];
        let spaces =
            floor.bounds().squares().filter(|square| floor.is_open(*square)).map(|square| OpenSpace::of(floor, square));
        let (lowest, highest) = spaces.fold((0.0_f64, 0.0_f64), |(lowest, highest), space| {
            (lowest.min(space.centre[1]), highest.max(space.centre[1] + space.height))
        });
        elevations[index] = level - lowest;
        level += highest - lowest + SLAB;
    }
    elevations.iter().map(|elevation| elevation - elevations[0]).collect()
}

//! A glTF 2.0 blockout in metres: X runs east, Y up and Z south.

mod container;
mod mesh;
mod things;

use serde_json::{Value, json};

use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::shape::{self, HOLE, OpenSpace, Stack, Storey, Surface, UP};
use crate::sheet::{Rect, Thing, ThingKey};
use container::Container;
use mesh::Mesh;

/// At 120 bytes a face, this keeps an export well under 1 GiB of memory.
const MOST_FACES: usize = 2_000_000;
const TOO_MANY_FACES: &str =
    "over the limit of 2,000,000 faces a blockout; export one floor at a time, or a smaller one";

/// The words that tell Godot's importer to make something else of a node, when they end its name
/// after `-` or `_`.
const GODOT_HINTS: [&str; 12] = [
    "col",
    "convcol",
    "colonly",
    "convcolonly",
    "occ",
    "occonly",
    "navmesh",
    "vehicle",
    "wheel",
    "rigid",
    "rigidonly",
    "noimp",
];

struct Blockout {
    container: Container,
    faces: usize,
    /// Whether each mesh is named so that Godot gives it a static body.
    has_collision: bool,
}

pub(crate) fn write(
    plan: &Plan,
    floors: &[FloorPlan],
    has_collision: bool,
) -> Result<Vec<u8>, String> {
    json::check_span_limit(floors)?;
    let mut blockout = Blockout { container: Container::default(), faces: 0, has_collision };
    let mut roots = Vec::new();
    let stack = Stack::of(plan);
    for &floor in floors {
        let storey = stack.storey(floor.handle);
        let elevation = storey.height_over(stack.storey(floors[0].handle));
        let mut children = Vec::new();
        let meshes = shell(storey, MOST_FACES - blockout.faces).ok_or(TOO_MANY_FACES)?;
        for (surface, mesh) in Surface::ALL.into_iter().zip(meshes) {
            children.extend(blockout.mesh_node(surface.name(), surface, mesh)?);
        }
        for (key, _) in plan.sheet().things_on(floor.handle) {
            children.push(blockout.thing_node(storey, key)?);
        }
        roots.push(blockout.container.add_node(&floor_node(floor, elevation, children)));
    }
    let name = node_name(plan.sheet().name.as_deref().unwrap_or("sheet"));
    Ok(blockout.container.into_bytes(&json!({ "name": name, "nodes": roots })))
}

impl Blockout {
    fn add_mesh(&mut self, surface: Surface, mesh: Mesh) -> Result<Option<usize>, String> {
        self.faces += mesh.faces();
        if self.faces > MOST_FACES {
            Err(TOO_MANY_FACES.to_owned())
        } else {
            Ok(self.container.add_mesh(mesh, surface))
        }
    }

    /// `None` if the mesh is empty.
    fn mesh_node(
        &mut self,
        name: &str,
        surface: Surface,
        mesh: Mesh,
    ) -> Result<Option<usize>, String> {
        let name = self.solid(name);
        Ok(self
            .add_mesh(surface, mesh)?
            .map(|mesh| self.container.add_node(&json!({ "name": name, "mesh": mesh }))))
    }

    /// The name for a node that has a mesh. Godot takes the ending off again.
    fn solid(&self, name: &str) -> String {
        if self.has_collision { format!("{name}-col") } else { name.to_owned() }
    }

    fn thing_node(&mut self, storey: Storey, key: ThingKey) -> Result<usize, String> {
        let floor = storey.floor;
        let thing = floor.plan.thing(key);
        let name =
            node_name(&thing.id.as_ref().map_or_else(|| default_name(thing), ToString::to_string));
        let translation = OpenSpace::of(floor, thing.at).centre.map(|part| part / 1000.0);
        let mut node = json!({ "name": name, "translation": translation, "extras": json::thing(floor, key, thing) });
        if let Some((surface, mesh)) = things::shape_of(storey, key)
            && let Some(mesh) = self.add_mesh(surface, mesh)?
        {
            (node["name"], node["mesh"]) = (self.solid(&name).into(), mesh.into());
        }
        if let Some(lid) = things::lid_of(floor, key) {
            node["children"] = json!([self.mesh_node("lid", Surface::DoorFrames, lid)?]);
        }
        Ok(self.container.add_node(&node))
    }
}

/// One mesh for each [`Surface`], or `None` once they pass `most_faces` together.
fn shell(storey: Storey, most_faces: usize) -> Option<[Mesh; Surface::ALL.len()]> {
    let floor = storey.floor;
    let side = shape::millimetres(floor.plan.rules().measures.square);
    let mut meshes = <[Mesh; _]>::default();
    // The air round an upper storey reaches over all the roofs below, and under all the floors above.
    let mut area = floor.bounds();
    if storey.has_outside() {
        let neighbours = storey.below().into_iter().chain(storey.above());
        area = neighbours.map(|it| it.floor.bounds()).fold(area, Rect::union).widened(1);
    }
    for y in area.first.y..=area.last.y {
        for square in area.row(y).squares() {
            let mut has_hole = floor.is_open(square)
                && floor.things_at(square).any(|(_, it)| things::makes_hole(storey, it));
            shape::faces_of(storey, square, |surface, face| {
                let mesh: &mut Mesh = &mut meshes[surface as usize];
                // The first face that looks up is the middle of the square's floor.
                if face.facing == UP && std::mem::take(&mut has_hole) {
                    let space = OpenSpace::of(floor, square);
                    for strip in shape::rim(space, HOLE * space.width / 2.0) {
                        mesh.add(strip);
                    }
                } else {
                    mesh.add(face);
                }
            });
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

fn default_name(thing: &Thing) -> String {
    format!("{}-{}-{}", thing.kind_name(), thing.at.x, thing.at.y)
}

/// A name from which Godot takes no hint. It looks for one at the end, before any digits, and
/// anywhere after a `$`.
fn node_name(name: &str) -> String {
    let name = name.replace('$', "_");
    let stem = name
        .trim_end_matches(|it: char| it.is_ascii_digit() || it <= ' ' || matches!(it, '_' | '.'))
        .to_lowercase();
    let is_hint = stem.rsplit_once(['-', '_']).is_some_and(|(_, word)| GODOT_HINTS.contains(&word));
    if is_hint { name + "-" } else { name }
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

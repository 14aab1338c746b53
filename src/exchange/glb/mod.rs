//! A glTF 2.0 blockout in metres: X runs east, Y up and Z south.

mod container;

use serde_json::{Value, json};

use super::blockout::{self, FaceCount, Mesh, NodeNames, things, without_hint};
use super::json;
use crate::plan::{FloorPlan, Plan};
use crate::shape::{OpenSpace, Stack, Storey, Surface};
use crate::sheet::ThingKey;
use container::Container;

/// The scale of the lid of a pit that starts open. glTF cannot hide a node, and a lid that was only
/// hidden would still bear weight.
const SHRUNK: f64 = 0.001;

struct Blockout {
    container: Container,
    names: NodeNames,
    faces: FaceCount,
    /// Whether each mesh is named so that Godot gives it a static body.
    has_collision: bool,
}

pub(crate) fn write(
    plan: &Plan,
    floors: &[FloorPlan],
    has_collision: bool,
) -> Result<Vec<u8>, String> {
    json::check_span_limit(floors)?;
    let mut blockout = Blockout {
        container: Container::default(),
        names: NodeNames::of(plan),
        faces: FaceCount::default(),
        has_collision,
    };
    let mut roots = Vec::new();
    let stack = Stack::of(plan);
    for floor in floors {
        let storey = stack.storey(floor.handle);
        let elevation = storey.height_over(stack.storey(floors[0].handle));
        roots.push(blockout.floor_node(storey, elevation)?);
    }
    let name = without_hint(plan.sheet().name.as_deref().unwrap_or("sheet"));
    Ok(blockout.container.into_bytes(&json!({ "name": name, "nodes": roots })))
}

impl Blockout {
    fn floor_node(&mut self, storey: Storey, elevation: f64) -> Result<usize, String> {
        let floor = storey.floor;
        let mut children = Vec::new();
        let meshes = blockout::shell(storey, self.faces, |_| ())?.into_values().flatten();
        for (surface, mesh) in Surface::ALL.into_iter().zip(meshes) {
            if mesh.faces() > 0 && (self.has_collision || surface != Surface::StepRamps) {
                let name = self.names.claim_on(floor, surface.name());
                let node = self.node(&name, surface, mesh)?;
                children.push(self.container.add_node(&node));
            }
        }
        for (key, _) in floor.plan.sheet().things_on(floor.handle) {
            children.push(self.thing_node(storey, key)?);
        }
        let number = floor.plan.sheet().floor_number(floor.handle);
        let mut node = json!({
            "name": self.names.claim(&format!("floor-{number}")),
            "translation": [0.0, elevation / 1000.0, 0.0],
            "extras": { "number": number, "name": floor.heading.name, "storey": floor.heading.storey },
        });
        if !children.is_empty() {
            node["children"] = children.into();
        }
        Ok(self.container.add_node(&node))
    }

    /// A node with a mesh, unless that is empty. Godot takes the hint off its name again.
    fn node(&mut self, name: &str, surface: Surface, mesh: Mesh) -> Result<Value, String> {
        self.faces.add(&mesh)?;
        let Some(mesh) = self.container.add_mesh(mesh, surface) else {
            return Ok(json!({ "name": name }));
        };
        let hint = match surface {
            Surface::StepRamps => "-colonly",
            _ if self.has_collision => "-col",
            _ => "",
        };
        Ok(json!({ "name": format!("{name}{hint}"), "mesh": mesh }))
    }

    fn thing_node(&mut self, storey: Storey, key: ThingKey) -> Result<usize, String> {
        let floor = storey.floor;
        let thing = floor.plan.thing(key);
        let name = self.names.of_thing(key);
        let space = OpenSpace::of(floor, thing.at);
        let mut node = match things::shape_of(storey, key) {
            Some((surface, mesh)) => self.node(&name, surface, mesh)?,
            None => json!({ "name": name }),
        };
        node["translation"] = json!(space.centre.map(|part| part / 1000.0));
        node["extras"] = json::thing(floor, key, thing);
        if let Some(mut mesh) = things::lid_of(floor, key) {
            // It shrinks into a corner, where what is left of it is in nobody's way.
            let corner = [-space.width / 2000.0, 0.0, -space.width / 2000.0];
            mesh.measure_from(corner);
            let name = self.names.claim(&format!("{name}-lid"));
            let mut lid = self.node(&name, Surface::DoorFrames, mesh)?;
            lid["translation"] = json!(corner);
            if floor.plan.starts_open(key) {
                lid["scale"] = json!([SHRUNK, SHRUNK, SHRUNK]);
            }
            node["children"] = json!([self.container.add_node(&lid)]);
        }
        Ok(self.container.add_node(&node))
    }
}

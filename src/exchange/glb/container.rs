//! glTF 2.0's binary container: a JSON description, then one buffer of vertices.

use serde_json::{Value, json};

use crate::exchange::blockout::Mesh;
use crate::shape::Surface;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

#[derive(Default)]
pub(crate) struct Container {
    nodes: JsonArray,
    meshes: JsonArray,
    accessors: JsonArray,
    views: JsonArray,
    buffer: Vec<u8>,
}

/// One of glTF's top-level arrays. It is kept as text, which takes a tenth of the memory.
#[derive(Default)]
struct JsonArray {
    text: String,
    count: usize,
}

impl Container {
    /// Returns the node's index.
    pub(crate) fn add_node(&mut self, node: &Value) -> usize {
        self.nodes.push(node)
    }

    /// Returns the mesh's index. glTF has no empty meshes.
    pub(crate) fn add_mesh(&mut self, mesh: Mesh, surface: Surface) -> Option<usize> {
        let triangles = mesh.into_triangles();
        let bound = |pick: fn(f32, f32) -> f32| {
            triangles
                .positions
                .iter()
                .copied()
                .reduce(|bound, point| [0, 1, 2].map(|axis| pick(bound[axis], point[axis])))
        };
        let vectors =
            json!({ "type": "VEC3", "componentType": FLOAT, "count": triangles.positions.len() });
        let mut bounded = vectors.clone();
        (bounded["min"], bounded["max"]) = (json!(bound(f32::min)?), json!(bound(f32::max)?));
        let [positions, normals] = [(bounded, triangles.positions), (vectors, triangles.normals)]
            .map(|(accessor, all)| {
                self.add_accessor(
                    accessor,
                    VERTEX_BUFFER,
                    all.as_flattened().iter().map(|part| part.to_le_bytes()),
                )
            });
        let scalars = json!({ "type": "SCALAR", "componentType": UNSIGNED_INT, "count": triangles.indices.len() });
        let indices = self.add_accessor(
            scalars,
            INDEX_BUFFER,
            triangles.indices.iter().map(|index| index.to_le_bytes()),
        );
        let attributes = json!({ "POSITION": positions, "NORMAL": normals });
        let primitive =
            json!({ "attributes": attributes, "indices": indices, "material": surface as usize });
        Some(self.meshes.push(&json!({ "name": surface.name(), "primitives": [primitive] })))
    }

    fn add_accessor(
        &mut self,
        mut accessor: Value,
        target: u32,
        words: impl ExactSizeIterator<Item = [u8; 4]>,
    ) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": 4 * words.len(), "target": target });
        self.buffer.reserve(4 * words.len());
        for word in words {
            self.buffer.extend(word);
        }
        accessor["bufferView"] = self.views.push(&view).into();
        self.accessors.push(&accessor)
    }

    pub(crate) fn into_bytes(mut self, scene: &Value) -> Vec<u8> {
        let mut materials = JsonArray::default();
        let mut buffers = JsonArray::default();
        for surface in Surface::ALL {
            let [red, green, blue] = surface.colour();
            let is_clear = surface == Surface::Glass;
            let matte = json!({ "baseColorFactor": [red, green, blue, if is_clear { 0.3 } else { 1.0 }], "metallicFactor": 0.0 });
            let mut material = json!({ "name": surface.name(), "pbrMetallicRoughness": matte });
            if is_clear {
                material["alphaMode"] = "BLEND".into();
            }
            materials.push(&material);
        }
        if !self.buffer.is_empty() {
            buffers.push(&json!({ "byteLength": self.buffer.len() }));
        }
        let lists = [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", materials),
            ("accessors", self.accessors),
            ("bufferViews", self.views),
            ("buffers", buffers),
        ];
        let mut text = format!(
            r#"{{"asset":{{"version":"2.0","generator":"Crawlspace"}},"scene":0,"scenes":[{scene}]"#
        );
        text.extend(
            lists
                .into_iter()
                .filter(|(_, list)| list.count > 0)
                .map(|(key, list)| format!(",\"{key}\":[{}]", list.text)),
        );
        text.push('}');
        text += &" ".repeat(text.len().next_multiple_of(4) - text.len());

        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let binary = if self.buffer.is_empty() {
            Vec::new()
        } else {
            [size(self.buffer.len()), *b"BIN\0"].concat()
        };
        let whole = 20 + text.len() + binary.len() + self.buffer.len();
        let header = [*b"glTF", size(2), size(whole), size(text.len()), *b"JSON"].concat();
        self.buffer.splice(..0, [&header, text.as_bytes(), &binary].concat());
        self.buffer
    }
}

impl JsonArray {
    fn push(&mut self, item: &Value) -> usize {
        if self.count > 0 {
            self.text.push(',');
        }
        self.text += &item.to_string();
        self.count += 1;
        self.count - 1
    }
}

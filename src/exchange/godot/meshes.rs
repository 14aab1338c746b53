//! Meshes as Godot holds them, so that the add-on has only to hand them over.

use serde_json::{Value, json};

use crate::exchange::blockout::{FaceCount, Mesh, Triangles};
use crate::shape::Surface;

#[derive(Default)]
pub(super) struct MeshStore {
    bytes: Vec<u8>,
    pub faces: FaceCount,
}

impl MeshStore {
    /// Stores a mesh, and says where each of its arrays lies. `None` if it is empty.
    pub(super) fn add(&mut self, surface: Surface, mesh: Mesh) -> Result<Option<Value>, String> {
        self.faces.add(&mesh)?;
        let Triangles { positions, normals, mut indices } = mesh.into_triangles();
        if indices.is_empty() {
            return Ok(None);
        }
        // In Godot, the front of a face is the side from which its corners go clockwise.
        indices.reverse();
        let mut uvs = Vec::new();
        let mut tangents = Vec::new();
        for (position, normal) in positions.iter().zip(&normals) {
            let [right, down] = texture_axes(*normal);
            uvs.push([dot(*position, right), dot(*position, down)]);
            tangents.push([right[0], right[1], right[2], 1.0]);
        }
        let corners: Vec<_> = indices.iter().map(|index| positions[*index as usize]).collect();
        Ok(Some(json!({
            "surface": surface.name(),
            "colour": surface.colour(),
            "positions": self.add_floats(positions.as_flattened()),
            "normals": self.add_floats(normals.as_flattened()),
            "tangents": self.add_floats(tangents.as_flattened()),
            "uvs": self.add_floats(uvs.as_flattened()),
            "faces": self.add_floats(corners.as_flattened()),
            "indices": self.add_words(indices.iter().map(|index| index.to_le_bytes())),
        })))
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    fn add_floats(&mut self, floats: &[f32]) -> [usize; 2] {
        self.add_words(floats.iter().map(|float| float.to_le_bytes()))
    }

    /// Returns where they begin and end.
    fn add_words(&mut self, words: impl Iterator<Item = [u8; 4]>) -> [usize; 2] {
        let start = self.bytes.len();
        self.bytes.extend(words.flatten());
        [start, self.bytes.len()]
    }
}

/// The ways that a texture's right and its down point on a face. It stands upright on a wall, and
/// has north at its top on a floor. One unit of it is one metre.
fn texture_axes([x, y, z]: [f32; 3]) -> [[f32; 3]; 2] {
    if y == 0.0 {
        return [[z, 0.0, -x], [0.0, -1.0, 0.0]];
    }
    let length = x.hypot(y);
    [[y / length, -x / length, 0.0], [0.0, 0.0, 1.0]]
}

fn dot(one: [f32; 3], other: [f32; 3]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

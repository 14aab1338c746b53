//! A mesh of flat faces. Neighbouring faces in a line are merged into one.

use rustc_hash::FxHashMap;

use crate::shape::{Point, Sweep, normal, sides_of_box};

/// A face swept from one edge to another. Corners are in metres.
#[derive(Debug, Clone, Copy)]
struct Quad {
    from: [[f32; 3]; 2],
    to: [[f32; 3]; 2],
    is_flipped: bool,
}

#[derive(Default)]
pub(crate) struct Mesh {
    quads: Vec<Quad>,
    /// The level faces by their far edge, their axis and their side, so that the next in line can
    /// lengthen one.
    ends: FxHashMap<([[u32; 3]; 2], usize, bool), usize>,
}

/// A mesh as glTF holds it. Faces share no vertices, so that each is shaded flat.
#[derive(Default)]
pub(crate) struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn of_boxes(boxes: Vec<(Point, Point)>) -> Self {
        Self::default().with_boxes(boxes)
    }

    pub(crate) fn faces(&self) -> usize {
        self.quads.len()
    }

    /// Adds the outside of each box, which is given by two corners.
    pub(crate) fn with_boxes(mut self, boxes: Vec<(Point, Point)>) -> Self {
        for face in boxes.into_iter().flat_map(|(least, most)| sides_of_box(least, most)) {
            self.add(face);
        }
        self
    }

    /// A face with no area is passed over.
    pub(crate) fn add(&mut self, Sweep { from, to, facing }: Sweep) {
        // Faces always run east or south, so that two in line meet end to start.
        let (from, to) =
            if to[0][0] + to[0][2] < from[0][0] + from[0][2] { (to, from) } else { (from, to) };
        let side: f64 =
            normal(from, to).iter().zip(facing).map(|(normal, facing)| normal * facing).sum();
        let in_metres =
            |edge: [Point; 2]| edge.map(|point| point.map(|part| (part / 1000.0) as f32));
        let quad = Quad { from: in_metres(from), to: in_metres(to), is_flipped: side < 0.0 };
        if side == 0.0 || quad.normal().is_none() {
            return;
        }
        let is_level = from[0][1] == to[0][1] && from[1][1] == to[1][1];
        let key = |edge: [[f32; 3]; 2]| {
            (
                edge.map(|point| point.map(f32::to_bits)),
                usize::from(from[0][0] == to[0][0]),
                quad.is_flipped,
            )
        };
        let earlier = if is_level { self.ends.remove(&key(quad.from)) } else { None };
        match earlier {
            Some(index) => self.quads[index].to = quad.to,
            None => self.quads.push(quad),
        }
        if is_level {
            self.ends.insert(key(quad.to), earlier.unwrap_or(self.quads.len() - 1));
        }
    }

    /// Makes a point, in metres, the origin of a finished mesh.
    pub(crate) fn measure_from(&mut self, origin: Point) {
        for quad in &mut self.quads {
            for corner in quad.from.iter_mut().chain(&mut quad.to) {
                *corner = [0, 1, 2].map(|axis| corner[axis] - origin[axis] as f32);
            }
        }
    }

    /// Forgets the ends of faces that lie north of a line, since no later face can be merged with
    /// them.
    pub(crate) fn close_north_of(&mut self, south: f64) {
        let south = (south / 1000.0) as f32;
        self.ends
            .retain(|(edge, ..), _| edge.iter().all(|point| f32::from_bits(point[2]) >= south));
    }

    pub(crate) fn into_triangles(self) -> Triangles {
        let mut triangles = Triangles::default();
        triangles.positions.reserve_exact(4 * self.quads.len());
        triangles.normals.reserve_exact(4 * self.quads.len());
        triangles.indices.reserve_exact(6 * self.quads.len());
        for quad in self.quads {
            let Quad { from, to, is_flipped } = quad;
            let mut corners = if is_flipped {
                vec![from[0], from[1], to[1], to[0]]
            } else {
                vec![from[0], to[0], to[1], from[1]]
            };
            // The wall beside a ramp comes to a point.
            corners.dedup();
            corners.pop_if(|last| *last == from[0]);
            let first = triangles.positions.len() as u32;
            triangles.indices.extend(
                (2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]),
            );
            triangles.normals.extend(std::iter::repeat_n(
                quad.normal().unwrap_or([0.0, 1.0, 0.0]),
                corners.len(),
            ));
            triangles.positions.extend(corners);
        }
        triangles
    }
}

impl Quad {
    fn normal(&self) -> Option<[f32; 3]> {
        let [from, to] = [self.from, self.to].map(|edge| edge.map(|point| point.map(f64::from)));
        let normal = normal(from, to);
        let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
        (length > 0.0).then(|| {
            normal.map(|part| (if self.is_flipped { -part } else { part } / length) as f32)
        })
    }
}

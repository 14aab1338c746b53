//! The meshes of a blockout, which the glTF export and the Godot add-on share.

mod mesh;
mod names;
pub(super) mod things;

use std::collections::BTreeMap;

pub(super) use mesh::{Mesh, Triangles};
pub(super) use names::{NodeNames, without_hint};

use crate::shape::{self, OpenSpace, Storey, Surface, UP};
use crate::sheet::{Rect, Square};

/// At 120 bytes a face, this keeps an export well under 1 GiB of memory.
const MOST_FACES: usize = 2_000_000;
const TOO_MANY_FACES: &str =
    "over the limit of 2,000,000 faces a blockout; export one floor at a time, or a smaller one";

/// One mesh for each [`Surface`].
pub(super) type Meshes = [Mesh; Surface::ALL.len()];

/// How many faces a file has so far.
#[derive(Default, Clone, Copy)]
pub(super) struct FaceCount(usize);

impl FaceCount {
    pub(super) fn add(&mut self, mesh: &Mesh) -> Result<(), String> {
        self.0 += mesh.faces();
        if self.0 > MOST_FACES { Err(TOO_MANY_FACES.to_owned()) } else { Ok(()) }
    }
}

/// The faces round a floor's open air. Squares for which `group_of` differs share no mesh.
pub(super) fn shell<G: Ord>(
    storey: Storey,
    so_far: FaceCount,
    group_of: impl Fn(Square) -> G,
) -> Result<BTreeMap<G, Meshes>, String> {
    let floor = storey.floor;
    let side = shape::millimetres(floor.plan.rules().measures.square);
    let mut groups = BTreeMap::<G, Meshes>::new();
    // The air round an upper storey reaches over all the roofs below, and under all the floors above.
    let mut area = floor.bounds();
    if storey.has_outside() {
        let neighbours = storey.below().into_iter().chain(storey.above());
        area = neighbours.map(|it| it.floor.bounds()).fold(area, Rect::union).widened(1);
    }
    for y in area.first.y..=area.last.y {
        for square in area.row(y).squares() {
            add_square(storey, square, groups.entry(group_of(square)).or_default());
        }
        let mut count = so_far;
        for mesh in groups.values_mut().flatten() {
            mesh.close_north_of(f64::from(y + 1) * side);
            count.add(mesh)?;
        }
    }
    Ok(groups)
}

fn add_square(storey: Storey, square: Square, meshes: &mut Meshes) {
    let floor = storey.floor;
    let mut hole = things::hole_in(storey, square);
    shape::faces_of(storey, square, |surface, face| {
        let mesh = &mut meshes[surface as usize];
        // The first face that looks up is the middle of the square's floor.
        match hole.take_if(|_| face.facing == UP) {
            Some(hole) => {
                for strip in hole.rim(OpenSpace::of(floor, square)) {
                    mesh.add(strip);
                }
            }
            None => mesh.add(face),
        }
    });
    // Over a pit they are part of its lid.
    if floor.is_open(square) && !floor.has_pit(square) {
        for ramp in shape::step_ramps(floor, square) {
            meshes[Surface::StepRamps as usize].add(ramp);
        }
    }
}

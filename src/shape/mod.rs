//! A floor in three dimensions. The blockout and the first-person view are both made from these
//! faces.

mod doorway;
mod fixtures;
mod hole;
mod openings;
mod shell;
mod space;
mod stack;
mod staircase;
mod step_ramps;

pub(crate) use doorway::Doorway;
pub(crate) use fixtures::{SHAFT_DEPTH, ScreenPart, Stand, screen};
pub(crate) use hole::{Hole, pit_depth};
pub(crate) use shell::{Surface, Sweep, faces_of, half_a_wall, toward};
pub(crate) use space::{OpenSpace, half_a_lane, millimetres};
pub(crate) use stack::{Stack, Storey};
pub(crate) use staircase::Staircase;
pub(crate) use step_ramps::step_ramps;

/// East, up and south, in millimetres.
pub(crate) type Point = [f64; 3];

pub(crate) const UP: Point = [0.0, 1.0, 0.0];
pub(crate) const DOWN: Point = [0.0, -1.0, 0.0];

pub(crate) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `point` moved `times` along `way`.
pub(crate) fn along(point: Point, way: Point, times: f64) -> Point {
    [0, 1, 2].map(|axis| point[axis] + way[axis] * times)
}

/// Square to the face between two edges. It is the cross product of the diagonals, which holds even
/// where two corners meet.
pub(crate) fn normal(from: [Point; 2], to: [Point; 2]) -> Point {
    let [a, b] = [along(to[1], from[0], -1.0), along(from[1], to[0], -1.0)];
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The six sides of a box between two corners, facing outward. A box with no volume has none.
pub(crate) fn sides_of_box(least: Point, most: Point) -> impl Iterator<Item = Sweep> {
    let has_volume = (0..3).all(|axis| least[axis] < most[axis]);
    let axes = [(0, 2, 1), (1, 0, 2), (2, 0, 1)].into_iter().filter(move |_| has_volume);
    axes.flat_map(move |(axis, along, across)| {
        [(least, -1.0), (most, 1.0)].map(|(side, outward)| {
            let corner = |along_from: Point, across_from: Point| {
                let mut corner = side;
                (corner[along], corner[across]) = (along_from[along], across_from[across]);
                corner
            };
            let mut facing = [0.0; 3];
            facing[axis] = outward;
            Sweep {
                from: [corner(least, least), corner(least, most)],
                to: [corner(most, least), corner(most, most)],
                facing,
            }
        })
    })
}

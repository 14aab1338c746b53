//! The squares that could show, so that a frame costs the same on a floor of any size.

use std::f64::consts::PI;

use fixedbitset::FixedBitSet;

use super::Camera;
use crate::plan::FloorPlan;
use crate::shape::millimetres;
use crate::sheet::{Direction, Rect, Square};

/// How many rays cross each square at the end of the range.
const RAYS_A_SQUARE: f64 = 3.0;

/// The open squares within `range` squares that no closed edge hides, nearest first.
pub(crate) fn squares(floor: FloorPlan, camera: &Camera, range: i32) -> Vec<Square> {
    let side = millimetres(floor.plan.rules().measures.square);
    let origin = [camera.origin[0] / side, camera.origin[2] / side];
    let here = Square::new(origin[0].floor() as i32, origin[1].floor() as i32);
    let area = Rect::of(here).widened(range + 2);
    let index = |square: Square| area.size().index(Square::default() + (square - area.first));
    let mut seen = FixedBitSet::with_capacity(area.size().area());
    let mut found = Vec::new();
    let mut add = |square: Square, found: &mut Vec<Square>| {
        if let Some(index) = index(square)
            && !seen.put(index)
            && floor.is_open(square)
        {
            found.push(square);
        }
    };
    let (middle, half) = spread(camera);
    let rays = (2.0 * half * f64::from(range) * RAYS_A_SQUARE).ceil() as i32;
    add(here, &mut found);
    for ray in 0..=rays {
        let angle = middle - half + 2.0 * half * f64::from(ray) / f64::from(rays.max(1));
        let mut square = here;
        for side in sides_crossed(origin, [angle.sin(), -angle.cos()], range.into()) {
            if hides_beyond(floor, square, side) {
                break;
            }
            square = square.toward(side);
            add(square, &mut found);
        }
    }
    // A sliver of a square can show between two rays.
    for at in 0..found.len() {
        let square = found[at];
        for side in Direction::ALL {
            if !hides_beyond(floor, square, side) {
                add(square.toward(side), &mut found);
            }
        }
    }
    found.sort_by_key(|square| (square.x - here.x).pow(2) + (square.y - here.y).pow(2));
    found
}

/// Whether nothing can be seen through one side of a square.
fn hides_beyond(floor: FloorPlan, square: Square, side: Direction) -> bool {
    // An eye that has been put in rock sees out of it.
    if !floor.is_open(square) {
        return !floor.is_open(square.toward(side));
    }
    !floor.edge(square, side).is_open()
}

/// The compass angle of the middle of the view, and how far to each side of it any pixel looks.
fn spread(camera: &Camera) -> (f64, f64) {
    let ahead = [camera.right[2], -camera.right[0]];
    let aside = |y: usize| {
        let ray = camera.ray(0, y);
        let forward = ray[0] * ahead[0] + ray[2] * ahead[1];
        let left = -(ray[0] * camera.right[0] + ray[2] * camera.right[2]);
        if forward > 0.0 { left.atan2(forward).abs() + 0.05 } else { PI }
    };
    (ahead[0].atan2(-ahead[1]), aside(0).max(aside(camera.height.saturating_sub(1))))
}

/// The side by which a ray leaves each square that it goes through, for `length` squares.
fn sides_crossed(origin: [f64; 2], way: [f64; 2], length: f64) -> impl Iterator<Item = Direction> {
    let sides = [
        if way[0].is_sign_positive() { Direction::East } else { Direction::West },
        if way[1].is_sign_positive() { Direction::South } else { Direction::North },
    ];
    // For each axis: how far the ray goes between two grid lines, and how far to the next one.
    let stride = way.map(|part| 1.0 / part.abs().max(1e-12));
    let mut next = [0, 1].map(|axis| {
        let within = origin[axis] - origin[axis].floor();
        stride[axis] * if way[axis].is_sign_positive() { 1.0 - within } else { within }
    });
    std::iter::from_fn(move || {
        let axis = if next[1] < next[0] { 1 } else { 0 };
        if next[axis] > length {
            return None;
        }
        next[axis] += stride[axis];
        Some(sides[axis])
    })
}

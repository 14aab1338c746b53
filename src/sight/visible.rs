//! The squares that could show, so that a frame costs the same on a floor of any size.

use std::f64::consts::PI;

use fixedbitset::FixedBitSet;

use super::Camera;
use crate::plan::FloorPlan;
use crate::shape::millimetres;
use crate::sheet::{Offset, Rect, Square};

/// How many rays cross each square at the end of the range.
const RAYS_A_SQUARE: f64 = 3.0;

/// The open squares within `range` squares that rock does not hide, nearest first.
pub fn squares(floor: FloorPlan, camera: &Camera, range: i32) -> Vec<Square> {
    let side = millimetres(floor.plan.rules().measures.square);
    let origin = [camera.origin[0] / side, camera.origin[2] / side];
    let here = Square::new(origin[0].floor() as i32, origin[1].floor() as i32);
    let area = Rect::of(here).widened(range + 2);
    let index = |square: Square| area.size().index(Square::default() + (square - area.first));
    let (mut seen, mut found) = (FixedBitSet::with_capacity(area.size().area()), Vec::new());
    let mut add = |square: Square, found: &mut Vec<Square>| {
        if index(square).is_some_and(|index| !seen.put(index)) && floor.is_open(square) {
            found.push(square);
        }
    };
    let (middle, half) = spread(camera);
    let rays = (2.0 * half * f64::from(range) * RAYS_A_SQUARE).ceil() as i32;
    add(here, &mut found);
    for ray in 0..=rays {
        let angle = middle - half + 2.0 * half * f64::from(ray) / f64::from(rays.max(1));
        for square in crossed(origin, here, [angle.sin(), -angle.cos()], range.into()) {
            if !floor.is_open(square) {
                break;
            }
            add(square, &mut found);
        }
    }
    // A sliver of a square can show between two rays.
    for at in 0..found.len() {
        for beside in found[at].sides() {
            add(beside, &mut found);
        }
    }
    found.sort_by_key(|square| (square.x - here.x).pow(2) + (square.y - here.y).pow(2));
    found
}

/// The compass angle of the middle of the view, and how far to each side of it any pixel looks.
fn spread(camera: &Camera) -> (f64, f64) {
    let ahead = [camera.right[2], -camera.right[0]];
    let aside = |y: usize| {
        let ray = camera.ray(0, y);
        let (forward, left) = (
            ray[0] * ahead[0] + ray[2] * ahead[1],
            -(ray[0] * camera.right[0] + ray[2] * camera.right[2]),
        );
        if forward > 0.0 { left.atan2(forward).abs() + 0.05 } else { PI }
    };
    (ahead[0].atan2(-ahead[1]), aside(0).max(aside(camera.height.saturating_sub(1))))
}

/// The squares after `first` that a ray goes through, for `length` squares.
fn crossed(
    origin: [f64; 2],
    first: Square,
    way: [f64; 2],
    length: f64,
) -> impl Iterator<Item = Square> {
    let steps =
        [Offset { x: way[0].signum() as i32, y: 0 }, Offset { x: 0, y: way[1].signum() as i32 }];
    let stride = way.map(|part| 1.0 / part.abs().max(1e-12));
    let mut next = [0, 1].map(|axis| {
        let within = origin[axis] - origin[axis].floor();
        stride[axis] * if way[axis].is_sign_positive() { 1.0 - within } else { within }
    });
    let mut square = first;
    std::iter::from_fn(move || {
        let axis = usize::from(next[1] < next[0]);
        let is_in_range = next[axis] <= length;
        (square, next[axis]) = (square + steps[axis], next[axis] + stride[axis]);
        is_in_range.then_some(square)
    })
}

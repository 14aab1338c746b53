//! Perspective: between points in the level and pixels.

use super::Eye;
use crate::shape::{Point, along, dot};

/// The view is this many degrees from top to bottom, unless it would then be wider than `WIDEST`.
const TALLEST: f64 = 70.0;
const WIDEST: f64 = 100.0;

/// Its pixels are square.
#[derive(Debug, Clone, Copy)]
pub struct Camera {
    pub origin: Point,
    pub(super) right: Point,
    pub(super) up: Point,
    pub(super) forward: Point,
    /// A metre at a depth of one metre covers this many pixels.
    pub focal: f64,
    pub width: usize,
    pub height: usize,
}

impl Camera {
    pub fn new(eye: Eye, width: usize, height: usize) -> Self {
        let (sin_yaw, cos_yaw) = eye.yaw.sin_cos();
        let (sin_pitch, cos_pitch) = eye.pitch.sin_cos();
        let focal_for =
            |pixels: usize, degrees: f64| pixels as f64 / 2.0 / (degrees / 2.0).to_radians().tan();
        Self {
            origin: eye.position,
            right: [cos_yaw, 0.0, sin_yaw],
            up: [-sin_yaw * sin_pitch, cos_pitch, cos_yaw * sin_pitch],
            forward: [sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch],
            focal: focal_for(height, TALLEST).max(focal_for(width, WIDEST)),
            width,
            height,
        }
    }

    /// The way through the middle of a pixel, scaled so that it goes 1 deeper.
    #[inline]
    pub fn ray(&self, x: usize, y: usize) -> Point {
        let across = (x as f64 + 0.5 - self.width as f64 / 2.0) / self.focal;
        let above = (self.height as f64 / 2.0 - y as f64 - 0.5) / self.focal;
        along(along(self.forward, self.right, across), self.up, above)
    }

    /// A point as right of the eye, above it and ahead of it.
    #[inline]
    pub(super) fn relative(&self, point: Point) -> Point {
        self.turned(along(point, self.origin, -1.0))
    }

    #[inline]
    pub(super) fn turned(&self, way: Point) -> Point {
        [dot(way, self.right), dot(way, self.up), dot(way, self.forward)]
    }

    /// Where a [relative](Self::relative) point ahead of the eye falls, in pixels from the top
    /// left.
    #[inline]
    pub(super) fn project(&self, [right, up, depth]: Point) -> [f64; 2] {
        let scale = self.focal / depth;
        [self.width as f64 / 2.0 + right * scale, self.height as f64 / 2.0 - up * scale]
    }
}

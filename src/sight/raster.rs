//! Keeps the nearest face at each pixel.

use super::shade::{Finish, Rgb};
use super::{Camera, Caption};
use crate::shape::{Point, Sweep, along, dot, normal};

/// Nothing nearer to the eye than this is drawn, in millimetres.
const NEAREST: f64 = 20.0;
/// Faces overlap by this share of a pixel, so that rounding leaves no crack between two that meet.
const OVERLAP: f64 = 1e-4;

/// What is at each pixel, before any light falls on it.
pub struct Frame {
    pub camera: Camera,
    pub captions: Vec<Caption>,
    /// How far the view reaches, and the side of a square.
    pub(super) range: f64,
    pub(super) side: f64,
    /// Whether the sky, and not the dark, is what lies beyond everything.
    pub(super) has_sky: bool,
    /// The first is what shows where nothing was drawn.
    pub(super) faces: Vec<Face>,
    pub(super) pixels: Vec<Nearest>,
    /// For each pixel, the colour of any glass in front of it.
    pub(super) panes: Vec<Option<Rgb>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub finish: Finish,
    /// Of length 1, toward the eye.
    pub normal: Point,
    /// How far its plane is from the eye.
    pub offset: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Nearest {
    /// One over the depth, which is what varies evenly across a face.
    pub nearness: f32,
    pub face: u32,
}

impl Frame {
    pub(super) fn new(camera: Camera, range: f64, side: f64) -> Self {
        let nothing = Face { finish: Finish::NOTHING, normal: [0.0; 3], offset: 0.0 };
        let pixels = vec![Nearest::default(); camera.width * camera.height];
        Self {
            camera,
            captions: Vec::new(),
            range,
            side,
            has_sky: false,
            faces: vec![nothing],
            pixels,
            panes: Vec::new(),
        }
    }

    /// How far ahead of the eye the face at a pixel is, in millimetres. `None` if there is none.
    pub fn depth(&self, x: usize, y: usize) -> Option<f64> {
        let pixel = self.pixels[y * self.camera.width + x];
        (pixel.face != 0).then(|| 1.0 / f64::from(pixel.nearness))
    }

    pub(super) fn draw(&mut self, sweep: Sweep, finish: Finish) {
        let Some(face) = self.face(sweep, finish) else { return };
        let number = self.faces.len() as u32;
        let pixels = &mut self.pixels;
        let mut is_seen = false;
        scan(&self.camera, sweep, face, |index, nearness| {
            if nearness > pixels[index].nearness {
                (pixels[index], is_seen) = (Nearest { nearness, face: number }, true);
            }
        });
        if is_seen {
            self.faces.push(face);
        }
    }

    /// Draws the parts of a face for which `pick` gives one of `finishes`.
    pub(super) fn draw_cut_out(
        &mut self,
        sweep: Sweep,
        finishes: &[Finish],
        pick: impl Fn(Point) -> Option<usize>,
    ) {
        let Some(face) = self.face(sweep, Finish::NOTHING) else { return };
        let first = self.faces.len();
        let camera = &self.camera;
        let pixels = &mut self.pixels;
        self.faces.extend(finishes.iter().map(|finish| Face { finish: *finish, ..face }));
        scan(camera, sweep, face, |index, nearness| {
            let point = || {
                along(
                    camera.origin,
                    camera.ray(index % camera.width, index / camera.width),
                    1.0 / f64::from(nearness),
                )
            };
            if let Some(part) = (nearness > pixels[index].nearness).then(point).and_then(&pick) {
                pixels[index] = Nearest { nearness, face: (first + part) as u32 };
            }
        });
    }

    /// Tints what shows through a face. Call it after all that is solid has been drawn.
    pub(super) fn draw_pane(&mut self, sweep: Sweep, colour: Rgb) {
        let Some(face) = self.face(sweep, Finish::NOTHING) else { return };
        self.panes.resize(self.pixels.len(), None);
        let pixels = &self.pixels;
        let panes = &mut self.panes;
        scan(&self.camera, sweep, face, |index, nearness| {
            if nearness > pixels[index].nearness {
                panes[index] = Some(colour);
            }
        });
    }

    /// `None` if it has no area, or faces away.
    fn face(&self, sweep: Sweep, finish: Finish) -> Option<Face> {
        let across = normal(sweep.from, sweep.to);
        let side = dot(across, sweep.facing);
        let normal = along([0.0; 3], across, side.signum() / dot(across, across).sqrt());
        let offset = dot(normal, along(self.camera.origin, sweep.from[0], -1.0));
        (side != 0.0 && offset > 0.0).then_some(Face { finish, normal, offset })
    }
}

/// Calls `plot` with the index and the nearness of each pixel whose middle lies in a face.
#[inline]
fn scan(camera: &Camera, sweep: Sweep, face: Face, mut plot: impl FnMut(usize, f32)) {
    let corners = [sweep.from[0], sweep.from[1], sweep.to[1], sweep.to[0]]
        .map(|corner| camera.relative(corner));
    // Cutting a corner off behind the eye adds one.
    let mut outline = [[0.0; 2]; 8];
    let mut count = 0;
    for (at, corner) in corners.into_iter().enumerate() {
        let next = corners[(at + 1) % 4];
        let cut = || {
            along(corner, along(next, corner, -1.0), (NEAREST - corner[2]) / (next[2] - corner[2]))
        };
        let crossing = ((corner[2] < NEAREST) != (next[2] < NEAREST)).then(cut);
        for point in (corner[2] >= NEAREST).then_some(corner).into_iter().chain(crossing) {
            (outline[count], count) = (camera.project(point), count + 1);
        }
    }
    let outline = &outline[..count];
    let covered = |(least, most): (f64, f64), size: usize| {
        (least - 0.5 - OVERLAP).ceil().max(0.0) as usize
            ..((most + 0.5 + OVERLAP).floor().max(0.0) as usize).min(size)
    };
    let extent = |axis: usize| {
        outline.iter().fold((f64::MAX, f64::MIN), |(least, most), it| {
            (least.min(it[axis]), most.max(it[axis]))
        })
    };
    if count < 3 || covered(extent(0), camera.width).is_empty() {
        return;
    }
    let [by_x, by_y, ahead] = camera.turned(face.normal).map(|part| -part / face.offset);
    let step = by_x / camera.focal;
    let (top, bottom) = extent(1);
    for y in covered((top, bottom), camera.height) {
        let level = (y as f64 + 0.5).clamp(top, bottom);
        let mut ends = (f64::MAX, f64::MIN);
        for (at, [x0, y0]) in outline.iter().copied().enumerate() {
            let [x1, y1] = outline[(at + 1) % count];
            if y0.min(y1) <= level && level <= y0.max(y1) && y0 != y1 {
                let x = x0 + (x1 - x0) * (level - y0) / (y1 - y0);
                ends = (ends.0.min(x), ends.1.max(x));
            }
        }
        let above = (camera.height as f64 / 2.0 - y as f64 - 0.5) / camera.focal;
        let first = ahead + by_y * above + step * (0.5 - camera.width as f64 / 2.0);
        for x in covered(ends, camera.width) {
            plot(y * camera.width + x, (first + step * x as f64) as f32);
        }
    }
}

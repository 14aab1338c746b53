//! Light and pattern: the colour of each pixel.

use super::Frame;
use super::raster::Face;
use crate::look::{Colour, Role, Theme};
use crate::shape::{Point, along};

pub(crate) type Rgb = [u8; 3];

/// The distance at which a torch's light has fallen to half, in millimetres.
const HALF_LIGHT: f32 = 17_000.0;

/// How a face looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Finish {
    pub material: Material,
    /// The colour in the theme, for a terminal that has few.
    pub ink: Colour,
    pub colour: Rgb,
    pub is_outdoors: bool,
    /// The colour of a fault on its square, which tints it and makes a line round it.
    pub border: Option<Rgb>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Material {
    Nothing,
    Flagstones,
    Water,
    Ramp,
    Masonry,
    Ceiling,
    Duct,
    Planks,
    /// A thing, with the glyph that stands for it.
    Plain(char),
    /// The same, but it gives its own light.
    Glowing(char),
}

/// How finely light is graded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Light {
    Smooth,
    /// In steps, so that neighbouring cells of a terminal share a colour and a frame takes fewer
    /// bytes.
    Banded,
}

impl Finish {
    pub(crate) const NOTHING: Self = Self {
        material: Material::Nothing,
        ink: Colour::Default,
        colour: [0; 3],
        is_outdoors: false,
        border: None,
    };

    pub(crate) fn new(material: Material, ink: Option<Colour>) -> Self {
        Self { material, ink: ink.unwrap_or(Colour::Default), colour: rgb(ink), ..Self::NOTHING }
    }

    pub(crate) fn darkened(self, share: f32) -> Self {
        Self { colour: self.colour.map(|part| (f32::from(part) * share) as u8), ..self }
    }
}

/// A theme may leave a colour to the terminal, and then it is taken as grey.
pub(super) fn rgb(colour: Option<Colour>) -> Rgb {
    colour.and_then(Colour::rgb).unwrap_or([150; 3])
}

impl Frame {
    /// Every pixel's colour, in reading order.
    pub(crate) fn shade(&self, theme: &Theme, light: Light) -> Vec<Rgb> {
        let camera = &self.camera;
        let sky = theme.style(Role::ViewSky);
        let dark = theme.style(Role::Text).bg.and_then(Colour::rgb).unwrap_or_default();
        let zenith = rgb(sky.fg);
        let haze = rgb(sky.bg);
        let graded = |value: f32, steps: f32| {
            if light == Light::Banded { (value * steps + 0.5) as i32 as f32 / steps } else { value }
        };
        let mut colours = Vec::with_capacity(self.pixels.len());
        for (y, row) in self.pixels.chunks(camera.width.max(1)).enumerate() {
            let first = camera.ray(0, y);
            let above = graded((first[1] as f32 * 2.5).clamp(0.0, 1.0), 16.0);
            let beyond = if self.has_sky { mix(haze, zenith, above) } else { dark };
            for (x, pixel) in row.iter().enumerate() {
                if pixel.face == 0 {
                    colours.push(beyond);
                    continue;
                }
                let face = &self.faces[pixel.face as usize];
                let depth = 1.0 / f64::from(pixel.nearness);
                let way =
                    along([0.0; 3], along(first, camera.right, x as f64 / camera.focal), depth);
                let distance =
                    ((way[0] * way[0] + way[1] * way[1] + way[2] * way[2]) as f32).sqrt();
                let (colour, tone) = self.surface(face, way, depth as f32, distance);
                let left = (1.0 - (distance / self.range as f32).powi(2)).max(0.0);
                let (fog, clearness) = match face.finish.material {
                    _ if face.finish.is_outdoors => (haze, left),
                    Material::Glowing(_) => (dark, left),
                    // Things stand out from the gloom.
                    Material::Plain(_) => {
                        (dark, left / (1.0 + (distance / HALF_LIGHT / 2.0).powi(2)))
                    }
                    _ => (dark, left / (1.0 + (distance / HALF_LIGHT).powi(2))),
                };
                let lit =
                    colour.map(|part| (f32::from(part) * graded(tone, 14.0)).min(255.0) as u8);
                colours.push(mix(fog, lit, graded(clearness, 20.0)));
            }
        }
        for (colour, pane) in colours.iter_mut().zip(&self.panes) {
            *colour = pane.map_or(*colour, |pane| mix(*colour, pane, 0.35));
        }
        colours
    }

    /// The colour of a face at the end of `way` from the eye, and how bright its pattern and its
    /// direction make it there.
    #[inline]
    fn surface(&self, face: &Face, way: Point, depth: f32, distance: f32) -> (Rgb, f32) {
        let [x, up, z] = along(self.camera.origin, way, 1.0).map(|part| part as f32);
        let side = self.side as f32;
        let is_upright = face.normal[1].abs() < 0.3;
        // How much of the face a pixel covers along each axis. It is more where the face is seen at
        // a slant.
        let across = depth / self.camera.focal as f32;
        let slant = (1.0 / face.offset as f32).min(8.0 / distance);
        let [blur_x, blur_up, blur_z] =
            way.map(|part| across * (part.abs() as f32 * slant).max(1.0));
        let faces_x = face.normal[0].abs() > 0.7;
        let (along_wall, long) = if faces_x { (z, blur_z) } else { (x, blur_x) };
        let grid = |size: f32, width: f32| {
            joint(x, size, width, blur_x).max(joint(z, size, width, blur_z))
        };
        let pattern = match face.finish.material {
            Material::Masonry | Material::Flagstones | Material::Ceiling if is_upright => {
                let course = floor(up / 500.0);
                let shifted = along_wall + 500.0 * (course & 1) as f32;
                let mortar =
                    joint(up, 500.0, 45.0, blur_up).max(joint(shifted, 1000.0, 45.0, long));
                1.0 - 0.45 * mortar + grain(course, floor(shifted / 1000.0), long / 1000.0)
            }
            Material::Flagstones | Material::Masonry => {
                let stone = side / 3.0;
                let mortar = (0.3 * grid(stone, 40.0)).max(0.55 * grid(side, 110.0));
                1.0 - mortar
                    + 0.7 * grain(floor(x / stone), floor(z / stone), blur_x.max(blur_z) / stone)
            }
            Material::Ceiling => 1.0 - 0.4 * grid(side, 300.0),
            Material::Duct if is_upright => 1.0 - 0.45 * joint(along_wall, 600.0, 60.0, long),
            Material::Duct => 1.0 - 0.45 * grid(600.0, 60.0),
            Material::Ramp if face.normal[0].abs() > face.normal[2].abs() => {
                1.0 - 0.4 * joint(x, 500.0, 110.0, blur_x)
            }
            Material::Ramp => 1.0 - 0.4 * joint(z, 500.0, 110.0, blur_z),
            Material::Water => {
                let sway = 250.0 * ((x / 1500.0 - floor(x / 1500.0) as f32) - 0.5).abs() * 2.0;
                1.0 + 0.35 * joint(z + sway, 750.0, 110.0, blur_z) - 0.25 * grid(side, 110.0)
            }
            Material::Planks => 1.0 - 0.4 * joint(along_wall, 300.0, 30.0, long),
            Material::Glowing(_) => return (face.finish.colour, 1.0),
            Material::Plain(_) | Material::Nothing => 1.0,
        };
        if let Some(border) = face.finish.border {
            return (
                mix(face.finish.colour, border, 0.35 + 0.65 * grid(side, 300.0)),
                pattern.max(0.9),
            );
        }
        let [east, upward, south] = face.normal.map(|part| part as f32);
        let direction = 0.74 * east * east
            + 0.95 * south * south
            + upward * upward * if upward > 0.0 { 1.0 } else { 0.7 };
        (
            face.finish.colour,
            pattern
                * if matches!(face.finish.material, Material::Plain(_)) {
                    direction.sqrt()
                } else {
                    direction
                },
        )
    }
}

#[inline]
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole - i32::from((whole as f32) > value)
}

/// The share of a pixel that is covered by lines of `width`, one every `period`. The pixel covers
/// `blur`.
#[inline]
fn joint(at: f32, period: f32, width: f32, blur: f32) -> f32 {
    if 2.0 * blur > period {
        return width / period;
    }
    let from_line = (at - period * floor(at / period + 0.5) as f32).abs();
    (((width + blur) / 2.0 - from_line) / blur).clamp(0.0, (width / blur).min(1.0))
}

/// How much lighter or darker one stone is than the next. It fades out as a stone shrinks to a
/// pixel.
#[inline]
fn grain(row: i32, column: i32, blur: f32) -> f32 {
    let hash = (row.wrapping_mul(0x2c1b_3c6d) ^ column.wrapping_mul(0x297a_2d39))
        .wrapping_mul(0x7feb_352d)
        >> 29;
    (hash as f32 + 0.5) * 0.024 * (1.0 - 1.5 * blur).max(0.0)
}

#[inline]
fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|part| {
        (f32::from(from[part]) + (f32::from(to[part]) - f32::from(from[part])) * share) as u8
    })
}

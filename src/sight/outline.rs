//! The view as a line drawing, for a terminal with sixteen colours or fewer, or with no block
//! characters.

use super::Frame;
use super::raster::Face;
use super::shade::Material;
use crate::look::{Colour, Glyph, Role, Theme};

/// One cell of the drawing, which stands for two pixels, one above the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stroke {
    pub glyph: char,
    pub colour: Option<Colour>,
    pub is_bold: bool,
}

impl Frame {
    /// A cell for each two rows of pixels, in reading order. Faces are filled by what they are,
    /// with a line between them.
    pub(crate) fn outline(&self, theme: &Theme) -> Vec<Stroke> {
        let width = self.camera.width;
        let rows = self.camera.height / 2;
        let index = |x: usize, row: usize| (2 * row.min(rows - 1) + 1) * width + x.min(width - 1);
        let face = |x, row| &self.faces[self.pixels[index(x, row)].face as usize];
        let cell = |x: usize, row: usize| {
            let here = face(x, row);
            let east = face(x + 1, row);
            let south = face(x, row + 1);
            let corner = face(x + 1, row + 1);
            let line = match [east, south, corner].map(|other| is_one_plane(here, other)) {
                _ if matches!(here.finish.material, Material::Plain(_) | Material::Glowing(_)) => {
                    None
                }
                [false, false, _] => Some('/'),
                [false, true, false] => Some('|'),
                [true, false, false] => Some('_'),
                [true, false, true] => Some('\\'),
                _ => None,
            };
            let pane = self
                .panes
                .get(index(x, row))
                .copied()
                .flatten()
                .filter(|_| (x + row).is_multiple_of(4));
            match line {
                Some(glyph) => Stroke { glyph, colour: theme.style(Role::Text).fg, is_bold: false },
                None if pane.is_some() => {
                    Stroke { glyph: '/', colour: theme.style(Role::Info).fg, is_bold: false }
                }
                None => fill(theme, here, x, row),
            }
        };
        (0..rows)
            .flat_map(|row| (0..width).map(move |x| (x, row)))
            .map(|(x, row)| cell(x, row))
            .collect()
    }
}

/// A thing has no line round it, since it is filled solid.
fn is_one_plane(one: &Face, other: &Face) -> bool {
    let is_parallel = (0..3).all(|axis| (one.normal[axis] - other.normal[axis]).abs() < 1e-3);
    matches!(other.finish.material, Material::Plain(_) | Material::Glowing(_))
        || (is_parallel && (one.offset - other.offset).abs() < 1.0)
}

fn fill(theme: &Theme, face: &Face, x: usize, row: usize) -> Stroke {
    let every =
        |cells: usize, glyph: char| if (x + row).is_multiple_of(cells) { glyph } else { ' ' };
    let is_upright = face.normal[1].abs() < 0.3;
    let faces_x = face.normal[0].abs() > 0.7;
    let glyph = match face.finish.material {
        Material::Plain(glyph) | Material::Glowing(glyph) => glyph,
        Material::Nothing => ' ',
        _ if face.normal[1] < -0.3 => ' ',
        Material::Planks => '#',
        _ if is_upright && faces_x => every(2, ':'),
        _ if is_upright => every(2, '-'),
        Material::Water => every(2, theme.glyph(Glyph::Water)),
        Material::Ramp => every(2, '^'),
        Material::Duct => every(2, theme.glyph(Glyph::Crawl)),
        _ => every(if face.finish.border.is_some() { 1 } else { 3 }, '.'),
    };
    let is_bold = matches!(face.finish.material, Material::Plain(_) | Material::Glowing(_));
    Stroke { glyph, colour: Some(face.finish.ink), is_bold }
}

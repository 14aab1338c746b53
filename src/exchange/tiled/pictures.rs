//! The small pictures that Tiled draws our tiles with. It has no text on tiles, so digits and signs
//! are bitmaps.

use std::io;
use std::ops::Range;

use crate::look::{Colour, Role, Style, Theme};
use crate::sheet::{Axis, Direction, Kind, Layer, Length, Terrain};

/// In pixels.
pub(crate) const SIDE: usize = 32;

/// Red, green, blue and opacity, row by row.
pub(crate) struct TilePicture(Vec<[u8; 4]>);

impl TilePicture {
    pub(crate) fn of_terrain(theme: &Theme, terrain: Terrain) -> Self {
        let style = theme.style(Role::terrain(terrain));
        let mut picture = Self::filled(style.bg, 255);
        let sign = match terrain {
            Terrain::Rock => return picture,
            Terrain::Floor => "",
            Terrain::Air => "..... .#.#. ..... .#.#. .....",
            Terrain::Water => "..... .#... #.#.# ...#. .....",
            Terrain::Crawl => "..... ##### ..... ##### .....",
            Terrain::Narrow => ".#.#. .#.#. .#.#. .#.#. .#.#.",
            Terrain::Ramp(uphill) => [
                "..... ..#.. .#.#. #...# .....",
                ".#... ..#.. ...#. ..#.. .#...",
                "..... #...# .#.#. ..#.. .....",
                "...#. ..#.. .#... ..#.. ...#.",
            ][uphill as usize],
        };
        picture.stamp(sign, [9, 9], 3, style.fg);
        let rule = theme.style(Role::Rock).bg;
        picture.fill([0, 0], [SIDE, 1], rule);
        picture.fill([0, 0], [1, SIDE], rule);
        picture
    }

    pub(crate) fn of_kind(theme: &Theme, kind: Kind, style: Style) -> Self {
        let sign = kind.entry().icon;
        let mut picture = Self::filled(None, 0);
        picture.fill([5, 5], [23, 23], if kind == Kind::Door { style.bg } else { style.fg });
        picture.stamp(sign, [9, 9], 3, theme.style(Role::Floor).bg);
        picture
    }

    /// A door is a slab along one side of the square, glass a thinner one, and bars a broken one.
    pub(crate) fn of_kind_in_edge(kind: Kind, style: Style, side: Direction) -> Self {
        let mut picture = Self::filled(None, 0);
        match kind {
            Kind::Door => picture.fill_along(side, 4..SIDE - 4, 8, style.bg),
            Kind::Bars => {
                for start in [2, 10, 18, 26] {
                    picture.fill_along(side, start..start + 4, 6, style.fg);
                }
            }
            _ => picture.fill_along(side, 2..SIDE - 2, 6, style.fg),
        }
        picture
    }

    pub(crate) fn of_walls(theme: &Theme, sides: &[Direction]) -> Self {
        let mut picture = Self::filled(None, 0);
        for side in sides {
            picture.fill_along(*side, 0..SIDE, 4, theme.style(Role::Text).fg);
        }
        picture
    }

    /// A height is a tint with its metres at the top left, and a ceiling its metres at the bottom
    /// right.
    pub(crate) fn of_length(theme: &Theme, layer: Layer, length: Length) -> Self {
        let is_sky = layer == Layer::Ceilings && length == Length::SKY;
        let text = if is_sky { "*".to_owned() } else { length.in_metres().to_string() };
        let advance = |character| digit(character).find(' ').unwrap_or(0) + 1;
        let width: usize = text.chars().map(advance).sum();
        let scale = if 2 * width < SIDE - 4 { 2 } else { 1 };
        let (mut picture, [mut left, top], ink) = if layer == Layer::Heights {
            let tint = theme.style(if length < Length::ZERO { Role::Low } else { Role::High }).bg;
            let millimetres = length.abs().in_millimetres();
            let opacity = if millimetres == 0 { 0 } else { (60 + millimetres / 40).min(170) };
            (Self::filled(tint, opacity as u8), [2, 2], Role::Muted)
        } else {
            (
                Self::filled(None, 0),
                [SIDE.saturating_sub(scale * width), SIDE - 1 - 5 * scale],
                Role::Info,
            )
        };
        for character in text.chars() {
            picture.stamp(digit(character), [left, top], scale, theme.style(ink).fg);
            left += scale * advance(character);
        }
        picture
    }

    pub(crate) fn png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIDE as u32, SIDE as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.0.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }

    fn filled(colour: Option<Colour>, opacity: u8) -> Self {
        Self(vec![pixel(colour, opacity); SIDE * SIDE])
    }

    fn fill(
        &mut self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
        colour: Option<Colour>,
    ) {
        for row in self.0.chunks_mut(SIDE).skip(top).take(height) {
            for each in row.iter_mut().skip(left).take(width) {
                *each = pixel(colour, 255);
            }
        }
    }

    /// Fills a strip that lies against one side of the picture.
    fn fill_along(
        &mut self,
        side: Direction,
        extent: Range<usize>,
        thickness: usize,
        colour: Option<Colour>,
    ) {
        let inset = if side == side.axis().forward() { SIDE - thickness } else { 0 };
        match side.axis() {
            Axis::X => self.fill([inset, extent.start], [thickness, extent.len()], colour),
            Axis::Y => self.fill([extent.start, inset], [extent.len(), thickness], colour),
        }
    }

    /// Draws the `#`s of rows that are set apart by spaces, each as a block of `scale` pixels.
    fn stamp(&mut self, rows: &str, [left, top]: [usize; 2], scale: usize, colour: Option<Colour>) {
        for (y, row) in rows.split(' ').enumerate() {
            for (x, _) in row.match_indices('#') {
                self.fill([left + x * scale, top + y * scale], [scale; 2], colour);
            }
        }
    }
}

fn pixel(colour: Option<Colour>, opacity: u8) -> [u8; 4] {
    let [red, green, blue] = colour.and_then(Colour::rgb).unwrap_or_default();
    [red, green, blue, opacity]
}

fn digit(character: char) -> &'static str {
    match character {
        '0' => "### #.# #.# #.# ###",
        '1' => ".#. ##. .#. .#. ###",
        '2' => "### ..# ### #.. ###",
        '3' => "### ..# .## ..# ###",
        '4' => "#.# #.# ### ..# ..#",
        '5' => "### #.. ### ..# ###",
        '6' => "### #.. ### #.# ###",
        '7' => "### ..# ..# ..# ..#",
        '8' => "### #.# ### #.# ###",
        '9' => "### #.# ### ..# ###",
        '-' => ".. .. ## .. ..",
        '.' => ". . . . #",
        _ => "#.# .#. ### .#. #.#",
    }
}

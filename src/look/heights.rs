//! Writes the height of each level stretch, once.

use fixedbitset::FixedBitSet;

use super::{Role, Style, Theme, Tiles};
use crate::plan::FloorPlan;
use crate::sheet::{Cell, Layer, Length, Offset, Square, Terrain};

impl Tiles {
    /// A stretch is as much as shows of a patch of flat squares at one height. Where all is at 0,
    /// nothing is written.
    pub(super) fn write_heights(
        &mut self,
        theme: &Theme,
        floor: FloorPlan,
        cell_at: impl Fn(Square) -> Cell,
    ) {
        let size = self.area.size();
        let corner = self.area.first - Square::default();
        let height_at = |square: Square| {
            let cell = cell_at(square + corner);
            (!matches!(cell.terrain, Terrain::Rock | Terrain::Air | Terrain::Ramp(_)))
                .then(|| floor.value(Layer::Heights, cell.height))
        };
        let heights: Vec<_> = (0..size.height)
            .flat_map(|y| (0..size.width).map(move |x| Square::new(x, y)))
            .map(height_at)
            .collect();
        if heights.iter().flatten().all(|height| *height == Length::ZERO) {
            return;
        }
        let mut seen = FixedBitSet::with_capacity(size.area());
        for (index, height) in heights.iter().enumerate() {
            let Some(height) = height.filter(|_| !seen[index]) else { continue };
            let is_level =
                |square| size.index(square).is_some_and(|index| heights[index] == Some(height));
            let mut stretch = size.flood(size.square(index), &mut seen, is_level);
            for square in &mut stretch {
                *square = *square + corner;
            }
            self.write_height(theme, &stretch, height, |square| cell_at(square).terrain);
        }
    }

    fn write_height(
        &mut self,
        theme: &Theme,
        stretch: &[Square],
        height: Length,
        terrain_at: impl Fn(Square) -> Terrain,
    ) {
        let count = stretch.len() as i32;
        let sum = stretch.iter().fold((0, 0), |(x, y), square| {
            (x + square.x - stretch[0].x, y + square.y - stretch[0].y)
        });
        let middle = stretch[0] + Offset { x: sum.0 / count, y: sum.1 / count };
        let number = height.in_metres().to_string();
        let style = Style { bg: None, ..theme.style(Role::Height) };
        for text in [
            format!("{number}m"),
            number.replacen("0.", ".", usize::from(height.abs() < Length::metres(1))),
        ] {
            let glyphs: Vec<_> = text.chars().collect();
            let run = |first: Square| {
                (0..glyphs.len().div_ceil(2) as i32).map(move |x| first + Offset { x, y: 0 })
            };
            // A blank square beside a blank one of the stretch is level with it, or one of them
            // would have a mark.
            let is_free = |square: Square| {
                self.is_blank(square)
                    && terrain_at(square).is_open()
                    && terrain_at(square).uphill().is_none()
            };
            let stands_clear = |first: &Square| {
                let ends =
                    [-1, glyphs.len().div_ceil(2) as i32].map(|x| *first + Offset { x, y: 0 });
                ends.into_iter().all(|end| self.is_blank(end) || self.index(end).is_none())
            };
            let rank = |first: &Square| {
                let is_in_room = first.sides().into_iter().all(|side| terrain_at(side).is_open());
                (
                    terrain_at(*first) != Terrain::Floor,
                    !stands_clear(first),
                    !is_in_room,
                    first.distance(middle),
                )
            };
            let is_apart = |first: &Square| {
                let glyph = |x, column: usize| {
                    self.index(*first + Offset { x, y: 0 }).map(|it| self.tiles[it].glyphs[column])
                };
                let after =
                    glyph(glyphs.len() as i32 / 2, 0).filter(|_| glyphs.len().is_multiple_of(2));
                !glyph(-1, 1).into_iter().chain(after).any(char::is_alphanumeric)
            };
            let keeps_terrain = |first: &Square| {
                count > 3 || run(*first).all(|it| terrain_at(it) == Terrain::Floor)
            };
            let free = stretch
                .iter()
                .copied()
                .filter(|first| run(*first).all(is_free))
                .filter(keeps_terrain)
                .filter(is_apart);
            // A height of 0 goes without saying, unless there is good room for it.
            if let Some(first) = free
                .min_by_key(rank)
                .filter(|first| height != Length::ZERO || (count > 5 && stands_clear(first)))
            {
                return self.write(first, &glyphs, style);
            }
        }
        // With no room for figures, the whole metres go in one character.
        let spare = stretch
            .iter()
            .filter_map(|square| self.index(*square))
            .min_by_key(|it| self.tiles[*it].glyphs[1] != ' ');
        let has_room = |index: &usize| {
            self.tiles[*index].glyphs[1] == ' ' || theme.is_lip(self.tiles[*index].glyphs[0])
        };
        if let Some(index) = spare.filter(has_room).filter(|_| height != Length::ZERO) {
            self.tiles[index].stamp(1, theme.height_mark(height), style);
        }
    }
}

//! Labels a floor with its heights and ceilings.

use fixedbitset::FixedBitSet;

use super::ground::centre;
use super::space::PixelBox;
use super::writer::SvgWriter;
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Length, Square, Terrain};

/// More figures than this on one floor could not be read, and would only swell the file.
const MOST_FIGURES: usize = 20_000;

/// A height or a ceiling that is not the default is written once in each patch that has it.
pub(crate) fn draw(svg: &mut SvgWriter, floor: FloorPlan) {
    // A figure does not fit in a crawl, which is level with the square that it is entered from.
    let is_flat =
        |square| matches!(floor.terrain(square), Terrain::Floor | Terrain::Water | Terrain::Narrow);
    let usual = floor.plain(Terrain::Floor).ceiling;
    let height = |square| {
        Some(floor.height(square)).filter(|height| is_flat(square) && *height != Length::ZERO)
    };
    let ceiling = |square| {
        Some(floor.ceiling(square))
            .filter(|ceiling| floor.terrain(square).has_ceiling() && *ceiling != usual)
    };
    let height_colour = svg.foreground(Role::Text);
    let ceiling_colour = svg.foreground(Role::Info);
    for (square, height) in one_per_patch(floor, height) {
        let [x, y] = centre(square);
        svg.space.take(PixelBox { middle: [x, y - 6], half: [11, 5] });
        svg.text(
            "figure",
            [x, y - 3],
            &height_colour,
            &format!("{:+}", height.in_metres()).replace('-', "−"),
        );
    }
    for (square, ceiling) in one_per_patch(floor, ceiling) {
        let [x, y] = centre(square);
        let text = if ceiling == Length::SKY {
            "sky".to_owned()
        } else {
            format!("↕{}", ceiling.in_metres())
        };
        svg.space.take(PixelBox { middle: [x, y + 7], half: [11, 5] });
        svg.text("figure", [x, y + 10], &ceiling_colour, &text);
    }
}

/// For each patch of squares with one value, the first on which nothing stands.
fn one_per_patch(
    floor: FloorPlan,
    value_at: impl Fn(Square) -> Option<Length>,
) -> Vec<(Square, Length)> {
    let size = floor.size();
    let mut found = Vec::new();
    // Rooms that only a passage joins get a figure each.
    let is_wide = |square| floor.terrain(square).is_wide();
    let mut seen = FixedBitSet::with_capacity(size.area());
    let rank = |square: &Square| {
        (!floor.is_bare(*square), floor.terrain(*square) != Terrain::Floor, *square)
    };
    for first in floor.bounds().squares() {
        let Some(value) = value_at(first).filter(|_| found.len() < MOST_FIGURES) else { continue };
        let is_alike =
            |square| value_at(square) == Some(value) && is_wide(square) == is_wide(first);
        found.extend(
            size.flood(first, &mut seen, is_alike)
                .into_iter()
                .min_by_key(rank)
                .map(|best| (best, value)),
        );
    }
    found
}

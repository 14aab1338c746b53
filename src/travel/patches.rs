//! Groups squares that are joined by their four sides.

use fixedbitset::FixedBitSet;

use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Side, Size, Square};

/// The patches among `squares`, a set of indices into a floor of `size`. Each begins with its first
/// square in reading order, and they come in that order too.
pub fn patches(size: Size, squares: FixedBitSet) -> impl Iterator<Item = Vec<Square>> {
    patches_across(size, squares, |_| true)
}

/// Like [`patches`], but a thin wall parts two squares.
pub(crate) fn patches_of(
    floor: FloorPlan,
    squares: FixedBitSet,
) -> impl Iterator<Item = Vec<Square>> {
    patches_across(floor.size(), squares, move |side| {
        floor.edge(side.square, side.direction) != Edge::Wall
    })
}

fn patches_across(
    size: Size,
    squares: FixedBitSet,
    is_crossed: impl Fn(Side) -> bool,
) -> impl Iterator<Item = Vec<Square>> {
    let mut seen = squares.clone();
    seen.toggle_range(..);
    let flood =
        move |index| size.flood_across(size.square(index), &mut seen, |_| true, &is_crossed);
    squares.into_ones().map(flood).filter(|patch| !patch.is_empty())
}

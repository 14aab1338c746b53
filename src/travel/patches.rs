//! Groups squares that are joined by their four sides.

use fixedbitset::FixedBitSet;

use crate::plan::FloorPlan;
use crate::sheet::{Direction, Size, Square};

/// The patches among `squares`, a set of indices into a floor of `size`. Each begins with its first
/// square in reading order, and they come in that order too.
pub fn patches(size: Size, squares: FixedBitSet) -> impl Iterator<Item = Vec<Square>> {
    let mut seen = squares.clone();
    seen.toggle_range(..);
    let floods =
        squares.into_ones().map(move |index| size.flood(size.square(index), &mut seen, |_| true));
    floods.filter(|patch| !patch.is_empty())
}

/// Like [`patches`], but a thin wall parts two squares.
pub(crate) fn patches_of(
    floor: FloorPlan,
    mut squares: FixedBitSet,
) -> impl Iterator<Item = Vec<Square>> {
    let size = floor.size();
    squares.clone().into_ones().filter_map(move |index| {
        if !squares[index] {
            return None;
        }
        squares.remove(index);
        let mut patch = vec![size.square(index)];
        let mut done = 0;
        while let Some(&square) = patch.get(done) {
            done += 1;
            for side in Direction::ALL.map(|direction| square.side(direction)) {
                if let Some(next) = size.index(side.beyond())
                    && squares[next]
                    && (!floor.has_wall(side) || floor.is_filled(side))
                {
                    squares.remove(next);
                    patch.push(side.beyond());
                }
            }
        }
        Some(patch)
    })
}

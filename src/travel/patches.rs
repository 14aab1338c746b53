//! Groups squares that are joined by their four sides.

use fixedbitset::FixedBitSet;

use crate::sheet::{Size, Square};

/// The patches among `squares`, a set of indices into a floor of `size`. Each begins with its first
/// square in reading order, and they come in that order too.
pub fn patches(size: Size, squares: FixedBitSet) -> impl Iterator<Item = Vec<Square>> {
    let mut seen = squares.clone();
    seen.toggle_range(..);
    let floods =
        squares.into_ones().map(move |index| size.flood(size.square(index), &mut seen, |_| true));
    floods.filter(|patch| !patch.is_empty())
}

//! Groups squares that are joined by their four sides.

use fixedbitset::FixedBitSet;

use crate::sheet::{Size, Square};

/// The patches among `squares`, a set of indices into a floor of `size`. Each begins with its first square in reading
/// order, and they come in that order too.
pub fn patches(size: Size, mut squares: FixedBitSet) -> impl Iterator<Item = Vec<Square>> {
    const BITS: usize = usize::BITS as usize;
    let mut scanned = 0;
    std::iter::from_fn(move || {
        // A word at a time, since most floors have few such squares or none.
        let word = scanned / BITS;
        let (skipped, bits) = squares.as_slice()[word..].iter().enumerate().find(|(_, bits)| **bits != 0)?;
        scanned = (word + skipped) * BITS + bits.trailing_zeros() as usize;
        squares.remove(scanned);
        let mut patch = vec![size.square(scanned)];
        let mut done = 0;
        while let Some(square) = patch.get(done).copied() {
            done += 1;
            for side in square.sides() {
                if let Some(index) = size.index(side).filter(|index| squares[*index]) {
                    squares.remove(index);
                    patch.push(side);
                }
            }
        }
        Some(patch)
    })
}

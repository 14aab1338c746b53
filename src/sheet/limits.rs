//! The most that a sheet may hold. Readers and edits refuse by the same names.

use super::{Size, Square};

pub const FILE_BYTES: usize = 64 << 20;
pub(crate) const SIDE: i32 = 2048;
pub(crate) const SQUARES: usize = 16_777_216;
pub(crate) const FLOORS: usize = 256;
pub const THINGS: usize = 50_000;
pub(crate) const KEY_VALUES: usize = 250;
/// How far off the floor a thing or the cursor may be; it keeps all arithmetic on squares inside
/// `i32`.
pub(crate) const COORDINATE: i32 = 1_000_000;

/// A limit that would be passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("over the limit of 64 MiB a file")]
    FileBytes,
    #[error("over the limit of 2,048 squares a side")]
    Side,
    #[error("over the limit of 16,777,216 squares a sheet")]
    Squares,
    #[error("over the limit of 256 floors a sheet")]
    Floors,
    #[error("over the limit of 50,000 things a sheet")]
    Things,
    #[error("over the limit of 250 `key` values a floor")]
    KeyValues,
    #[error("over the limit on lengths, which lie within ±1,000 m")]
    Length,
    #[error("under the limit on ceilings, which are above 0")]
    Ceiling,
    #[error("over the limit on coordinates, which lie within ±1,000,000")]
    Coordinate,
}

impl From<Limit> for String {
    fn from(limit: Limit) -> Self {
        limit.to_string()
    }
}

/// Whether a floor of `size` may join floors that hold `elsewhere` squares.
pub(crate) fn check_floor(size: Size, elsewhere: usize) -> Result<(), Limit> {
    if size.width > SIDE || size.height > SIDE {
        Err(Limit::Side)
    } else if elsewhere + size.area() > SQUARES {
        Err(Limit::Squares)
    } else {
        Ok(())
    }
}

pub(crate) fn check_coordinate(value: i64) -> Result<i32, Limit> {
    i32::try_from(value)
        .ok()
        .filter(|value| (-COORDINATE..=COORDINATE).contains(value))
        .ok_or(Limit::Coordinate)
}

pub(crate) fn check_square(square: Square) -> Result<(), Limit> {
    check_coordinate(square.x.into()).and(check_coordinate(square.y.into())).map(drop)
}

//! The names by which the parts of the page point at each other, and at its maps.

use std::fmt;

use super::rooms::KeyNumber;
use crate::sheet::Square;

/// A thing's place in the file, from 1. Unlike an id, every thing has one, and it is no user's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct ThingNumber(pub usize);

/// It is written as the page's script reads it, after the `#` of an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PageLink {
    Floor(usize),
    Room {
        floor: usize,
        number: KeyNumber,
    },
    Thing(ThingNumber),
    Square {
        floor: usize,
        square: Square,
    },
    /// A play, after so many of its moves.
    Move {
        play: usize,
        moves: usize,
    },
}

impl fmt::Display for ThingNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for PageLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floor(floor) => write!(f, "floor-{floor}"),
            Self::Room { floor, number } => write!(f, "room-{floor}-{number}"),
            Self::Thing(number) => write!(f, "thing-{number}"),
            Self::Square { floor, square } => write!(f, "square-{floor}-{}-{}", square.x, square.y),
            Self::Move { play, moves } => write!(f, "play-{play}-{moves}"),
        }
    }
}

//! Finds the blocks that were shifted, flipped or turned as one, such as a house with its
//! furniture.
//!
//! A **block** is a rectangle of squares with the things on them, and the [`walls`] in and round
//! it. Its **area** is where it was, its
//! **motion** is how it moved, and its **landing** is where it is now. The part of the area that
//! the landing does not cover is its **gap**. Floors and squares are given in old terms throughout.
//!
//! A file does not say that a block moved, or how large it was. So the [`search`] asks which edits
//! would explain the change best:
//!
//! 1. Corners and things that left one place and appeared in another are **clues**, which vote for
//!    motions ([`clues`], [`votes`]).
//! 2. A motion earns **credit** for each square and thing that it gets right ([`trial`]). Its
//!    **fit** is the smallest area for which it has most credit ([`fit`]).
//! 3. A fit counts as a block if it saves edits ([`tally`]). It is sure if it saves several, and no
//!    rival saves as many ([`choice`]).
//! 4. The squares round a block that would look the same whether or not they had moved with it are
//!    in its **reach** ([`reach`]).
//!
//! For example, a hut's doorway has gone from its south wall to its west wall, the door with it,
//! and the bed is in another corner. That is two paints and two moves, or else one turn of the hut.
//! The turn saves three edits, so it is sure. The street round the hut is in its reach, as far as
//! the first thing that has not moved.

mod choice;
mod clues;
mod fit;
mod landmarks;
mod lining_up;
mod reach;
mod search;
mod tally;
mod trial;
mod versions;
mod votes;
mod walls;

pub(crate) use self::lining_up::PairingWithBlocks;
use self::reach::BlockReach;
use crate::edit::Motion;
use crate::sheet::{FloorKey, Rect, Side, Square};

/// A block that was moved, or may have been.
#[derive(Debug, Clone)]
pub(crate) struct MovedBlock {
    pub from: FloorKey,
    /// `None` if it went to a new floor, or if the search gave up before it found out where.
    pub to: Option<FloorKey>,
    /// The squares that it must have held.
    pub area: Rect,
    pub motion: Motion,
    /// False if plain edits or another motion would explain the change about as well.
    pub is_sure: bool,
    reach: BlockReach,
}

impl MovedBlock {
    pub(crate) fn landing(&self) -> Rect {
        self.motion.rect(self.area)
    }

    pub(crate) fn is_on_one_floor(&self) -> bool {
        self.to == Some(self.from)
    }

    /// Whether an edge is in or round the block's area.
    pub(crate) fn holds_edge(&self, side: Side) -> bool {
        walls::is_edge_of(self.area, side)
    }

    /// Whether a square is in the block's area or in its reach.
    pub(crate) fn may_have_held(&self, square: Square) -> bool {
        self.reach.contains(square)
    }
}

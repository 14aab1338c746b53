//! How a block of squares is shifted, flipped or turned, and what that does to the ramps and things
//! in it.

use crate::sheet::{Axis, Direction, Offset, Rect, Side, Square, Terrain, Thing};

/// One of the eight ways that a block can be flipped and turned. The axes are swapped first, and
/// flipped after.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Turn {
    swaps_axes: bool,
    flips_x: bool,
    flips_y: bool,
}

/// A turn about square 0,0, and then a shift. The default leaves everything where it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    pub turn: Turn,
    pub shift: Offset,
}

impl Turn {
    pub(crate) const NONE: Self = Self { swaps_axes: false, flips_x: false, flips_y: false };
    pub(crate) const CLOCKWISE: Self = Self { swaps_axes: true, flips_x: true, flips_y: false };

    /// Mirrors along an axis: `X` swaps east and west.
    pub(crate) fn flip(axis: Axis) -> Self {
        Self { swaps_axes: false, flips_x: axis == Axis::X, flips_y: axis == Axis::Y }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            swaps_axes: bits & 4 != 0,
            flips_x: bits & 1 != 0,
            flips_y: bits & 2 != 0,
        })
    }

    fn inverse(self) -> Self {
        if self.swaps_axes {
            Self { flips_x: self.flips_y, flips_y: self.flips_x, ..self }
        } else {
            self
        }
    }

    #[inline]
    fn offset(self, Offset { x, y }: Offset) -> Offset {
        let (x, y) = if self.swaps_axes { (y, x) } else { (x, y) };
        Offset { x: if self.flips_x { -x } else { x }, y: if self.flips_y { -y } else { y } }
    }

    pub(crate) fn direction(self, way: Direction) -> Direction {
        let turned = self.offset(way.offset());
        Direction::ALL
            .into_iter()
            .find(|it| it.offset() == turned)
            .expect("a turned step is a step")
    }

    pub(crate) fn axis(self, axis: Axis) -> Axis {
        if self.swaps_axes { axis.other() } else { axis }
    }

    #[inline]
    pub(crate) fn terrain(self, terrain: Terrain) -> Terrain {
        match terrain {
            Terrain::Ramp(uphill) => Terrain::Ramp(self.direction(uphill)),
            _ => terrain,
        }
    }
}

impl Motion {
    /// The motion that turns `area`, and puts it down with its top left at `corner`.
    pub(crate) fn laying(area: Rect, turn: Turn, corner: Square) -> Self {
        let turned = Self { turn, shift: Offset::default() }.rect(area);
        Self { turn, shift: corner - turned.first }
    }

    pub(crate) fn inverse(self) -> Self {
        let turn = self.turn.inverse();
        Self { turn, shift: -turn.offset(self.shift) }
    }

    /// The same motion, after the squares that it starts from have shifted by `from`, and those
    /// that it ends on by `to`.
    pub(crate) fn between_shifted(self, from: Offset, to: Offset) -> Self {
        Self { shift: self.shift + to + -self.turn.offset(from), ..self }
    }

    #[inline]
    pub(crate) fn square(self, square: Square) -> Square {
        Square::default() + self.turn.offset(square - Square::default()) + self.shift
    }

    pub(crate) fn side(self, side: Side) -> Side {
        self.square(side.square).side(self.turn.direction(side.direction))
    }

    pub(crate) fn rect(self, area: Rect) -> Rect {
        Rect::between(self.square(area.first), self.square(area.last))
    }

    /// Moves and turns a thing, but not the squares that its fields name. A door that has a `span`
    /// needs the squares that it covers, since a span counts east or south whichever way the door
    /// is turned.
    pub(crate) fn carry(self, thing: &mut Thing, span: Option<Rect>) {
        let area = self.rect(thing.rect());
        thing.size = thing.size.map(|_| area.size());
        if self.turn == Turn::NONE {
            thing.at = area.first;
            return;
        }
        thing.at = span.map_or(area, |span| self.rect(span)).first;
        thing.across = thing.across.map(|across| self.turn.axis(across));
        thing.one_way = thing.one_way.map(|way| self.turn.direction(way));
        thing.side = thing.side.map(|side| self.turn.direction(side));
        thing.facing = thing.facing.map(|way| self.turn.direction(way));
    }
}

//! Thin walls, which stand on the edges between squares.
//!
//! Each edge belongs to one square: a square has its west edge and its south edge.

use super::{Direction, Floor, Offset, Rect, Square};

/// The thin walls that one square holds. It is the square's character in the `walls` layer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Walls {
    pub west: bool,
    pub south: bool,
}

/// One side of a square. The square beyond it has the same edge as its opposite side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Side {
    pub square: Square,
    pub direction: Direction,
}

impl Walls {
    /// The layer's key in a floor's table.
    pub(crate) const KEY: &str = "walls";
    pub(crate) const NONE: Self = Self { west: false, south: false };

    #[inline]
    pub(crate) fn from_char(character: char) -> Option<Self> {
        Some(match character {
            '.' | '#' | ' ' => Self::NONE,
            '|' => Self { west: true, south: false },
            '_' => Self { west: false, south: true },
            'L' => Self { west: true, south: true },
            _ => return None,
        })
    }

    pub(crate) fn to_char(self) -> char {
        match (self.west, self.south) {
            (false, false) => '.',
            (true, false) => '|',
            (false, true) => '_',
            (true, true) => 'L',
        }
    }
}

impl Square {
    pub fn side(self, direction: Direction) -> Side {
        Side { square: self, direction }
    }
}

impl Side {
    /// The square on the other side of the edge.
    pub fn beyond(self) -> Square {
        self.square.toward(self.direction)
    }

    /// The same edge, as a side of the square beyond it.
    pub fn reversed(self) -> Self {
        self.beyond().side(self.direction.opposite())
    }

    /// The same edge as a west or a south side, so that each edge has one spelling.
    #[inline]
    pub fn as_stored(self) -> Self {
        match self.direction {
            Direction::West | Direction::South => self,
            Direction::East | Direction::North => self.reversed(),
        }
    }

    pub(crate) fn shifted(self, by: Offset) -> Self {
        (self.square + by).side(self.direction)
    }

    pub fn squares(self) -> [Square; 2] {
        [self.square, self.beyond()]
    }
}

impl std::fmt::Display for Side {
    /// `the east side of 3,2`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} side of {}", self.direction.name(), self.square)
    }
}

impl Rect {
    /// The sides of its outermost squares that face out.
    pub(crate) fn outline(self) -> impl Iterator<Item = Side> {
        Direction::ALL.into_iter().flat_map(move |direction| {
            self.side(direction).squares().map(move |square| square.side(direction))
        })
    }
}

impl Floor {
    /// Whether the `walls` layer has a wall on an edge. It has no effect beside rock, or where a
    /// thing stands in the edge.
    #[inline]
    pub fn has_wall(&self, side: Side) -> bool {
        let stored = side.as_stored();
        let walls = self.grid.get(stored.square).walls;
        if stored.direction == Direction::West { walls.west } else { walls.south }
    }

    /// The floor with a value as its `walls` layer, if it is a valid one.
    pub(crate) fn with_walls(&self, layer: &toml::Value) -> Option<Self> {
        let mut floor = self.clone();
        for (y, row) in (0..).zip(layer.as_str()?.lines()) {
            for (x, character) in (0..).zip(row.chars()) {
                let walls = Walls::from_char(character)?;
                if walls != Walls::NONE && !floor.contains(Square::new(x, y)) {
                    return None;
                }
                floor.grid.fill_walls(y, x..x + 1, walls);
            }
        }
        Some(floor)
    }

    /// Whether there is no rock on either side of an edge.
    pub(crate) fn is_open_on_both_sides(&self, side: Side) -> bool {
        self.is_open(side.square) && self.is_open(side.beyond())
    }

    /// Every wall in or round `area`, each once, as a side of one of its squares.
    pub fn walls_in(&self, area: Rect) -> Vec<Side> {
        let mut found = Vec::new();
        let Some(near) = area.widened(1).intersection(self.bounds()) else { return found };
        if !self.grid.may_have_walls() {
            return found;
        }
        for square in near.squares() {
            let walls = self.grid.get(square).walls;
            for (is_there, direction) in
                [(walls.west, Direction::West), (walls.south, Direction::South)]
            {
                let side = square.side(direction);
                if is_there && area.contains(square) {
                    found.push(side);
                } else if is_there && area.contains(side.beyond()) {
                    found.push(side.reversed());
                }
            }
        }
        found
    }
}

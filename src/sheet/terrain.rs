//! The kinds of square.

use std::str::FromStr;

use super::{Direction, ValueError};

/// What a square is made of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Terrain {
    #[default]
    Rock,
    Floor,
    Water,
    Crawl,
    Narrow,
    /// The direction is uphill.
    Ramp(Direction),
    /// No floor: the square is open to the floor below.
    Air,
}

impl Terrain {
    pub const ALL: [Self; 10] = [
        Self::Rock,
        Self::Floor,
        Self::Water,
        Self::Crawl,
        Self::Narrow,
        Self::Ramp(Direction::North),
        Self::Ramp(Direction::East),
        Self::Ramp(Direction::South),
        Self::Ramp(Direction::West),
        Self::Air,
    ];

    /// The terrain that a `map` character stands for.
    #[inline]
    pub(crate) fn from_char(character: char) -> Option<Self> {
        Some(match character {
            '#' | ' ' => Self::Rock,
            '.' => Self::Floor,
            '~' => Self::Water,
            '=' => Self::Crawl,
            '|' => Self::Narrow,
            '^' => Self::Ramp(Direction::North),
            '>' => Self::Ramp(Direction::East),
            'v' => Self::Ramp(Direction::South),
            '<' => Self::Ramp(Direction::West),
            ':' => Self::Air,
            _ => return None,
        })
    }

    pub fn to_char(self) -> char {
        ['#', '.', '~', '=', '|', '^', '>', 'v', '<', ':'][self.index()]
    }

    /// The word that `paint` takes.
    pub fn name(self) -> &'static str {
        [
            "rock",
            "floor",
            "water",
            "crawl",
            "narrow",
            "ramp-north",
            "ramp-east",
            "ramp-south",
            "ramp-west",
            "air",
        ][self.index()]
    }

    /// Where it stands in [`Terrain::ALL`].
    pub fn index(self) -> usize {
        match self {
            Self::Rock => 0,
            Self::Floor => 1,
            Self::Water => 2,
            Self::Crawl => 3,
            Self::Narrow => 4,
            Self::Ramp(uphill) => 5 + uphill as usize,
            Self::Air => 9,
        }
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self != Self::Rock
    }

    /// Whether the `ceilings` layer counts here. Rock has no ceiling, and a crawl's is always the
    /// same.
    pub(crate) fn has_ceiling(self) -> bool {
        !matches!(self, Self::Rock | Self::Crawl)
    }

    /// Floor, water, ramps and air are a whole square wide.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Floor | Self::Water | Self::Ramp(_) | Self::Air)
    }

    #[inline]
    pub fn uphill(self) -> Option<Direction> {
        if let Self::Ramp(uphill) = self { Some(uphill) } else { None }
    }
}

impl FromStr for Terrain {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        super::words::choose("kind of square", text, &Self::ALL, Self::name)
    }
}

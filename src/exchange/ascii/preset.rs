//! The characters that different games draw their maps in.

use std::str::FromStr;

use super::page::Drawing;
use crate::exchange::importing::Meaning;
use crate::sheet::{Kind, Terrain, ValueError, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    /// `#` walls round `.` floors.
    Plain,
    /// `-` and `|` walls, with `#` corridors.
    Rogue,
    /// Walls of any stroke round floors of spaces.
    Maze,
    /// The characters of a sheet's own `map`.
    Sheet,
    /// `#` walls round floors of spaces, with `$` boxes and `.` goals.
    Sokoban,
    /// Angband's vaults.
    Angband,
    /// Dungeon Crawl Stone Soup's vaults.
    Dcss,
}

impl Preset {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::Rogue,
        Self::Maze,
        Self::Sheet,
        Self::Sokoban,
        Self::Angband,
        Self::Dcss,
    ];

    pub fn name(self) -> &'static str {
        ["plain", "rogue", "maze", "sheet", "sokoban", "angband", "dcss"][self as usize]
    }

    /// A phrase for the import report that says how it differs from the other presets.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Plain => "`#` is a wall and `.` is floor",
            Self::Rogue => "`#` is a corridor and `-` and `|` are walls",
            Self::Maze => "a space is floor and `#`, `+`, `-` and `|` are walls",
            Self::Sheet => "`=` is a crawl, `:` is air, and `^`, `v`, `<` and `>` are ramps",
            Self::Sokoban => "a space inside the walls is floor, and `@` or `+` is the start",
            Self::Angband => "`#`, `%`, `@` and `X` are walls",
            Self::Dcss => "`x`, `c`, `v` and `b` are walls, `w` is water and brackets are stairs",
        }
    }

    /// Decided by what the floors are made of, and by what stands next to them.
    pub(super) fn guess(drawings: &[Drawing]) -> Self {
        if drawings.iter().all(is_sokoban) {
            return Self::Sokoban;
        }
        let mut dots = 0;
        let mut spaces = 0;
        let mut by_stroke = 0;
        let mut by_hash = 0;
        for row in drawings.iter().flat_map(|drawing| &drawing.rows).map(|row| row.trim_start()) {
            dots += row.matches(['.', '·']).count();
            spaces += row.matches(' ').count();
            for pair in row.chars().zip(row.chars().skip(1)) {
                let (('.' | '·', beside) | (beside, '.' | '·')) = pair else { continue };
                by_stroke += usize::from(beside == '|' || is_box_drawing(beside));
                by_hash += usize::from(beside == '#');
            }
        }
        if by_stroke > by_hash {
            Self::Rogue
        } else if spaces > 4 * dots {
            Self::Maze
        } else {
            Self::Plain
        }
    }

    pub(super) fn meaning(self, character: char) -> Option<Meaning> {
        Some(match (self, character) {
            (Self::Sheet, _) if let Some(terrain) = Terrain::from_char(character) => {
                Meaning::Square(terrain)
            }
            (Self::Sokoban, ' ' | '-' | '_') => Meaning::FLOOR,
            (Self::Sokoban, '+') => Meaning::Thing(Kind::Start),
            (Self::Angband, '%' | '@' | 'X')
            | (Self::Dcss, 'x' | 'X' | 'c' | 'v' | 'b' | 't' | 'G') => Meaning::ROCK,
            (Self::Dcss, 'm' | 'n' | 'o') => Meaning::Thing(Kind::Glass),
            (Self::Dcss, 'w' | 'W') => Meaning::Square(Terrain::Water),
            (Self::Dcss, '{' | '(' | '[' | '}' | ')' | ']') => Meaning::Thing(Kind::Stairs),
            (Self::Dcss, '=') => Meaning::Thing(Kind::Door),
            (Self::Rogue, '#' | '▒' | '░') | (Self::Maze, ' ') | (_, '.' | '·') => {
                Meaning::FLOOR
            }
            (Self::Rogue | Self::Maze, '-' | '|')
            | (Self::Maze, '+')
            | (_, '#' | ' ' | '█' | '▓') => Meaning::ROCK,
            (Self::Rogue, '%') | (_, '<' | '>') => Meaning::Thing(Kind::Stairs),
            (Self::Rogue, '╬') | (_, '+') => Meaning::Thing(Kind::Door),
            (_, '~' | '≈') => Meaning::Square(Terrain::Water),
            (_, '@') => Meaning::Thing(Kind::Start),
            _ if is_box_drawing(character) => Meaning::ROCK,
            _ => return None,
        })
    }
}

impl FromStr for Preset {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        words::choose("preset", text, &Self::ALL, Self::name)
    }
}

/// What a character says about its thing besides the kind.
pub(crate) fn name_of(character: char, kind: Kind) -> &'static str {
    match (character, kind) {
        ('<' | '{' | '(' | '[', Kind::Stairs) => "up",
        ('>' | '}' | ')' | ']', Kind::Stairs) => "down",
        _ => "",
    }
}

/// A Sokoban level has one player, and a goal for each box.
fn is_sokoban(drawing: &Drawing) -> bool {
    let count = |characters: &[char]| {
        drawing.rows.iter().map(|row| row.matches(characters).count()).sum::<usize>()
    };
    drawing.rows.iter().all(|row| row.chars().all(|character| "#@+$*. -_".contains(character)))
        && count(&['@', '+']) == 1
        && count(&['$', '*']) > 0
        && count(&['$']) == count(&['.', '+'])
}

pub(crate) fn is_box_drawing(character: char) -> bool {
    ('─'..='╿').contains(&character)
}

//! What the shape of a drawing says about its characters.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::sheet::{Direction, Rect, Size, Square};

/// The character that four fifths of a drawing's outline is made of, if it encloses others.
pub(crate) fn enclosing_character(rows: &[&str]) -> Option<char> {
    let [top, middle @ .., bottom] = rows else { return None };
    let ends = middle
        .iter()
        .flat_map(|row| [row.trim_start().chars().next(), row.chars().next_back()])
        .flatten();
    let mut counts: FxHashMap<char, usize> = FxHashMap::default();
    for character in
        top.chars().chain(bottom.chars()).chain(ends).filter(|character| !character.is_whitespace())
    {
        *counts.entry(character).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let (character, _) = counts.into_iter().find(|(_, count)| 5 * count >= 4 * total)?;
    let encloses = middle.iter().any(|row| row.trim().chars().any(|other| other != character));
    // These are grass or nothing in most games, and a field of them has no wall round it.
    (encloses && !",_0'\"".contains(character)).then_some(character)
}

/// Whether a character is drawn in lines, as walls are: there are several, and most touch another.
pub(crate) fn stands_in_lines(rows: &[&str], character: char) -> bool {
    let mut count = 0;
    let mut touching = 0;
    let mut above = Vec::new();
    for row in rows {
        let here: Vec<_> = row.chars().map(|other| other == character).collect();
        for x in (0..here.len()).filter(|x| here[*x]) {
            count += 1;
            touching += usize::from(here.get(x + 1) == Some(&true) || above.get(x) == Some(&true));
        }
        above = here;
    }
    count > 3 && 2 * touching > count
}

/// The spaces that are joined to the edge of a drawing, by their indices in `size`.
pub(crate) fn outside(rows: &[Vec<char>], size: Size) -> FixedBitSet {
    let is_space = |square: Square| {
        rows[square.y as usize].get(square.x as usize).is_none_or(|character| *character == ' ')
    };
    let bounds = Rect::sized(Square::default(), size);
    let mut found = FixedBitSet::with_capacity(size.area());
    for square in Direction::ALL.into_iter().flat_map(|side| bounds.side(side).squares()) {
        size.flood(square, &mut found, is_space);
    }
    found
}

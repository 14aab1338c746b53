//! The characters of the `heights` and `ceilings` layers, and the `key` table that gives letters
//! their values.

use unicode_width::UnicodeWidthChar;

use super::{Length, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Heights,
    Ceilings,
}

/// One character of a layer. A square keeps its character, not its value, so that saving never
/// re-letters a layer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Mark(pub(super) u16);

/// One entry of a floor's `key`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Letter {
    pub character: char,
    pub value: Length,
}

/// A floor's `key` table, which both layers share.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LayerKey {
    pub letters: Vec<Letter>,
}

impl Layer {
    pub const ALL: [Self; 2] = [Self::Heights, Self::Ceilings];

    pub fn name(self) -> &'static str {
        if self == Self::Heights { "heights" } else { "ceilings" }
    }
}

impl Mark {
    pub(crate) const DEFAULT: Self = Self(0);
    pub const SKY: Self = Self(11);
    const FIRST_LETTER: u16 = 12;

    fn digit(metres: u32) -> Self {
        Self(1 + metres as u16)
    }

    /// The mark for the letter at `slot` of the key.
    pub(crate) fn letter(slot: usize) -> Self {
        Self(Self::FIRST_LETTER + slot as u16)
    }

    pub(crate) fn slot(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_LETTER).map(usize::from)
    }
}

impl LayerKey {
    pub(crate) fn is_letter(character: char) -> bool {
        character.is_alphabetic() && character.width() == Some(1)
    }

    /// What a character means in a layer of this floor.
    #[inline]
    pub fn read(&self, character: char) -> Option<Mark> {
        match character {
            '.' | '#' | ' ' => Some(Mark::DEFAULT),
            '*' => Some(Mark::SKY),
            '0'..='9' => character.to_digit(10).map(Mark::digit),
            _ => self
                .letters
                .iter()
                .position(|letter| letter.character == character)
                .map(Mark::letter),
        }
    }

    pub(crate) fn character(&self, mark: Mark) -> char {
        match mark.slot() {
            Some(slot) => self.letters[slot].character,
            None => char::from(b".0123456789*"[usize::from(mark.0)]),
        }
    }

    /// The length that a mark stands for; `None` for the default.
    #[inline]
    pub fn value(&self, mark: Mark) -> Option<Length> {
        match mark {
            Mark::DEFAULT => None,
            Mark::SKY => Some(Length::SKY),
            Mark(digit @ ..Mark::FIRST_LETTER) => Some(Length::metres(i32::from(digit) - 1)),
            Mark(letter) => Some(self.letters[usize::from(letter - Mark::FIRST_LETTER)].value),
        }
    }

    /// A mark that already means `value` in `layer`.
    pub(crate) fn mark_for(&self, layer: Layer, value: Length) -> Option<Mark> {
        let digit = (0..10).find(|metres| Length::metres(*metres as i32) == value).map(Mark::digit);
        let sky = (layer == Layer::Ceilings && value == Length::SKY).then_some(Mark::SKY);
        digit.or(sky).or_else(|| {
            self.letters.iter().position(|letter| letter.value == value).map(Mark::letter)
        })
    }

    /// A letter that the table does not have yet, unless it is full. ASCII comes first, then
    /// accented Latin.
    pub(crate) fn spare_character(&self) -> Option<char> {
        if self.letters.len() >= limits::KEY_VALUES {
            return None;
        }
        let narrow_everywhere =
            |character: &char| Self::is_letter(*character) && character.width_cjk() == Some(1);
        let mut candidates =
            ('a'..='z').chain('A'..='Z').chain('À'..='ɏ').filter(narrow_everywhere);
        candidates.find(|character| self.read(*character).is_none())
    }
}

//! What a type must say to be a command's parameter.

use std::fmt;

use super::words::Words;
use crate::editor::Outcome;

/// A parameter of any number of words.
pub(crate) trait Param: Sized {
    fn slots() -> Vec<Slot>;
    fn read(words: &mut Words) -> Outcome<Self>;
}

/// A parameter of one word.
pub(crate) trait Word: Sized {
    fn slot() -> Slot;
    fn parse(word: &str) -> Outcome<Self>;
}

/// One word's place in a command, as the usage text and completion see it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Slot {
    /// Each form that the word may take: how the usage spells it, and what completion suggests for
    /// it.
    pub forms: Vec<(String, Suggest)>,
    pub is_optional: bool,
    /// Whether it takes all the words that are left.
    pub repeats: bool,
}

/// Where completion gets its suggestions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Suggest {
    Nothing,
    /// The form is a keyword, and suggests its own spelling.
    Itself,
    Terrains,
    Directions,
    Kinds,
    Monsters,
    /// The monsters, door rules and types of key that the selection or the sheet has.
    NamesInUse,
    /// The names of the same sort as the word before.
    Replacements,
    Ids,
    Gates,
    Triggers,
    Wires,
    CheckCodes,
    Files,
    Themes,
    /// The keys of the thing that the command is about, and then each key's values.
    ThingKeys,
}

/// A value that may hold spaces without quotes, because it takes the rest of the line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rest<T>(pub T);

impl Slot {
    pub(crate) fn value(placeholder: &str, suggest: Suggest) -> Self {
        Self { forms: vec![(placeholder.to_owned(), suggest)], ..Self::default() }
    }

    pub(crate) fn keywords<'a>(keywords: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            forms: keywords.into_iter().map(|word| (word.to_owned(), Suggest::Itself)).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn or(mut self, other: Self) -> Self {
        self.forms.extend(other.forms);
        self
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let forms: Vec<_> = self.forms.iter().map(|(spelling, _)| spelling.as_str()).collect();
        let (open, close) = if self.is_optional { ("[", "]") } else { ("", "") };
        write!(f, "{open}{}{close}{}", forms.join("|"), if self.repeats { "..." } else { "" })
    }
}

impl<T: Word> Param for T {
    fn slots() -> Vec<Slot> {
        vec![T::slot()]
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        T::parse(words.take()?)
    }
}

impl<T: Param> Param for Option<T> {
    fn slots() -> Vec<Slot> {
        T::slots().into_iter().map(|slot| Slot { is_optional: true, ..slot }).collect()
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        words.peek().map(|_| T::read(words)).transpose()
    }
}

impl<T: Word> Param for Vec<T> {
    fn slots() -> Vec<Slot> {
        vec![Slot { is_optional: true, repeats: true, ..T::slot() }]
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        let mut items = Self::new();
        while let Ok(word) = words.take() {
            items.push(T::parse(word)?);
        }
        Ok(items)
    }
}

impl<T: Word> Param for Rest<T> {
    fn slots() -> Vec<Slot> {
        vec![Slot { repeats: true, ..T::slot() }]
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        T::parse(&words.take_text()?).map(Self)
    }
}

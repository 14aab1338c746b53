//! The three kinds of word that a sheet refers to things and rules by.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;

use super::ValueError;

/// A thing's `id`: letters, digits, `-` and `_`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(Box<str>);

/// A mention of an id, here or as `other-sheet/id`. It may name nothing; the checks say so.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(Box<str>);

/// The name of a monster or a door rule, in which letter case does not matter.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Box<str>);

impl Id {
    /// The characters that end a made-up id. No vowels, so that they spell nothing; no `l`, `0` or
    /// `1`, so that they read back.
    pub(crate) const TAIL: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
    pub(crate) const TAIL_LENGTH: usize = 4;

    /// What to call the thing of a made-up id that no thing has now. Such an id says nothing but
    /// its kind.
    pub(crate) fn what_is_gone(id: &str) -> Option<String> {
        let (kind, _) = id.rsplit_once('-').filter(|_| Self::is_made_up(id))?;
        Some(format!("the deleted {kind}"))
    }

    /// Whether it has the form of the ids that the editor and the generator make up, such as
    /// `door-k3f9`.
    ///
    /// Any word may be one of the game's own kinds, so after those the tail is a letter, a digit, a
    /// letter and a digit.
    pub fn is_made_up(id: &str) -> bool {
        id.rsplit_once('-').is_some_and(|(kind, tail)| {
            tail.len() == Self::TAIL_LENGTH
                && tail.bytes().all(|byte| Self::TAIL.contains(&byte))
                && (super::Kind::ALL.iter().any(|known| known.name() == kind)
                    || tail
                        .bytes()
                        .enumerate()
                        .all(|(index, byte)| byte.is_ascii_digit() == (index % 2 == 1)))
        })
    }
    pub(crate) fn admits(character: char) -> bool {
        character.is_alphanumeric() || matches!(character, '-' | '_')
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn link(&self) -> Link {
        Link(self.0.clone())
    }
}

impl FromStr for Id {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if text.is_empty() || !text.chars().all(Self::admits) {
            let problem = "cannot be an id, which is made of letters, digits, `-` and `_`";
            return Err(ValueError::malformed(text, problem));
        }
        Ok(Self(text.into()))
    }
}

impl Link {
    /// What the name of a sheet's file has after the `sheet` of `sheet/id`.
    pub(crate) const SHEET_EXTENSION: &str = ".sheet.toml";

    pub fn new(text: &str) -> Self {
        Self(text.trim().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The link `sheet/id`.
    pub(crate) fn in_sheet(sheet: &str, id: &str) -> Self {
        Self::new(&format!("{sheet}/{id}"))
    }

    /// The sheet and the id, if this names a thing in another sheet.
    pub(crate) fn elsewhere(&self) -> Option<(&str, &str)> {
        self.0.rsplit_once('/')
    }
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self(text.trim().to_lowercase().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

//! Keys, in the editor's own terms and by the names that a config file gives them.

use std::fmt;
use std::str::FromStr;

use tui_input::{Input, InputRequest};

use crate::sheet::words;

/// A capital letter is its own character, and carries no `shift`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub code: Code,
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Char(char),
    Function(u8),
    Left,
    Right,
    Up,
    Down,
    Enter,
    Esc,
    Tab,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
}

const NAMED: [(Code, &str); 14] = [
    (Code::Char(' '), "Space"),
    (Code::Left, "Left"),
    (Code::Right, "Right"),
    (Code::Up, "Up"),
    (Code::Down, "Down"),
    (Code::Enter, "Enter"),
    (Code::Esc, "Esc"),
    (Code::Tab, "Tab"),
    (Code::Backspace, "Backspace"),
    (Code::Delete, "Delete"),
    (Code::Home, "Home"),
    (Code::End, "End"),
    (Code::PageUp, "PageUp"),
    (Code::PageDown, "PageDown"),
];

const LAST_FUNCTION_KEY: u8 = 24;

impl Code {
    /// A character that is pressed with Ctrl. Where a terminal sends one byte for several, they are
    /// one key here.
    pub(crate) fn with_ctrl(character: char) -> Self {
        Self::Char(match character {
            '2' | '@' => ' ',
            '4' => '\\',
            '5' => ']',
            '6' => '^',
            '7' | '/' => '_',
            other => other.to_ascii_lowercase(),
        })
    }
}

impl Key {
    pub const fn plain(code: Code) -> Self {
        Self { code, ctrl: false, alt: false, shift: false }
    }

    /// The keys of a list such as `r Up`.
    pub(crate) fn sequence(names: &str) -> Result<Vec<Self>, String> {
        names.split_whitespace().map(str::parse).collect()
    }

    /// The character that it types.
    pub(crate) fn typed(self) -> Option<char> {
        if let Code::Char(character) = self.code {
            Some(character).filter(|_| !self.ctrl && !self.alt)
        } else {
            None
        }
    }

    /// Esc, or Ctrl-C.
    pub(crate) fn is_cancel(self) -> bool {
        self.code == Code::Esc || (self.ctrl && self.code == Code::Char('c'))
    }

    /// The key that most terminals report when this one is pressed. Ctrl-I and Tab, for example,
    /// are the same byte.
    pub(crate) fn as_reported(self) -> Self {
        let bare = |code| Self { alt: self.alt, ..Self::plain(code) };
        match (self.code, self.ctrl) {
            (Code::Char('i'), true) => bare(Code::Tab),
            (Code::Char('j' | 'm'), true) => bare(Code::Enter),
            (Code::Char('[' | '3'), true) => bare(Code::Esc),
            (Code::Char('?' | '8'), true) => bare(Code::Backspace),
            (Code::Char('a'..='z' | ' ' | '\\' | ']' | '^' | '_'), true) => {
                Self { shift: false, ..self }
            }
            (Code::Backspace, true) => Self { ctrl: true, ..bare(Code::Char('h')) },
            (Code::Char(_) | Code::Enter | Code::Esc | Code::Backspace, _) => bare(self.code),
            (Code::Tab, _) => Self { ctrl: false, ..self },
            _ => self,
        }
    }

    pub(crate) fn edits_a_word(self) -> bool {
        self.word_request().is_some()
    }

    fn word_request(self) -> Option<InputRequest> {
        Some(match self.code {
            _ if !self.alt && !self.ctrl => return None,
            Code::Left | Code::Char('b') => InputRequest::GoToPrevWord,
            Code::Right | Code::Char('f') => InputRequest::GoToNextWord,
            Code::Delete | Code::Char('d') => InputRequest::DeleteNextWord,
            Code::Backspace => InputRequest::DeletePrevWord,
            // Most terminals send Ctrl-Backspace as Ctrl-H.
            Code::Char('h' | 'w') if self.ctrl => InputRequest::DeletePrevWord,
            _ => return None,
        })
    }

    /// Edits a line of text as a shell would, and returns whether the text changed.
    pub fn edit(self, input: &mut Input) -> bool {
        let request = match (self.code, self.ctrl) {
            _ if let Some(request) = self.word_request() => request,
            _ if self.alt => return false,
            (Code::Char(character), false) => InputRequest::InsertChar(character),
            (Code::Backspace, _) => InputRequest::DeletePrevChar,
            (Code::Delete, _) => InputRequest::DeleteNextChar,
            (Code::Char('u'), true) => InputRequest::DeleteLine,
            (Code::Char('k'), true) => InputRequest::DeleteTillEnd,
            (Code::Left, _) => InputRequest::GoToPrevChar,
            (Code::Right, _) => InputRequest::GoToNextChar,
            (Code::Home, _) | (Code::Char('a'), true) => InputRequest::GoToStart,
            (Code::End, _) | (Code::Char('e'), true) => InputRequest::GoToEnd,
            _ => return false,
        };
        input.handle(request).is_some_and(|changed| changed.value)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut key = Self::plain(Code::Esc);
        let mut name = text;
        while let Some((held, rest)) =
            name.split_once(['-', '+']).filter(|(held, rest)| !held.is_empty() && !rest.is_empty())
        {
            *match words::choose("modifier", held, &["ctrl", "alt", "shift"], |word| word)? {
                "ctrl" => &mut key.ctrl,
                "alt" => &mut key.alt,
                _ => &mut key.shift,
            } = true;
            name = rest;
        }
        let function = name.strip_prefix(['f', 'F']).and_then(|number| number.parse().ok());
        key.code = match (name.parse::<char>(), function) {
            (Ok(sign), _) if key.shift && !sign.is_alphabetic() => {
                return Err(format!(
                    "in place of {}, write the character that it types",
                    words::quoted(text)
                ));
            }
            (Ok(character), _) if key.ctrl => Code::with_ctrl(character),
            (Ok(letter), _) if std::mem::take(&mut key.shift) => {
                Code::Char(letter.to_uppercase().next().unwrap_or(letter))
            }
            (Ok(character), _) => Code::Char(character),
            (_, Some(number @ 1..=LAST_FUNCTION_KEY)) => Code::Function(number),
            (_, Some(_)) => {
                return Err(format!("the function keys are F1 to F{LAST_FUNCTION_KEY}"));
            }
            _ => words::choose("key", name, &NAMED, |(_, name)| name)?.0,
        };
        Ok(key)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held = [(self.ctrl, "Ctrl-"), (self.alt, "Alt-"), (self.shift, "Shift-")];
        for (_, name) in held.iter().filter(|(is_held, _)| *is_held) {
            f.write_str(name)?;
        }
        match (self.code, NAMED.iter().find(|(code, _)| *code == self.code)) {
            (_, Some((_, name))) => f.write_str(name),
            (Code::Char(letter), _) if self.ctrl => write!(f, "{}", letter.to_ascii_uppercase()),
            (Code::Char(character), _) => write!(f, "{character}"),
            (Code::Function(number), _) => write!(f, "F{number}"),
            _ => Ok(()),
        }
    }
}

//! The kinds of thing that a game defines for itself, under `[kind]` in its rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::{Table, Value};
use unicode_width::UnicodeWidthChar;

use super::overrides::RuleEntry;
use super::{
    Conflict, Id, Kind, Name, Origin, OwnField, RulesError, SheetFormat, ValueError, value, words,
};

pub(crate) type OwnKinds = BTreeMap<Name, Arc<OwnKind>>;

#[derive(Debug, Clone, PartialEq)]
pub struct OwnKind {
    pub name: Name,
    pub glyph: char,
    pub colour: Option<OwnColour>,
    pub help: String,
    /// The built-in kind whose rules and keys it has.
    pub like: Option<Kind>,
    /// Whether the editor hangs one on a wall, as it does a switch.
    pub on_wall: bool,
    pub fields: Vec<OwnField>,
    /// As it was written, so that a sheet can override it key by key.
    pub table: Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnColour {
    /// A colour of the theme's palette, so that it suits a light theme too.
    Palette(&'static str),
    Rgb([u8; 3]),
}

/// What a thing's `kind` says, where that is no built-in kind.
#[derive(Debug, Clone, PartialEq)]
pub struct KindTag {
    pub name: Name,
    /// `None` if the rules lack it, or have not been looked at yet.
    pub definition: Option<Arc<OwnKind>>,
}

/// The keys that the rules do not know, each with those that could have stood there.
pub(super) type UnknownRules = Vec<(Origin, &'static [&'static str])>;

/// Each name of a colour, with the palette's name for it.
const COLOURS: [(&str, &str); 14] = [
    ("red", "red"),
    ("orange", "amber"),
    ("yellow", "lamp"),
    ("green", "green"),
    ("teal", "teal"),
    ("cyan", "teal"),
    ("blue", "blue"),
    ("violet", "violet"),
    ("purple", "violet"),
    ("magenta", "violet"),
    ("brown", "timber"),
    ("grey", "muted"),
    ("gray", "muted"),
    ("white", "text"),
];

impl OwnKind {
    /// The table of the rules that holds them.
    pub(crate) const TABLE: &str = "kind";
    const KEYS: &[&str] = &["glyph", "colour", "help", "like", "on_wall", "fields"];

    /// Whether a top-level `kind` defines kinds. Anything else of that name is only an unknown key.
    pub(crate) fn are_defined_by(value: &Value) -> bool {
        value.as_table().is_some_and(|table| table.values().all(Value::is_table))
    }

    pub(super) fn read(entry: &RuleEntry, unknown: &mut UnknownRules) -> Result<Self, RulesError> {
        let name = Name::new(entry.key());
        if name.as_str().parse().is_ok_and(|kind| !SheetFormat::lets_own_kind_hide(kind)) {
            return Err(entry.refuse(
                "this kind is built in; choose another name, and give it as `like`".to_owned(),
            ));
        }
        if name.as_str().parse::<Id>().is_err() {
            return Err(
                entry.refuse("a kind's name is made of letters, digits, `-` and `_`".to_owned())
            );
        }
        let table = entry.read(value::table)?.clone();
        let mut kind = Self {
            name,
            glyph: '?',
            colour: None,
            help: String::new(),
            like: None,
            on_wall: false,
            fields: Vec::new(),
            table,
        };
        let mut glyph = None;
        let mut on_wall = None;
        let mut fields = Vec::new();
        for entry in entry.entries()? {
            match entry.key() {
                "glyph" => glyph = Some(entry.read(one_column)?),
                "colour" | "color" => kind.colour = Some(entry.read(colour)?),
                "help" => entry.read(value::text)?.clone_into(&mut kind.help),
                "like" => kind.like = Some(entry.read(built_in_kind)?),
                "on_wall" => on_wall = Some(entry.read(value::truth)?),
                "fields" => fields = entry.entries()?,
                _ => unknown.push((entry.origin, Self::KEYS)),
            }
        }
        kind.on_wall = on_wall.unwrap_or(kind.built_in().entry().hangs_on_walls);
        let initial = kind.name.as_str().chars().next().filter(|first| first.width() == Some(1));
        kind.glyph =
            glyph.or(kind.like.map(|like| like.entry().glyphs.0)).or(initial).unwrap_or('?');
        for field in fields {
            let like = kind.built_in();
            let is_built_in = like
                .field(field.key())
                .is_some_and(|it| !SheetFormat::lets_own_field_hide(like, it));
            if is_built_in || ["kind", Conflict::KEY].contains(&field.key()) {
                return Err(field.refuse(format!(
                    "{} has this key already; choose another name",
                    words::one(kind.name.as_str())
                )));
            }
            kind.fields.push(OwnField::read(&field, unknown)?);
        }
        Ok(kind)
    }

    /// The kind that its things behave as.
    pub fn built_in(&self) -> Kind {
        self.like.unwrap_or(Kind::Own)
    }

    /// What it is, in a few words for a menu.
    pub(crate) fn meaning(&self) -> String {
        match self.like {
            Some(like) if self.help.is_empty() => format!("a kind of {}", like.name()),
            _ => self.help.clone(),
        }
    }
}

fn built_in_kind(value: &Value) -> Result<Kind, ValueError> {
    words::choose("built-in kind", value::text(value)?, &Kind::ALL, Kind::name)
}

fn one_column(value: &Value) -> Result<char, ValueError> {
    let text = value::text(value)?;
    let glyph = text.parse::<char>().ok().filter(|it| {
        it.width() == Some(1) && !it.is_whitespace() && words::printable(text) == text
    });
    glyph.ok_or_else(|| {
        ValueError::mismatch("one character that is one column wide", words::quoted(text))
    })
}

fn colour(value: &Value) -> Result<OwnColour, ValueError> {
    let text = value::text(value)?;
    let Some(digits) = text.strip_prefix('#') else {
        return words::choose("colour", text, &COLOURS, |(name, _)| name)
            .map(|(_, name)| OwnColour::Palette(name));
    };
    let number = u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| digits.len() == 6 && !digits.starts_with('+'));
    let [_, rgb @ ..] =
        number.ok_or_else(|| ValueError::malformed(text, "is not `#rrggbb`"))?.to_be_bytes();
    Ok(OwnColour::Rgb(rgb))
}

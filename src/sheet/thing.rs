//! Whatever stands on a square: doors, packs, notes and the rest.

use super::{Axis, Field, FloorKey, Id, Kind, Link, Name, Place, Rect, Size, Square, Trigger, note, words};

/// A thing. The fields that its kind does not own (see [`Kind::fields`]) stay empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Thing {
    pub kind: Kind,
    pub floor: FloorKey,
    pub at: Square,
    pub id: Option<Id>,
    pub name: Option<String>,
    pub note: Option<String>,
    /// Check codes that are silent on its square.
    pub allow: Vec<Name>,
    /// The game's own data.
    pub props: toml::Table,
    pub rule: Option<Name>,
    pub opened_by: Vec<Link>,
    pub across: Option<Axis>,
    pub span: Option<i32>,
    pub open: bool,
    pub to: Option<Link>,
    pub members: Vec<Name>,
    pub formation: Option<String>,
    pub size: Option<Size>,
    pub room_type: Option<String>,
    /// Keys that its kind does not have, kept so that a copy loses nothing.
    pub unknown: toml::Table,
}

impl Thing {
    pub fn new(kind: Kind, place: Place) -> Self {
        Self {
            kind,
            floor: place.floor,
            at: place.square,
            id: None,
            name: None,
            note: None,
            allow: Vec::new(),
            props: toml::Table::new(),
            rule: None,
            opened_by: Vec::new(),
            across: None,
            span: None,
            open: false,
            to: None,
            members: Vec::new(),
            formation: None,
            size: None,
            room_type: None,
            unknown: toml::Table::new(),
        }
    }

    pub fn place(&self) -> Place {
        self.at.on(self.floor)
    }

    /// A room's rectangle; for anything else, its square.
    pub fn rect(&self) -> Rect {
        Rect::sized(self.at, self.size.unwrap_or(Size::new(1, 1)))
    }

    /// A pack is one only if it has members.
    pub fn is_trigger(&self) -> bool {
        let entry = self.kind.entry();
        entry.trigger.is_some() && !(self.members.is_empty() && entry.fields.contains(&Field::Members))
    }

    /// The squares from which the party fires this trigger: its own, and a pack's four sides.
    pub fn firing_squares(&self) -> impl Iterator<Item = Square> {
        let sides = if self.kind.entry().trigger == Some(Trigger::FromBeside) { 4 } else { 0 };
        std::iter::once(self.at).chain(self.at.sides().into_iter().take(sides))
    }

    /// Whether it stays shut until its triggers have fired.
    pub fn is_locked(&self) -> bool {
        !self.opened_by.is_empty() && !self.open
    }

    /// Every id that it mentions: its triggers, its far stairs and the links in its note.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        let named = self.opened_by.iter().chain(&self.to).map(Link::as_str);
        named.chain(self.note.iter().flat_map(|text| note::links(text)))
    }

    /// Rewrites each mention for which `renamed` has a new id.
    pub fn relink(&mut self, renamed: &dyn Fn(&str) -> Option<Id>) {
        for link in self.opened_by.iter_mut().chain(&mut self.to) {
            if let Some(id) = renamed(link.as_str()) {
                *link = id.link();
            }
        }
        self.note = self.note.as_deref().map(|text| note::relink(text, renamed));
    }

    /// How a message names it: ``door `larder-door` `` or `door at 2,4`.
    pub fn title(&self) -> String {
        match &self.id {
            Some(id) => format!("{} {}", self.kind.name(), words::quoted(id.as_str())),
            None => self.kind_and_square(),
        }
    }

    /// `door at 2,4`.
    pub fn kind_and_square(&self) -> String {
        format!("{} at {}", self.kind.name(), self.at)
    }
}

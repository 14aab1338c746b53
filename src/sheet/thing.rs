//! Whatever stands on a square: doors, packs, notes and the rest.

use super::{
    Axis, Conflict, Direction, Field, FloorKey, Id, Kind, KindTag, Link, Name, Place, Rect, Side,
    Size, Square, Trigger, Wires, value, words,
};

const MARKER_NOTE: &str = "An expectation starts or ends here.";

/// A thing. The fields that its kind does not own (see [`Kind::fields`]) stay empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Thing {
    /// What it behaves as.
    pub kind: Kind,
    /// Set if it is of one of the game's own kinds.
    pub own: Option<Box<KindTag>>,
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
    pub across: Option<Axis>,
    pub span: Option<i32>,
    /// The edge of its square that a door, glass or bars stands in. The square itself is then clear.
    pub side: Option<Direction>,
    /// How a gate or a cover starts, if the sheet says.
    pub open: Option<bool>,
    pub to: Option<Link>,
    pub members: Vec<Name>,
    pub formation: Option<String>,
    pub size: Option<Size>,
    /// A room's or a key's `type`.
    pub type_name: Option<String>,
    pub wires: Wires,
    /// A plate or a button acts only the first time. A two-position switch or a socket stays on.
    pub once: bool,
    /// Set if a plate is not pressed by both the party and a weight.
    pub pressed_by: Option<Presser>,
    /// A switch starts pulled over, a socket full, or a timer running.
    pub on: bool,
    /// The type of key that goes into a socket.
    pub takes: Option<Name>,
    /// The count at which a counter is on.
    pub needs: Option<u8>,
    /// A counter's greatest count.
    pub most: Option<u8>,
    /// The count that a counter starts at, and is reset to.
    pub count: Option<u8>,
    /// For how many moves a timer runs.
    pub moves: Option<u8>,
    /// The types of key that the party gets from a chest or a pack.
    pub gives: Vec<Name>,
    /// The type of key that opens a door.
    pub lock: Option<Name>,
    /// A key is never spent.
    pub keep: bool,
    /// The only way that a body may be heading when it steps onto a door.
    pub one_way: Option<Direction>,
    pub secret: bool,
    /// A pit lands on the same square of the floor below.
    pub drops: bool,
    pub facing: Option<Direction>,
    /// What a merge has left for someone to decide.
    pub conflicts: Vec<Conflict>,
    /// Keys that its built-in kind does not have: the fields of the game's own kind, and any that
    /// mean nothing.
    pub unknown: toml::Table,
}

/// What presses a plate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presser {
    Party,
    Weight,
}

impl Presser {
    pub(crate) const ALL: [Self; 2] = [Self::Party, Self::Weight];

    pub fn name(self) -> &'static str {
        match self {
            Self::Party => "party",
            Self::Weight => "weight",
        }
    }
}

impl Thing {
    pub fn new(kind: Kind, place: Place) -> Self {
        Self {
            kind,
            own: None,
            floor: place.floor,
            at: place.square,
            id: None,
            name: None,
            note: None,
            allow: Vec::new(),
            props: toml::Table::new(),
            rule: None,
            across: None,
            span: None,
            side: None,
            open: None,
            to: None,
            members: Vec::new(),
            formation: None,
            size: None,
            type_name: None,
            wires: Wires::default(),
            once: false,
            pressed_by: None,
            on: false,
            takes: None,
            needs: None,
            most: None,
            count: None,
            moves: None,
            gives: Vec::new(),
            lock: None,
            keep: false,
            one_way: None,
            secret: false,
            drops: false,
            facing: None,
            conflicts: Vec::new(),
            unknown: toml::Table::new(),
        }
    }

    /// Its keys as a sheet holds them, in the order that they are written.
    pub fn to_table(&self) -> toml::Table {
        let mut pairs = vec![("id", Field::Id.get(self)), ("kind", Some(self.kind_name().into()))];
        pairs.extend(self.kind.fields().skip(1).map(|field| (field.name(), field.get(self))));
        pairs.extend(self.unknown.iter().map(|(key, value)| (key.as_str(), Some(value.clone()))));
        pairs.push((Conflict::KEY, Conflict::write_list(&self.conflicts)));
        value::table_of(pairs)
    }

    /// Sets a key that is none of its built-in fields, or with `None` leaves it out.
    pub(crate) fn set_other_key(&mut self, key: &str, new: Option<&toml::Value>) {
        match new {
            Some(new)
                if key == Conflict::KEY
                    && let Some(list) = Conflict::read_list(new) =>
            {
                self.conflicts = list;
            }
            Some(new) => _ = self.unknown.insert(key.to_owned(), new.clone()),
            None if key == Conflict::KEY && !self.conflicts.is_empty() => self.conflicts.clear(),
            None => _ = self.unknown.remove(key),
        }
    }

    pub fn place(&self) -> Place {
        self.at.on(self.floor)
    }

    /// The edge that it stands in, if it has a `side`.
    pub fn edge(&self) -> Option<Side> {
        Some(self.at.side(self.side?))
    }

    /// A room's rectangle; for anything else, its square.
    pub fn rect(&self) -> Rect {
        Rect::sized(self.at, self.size.unwrap_or(Size::new(1, 1)))
    }

    /// A pack is one only if it has members.
    pub fn is_trigger(&self) -> bool {
        let entry = self.kind.entry();
        entry.trigger.is_some()
            && !(self.members.is_empty() && entry.fields.contains(&Field::Members))
    }

    /// Whether the party fires it by pulling it, and not by arriving.
    pub fn is_lever(&self) -> bool {
        self.kind.entry().trigger == Some(Trigger::Switch)
    }

    /// Whether it is a switch or a socket, which the party works with a move of its own.
    pub fn is_worked_by_hand(&self) -> bool {
        matches!(self.kind.entry().trigger, Some(Trigger::Switch | Trigger::Socket))
    }

    /// Whether it is a trigger that the party must come to.
    pub(crate) fn is_fired_by_the_party(&self) -> bool {
        self.is_trigger() && !self.kind.is_logic()
    }

    /// Whether it is a trigger that the party fires by arriving.
    pub(crate) fn fires_on_arrival(&self) -> bool {
        self.is_fired_by_the_party()
            && !self.is_worked_by_hand()
            && self.pressed_by != Some(Presser::Weight)
    }

    /// Whether it is a plate that this presses.
    pub(crate) fn is_pressed_by(&self, presser: Presser) -> bool {
        self.is_plate() && self.pressed_by.is_none_or(|only| only == presser)
    }

    /// The keys that it lacks, and does nothing without.
    pub(crate) fn missing_fields(&self) -> impl Iterator<Item = Field> {
        let fields = self.kind.entry().fields.iter().copied();
        fields.filter(|field| field.is_required() && field.get(self).is_none())
    }

    /// A counter's greatest count.
    pub(crate) fn greatest_count(&self) -> u8 {
        self.most.or(self.needs).unwrap_or(0)
    }

    /// The count that a counter starts at.
    pub(crate) fn first_count(&self) -> u8 {
        self.count.unwrap_or(0).min(self.greatest_count())
    }

    pub(crate) fn is_plate(&self) -> bool {
        self.kind.entry().trigger == Some(Trigger::Plate)
    }

    /// Whether it is a trigger that acts every time, and not only the first.
    pub(crate) fn acts_again(&self) -> bool {
        self.kind.can_be_on() && !self.once
    }

    /// The locks that it opens, if it is a key with a type.
    pub fn key_type(&self) -> Option<Name> {
        self.type_name.as_deref().filter(|_| self.kind == Kind::Key).map(Name::new)
    }

    /// The types of key that the party can get from it, once for each key.
    pub(crate) fn items(&self) -> impl Iterator<Item = Name> {
        let in_socket = self.takes.clone().filter(|_| self.on);
        self.key_type().into_iter().chain(in_socket).chain(self.gives.iter().cloned())
    }

    /// The type of key that a door's lock or a socket takes.
    pub(crate) fn wanted_item(&self) -> Option<&Name> {
        self.lock.as_ref().or(self.takes.as_ref())
    }

    /// Whether it is a teleporter, or a pit that says where it lands.
    pub(crate) fn wants_landing(&self) -> bool {
        self.kind == Kind::Teleporter
            || (self.kind == Kind::Pit && (self.to.is_some() || self.drops))
    }

    /// Whether it is a pit that `drops`, and has no `to` to override that.
    pub(crate) fn drops_straight_down(&self) -> bool {
        self.kind == Kind::Pit && self.drops && self.to.is_none()
    }

    /// `the door "Larder"` by its name, ``the door `larder` `` by an id that the designer chose, or
    /// else `the door`.
    pub(crate) fn called(&self) -> String {
        let kind = self
            .key_type()
            .map_or(self.kind_name().to_owned(), |key_type| format!("{key_type} key"));
        let says_kind = |word: &str| {
            word.eq_ignore_ascii_case(self.kind_name())
                || word.parse().ok().or_else(|| Kind::also_called(word)) == Some(self.kind)
        };
        match (&self.name, self.id.as_ref().filter(|id| !Id::is_made_up(id.as_str()))) {
            (Some(name), _) if name.rsplit(' ').next().is_some_and(says_kind) => {
                format!("the \"{name}\"")
            }
            (Some(name), _) => format!("the {kind} \"{name}\""),
            (None, Some(id)) => format!("the {kind} {}", words::quoted(id.as_str())),
            (None, None) => format!("the {kind}"),
        }
    }

    /// ``door `larder` ``, or `door at 2,4` if the designer gave it no id.
    pub fn title(&self) -> String {
        match self.id.as_ref().filter(|id| !Id::is_made_up(id.as_str())) {
            Some(id) => format!("{} {}", self.kind_name(), words::quoted(id.as_str())),
            None => self.kind_and_square(),
        }
    }

    /// An expectation names things, so that it stays true when the floor grows. This stands for a
    /// bare square.
    pub(crate) fn expectation_marker(place: Place) -> Self {
        Self { note: Some(MARKER_NOTE.to_owned()), ..Self::new(Kind::Note, place) }
    }

    pub(crate) fn is_expectation_marker(&self) -> bool {
        self.kind == Kind::Note && self.name.is_none() && self.note.as_deref() == Some(MARKER_NOTE)
    }

    /// `door at 2,4`.
    pub(crate) fn kind_and_square(&self) -> String {
        format!("{} at {}", self.kind_name(), self.at)
    }
}

//! The versions of the sheet format, and what each has added.
//!
//! In memory there is one model, which is that of the newest format. A sheet remembers the format
//! of its file only so that it goes on meaning what it meant: a key that its format lacks is one of
//! its unknown keys, and has no effect until the format is raised.
//!
//! [`ADDITIONS`] is the one place that says which format brought what.

use std::fmt;

use super::{
    Cell, Expect, Field, Floor, Kind, OwnKind, Terrain, Thing, Walls, WireAction, WireKind,
};

/// A sheet keeps the format that it was read with, until an edit needs a later one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SheetFormat {
    /// The format of a file that names none.
    #[default]
    One = 1,
    Two = 2,
    Three = 3,
}

/// What a format has that the one before it lacks.
struct Additions {
    format: SheetFormat,
    kinds: &'static [Kind],
    /// The fields that no kind had before.
    fields: &'static [Field],
    /// The fields that some kind had before, each with another kind that now has it too.
    fields_on_more_kinds: &'static [(Kind, Field)],
    /// The tables of the rules that a sheet may now hold.
    rules_tables: &'static [&'static str],
    terrains: &'static [Terrain],
    floor_keys: &'static [&'static str],
    expect_keys: &'static [&'static str],
}

/// An entry for each format but the first, oldest first.
const ADDITIONS: &[Additions] = &[
    Additions {
        format: SheetFormat::Two,
        kinds: &[Kind::Teleporter, Kind::Weight],
        fields: &[
            Field::Wire(WireKind::Acts(WireAction::Opens)),
            Field::Wire(WireKind::Acts(WireAction::Shuts)),
            Field::Wire(WireKind::Acts(WireAction::Toggles)),
            Field::Once,
            Field::Wire(WireKind::HeldBy),
            Field::Lock,
            Field::Keep,
            Field::OneWay,
            Field::Secret,
            Field::Drops,
            Field::Facing,
        ],
        fields_on_more_kinds: &[
            (Kind::Door, Field::Open),
            (Kind::Pit, Field::Open),
            (Kind::Pit, Field::To),
            (Kind::Key, Field::Type),
        ],
        rules_tables: &[OwnKind::TABLE],
        terrains: &[],
        floor_keys: &[],
        expect_keys: &[],
    },
    Additions {
        format: SheetFormat::Three,
        kinds: &[Kind::Socket, Kind::Counter, Kind::Sequence, Kind::Timer],
        fields: &[
            Field::Side,
            Field::Wire(WireKind::Acts(WireAction::Resets)),
            Field::Wire(WireKind::Acts(WireAction::Adds)),
            Field::Wire(WireKind::Acts(WireAction::Subtracts)),
            Field::Wire(WireKind::Acts(WireAction::Stops)),
            Field::Wire(WireKind::Acts(WireAction::Starts)),
            Field::Wire(WireKind::Order),
            Field::Release,
            Field::PressedBy,
            Field::On,
            Field::Takes,
            Field::Needs,
            Field::Most,
            Field::Count,
            Field::Moves,
            Field::Gives,
        ],
        fields_on_more_kinds: &[(Kind::Exit, Field::To)],
        rules_tables: &[],
        terrains: &[Terrain::Air],
        floor_keys: &[Walls::KEY],
        expect_keys: &Expect::ORDER_KEYS,
    },
];

impl Additions {
    fn has_field(&self, kind: Kind, field: Field) -> bool {
        if let Field::Wire(WireKind::Releases(_)) = field {
            return self.has_field(kind, Field::Release);
        }
        self.fields.contains(&field) || self.fields_on_more_kinds.contains(&(kind, field))
    }

    fn is_used_by(&self, thing: &Thing) -> bool {
        let is_set = |field: &Field| field.get(thing).is_some();
        let mut on_more_kinds = self.fields_on_more_kinds.iter();
        self.kinds.contains(&thing.kind)
            || self.fields.iter().any(is_set)
            || on_more_kinds.any(|(kind, field)| *kind == thing.kind && is_set(field))
    }
}

/// A `format` that this program cannot read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum UnknownFormat {
    #[error("formats count from 1")]
    BelowOne,
    #[error(
        "this sheet is format {0} and needs a newer crawlspace; this one reads up to format \
         {newest}",
        newest = SheetFormat::NEWEST
    )]
    TooNew(i64),
}

impl SheetFormat {
    pub(crate) const NEWEST: Self = ADDITIONS[ADDITIONS.len() - 1].format;

    /// Every format, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let later = ADDITIONS.iter().map(|additions| additions.format);
        std::iter::once(Self::One).chain(later)
    }

    pub fn number(self) -> i64 {
        self as i64
    }

    pub(crate) fn numbered(number: i64) -> Result<Self, UnknownFormat> {
        match Self::all().find(|format| format.number() == number) {
            Some(format) => Ok(format),
            None if number < 1 => Err(UnknownFormat::BelowOne),
            None => Err(UnknownFormat::TooNew(number)),
        }
    }

    /// The earliest format, from this one on, that has a kind.
    pub(crate) fn with_kind(self, kind: Kind) -> Self {
        self.raised_for(|additions| additions.kinds.contains(&kind))
    }

    /// The earliest format, from this one on, in which a kind has a field.
    pub(crate) fn with_field(self, kind: Kind, field: Field) -> Self {
        self.raised_for(|additions| additions.has_field(kind, field))
    }

    /// The earliest format, from this one on, in which a sheet may hold a table of the rules.
    pub(crate) fn with_rules_table(self, name: &str) -> Self {
        self.raised_for(|additions| additions.rules_tables.contains(&name))
    }

    /// The earliest format, from this one on, that can hold a thing.
    pub(crate) fn with_thing(self, thing: &Thing) -> Self {
        self.raised_for(|additions| additions.is_used_by(thing))
    }

    /// The earliest format, from this one on, in which a floor has a key.
    pub(crate) fn with_floor_key(self, key: &str) -> Self {
        self.raised_for(|additions| additions.floor_keys.contains(&key))
    }

    /// The earliest format, from this one on, in which an expectation takes effect.
    pub(crate) fn with_expect(self, expect: &Expect) -> Self {
        self.raised_for(|additions| additions.expect_keys.contains(&expect.keys()[0]))
    }

    /// The earliest format, from this one on, that can hold a square.
    pub(crate) fn with_cell(self, cell: Cell) -> Self {
        let format = self.raised_for(|additions| additions.terrains.contains(&cell.terrain));
        if cell.walls == Walls::NONE { format } else { format.with_floor_key(Walls::KEY) }
    }

    /// The earliest format, from this one on, that can hold all the squares of a floor.
    pub(crate) fn with_squares_of(mut self, floor: &Floor) -> Self {
        if floor.grid.may_have_air() || floor.grid.may_have_walls() {
            for (_, cell) in (0..floor.size().height).flat_map(|y| floor.grid.runs(y)) {
                self = self.with_cell(cell);
            }
        }
        self
    }

    fn raised_for(self, is_needed: impl Fn(&Additions) -> bool) -> Self {
        let mut needed = self;
        for additions in ADDITIONS {
            if additions.format > self && is_needed(additions) {
                needed = additions.format;
            }
        }
        needed
    }

    pub(crate) fn has_kind(self, kind: Kind) -> bool {
        self.with_kind(kind) == self
    }

    pub(crate) fn has_field(self, kind: Kind, field: Field) -> bool {
        self.with_field(kind, field) == self
    }

    pub(crate) fn has_expect(self, expect: &Expect) -> bool {
        self.with_expect(expect) == self
    }

    pub(crate) fn has_floor_key(self, key: &str) -> bool {
        Floor::KEYS.contains(&key) && self.with_floor_key(key) == self
    }

    /// Whether a game's own kind may have a field of this name, although the kind that it is like
    /// has one too. It may if the built-in field is newer than own kinds are, and it then hides that.
    pub(crate) fn lets_own_field_hide(kind: Kind, field: Field) -> bool {
        !Self::default().with_rules_table(OwnKind::TABLE).has_field(kind, field)
    }

    /// The same for a game's own kind that has the name of a built-in one.
    pub(crate) fn lets_own_kind_hide(kind: Kind) -> bool {
        !Self::default().with_rules_table(OwnKind::TABLE).has_kind(kind)
    }

    /// The earliest format, from this one on, in which a thing can hold a gate.
    pub(crate) fn with_holder(self, holder: &Thing) -> Self {
        if holder.is_plate() { self } else { self.with_field(Kind::Switch, Field::On) }
    }

    pub(crate) fn has_rules_table(self, name: &str) -> bool {
        self.with_rules_table(name) == self
    }

    /// The field that a key means on a kind in this format, if any.
    pub fn field(self, kind: Kind, key: &str) -> Option<Field> {
        let field = kind.field(key)?;
        if self.has_field(kind, field) { Some(field) } else { None }
    }

    /// The built-in field that a key means on a thing in this format, if any.
    pub(crate) fn field_of(self, thing: &Thing, key: &str) -> Option<Field> {
        self.field(thing.kind, thing.field(key)?.name())
    }

    /// The fields that a thing has among its unknown keys although this format knows them, as a
    /// thing from an earlier format may. The first format has no earlier one, and so finds none.
    pub(crate) fn fields_among_unknown_keys(self, thing: &Thing) -> Vec<Field> {
        if self == Self::One {
            return Vec::new();
        }
        thing.unknown.keys().filter_map(|key| self.field_of(thing, key)).collect()
    }

    /// Ends a message about something that only this format has.
    pub(crate) fn how_to_get(self) -> String {
        format!("needs `format = {self}` at the top of the sheet")
    }
}

impl fmt::Display for SheetFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

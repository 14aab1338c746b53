//! The kinds of thing, and the keys that each has.

use std::str::FromStr;

use super::{Field, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Start,
    Exit,
    Door,
    Stairs,
    Pack,
    Switch,
    Plate,
    Key,
    Chest,
    Glass,
    Bars,
    Cover,
    Pit,
    Rest,
    Note,
    Room,
}

impl Kind {
    /// Where things share a square, the one that comes first here is drawn.
    pub const ALL: [Self; 16] = [
        Self::Start,
        Self::Exit,
        Self::Door,
        Self::Stairs,
        Self::Pack,
        Self::Switch,
        Self::Plate,
        Self::Key,
        Self::Chest,
        Self::Glass,
        Self::Bars,
        Self::Cover,
        Self::Pit,
        Self::Rest,
        Self::Note,
        Self::Room,
    ];

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What it is, in a few words for a menu or a legend.
    pub fn meaning(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Start => ("start", "where the party comes in"),
            Self::Exit => ("exit", "where the party may leave"),
            Self::Door => ("door", "may have a size rule and a lock"),
            Self::Stairs => ("stairs", "lead to a thing on any floor"),
            Self::Pack => ("pack", "monsters; a trigger once dead"),
            Self::Switch => ("switch", "a trigger on the wall"),
            Self::Plate => ("plate", "a trigger underfoot"),
            Self::Key => ("key", "a trigger to pick up"),
            Self::Chest => ("chest", "a trigger to open"),
            Self::Glass => ("glass", "stops everyone"),
            Self::Bars => ("bars", "only the thinnest slip through"),
            Self::Cover => ("cover", "shut to monsters; the party lifts it"),
            Self::Pit => ("pit", "only flyers cross"),
            Self::Rest => ("rest", "a rest spot"),
            Self::Note => ("note", "text, with {id} links"),
            Self::Room => ("room", "a label for a rectangle"),
        }
    }

    /// The keys that a thing of this kind may have besides `kind`, in the order that they are written.
    pub fn fields(self) -> impl Iterator<Item = Field> {
        let own: &[Field] = match self {
            Self::Door => &[Field::Rule, Field::OpenedBy, Field::Across, Field::Span],
            Self::Cover => &[Field::Open, Field::OpenedBy],
            Self::Stairs => &[Field::To, Field::Rule],
            Self::Pack => &[Field::Members, Field::Formation],
            Self::Room => &[Field::Size, Field::Type],
            _ => &[],
        };
        let last = [Field::Name, Field::Note, Field::Allow, Field::Props];
        [Field::Id, Field::At].into_iter().chain(own.iter().copied()).chain(last)
    }

    pub fn field(self, name: &str) -> Option<Field> {
        self.fields().find(|field| field.name() == name)
    }

    pub fn is_fixture(self) -> bool {
        matches!(self, Self::Glass | Self::Bars | Self::Cover)
    }

    /// Doors and covers, which can be locked.
    pub fn is_gate(self) -> bool {
        matches!(self, Self::Door | Self::Cover)
    }

    /// Pits and fixtures, which stand in the way on their one square.
    pub fn is_obstacle(self) -> bool {
        self == Self::Pit || self.is_fixture()
    }

    /// Notes and rooms only label squares, so they may lie in rock.
    pub fn is_label(self) -> bool {
        matches!(self, Self::Note | Self::Room)
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        words::choose("kind", text, &Self::ALL, Self::name)
    }
}

//! The kinds of thing. Each has one entry here, which the reader, forms, themes, schema and exports
//! all ask.

use std::str::FromStr;

use super::{Field, ValueError, WireAction, WireKind, words};

/// All that sets a kind apart.
#[derive(Debug)]
pub struct KindEntry {
    /// As a sheet spells it. It is the only way that a kind is ever stored.
    pub name: &'static str,
    /// Where adding an `s` would be wrong.
    pub plural: Option<&'static str>,
    /// What it is, in a few words for a menu.
    pub meaning: &'static str,
    /// The words by which an import or a search knows it besides its name, with spaces between.
    pub also_called: &'static str,
    /// Its keys, besides those that every thing has, and those that its [`Trigger`] brings.
    pub fields: &'static [Field],
    /// The key that the editor asks for as soon as one is placed from the menu.
    pub asks_for: Option<Field>,

    /// Its character on the map, and the one for the `ascii` theme. A theme may change either.
    pub glyphs: (char, char),
    /// Its colours, as a theme would write them.
    pub style: &'static str,
    /// Its sign in Tiled: five rows of five pixels.
    pub icon: &'static str,
    /// Whether it shows however far the map is zoomed out.
    pub is_landmark: bool,

    /// Triggers can open it, shut it and hold it.
    pub is_gate: bool,
    /// It stops bodies while it is shut.
    pub is_barrier: bool,
    /// It has actions and can be waited on, and it is fired so.
    pub trigger: Option<Trigger>,
    /// It stands in the way on its own square.
    pub is_obstacle: bool,
    /// It takes a body to the thing that its `to` names.
    pub leads_elsewhere: bool,
    /// It only labels squares, so it may lie in rock.
    pub is_label: bool,
    /// It is a fault if no play gets to it, as it is for every trigger that the party fires.
    pub must_be_reached: bool,
    /// The editor hangs it on a wall, which its `facing` then names.
    pub hangs_on_walls: bool,
}

/// How a trigger is fired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// Once, on arriving at its square.
    OnItsSquare,
    /// By arriving on its square while no weight lies there. It can hold gates while it is weighed
    /// down.
    Plate,
    /// By pulling it.
    Switch,
    /// Once, on arriving at its square or at a side that has a gap to it.
    FromBeside,
    /// By putting an item in it.
    Socket,
    /// By wires: it is a counter or a sequence.
    Logic,
    /// By running out.
    Timer,
}

/// What an entry leaves out: a thing that does nothing.
const INERT: KindEntry = KindEntry {
    name: "",
    plural: None,
    meaning: "",
    also_called: "",
    fields: &[],
    is_gate: false,
    asks_for: None,
    glyphs: ('?', '?'),
    style: "{ fg = 'text', bold = true }",
    icon: "..... .###. .###. .###. .....",
    is_landmark: false,
    is_barrier: false,
    trigger: None,
    is_obstacle: false,
    leads_elsewhere: false,
    is_label: false,
    must_be_reached: false,
    hangs_on_walls: false,
};

macro_rules! kinds {
    ($($kind:ident { $($key:ident: $value:expr,)* })*) => {
        /// Where things share a square, the least kind is the one that is drawn.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($kind,)*
            /// One of the game's own kinds that is like no built-in one. It is not in
            /// [`Kind::ALL`].
            Own,
        }

        impl Kind {
            pub const ALL: [Self; [$(Self::$kind),*].len()] = [$(Self::$kind),*];
        }

        static ENTRIES: [KindEntry; Kind::ALL.len() + 1] = [$(KindEntry { $($key: $value,)* ..INERT },)* KindEntry { name: "thing", ..INERT }];
    };
}

kinds! {
    Start {
        name: "start",
        meaning: "where the party comes in",
        glyphs: ('@', '@'),
        style: "{ fg = 'green', bold = true }",
        icon: "..#.. ##### ..#.. .#.#. #...#",
        also_called: "player hero entrance",
        is_landmark: true,
    }
    Exit {
        name: "exit",
        meaning: "where the party may leave",
        glyphs: ('⌂', 'E'),
        style: "{ fg = 'green', bold = true }",
        icon: "..#.. .###. ##### ##.## ##.##",
        also_called: "goal finish",
        fields: &[Field::To],
        is_landmark: true,
    }
    Door {
        name: "door",
        meaning: "may have a size rule and a lock",
        glyphs: ('+', '+'),
        style: "{ fg = 'dark', bg = 'timber', bold = true }",
        icon: ".###. .###. .#.#. .###. .###.",
        also_called: "doorway gate portcullis",
        fields: &[
            Field::Rule,
            Field::Wire(WireKind::OpenedBy),
            Field::Across,
            Field::Span,
            Field::Side,
            Field::Open,
            Field::Lock,
            Field::Wire(WireKind::HeldBy),
            Field::OneWay,
            Field::Secret,
        ],
        is_gate: true,
        is_barrier: true,
    }
    Stairs {
        name: "stairs",
        meaning: "lead to a thing on any floor",
        glyphs: ('≡', '%'),
        style: "{ fg = 'text', bold = true }",
        icon: "....# ...## ..### .#### #####",
        also_called: "stair staircase stairway ladder",
        plural: Some("stairs"),
        fields: &[Field::To, Field::Rule],
        leads_elsewhere: true,
        must_be_reached: true,
        is_landmark: true,
    }
    Pack {
        name: "pack",
        meaning: "monsters; a trigger once dead",
        glyphs: ('P', 'P'),
        style: "{ fg = 'red', bg = 'red-wash', bold = true }",
        icon: "#...# ##### #.#.# ##### .#.#.",
        also_called: "enemy enemies monster mob boss",
        fields: &[
            Field::Members, Field::Formation, Field::Gives],
        trigger: Some(Trigger::FromBeside),
        asks_for: Some(Field::Members),
    }
    Switch {
        name: "switch",
        meaning: "a trigger on the wall",
        glyphs: ('/', '/'),
        style: "{ fg = 'violet', bold = true }",
        icon: "....# ...#. ..#.. ##### #####",
        also_called: "switches button lever",
        fields: &[Field::On],
        trigger: Some(Trigger::Switch),
        hangs_on_walls: true,
    }
    Socket {
        name: "socket",
        meaning: "a trigger that takes an item",
        glyphs: ('∪', 'U'),
        style: "{ fg = 'violet', bold = true }",
        icon: "#...# #.#.# #...# ##### .###.",
        fields: &[Field::Takes, Field::On],
        trigger: Some(Trigger::Socket),
        asks_for: Some(Field::Takes),
        hangs_on_walls: true,
    }
    Plate {
        name: "plate",
        meaning: "a trigger underfoot",
        glyphs: ('○', 'o'),
        style: "{ fg = 'violet', bold = true }",
        icon: "..... ..... .###. ##### .....",
        fields: &[Field::PressedBy],
        trigger: Some(Trigger::Plate),
    }
    Key {
        name: "key",
        meaning: "a trigger to pick up",
        glyphs: ('k', 'k'),
        style: "{ fg = 'violet', bold = true }",
        icon: "###.. #.#.. ###.. ...#. ..#.#",
        fields: &[Field::Type, Field::Keep],
        trigger: Some(Trigger::OnItsSquare),
    }
    Chest {
        name: "chest",
        meaning: "a trigger to open",
        glyphs: ('$', '$'),
        style: "{ fg = 'lamp', bold = true }",
        icon: ".###. ##### ..... ##.## #####",
        also_called: "treasure",
        fields: &[Field::Gives],
        trigger: Some(Trigger::OnItsSquare),
    }
    Glass {
        name: "glass",
        meaning: "stops everyone",
        glyphs: ('◇', '0'),
        style: "{ fg = 'blue', bold = true }",
        icon: "..#.. .#.#. #...# .#.#. ..#..",
        also_called: "window",
        plural: Some("glass"),
        fields: &[Field::Side],
        is_obstacle: true,
    }
    Bars {
        name: "bars",
        meaning: "only the thinnest slip through",
        glyphs: ('‡', 'H'),
        style: "{ fg = 'text', bold = true }",
        icon: "#.#.# ##### #.#.# ##### #.#.#",
        plural: Some("bars"),
        fields: &[Field::Side],
        is_obstacle: true,
    }
    Cover {
        name: "cover",
        meaning: "shut to monsters; the party lifts it",
        glyphs: ('⊠', '&'),
        style: "{ fg = 'timber', bold = true }",
        icon: "#...# .#.#. ..#.. .#.#. #...#",
        fields: &[Field::Open, Field::Wire(WireKind::OpenedBy)],
        is_barrier: true,
        is_obstacle: true,
    }
    Pit {
        name: "pit",
        meaning: "only flyers cross; the party may fall through",
        fields: &[Field::To, Field::Drops, Field::Open, Field::Wire(WireKind::HeldBy)],
        is_gate: true,
        glyphs: ('●', 'O'),
        style: "{ fg = 'muted', bg = 'night' }",
        icon: ".###. ##### ##### ##### .###.",
        is_obstacle: true,
    }
    Teleporter {
        name: "teleporter",
        meaning: "sends the party to another thing",
        also_called: "teleport portal warp",
        glyphs: ('◎', 'T'),
        style: "{ fg = 'teal', bold = true }",
        icon: ".###. #...# #.#.# #...# .###.",
        fields: &[Field::To, Field::Open, Field::Wire(WireKind::HeldBy)],
        is_gate: true,
        is_landmark: true,
    }
    Weight {
        name: "weight",
        meaning: "to carry, and leave on a plate",
        glyphs: ('■', 'w'),
        style: "{ fg = 'timber', bold = true }",
        icon: "..#.. .#.#. .###. ##### #####",
    }
    Rest {
        name: "rest",
        meaning: "a rest spot",
        glyphs: ('z', 'z'),
        style: "{ fg = 'teal', bold = true }",
        icon: "##### ...#. ..#.. .#... #####",
        also_called: "checkpoint campfire",
        must_be_reached: true,
    }
    Counter {
        name: "counter",
        meaning: "a trigger that counts to a number",
        glyphs: ('Σ', 'C'),
        style: "{ fg = 'violet' }",
        icon: "##### .#... ..#.. .#... #####",
        fields: &[Field::Needs, Field::Most, Field::Count],
        trigger: Some(Trigger::Logic),
        asks_for: Some(Field::Needs),
    }
    Sequence {
        name: "sequence",
        meaning: "a trigger that wants others in order",
        glyphs: ('»', 'Q'),
        style: "{ fg = 'violet' }",
        icon: "#.#.. .#.#. ..#.# .#.#. #.#..",
        fields: &[Field::Wire(WireKind::Order)],
        trigger: Some(Trigger::Logic),
    }
    Timer {
        name: "timer",
        meaning: "a trigger that runs for so many moves",
        glyphs: ('◷', 't'),
        style: "{ fg = 'violet' }",
        icon: "##### .#.#. ..#.. .###. #####",
        fields: &[Field::Moves, Field::On],
        trigger: Some(Trigger::Timer),
        asks_for: Some(Field::Moves),
    }
    Note {
        name: "note",
        meaning: "text, with {id} links",
        glyphs: ('¶', '?'),
        style: "{ fg = 'lamp' }",
        icon: "##### ..... ##### ..... ###..",
        also_called: "sign",
        is_label: true,
        asks_for: Some(Field::Note),
    }
    Room {
        name: "room",
        meaning: "a label for a rectangle",
        glyphs: ('□', 'R'),
        style: "{ fg = 'muted' }",
        icon: "##### #...# #...# #...# #####",
        fields: &[Field::Size, Field::Type],
        is_label: true,
        asks_for: Some(Field::Name),
    }
}

impl Kind {
    #[inline]
    pub fn entry(self) -> &'static KindEntry {
        &ENTRIES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The kind that has exactly this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The kind that another word stands for, such as `lever`.
    pub(crate) fn also_called(word: &str) -> Option<Self> {
        let is_called = |kind: &Self| {
            kind.entry().also_called.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
        };
        Self::ALL.into_iter().find(is_called)
    }

    /// `1 door`, `2 switches`, `2 stairs`.
    pub(crate) fn counted(self, count: usize) -> String {
        match self.entry().plural {
            Some(plural) if count != 1 => format!("{count} {plural}"),
            _ => words::count(count, self.name()),
        }
    }

    /// The keys that a thing of this kind may have besides `kind`, in the order that they are
    /// written.
    pub(crate) fn fields(self) -> impl Iterator<Item = Field> {
        const FIRST: [Field; 2] = [Field::Id, Field::At];
        const LAST: [Field; 5] =
            [Field::Facing, Field::Name, Field::Note, Field::Allow, Field::Props];
        let actions: &[WireAction] =
            if self.entry().trigger.is_some() { &WireAction::ALL } else { &[] };
        let is_worked_by_the_party = self.can_be_on() && !self.is_logic();
        FIRST
            .into_iter()
            .chain(self.entry().fields.iter().copied())
            .chain(actions.iter().map(|action| Field::Wire(action.wire())))
            .chain(self.has_release().then_some(Field::Release))
            .chain(is_worked_by_the_party.then_some(Field::Once))
            .chain(LAST)
    }

    pub fn field(self, name: &str) -> Option<Field> {
        self.fields().find(|field| field.name() == name)
    }

    pub fn is_gate(self) -> bool {
        self.entry().is_gate
    }

    pub(crate) fn is_barrier(self) -> bool {
        self.entry().is_barrier
    }

    /// Whether it is a pit or a teleporter: a gate that moves the party, and does not stop it.
    pub(crate) fn is_hazard(self) -> bool {
        self.is_gate() && !self.is_barrier()
    }

    pub(crate) fn is_obstacle(self) -> bool {
        self.entry().is_obstacle
    }

    pub(crate) fn leads_elsewhere(self) -> bool {
        self.entry().leads_elsewhere
    }

    pub(crate) fn is_label(self) -> bool {
        self.entry().is_label
    }

    /// Whether it is a counter, a sequence or a timer. Only wires work it, so it has no body, and the
    /// party never needs to reach it.
    pub fn is_logic(self) -> bool {
        matches!(self.entry().trigger, Some(Trigger::Logic | Trigger::Timer))
    }

    pub(crate) fn may_lie_in_rock(self) -> bool {
        self.is_label() || self.is_logic()
    }

    /// Whether it is a trigger that is on or off, and so can hold a gate.
    pub(crate) fn can_be_on(self) -> bool {
        !matches!(self.entry().trigger, None | Some(Trigger::OnItsSquare | Trigger::FromBeside))
    }

    /// Whether it can have actions for when it goes off. A timer does its only ones then.
    pub(crate) fn has_release(self) -> bool {
        self.can_be_on() && self != Self::Timer
    }
}

impl FromStr for Kind {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let mut outcome = words::choose("kind", text, &Self::ALL, Self::name);
        if let Err(ValueError::UnknownName { help, .. }) = &mut outcome
            && let Some(kind) = Self::also_called(text)
        {
            *help = format!("did you mean `{}`?", kind.name());
        }
        outcome
    }
}

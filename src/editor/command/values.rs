//! The parameters of one word.

use std::path::PathBuf;

use super::Command;
use super::param::{Param, Slot, Suggest, Word};
use super::words::Words;
use crate::checks;
use crate::edit::NameSort;
use crate::editor::{Messages, Outcome, Panel, SAMPLES};
use crate::exchange::ExportFormat;
use crate::sheet::{Axis, Direction, Id, Length, Severity, Square, Terrain, ThingKey, words};

/// Makes parameters of types that implement `FromStr`.
pub(crate) use crate::editor::state::PenTip;

macro_rules! parsed {
    ($($type:ty: $slot:expr;)+) => {$(
        impl Word for $type {
            fn slot() -> Slot {
                $slot
            }

            fn parse(word: &str) -> Outcome<Self> {
                word.parse::<Self>().map_err(|error| error.to_string())
            }
        }
    )+};
}

parsed! {
    Direction: Slot::value("DIRECTION", Suggest::Directions);
    Terrain: Slot::value("TERRAIN", Suggest::Terrains);

    Square: Slot::value("X,Y", Suggest::Nothing);
    Length: Slot::value("M", Suggest::Nothing);
    Id: Slot::value("NEW", Suggest::Nothing);
    PathBuf: Slot::value("FILE", Suggest::Files);
    ExportFormat: Slot::keywords(ExportFormat::ALL.map(ExportFormat::name));
}

/// Declares parameters that are names. Each is looked up when the command runs, since it depends on
/// the open sheet.
macro_rules! names {
    ($($type:ident: $slot:expr;)+) => {$(
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct $type(pub String);

        impl Word for $type {
            fn slot() -> Slot {
                $slot
            }

            fn parse(word: &str) -> Outcome<Self> {
                Ok(Self(word.to_owned()))
            }
        }
    )+};
}

names! {
    KindName: Slot::value("KIND", Suggest::Kinds);
    ThingId: Slot::value("ID", Suggest::Ids);
    OldId: Slot::value("OLD", Suggest::Ids);
    MonsterName: Slot::value("MONSTER", Suggest::Monsters);
    OldName: Slot::value("OLD", Suggest::NamesInUse);
    NewName: Slot::value("NEW", Suggest::Replacements);
    ThemeName: Slot::value("THEME", Suggest::Themes);
    Title: Slot::value("NAME", Suggest::Nothing);
}

/// Makes parameters of enums whose values are keywords.
macro_rules! keywords {
    ($($type:ty, $what:literal { $($word:literal => $variant:ident),+ })+) => {$(
        impl Word for $type {
            fn slot() -> Slot {
                Slot::keywords([$($word),+])
            }

            fn parse(word: &str) -> Outcome<Self> {
                let choices = [$(($word, Self::$variant)),+];
                let (_, value) = words::choose($what, word, &choices, |(word, _)| word)?;
                Ok(value)
            }
        }
    )+};
}

keywords! {
    Axis, "axis" { "x" => X, "y" => Y }
    Messages, "word" { "all" => All, "cursor" => Cursor, "marks" => Marks }
    Panel, "word" { "side" => Side, "below" => Below, "off" => Off }
    ZoomStep, "word" { "in" => In, "out" => Out, "fit" => Fit }
    Neighbour, "word" { "next" => Next, "previous" => Previous }
    FitScope, "word" { "all" => All }
    Hand, "side" { "left" => Left, "right" => Right }
    Resolution, "word" { "ours" => Ours, "theirs" => Theirs, "both" => Both }
    ResolveScope, "word" { "square" => Square, "all" => All }
    Tilt, "word" { "up" => Up, "down" => Down, "level" => Level }
    WallState, "word" { "on" => On, "off" => Off }
    WallSpread, "word" { "round" => Round, "all" => All, "none" => None }
    PenTip, "word" { "draw" => Draw, "rub" => Rub, "tunnel" => Tunnel, "up" => Up }
    NameSort, "word" { "monster" => Monster, "rule" => Rule, "key" => Key }
    Claim, "word" { "can" => Can, "cannot" => Cannot }
}

/// What to keep of a merge conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resolution {
    Ours,
    Theirs,
    Both,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResolveScope {
    Square,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ZoomStep {
    In,
    Out,
    Fit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Neighbour {
    Next,
    Previous,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FitScope {
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hand {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tilt {
    Up,
    Down,
    Level,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WallState {
    On,
    Off,
}

/// Which edges of a selection have thin walls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WallSpread {
    Round,
    All,
    None,
}

/// Whether a monster is expected to get to its goal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    Can,
    Cannot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CheckCode(pub &'static str);

impl Word for CheckCode {
    fn slot() -> Slot {
        Slot::value("CODE", Suggest::CheckCodes)
    }

    fn parse(word: &str) -> Outcome<Self> {
        Ok(Self(checks::named(word)?.code))
    }
}

/// Part of a severity's name or of a check's code, in small letters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FaultFilter(pub String);

impl FaultFilter {
    const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Info];
}

impl Word for FaultFilter {
    fn slot() -> Slot {
        Slot::keywords(Self::SEVERITIES.map(Severity::name)).or(CheckCode::slot())
    }

    fn parse(word: &str) -> Outcome<Self> {
        let part = word.to_lowercase();
        let names =
            || checks::all().map(|check| check.code).chain(Self::SEVERITIES.map(Severity::name));
        if names().any(|name| name.contains(&part)) {
            return Ok(Self(part));
        }
        Err(format!(
            "{} is part of no severity or check{}",
            words::quoted(word),
            words::suggestion(word, names())
        ))
    }
}

/// A whole number from 1 up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count(pub usize);

impl Word for Count {
    fn slot() -> Slot {
        Slot::value("N", Suggest::Nothing)
    }

    fn parse(word: &str) -> Outcome<Self> {
        match word.parse::<u16>() {
            Ok(count @ 1..) => Ok(Self(count.into())),
            Ok(0) => Err("a count is 1 or more".to_owned()),
            _ => Err(format!("{} is not a count from 1 to 65535", words::quoted(word))),
        }
    }
}

/// A square of the cursor's floor, or the thing with an id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlaceArg {
    Square(Square),
    Thing(String),
    /// A thing that was pointed at, which may have no id. It cannot be typed.
    Pointed(ThingKey),
}

impl Word for PlaceArg {
    fn slot() -> Slot {
        Slot::value("PLACE", Suggest::Ids)
    }

    fn parse(word: &str) -> Outcome<Self> {
        if word.contains(',') {
            Ok(Self::Square(word.parse()?))
        } else {
            Ok(Self::Thing(word.to_owned()))
        }
    }
}

/// Declares parameters that are places, each with its own name in the usage text.
macro_rules! places {
    ($($(#[$doc:meta])* $type:ident: $slot:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct $type(pub PlaceArg);

        impl Word for $type {
            fn slot() -> Slot {
                $slot
            }

            fn parse(word: &str) -> Outcome<Self> {
                PlaceArg::parse(word).map(Self)
            }
        }
    )+};
}

places! {
    /// The place of a puzzle's gate.
    GateArg: Slot::value("GATE", Suggest::Gates);
    /// The place of one of a puzzle's triggers.
    TriggerArg: Slot::value("TRIGGER", Suggest::Triggers);
    /// The place of the thing that is expected to come first.
    FirstArg: Slot::value("FIRST", Suggest::Ids);
    /// The place of the thing that is expected to come after it.
    ThenArg: Slot::value("THEN", Suggest::Ids);
}

/// Rows are counted and stepped through as floors are.
pub(crate) type RowStep = FloorStep;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FloorStep {
    Number(Count),
    Next,
    Previous,
}

impl Word for FloorStep {
    fn slot() -> Slot {
        Count::slot().or(Neighbour::slot())
    }

    fn parse(word: &str) -> Outcome<Self> {
        match word {
            "next" => Ok(Self::Next),
            "previous" => Ok(Self::Previous),
            _ => Count::parse(word).map(Self::Number),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FloorOrder {
    Number(Count),
    Earlier,
    Later,
}

impl Word for FloorOrder {
    fn slot() -> Slot {
        Count::slot().or(Slot::keywords(["earlier", "later"]))
    }

    fn parse(word: &str) -> Outcome<Self> {
        match word {
            "earlier" => Ok(Self::Earlier),
            "later" => Ok(Self::Later),
            _ => Count::parse(word).map(Self::Number),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrokeTo {
    Side(Direction),
    Square(Square),
}

impl Word for StrokeTo {
    fn slot() -> Slot {
        Direction::slot().or(Square::slot())
    }

    fn parse(word: &str) -> Outcome<Self> {
        if word.contains(',') {
            Ok(Self::Square(word.parse()?))
        } else {
            Ok(Self::Side(word.parse()?))
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SelectFrom {
    Corner(Square),
    Same,
    All,
}

impl Word for SelectFrom {
    fn slot() -> Slot {
        Square::slot().or(Slot::keywords(["same", "all"]))
    }

    fn parse(word: &str) -> Outcome<Self> {
        match word {
            "same" => Ok(Self::Same),
            "all" => Ok(Self::All),
            _ => Ok(Self::Corner(word.parse()?)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecoverWhich {
    Discard,
    /// From 1 for the newest.
    Number(Count),
}

impl Word for RecoverWhich {
    fn slot() -> Slot {
        Slot::keywords(["discard"]).or(Count::slot())
    }

    fn parse(word: &str) -> Outcome<Self> {
        if word.eq_ignore_ascii_case("discard") {
            Ok(Self::Discard)
        } else {
            Count::parse(word).map(Self::Number)
        }
    }
}

/// A length, or `sky`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ceiling(pub Length);

impl Word for Ceiling {
    fn slot() -> Slot {
        Length::slot()
    }

    fn parse(word: &str) -> Outcome<Self> {
        if matches!(word.trim(), "sky" | "*") {
            Ok(Self(Length::SKY))
        } else {
            Ok(Self(word.parse()?))
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SampleName(pub &'static str);

impl Word for SampleName {
    fn slot() -> Slot {
        Slot::keywords(SAMPLES.iter().map(|sample| sample.name))
    }

    fn parse(word: &str) -> Outcome<Self> {
        let names: Vec<_> = SAMPLES.iter().map(|sample| sample.name).collect();
        Ok(Self(words::choose("word", word, &names, |name| name)?))
    }
}

impl Word for Box<Command> {
    fn slot() -> Slot {
        Slot::value("COMMAND", Suggest::Nothing)
    }

    fn parse(word: &str) -> Outcome<Self> {
        Ok(Box::new(word.parse()?))
    }
}

/// Whether the editor should go on to ask for what a new thing lacks. It is typed as `?`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guided(pub bool);

impl Param for Guided {
    fn slots() -> Vec<Slot> {
        Vec::new()
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        Ok(Self(words.peek() == Some("?") && words.take().is_ok()))
    }
}

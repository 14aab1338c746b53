//! The rules table: measures, the party, size classes, door rules, monsters and kinds of room.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::room_kind::RoomKind;
use super::{Length, Name, Origin, RuleSource, Threat, ValueError, words};

/// The rules in force for one sheet: the built-in ones, overridden by `crawlspace.toml` and then by
/// the sheet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules {
    pub measures: Measures,
    pub party: PartySize,
    pub classes: [ClassRule; 5],
    pub door_rules: BTreeMap<Name, DoorRule>,
    /// The door rule that storey 0 lays.
    pub ground_storey: Option<Name>,
    /// The door rule that the storeys above it lay.
    pub upper_storeys: Option<Name>,
    pub monsters: BTreeMap<Name, Monster>,
    pub room_kinds: BTreeMap<Name, RoomKind>,
    pub kinds: super::own_kind::OwnKinds,
    /// Each check that was given a level; `None` turns it off.
    pub checks: BTreeMap<Name, (Option<Severity>, Origin)>,
    /// Keys that the rules do not know, each with the keys that could have stood there.
    pub unknown: Vec<(Origin, &'static [&'static str])>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Measures {
    pub square: Length,
    pub margin: Length,
    pub step: Length,
    pub crawl_height: Length,
    pub crawl_width: Length,
    pub narrow_width: Length,
    pub bar_gap: Length,
    pub steepest_ramp: Length,
    pub longest_fall: Length,
    /// In squares.
    pub widest_door: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PartySize {
    pub width: Length,
    pub height: Length,
    pub crouched: Length,
}

/// The five sizes of monster, smallest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Tiny,
    Small,
    Medium,
    Large,
    #[default]
    Huge,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClassRule {
    pub shortest: Length,
    pub tallest: Length,
    /// The share of its height that a walker can shrink to.
    pub crouch: Option<f64>,
    /// That of a monster which states none.
    pub threat: Threat,
    /// Where its range was last set.
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DoorRule {
    pub width: Length,
    pub height: Length,
    pub largest: Class,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Monster {
    pub class: Class,
    pub width: Length,
    pub height: Length,
    pub flies: bool,
    /// `None` if it follows its class.
    pub threat: Option<Threat>,
    /// Where it was last set.
    pub origin: Origin,
}

/// How bad a fault is, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Rules {
    /// The built-in rules as a user would write them.
    pub const BUILT_IN: &str = include_str!("default-rules.toml");
    /// The name by which a door opts out of its storey's rule.
    pub(crate) const NO_RULE: &str = "none";
    /// The name that stands for the party wherever a monster's can.
    pub(crate) const PARTY: &str = "party";

    pub fn built_in() -> Arc<Self> {
        static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
            let table = Rules::BUILT_IN.parse().expect("the built-in rules are TOML");
            Arc::new(
                Rules::default()
                    .overridden(&table, RuleSource::BuiltIn)
                    .expect("the built-in rules are valid"),
            )
        });
        Arc::clone(&RULES)
    }

    pub(crate) fn class(&self, class: Class) -> &ClassRule {
        &self.classes[class as usize]
    }

    /// A monster that the rules do not have is no threat.
    pub(crate) fn threat_of(&self, name: &Name) -> Threat {
        let Some(monster) = self.monsters.get(name) else { return Threat::default() };
        monster.threat.unwrap_or(self.class(monster.class).threat)
    }

    pub(crate) fn monster_names(&self) -> impl Iterator<Item = &str> {
        self.monsters.keys().map(Name::as_str)
    }

    pub(crate) fn door_rule_names(&self) -> impl Iterator<Item = &str> {
        self.door_rules.keys().map(Name::as_str)
    }

    /// The monsters from the smallest up.
    pub(crate) fn monsters_by_size(&self) -> Vec<(&Name, &Monster)> {
        let mut all: Vec<_> = self.monsters.iter().collect();
        all.sort_by_key(|(_, monster)| (monster.class, monster.height));
        all
    }

    /// The mouth that a drop out of a crawl must leave.
    pub fn mouth(&self) -> Length {
        self.party.crouched + self.measures.margin
    }
}

impl Measures {
    pub(crate) const KEYS: [&str; 10] = [
        "square",
        "margin",
        "step",
        "crawl_height",
        "crawl_width",
        "narrow_width",
        "bar_gap",
        "steepest_ramp",
        "longest_fall",
        "widest_door",
    ];

    /// All but `widest_door`, each with its key.
    pub(crate) fn lengths(self) -> Vec<(&'static str, Length)> {
        let lengths = [
            self.square,
            self.margin,
            self.step,
            self.crawl_height,
            self.crawl_width,
            self.narrow_width,
            self.bar_gap,
            self.steepest_ramp,
            self.longest_fall,
        ];
        Self::KEYS.into_iter().zip(lengths).collect()
    }
}

impl PartySize {
    pub(crate) const KEYS: [&str; 3] = ["width", "height", "crouched"];

    /// Each with its key.
    pub(crate) fn lengths(self) -> Vec<(&'static str, Length)> {
        Self::KEYS.into_iter().zip([self.width, self.height, self.crouched]).collect()
    }
}

impl Monster {
    pub(crate) const KEYS: [&str; 5] = ["class", "width", "height", "flies", "threat"];
}

impl DoorRule {
    /// `1.48 by 2.6 m, up to medium`.
    pub(crate) fn figures(&self) -> String {
        format!("{} by {}, up to {}", self.width.number(), self.height, self.largest.name())
    }
}

impl Class {
    pub const ALL: [Self; 5] = [Self::Tiny, Self::Small, Self::Medium, Self::Large, Self::Huge];
    pub(crate) const NAMES: [&str; 5] = ["tiny", "small", "medium", "large", "huge"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The next class down.
    pub(crate) fn smaller(self) -> Option<Self> {
        (self as usize).checked_sub(1).map(|index| Self::ALL[index])
    }
}

impl FromStr for Class {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        words::choose("class", text, &Self::ALL, Self::name)
    }
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Info];

    pub fn name(self) -> &'static str {
        ["error", "warning", "info"][self as usize]
    }
}

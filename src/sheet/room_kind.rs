//! The kinds of room that dungeons are generated from: the `[room_kind.NAME]` tables of the rules.

use std::fmt;
use std::ops::RangeInclusive;

use toml::Value;

use super::value::{above_zero, share};
use super::{Floor, Kind, Length, Name, ValueError, value, words};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoomKind {
    pub role: RoomRole,
    /// How often it is drawn, among the kinds of its role; 0 for never.
    pub weight: usize,
    /// The share of its rooms that hold a pack.
    pub monster_share: Fraction,
    /// The classes and monsters that its packs are made of; any monster if there are none.
    pub dwellers: Vec<Name>,
    /// Each room has one of these, and one of the features.
    pub shapes: Vec<Shape>,
    pub features: Vec<Feature>,
    /// Its width and its depth, in squares.
    pub sides: RangeInclusive<i32>,
    pub ceiling: Length,
    /// What stands in every one of its rooms.
    pub holds: Vec<Kind>,
}

/// The part that a room plays on its floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoomRole {
    Common,
    /// Holds the start, or the foot of the stairs.
    Entrance,
    /// Holds the exit, or the stairs down.
    Goal,
    /// A dead end behind a lock or a duct.
    Treasure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Box,
    Round,
    Cross,
    Ell,
    Cave,
}

/// What fills the middle of a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Bare,
    Pillars,
    Pool,
    Pits,
    /// One step up.
    Dais,
    /// Too high to climb, but by its ramp.
    Terrace,
}

/// A share from 0 to 1, in whole thousandths so that every machine rolls against the same number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fraction {
    pub thousandths: usize,
}

impl RoomKind {
    pub(crate) const KEYS: &[&str] = &[
        "role",
        "weight",
        "monster_share",
        "dwellers",
        "shapes",
        "features",
        "sides",
        "ceiling",
        "holds",
    ];
    /// The sides that any room lies between.
    pub(crate) const SIDES: RangeInclusive<i32> = 3..=24;

    /// Sets one of [`RoomKind::KEYS`].
    pub(super) fn set(&mut self, key: &str, new: &Value) -> Result<(), ValueError> {
        match key {
            "role" => {
                self.role =
                    words::choose("role", value::text(new)?, &RoomRole::ALL, RoomRole::name)?
            }
            "weight" => self.weight = whole_within(new, 0..=1000)? as usize,
            // Rounded up, so that no share above 0 comes to mean never.
            "monster_share" => {
                self.monster_share.thousandths =
                    ((share(new)? * 1e6).round() as usize).div_ceil(1000)
            }
            "dwellers" => self.dwellers = value::texts(new)?.into_iter().map(Name::new).collect(),
            "shapes" => self.shapes = choices("shape", new, &Shape::ALL, Shape::name)?,
            "features" => self.features = choices("feature", new, &Feature::ALL, Feature::name)?,
            "sides" => self.sides = sides(new)?,
            "ceiling" => self.ceiling = above_zero(new)?,
            "holds" => {
                self.holds = choices("thing to hold", new, &[Kind::Chest, Kind::Rest], Kind::name)?
            }
            _ => return Err(ValueError::Invalid("a room kind has no such key")),
        }
        Ok(())
    }
}

impl Default for RoomKind {
    fn default() -> Self {
        Self {
            role: RoomRole::Common,
            weight: 2,
            monster_share: Fraction::default(),
            dwellers: Vec::new(),
            shapes: Vec::new(),
            features: Vec::new(),
            sides: 4..=8,
            ceiling: Floor::USUAL_CEILING,
            holds: Vec::new(),
        }
    }
}

impl RoomRole {
    const ALL: [Self; 4] = [Self::Common, Self::Entrance, Self::Goal, Self::Treasure];

    fn name(self) -> &'static str {
        ["common", "entrance", "goal", "treasure"][self as usize]
    }
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Box, Self::Round, Self::Cross, Self::Ell, Self::Cave];

    fn name(self) -> &'static str {
        ["box", "round", "cross", "ell", "cave"][self as usize]
    }
}

impl Feature {
    const ALL: [Self; 6] =
        [Self::Bare, Self::Pillars, Self::Pool, Self::Pits, Self::Dais, Self::Terrace];

    fn name(self) -> &'static str {
        ["bare", "pillars", "pool", "pits", "dais", "terrace"][self as usize]
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = format!("{}.{:03}", self.thousandths / 1000, self.thousandths % 1000);
        f.pad(exact.strip_suffix('0').unwrap_or(&exact))
    }
}

fn choices<T: Copy>(
    what: &str,
    list: &Value,
    options: &[T],
    name: fn(T) -> &'static str,
) -> Result<Vec<T>, ValueError> {
    value::texts(list)?.into_iter().map(|word| words::choose(what, word, options, name)).collect()
}

fn whole_within(number: &Value, range: RangeInclusive<i32>) -> Result<i32, ValueError> {
    let number = value::whole(number)?;
    let within_limits = i32::try_from(number).ok().filter(|number| range.contains(number));
    within_limits.ok_or_else(|| {
        let rule = format!("must lie between {} and {}", range.start(), range.end());
        ValueError::out_of_range(rule, number)
    })
}

fn sides(pair: &Value) -> Result<RangeInclusive<i32>, ValueError> {
    let (least, most) =
        value::pair(pair, "[shortest, longest]", |side| whole_within(side, RoomKind::SIDES))?;
    if least <= most {
        Ok(least..=most)
    } else {
        Err(ValueError::Invalid("the shortest side comes first"))
    }
}

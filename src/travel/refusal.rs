//! Why a body may not go somewhere, and how to say so.

use super::Body;
use crate::plan::{Crossing, Plan};
use crate::sheet::{Class, Direction, Kind, Length, Name, Place, ThingKey, words};

/// The first question of the passage function that refused. Lengths are the opening that was too
/// small.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Rock,
    /// A thin wall.
    Wall,
    UnknownRule(ThingKey),
    /// With the largest class that the rule admits.
    Class(ThingKey, Class),
    DoorWidth(ThingKey, Length),
    DoorHeight(ThingKey, Length),
    Shut(ThingKey),
    Glass,
    Bars(Length),
    Pit,
    /// A chasm is air that has no good landing.
    Air {
        is_chasm: bool,
    },
    /// With the way that the door may be entered.
    OneWay(Direction),
    Teleporter,
    Width(Length),
    Height {
        opening: Length,
        upright: bool,
    },
    CrawlStep(Crossing),
    /// With the rise.
    Step(Length),
    Gap(Length),
}

/// The refused square and the reason.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stop {
    pub at: Place,
    pub reason: Reason,
}

impl Reason {
    /// The word that JSON gives.
    pub fn code(self) -> &'static str {
        match self {
            Self::Rock => "rock",
            Self::UnknownRule(_) => "unknown-rule",
            Self::Class(..) => "class",
            Self::DoorWidth(..) => "door-width",
            Self::DoorHeight(..) => "door-height",
            Self::Shut(_) => "shut",
            Self::Glass => "glass",
            Self::Bars(_) => "bars",
            Self::Wall => "wall",
            Self::Pit | Self::Air { .. } => "pit",
            Self::OneWay(_) => "one-way",
            Self::Teleporter => "teleporter",
            Self::Width(_) => "width",
            Self::Height { .. } => "height",
            Self::CrawlStep(_) => "crawl-step",
            Self::Step(_) => "step",
            Self::Gap(_) => "gap",
        }
    }

    /// Whether what refused the move lies on the edge, and not on the square beyond it.
    pub(crate) fn is_at_edge(self) -> bool {
        matches!(self, Self::Wall | Self::CrawlStep(_) | Self::Step(_) | Self::Gap(_))
    }

    /// What is in the way, as a noun: `low ceiling`, `rise of 2.0 m`.
    pub(crate) fn obstacle(self) -> String {
        let noun = match self {
            Self::Step(rise) => return format!("rise of {rise}"),
            Self::Gap(gap) => return format!("gap of {gap}"),
            Self::CrawlStep(_) => "step",
            Self::Rock => "rock",
            Self::UnknownRule(_) | Self::Class(..) | Self::DoorWidth(..) | Self::DoorHeight(..) => {
                "door rule"
            }
            Self::Wall => "thin wall",
            Self::Air { is_chasm: true } => "chasm",
            Self::Air { is_chasm: false } => "open air",
            Self::Shut(_) => "shut door",
            Self::Glass => "glass",
            Self::Bars(_) => "row of bars",
            Self::Pit => "pit",
            Self::OneWay(_) => "one-way door",
            Self::Teleporter => "teleporter",
            Self::Width(_) => "narrow way",
            Self::Height { .. } => "low ceiling",
        };
        noun.to_owned()
    }

    /// The reason with its figures: `large; the upper door admits up to medium`.
    pub fn message(self, plan: &Plan, body: &Body) -> String {
        let measures = &plan.rules().measures;
        let needs =
            |size: Length, how: &str| format!("{size} {how} needs {}", size + measures.margin);
        let lowest =
            needs(body.lowest, if body.lowest < body.height { "crouched" } else { "tall" });
        let rule = |key| plan.rule_of(plan.thing(key)).map_or("", Name::as_str);
        let ruled = |key| match plan.thing(key).kind {
            Kind::Stairs => format!("the stairs' {} rule", rule(key)),
            _ => format!("the {} door", rule(key)),
        };
        match self {
            Self::Rock => "solid rock".to_owned(),
            Self::Wall => "a thin wall".to_owned(),
            Self::Air { is_chasm: true } => "a chasm, which only flyers cross".to_owned(),
            Self::Air { is_chasm: false } => "open air, which only flyers cross".to_owned(),
            Self::UnknownRule(key) => {
                format!(
                    "the rule {} is unknown, and lets nothing through",
                    words::quoted(rule(key))
                )
            }
            Self::Class(key, largest) => {
                format!(
                    "{}; {} admits up to {}",
                    body.class.map_or("", Class::name),
                    ruled(key),
                    largest.name()
                )
            }
            Self::DoorWidth(key, opening) => {
                format!("{}; {} is {opening} wide", needs(body.width, "wide"), ruled(key))
            }
            Self::DoorHeight(key, opening) => {
                format!("{}; {} is {opening} high", needs(body.height, "tall"), ruled(key))
            }
            Self::Shut(key) => why_shut(plan, key),
            Self::OneWay(way) => {
                format!("a one-way door, which can only be entered heading {}", way.name())
            }
            Self::Teleporter => "a teleporter, which sends the party elsewhere".to_owned(),
            Self::Glass => "glass, which stops everyone".to_owned(),
            Self::Bars(opening) => {
                format!("{}; the bars are {opening} apart", needs(body.width, "wide"))
            }
            Self::Pit => "a pit, which only flyers cross".to_owned(),
            Self::Width(opening) => {
                format!("{}; the way is {opening} wide", needs(body.width, "wide"))
            }
            Self::Height { opening, upright: true } => {
                format!(
                    "{}; the ceiling is {opening}, and nothing crouches under a door rule",
                    needs(body.height, "tall")
                )
            }
            Self::Height { opening, .. } => format!("{lowest}; the ceiling is {opening}"),
            Self::CrawlStep(edge) => {
                format!("a crawl never steps ({}, {})", edge.step_words(), edge.gap_words())
            }
            Self::Step(rise) => format!("a rise of {rise}; walkers take {} at most", measures.step),
            Self::Gap(opening) => format!("{lowest}; the gap is {opening}"),
        }
    }
}

fn why_shut(plan: &Plan, key: ThingKey) -> String {
    let thing = plan.thing(key);
    let gate = plan.circuit().gate(key);
    if gate.waits_for_triggers() {
        let triggers = plan.awaited_names(thing);
        return format!("the {} is locked; it waits on {triggers}", thing.kind_name());
    }
    let is_held = !gate.holders().is_empty();
    let has_only_plates = gate.holders().iter().all(|holder| plan.thing(*holder).is_plate());
    let state = if has_only_plates { "weighed down" } else { "on" };
    let verb = if gate.holders().len() > 1 { "are" } else { "is" };
    let holding = format!("{} {verb} {state}", plan.holder_names(key));
    if let Some(lock) = gate.lock() {
        let locked = format!("the door is locked; it needs a key of type {lock}");
        if is_held && gate.starts_open {
            return format!("{locked}, and no key opens it while {holding}");
        }
        return locked;
    }
    if is_held && !gate.starts_open {
        let kind = thing.kind.name();
        return format!("the {kind} is shut; it opens while {holding}");
    }
    format!("the {} is shut", thing.kind_name())
}

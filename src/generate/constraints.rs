//! What the rules allow in a dungeon: its ceilings, sorts of tunnel, door rules and kinds of room.

use crate::edit::{Refusal, SeededRng};
use crate::sheet::room_kind::{RoomKind, RoomRole};
use crate::sheet::{Class, DoorRule, Floor, Length, Name, Rules, words};

/// A kind of room with its name.
pub(crate) type NamedKind<'a> = (&'a Name, &'a RoomKind);

pub(crate) struct Constraints<'a> {
    pub rules: &'a Rules,
    /// The lowest ceiling that the party stands under.
    pub headroom: Length,
    /// The ceiling of corridors.
    pub ceiling: Length,
    /// Whether the party fits a crawl, and a narrow passage. A tunnel that it does not fit is never
    /// dug.
    pub has_ducts: bool,
    pub has_narrows: bool,
    /// The door rules that fit a corridor and let the party through.
    pub door_rules: Vec<(&'a Name, &'a DoorRule)>,
    kinds: Vec<NamedKind<'a>>,
}

impl<'a> Constraints<'a> {
    pub(crate) fn new(rules: &'a Rules) -> Result<Self, Refusal> {
        let measures = rules.measures;
        let party = rules.party;
        let width = party.width + measures.margin;
        if width > measures.square {
            return Err(format!(
                "the party needs {width} with its margin, and a square is only {} wide",
                measures.square
            ));
        }
        let kinds: Vec<_> = rules.room_kinds.iter().filter(|(_, kind)| kind.weight > 0).collect();
        if kinds.is_empty() {
            return Err(
                "every `room_kind` has a `weight` of 0, so there is no room to draw".to_owned()
            );
        }
        for kind in &kinds {
            validate_dwellers(rules, *kind)?;
        }

        let headroom = party.height.max(party.crouched) + measures.margin;
        let ceiling = Floor::USUAL_CEILING.max(headroom);
        let suits = |rule: &DoorRule| {
            (width..=measures.square).contains(&rule.width)
                && (headroom..=ceiling).contains(&rule.height)
        };
        Ok(Self {
            rules,
            headroom,
            ceiling,
            has_ducts: width <= measures.crawl_width && rules.mouth() <= measures.crawl_height,
            has_narrows: width <= measures.narrow_width,
            door_rules: rules.door_rules.iter().filter(|(_, rule)| suits(rule)).collect(),
            kinds,
        })
    }

    /// Picks a kind for a room of this role. If the rules have none, it picks a common kind, or
    /// else any.
    pub(crate) fn random_kind(&self, role: RoomRole, rng: &mut SeededRng) -> NamedKind<'a> {
        let of_role = |role| self.kinds.iter().any(|(_, kind)| kind.role == role);
        let role = [role, RoomRole::Common].into_iter().find(|role| of_role(*role));
        let weight = |(_, kind): &NamedKind| {
            if role.is_none_or(|role| role == kind.role) { kind.weight } else { 0 }
        };
        *rng.weighted(&self.kinds, weight)
            .expect("there is at least one kind, and each has a weight")
    }

    /// The most that this many ramps climb.
    pub(crate) fn climb(&self, ramps: usize) -> Length {
        self.rules.measures.steepest_ramp.scaled(ramps as i64, 1)
    }
}

fn validate_dwellers(rules: &Rules, (name, kind): NamedKind) -> Result<(), Refusal> {
    let is_known = |dweller: &&Name| {
        rules.monsters.contains_key(*dweller) || Class::NAMES.contains(&dweller.as_str())
    };
    let Some(unknown) = kind.dwellers.iter().find(|dweller| !is_known(dweller)) else {
        return Ok(());
    };
    Err(format!(
        "room kind {} has the dweller {}, which is no monster and no class{}",
        words::quoted(name.as_str()),
        words::quoted(unknown.as_str()),
        words::suggestion(unknown.as_str(), rules.monster_names().chain(Class::NAMES)),
    ))
}

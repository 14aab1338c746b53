//! How one gate or cover works, as the [circuit](super::Circuit) has it.

use crate::sheet::{Name, ThingKey, WireAction};

#[derive(Debug, PartialEq)]
pub struct Gate {
    /// Whether it is open to the party before anything has fired.
    pub starts_open: bool,
    /// Each of these can move it, without the others.
    pub conditions: Vec<Condition>,
}

/// Something that moves a gate.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// It opens when the last of these triggers first fires. Triggers of other sheets are taken to
    /// have fired, so they are not listed.
    AllFired(Vec<ThingKey>),
    /// While all of these are on it is *held*: the opposite of how it starts.
    AllOn(Vec<ThingKey>),
    /// This trigger opens, shuts or toggles it, each time that it acts.
    Acts(ThingKey, WireAction),
    /// The same, each time that it goes off.
    Releases(ThingKey, WireAction),
    /// A step onto it spends a key of this type, and opens it.
    KeySpent(Name),
}

impl Condition {
    /// Whether it could open a gate that starts shut.
    pub(crate) fn can_open(&self) -> bool {
        match self {
            Self::AllFired(_) | Self::AllOn(_) | Self::KeySpent(_) => true,
            Self::Acts(_, action) | Self::Releases(_, action) => action.can_open(),
        }
    }
}

impl Gate {
    pub(super) const ALWAYS_OPEN: &Self = &Self { starts_open: true, conditions: Vec::new() };

    /// Whether anything could open it if it were shut.
    pub fn has_opener(&self) -> bool {
        self.conditions.iter().any(Condition::can_open)
    }

    /// Whether a play could ever find it shut.
    pub(crate) fn can_be_shut(&self) -> bool {
        let can_shut = |condition: &Condition| match condition {
            Condition::AllFired(_) | Condition::KeySpent(_) => false,
            Condition::AllOn(holders) => !holders.is_empty(),
            Condition::Acts(..) | Condition::Releases(..) => true,
        };
        !self.starts_open || self.conditions.iter().any(can_shut)
    }

    /// Whether it starts shut, and opens once its triggers have fired.
    pub fn waits_for_triggers(&self) -> bool {
        let is_wait = |condition: &Condition| matches!(condition, Condition::AllFired(_));
        !self.starts_open && self.conditions.iter().any(is_wait)
    }

    /// Whether the sheet names things that hold it.
    pub(crate) fn can_be_held(&self) -> bool {
        self.conditions.iter().any(|condition| matches!(condition, Condition::AllOn(_)))
    }

    /// The triggers of this sheet that it waits for.
    pub fn awaited(&self) -> &[ThingKey] {
        for condition in &self.conditions {
            if let Condition::AllFired(triggers) = condition {
                return triggers;
            }
        }
        &[]
    }

    /// The things that hold it.
    pub(crate) fn holders(&self) -> &[ThingKey] {
        for condition in &self.conditions {
            if let Condition::AllOn(holders) = condition {
                return holders;
            }
        }
        &[]
    }

    /// The triggers that act on it, on going on or off, each with what it does.
    pub fn actions(&self) -> impl Iterator<Item = (ThingKey, WireAction)> {
        self.conditions.iter().filter_map(|condition| match condition {
            Condition::Acts(trigger, action) | Condition::Releases(trigger, action) => {
                Some((*trigger, *action))
            }
            _ => None,
        })
    }

    /// The type of key that opens it.
    pub fn lock(&self) -> Option<&Name> {
        self.conditions.iter().find_map(|condition| match condition {
            Condition::KeySpent(key_type) => Some(key_type),
            _ => None,
        })
    }
}

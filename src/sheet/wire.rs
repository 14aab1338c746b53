//! Wires as a sheet writes them: a key on a trigger or its target, which lists the things at the
//! other end. Each kind of wire has one entry here, and [the plan's circuit](crate::plan) is
//! compiled from these.

use super::{Kind, Link, Thing};

/// A key that holds wires. A thing keeps its wires in this order, and a trigger acts in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WireKind {
    /// The trigger is one of those that the door or cover waits for.
    OpenedBy,
    /// The trigger does this to the target each time that it acts.
    Acts(WireAction),
    /// The trigger does this to the target each time that it goes off.
    Releases(WireAction),
    /// The trigger is one of those that hold the gate while they are all on.
    HeldBy,
    /// The trigger has this turn in the sequence.
    Order,
}

/// All that sets a kind of wire apart.
pub struct WireEntry {
    /// Its key, as a sheet spells it. A key inside `release` has a dot.
    pub name: &'static str,
    /// Which of the two things has the key. The key names the other.
    pub written_on: WireEnd,
    /// How a sentence says it, between the thing that has the key and the thing that it names.
    pub verb: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireEnd {
    Trigger,
    /// The gate, cover, counter, sequence or timer that the trigger works.
    Target,
}

/// What a trigger does to its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WireAction {
    Opens,
    Shuts,
    Toggles,
    Resets,
    Adds,
    Subtracts,
    Stops,
    Starts,
}

/// All that sets an action apart.
struct ActionEntry {
    name: &'static str,
    in_release: &'static str,
    verb: &'static str,
    targets: &'static [Kind],
}

/// The wires that are written on one thing, in the order of their kinds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wires(Vec<(WireKind, Link)>);

impl WireKind {
    pub fn entry(self) -> WireEntry {
        let (name, written_on, verb) = match self {
            Self::OpenedBy => ("opened_by", WireEnd::Target, "waits on"),
            Self::Acts(action) => (action.name(), WireEnd::Trigger, action.verb()),
            Self::Releases(action) => (action.entry().in_release, WireEnd::Trigger, action.verb()),
            Self::HeldBy => ("held_by", WireEnd::Target, "is held by"),
            Self::Order => ("order", WireEnd::Target, "follows"),
        };
        WireEntry { name, written_on, verb }
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub(crate) fn written_on(self) -> WireEnd {
        self.entry().written_on
    }

    /// What its trigger does, on going on or on going off.
    pub(crate) fn action(self) -> Option<WireAction> {
        match self {
            Self::Acts(action) | Self::Releases(action) => Some(action),
            Self::OpenedBy | Self::HeldBy | Self::Order => None,
        }
    }

    /// Of a wire's trigger and its target: the one that has this key, and the one that the key
    /// names.
    pub(crate) fn owner_and_named<T>(self, trigger: T, target: T) -> (T, T) {
        match self.written_on() {
            WireEnd::Trigger => (trigger, target),
            WireEnd::Target => (target, trigger),
        }
    }

    /// Whether its list may name a thing.
    pub(crate) fn can_name(self, thing: &Thing) -> bool {
        let (_, far_end) = self.owner_and_named(WireEnd::Trigger, WireEnd::Target);
        self.admits(far_end, thing)
    }

    /// Whether the wire is taken out when the thing that it names is deleted. A door that waited
    /// for that thing still waits, and has a fault, so that it does not come unlocked unnoticed.
    pub(crate) fn goes_with_its_target(self) -> bool {
        self != Self::OpenedBy
    }

    /// Whether a thing can be at one end of a wire of this kind.
    pub(crate) fn admits(self, end: WireEnd, thing: &Thing) -> bool {
        match (self, end) {
            (Self::Acts(_) | Self::OpenedBy | Self::Order, WireEnd::Trigger) => thing.is_trigger(),
            (Self::Releases(_), WireEnd::Trigger) => thing.kind.has_release(),
            (Self::HeldBy, WireEnd::Trigger) => thing.kind.can_be_on(),
            (Self::Acts(action) | Self::Releases(action), WireEnd::Target) => {
                action.targets().contains(&thing.kind)
            }
            (Self::HeldBy, WireEnd::Target) => thing.kind.is_gate(),
            (Self::OpenedBy, WireEnd::Target) => thing.kind.is_barrier(),
            (Self::Order, WireEnd::Target) => thing.kind == Kind::Sequence,
        }
    }

    pub(crate) fn can_join(self, trigger: &Thing, target: &Thing) -> bool {
        self.admits(WireEnd::Trigger, trigger) && self.admits(WireEnd::Target, target)
    }
}

impl WireAction {
    /// In the order that a trigger does them.
    pub const ALL: [Self; 8] = [
        Self::Opens,
        Self::Shuts,
        Self::Toggles,
        Self::Resets,
        Self::Adds,
        Self::Subtracts,
        Self::Stops,
        Self::Starts,
    ];

    /// Those that move a gate.
    pub const ON_GATES: [Self; 3] = [Self::Opens, Self::Shuts, Self::Toggles];

    fn entry(self) -> ActionEntry {
        const GATES: &[Kind] = &[Kind::Door, Kind::Pit, Kind::Teleporter];
        let (name, in_release, verb, targets): (_, _, _, &[Kind]) = match self {
            Self::Opens => ("opens", "release.opens", "opens", GATES),
            Self::Shuts => ("shuts", "release.shuts", "shuts", GATES),
            Self::Toggles => ("toggles", "release.toggles", "toggles", GATES),
            Self::Resets => {
                ("resets", "release.resets", "resets", &[Kind::Counter, Kind::Sequence])
            }
            Self::Adds => ("adds", "release.adds", "adds to", &[Kind::Counter]),
            Self::Subtracts => {
                ("subtracts", "release.subtracts", "subtracts from", &[Kind::Counter])
            }
            Self::Stops => ("stops", "release.stops", "stops", &[Kind::Timer]),
            Self::Starts => ("starts", "release.starts", "starts", &[Kind::Timer]),
        };
        ActionEntry { name, in_release, verb, targets }
    }

    /// The key of a trigger that does this when it acts.
    pub(crate) fn wire(self) -> WireKind {
        WireKind::Acts(self)
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// How a sentence says it, between the trigger and the target.
    pub(crate) fn verb(self) -> &'static str {
        self.entry().verb
    }

    /// The kinds that it can be done to.
    pub(crate) fn targets(self) -> &'static [Kind] {
        self.entry().targets
    }

    /// Whether it could open a gate that is shut.
    pub(crate) fn can_open(self) -> bool {
        matches!(self, Self::Opens | Self::Toggles)
    }
}

impl Wires {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (WireKind, &Link)> {
        self.0.iter().map(|(kind, link)| (*kind, link))
    }

    /// What one key lists.
    pub fn of(&self, wanted: WireKind) -> impl Iterator<Item = &Link> {
        self.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, link)| link)
    }

    /// The triggers that a door or a cover waits for. Only these links may lead to another sheet.
    pub fn awaited(&self) -> impl Iterator<Item = &Link> {
        self.of(WireKind::OpenedBy)
    }

    pub fn has(&self, kind: WireKind) -> bool {
        self.of(kind).next().is_some()
    }

    /// Whether anything is done when the thing goes off.
    pub(crate) fn has_release(&self) -> bool {
        self.iter().any(|(kind, _)| matches!(kind, WireKind::Releases(_)))
    }

    pub fn contains(&self, kind: WireKind, link: &Link) -> bool {
        self.of(kind).any(|other| other == link)
    }

    /// Adds a link at the end of one key's list.
    pub fn push(&mut self, kind: WireKind, link: Link) {
        let end = self.0.partition_point(|(other, _)| *other <= kind);
        self.0.insert(end, (kind, link));
    }

    /// Replaces one key's list.
    pub fn set(&mut self, kind: WireKind, links: impl IntoIterator<Item = Link>) {
        let start = self.0.partition_point(|(other, _)| *other < kind);
        let end = self.0.partition_point(|(other, _)| *other <= kind);
        self.0.splice(start..end, links.into_iter().map(|link| (kind, link)));
    }

    /// Takes a link out of one key's list, as often as it stands there.
    pub fn remove(&mut self, kind: WireKind, link: &Link) {
        self.retain(|other_kind, other| other_kind != kind || other != link);
    }

    pub fn retain(&mut self, is_kept: impl Fn(WireKind, &Link) -> bool) {
        self.0.retain(|(kind, link)| is_kept(*kind, link));
    }

    pub(crate) fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.0.iter_mut().map(|(_, link)| link)
    }
}

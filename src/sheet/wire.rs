//! Wires as a sheet writes them: a key on a trigger or a gate, which lists the things at the other
//! end. Each kind of wire has one entry here, and [the plan's circuit](crate::plan) is compiled
//! from these.

use super::{Link, Thing};

/// A key that holds wires. A thing keeps its wires in this order, and a trigger acts in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WireKind {
    OpenedBy,
    Opens,
    Shuts,
    Toggles,
    HeldBy,
}

/// All that sets a kind of wire apart.
pub struct WireEntry {
    /// Its key, as a sheet spells it.
    pub name: &'static str,
    /// Which of the two things has the key. The key names the other.
    pub written_on: WireEnd,
    pub effect: WireEffect,
    /// How a sentence says it, between the thing that has the key and the thing that it names.
    pub verb: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireEnd {
    Trigger,
    Gate,
}

/// What a wire does in a play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WireEffect {
    /// The trigger does this to the gate each time that it acts.
    Acts(GateAction),
    /// The trigger is one of the plates that together hold the gate.
    Holds,
    /// The trigger is one of those that the door or cover waits for.
    Awaited,
}

/// What a trigger does to a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GateAction {
    Opens,
    Shuts,
    Toggles,
}

/// The wires that are written on one thing, in the order of their kinds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wires(Vec<(WireKind, Link)>);

impl WireKind {
    pub fn entry(self) -> WireEntry {
        match self {
            Self::OpenedBy => WireEntry {
                name: "opened_by",
                written_on: WireEnd::Gate,
                effect: WireEffect::Awaited,
                verb: "waits on",
            },
            Self::Opens => WireEntry {
                name: "opens",
                written_on: WireEnd::Trigger,
                effect: WireEffect::Acts(GateAction::Opens),
                verb: "opens",
            },
            Self::Shuts => WireEntry {
                name: "shuts",
                written_on: WireEnd::Trigger,
                effect: WireEffect::Acts(GateAction::Shuts),
                verb: "shuts",
            },
            Self::Toggles => WireEntry {
                name: "toggles",
                written_on: WireEnd::Trigger,
                effect: WireEffect::Acts(GateAction::Toggles),
                verb: "toggles",
            },
            Self::HeldBy => WireEntry {
                name: "held_by",
                written_on: WireEnd::Gate,
                effect: WireEffect::Holds,
                verb: "is held by",
            },
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub(crate) fn written_on(self) -> WireEnd {
        self.entry().written_on
    }

    pub(crate) fn effect(self) -> WireEffect {
        self.entry().effect
    }

    /// Of a wire's trigger and its gate: the one that has this key, and the one that the key names.
    pub(crate) fn owner_and_named<T>(self, trigger: T, gate: T) -> (T, T) {
        match self.written_on() {
            WireEnd::Trigger => (trigger, gate),
            WireEnd::Gate => (gate, trigger),
        }
    }

    /// Whether its list may name a thing.
    pub(crate) fn can_name(self, thing: &Thing) -> bool {
        let (_, far_end) = self.owner_and_named(WireEnd::Trigger, WireEnd::Gate);
        self.effect().admits(far_end, thing)
    }

    /// Whether the wire is taken out when the thing that it names is deleted. A door that waited
    /// for that thing still waits, and has a fault, so that it does not come unlocked unnoticed.
    pub(crate) fn goes_with_its_target(self) -> bool {
        self.effect() != WireEffect::Awaited
    }
}

impl WireEffect {
    /// Whether a thing can be at one end of a wire with this effect.
    pub(crate) fn admits(self, end: WireEnd, thing: &Thing) -> bool {
        match (self, end) {
            (Self::Acts(_) | Self::Awaited, WireEnd::Trigger) => thing.is_trigger(),
            (Self::Holds, WireEnd::Trigger) => thing.is_plate(),
            (Self::Acts(_) | Self::Holds, WireEnd::Gate) => thing.kind.is_gate(),
            (Self::Awaited, WireEnd::Gate) => thing.kind.is_barrier(),
        }
    }

    pub(crate) fn can_join(self, trigger: &Thing, gate: &Thing) -> bool {
        self.admits(WireEnd::Trigger, trigger) && self.admits(WireEnd::Gate, gate)
    }
}

impl GateAction {
    /// In the order that a trigger does them.
    pub const ALL: [Self; 3] = [Self::Opens, Self::Shuts, Self::Toggles];

    /// The key of a trigger that does this.
    pub(crate) fn wire(self) -> WireKind {
        match self {
            Self::Opens => WireKind::Opens,
            Self::Shuts => WireKind::Shuts,
            Self::Toggles => WireKind::Toggles,
        }
    }

    pub fn name(self) -> &'static str {
        self.wire().name()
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

    /// What the wires with one effect name.
    pub(crate) fn with(&self, effect: WireEffect) -> impl Iterator<Item = &Link> {
        self.iter().filter(move |(kind, _)| kind.effect() == effect).map(|(_, link)| link)
    }

    /// The triggers that a door or a cover waits for. Only these links may lead to another sheet.
    pub fn awaited(&self) -> impl Iterator<Item = &Link> {
        self.with(WireEffect::Awaited)
    }

    pub fn has(&self, effect: WireEffect) -> bool {
        self.with(effect).next().is_some()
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

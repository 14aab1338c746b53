//! The ways in which a thing takes part in a play, beyond standing where it does.
//!
//! A search that overlooked one would prove something false, and say nothing. So each list here is
//! written out in full, with no `..` and no `_` arm. A new field of a thing, a new trait of a kind
//! or a new mechanism does not compile until it has been given its place.

use super::Plan;
use crate::sheet::{KindEntry, Thing, ThingKey, Trigger, WireKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mechanism {
    /// A wire of this kind is written on it.
    Wire(WireKind),
    /// It is a door that takes a key.
    Lock,
    /// It is a gate, and the sheet says how it starts.
    StatedStart,
    /// It is a gate or a cover that a play could find shut.
    CanBeShut,
    OneWay,
    Secret,
    /// It is a pit or a teleporter.
    Hazard,
    /// It is a pit or a teleporter that is meant to put the party somewhere.
    Landing,
    /// It is a plate that holds a gate.
    Holds,
    /// It is a plate that acts each time it goes down.
    Repeats,
    /// It is a plate that works something, and starts under a weight.
    WeighedDown,
    /// It is a plate that only the party presses, or only a weight.
    Choosy,
    /// It is a socket, a counter, a sequence or a timer.
    HasState,
}

impl Mechanism {
    /// Whether the monotone search can handle it. That search knows only doors and covers that wait
    /// for triggers, and pits that are plain obstacles. With only those, firing more never hurts.
    fn is_monotone(self) -> bool {
        match self {
            Self::Wire(WireKind::OpenedBy) | Self::CanBeShut | Self::Hazard => true,
            Self::Wire(
                WireKind::Acts(_) | WireKind::Releases(_) | WireKind::HeldBy | WireKind::Order,
            )
            | Self::Choosy
            | Self::HasState
            | Self::Lock
            | Self::StatedStart
            | Self::OneWay
            | Self::Secret
            | Self::Landing
            | Self::Holds
            | Self::Repeats
            | Self::WeighedDown => false,
        }
    }

    /// Whether it matters which way and how often the party steps on or off the thing's squares, or
    /// across its edge, so that a search cannot treat them as part of the ground round them.
    fn sets_squares_apart(self) -> bool {
        match self {
            Self::CanBeShut
            | Self::OneWay
            | Self::Secret
            | Self::Hazard
            | Self::Landing
            | Self::Holds
            | Self::Repeats => true,
            // These matter to a step only through one of those above.
            Self::Wire(_)
            | Self::Lock
            | Self::StatedStart
            | Self::WeighedDown
            | Self::Choosy
            | Self::HasState => false,
        }
    }
}

impl Plan {
    /// Whether the sheet has anything that the monotone search cannot handle.
    pub fn has_mechanisms(&self) -> bool {
        for (key, thing) in self.sheet.things.iter() {
            if !self.mechanisms(*key, thing).into_iter().all(Mechanism::is_monotone) {
                return true;
            }
        }
        // Air over another floor works as a pit with a landing does.
        self.open_air().next().is_some()
    }

    /// The things whose squares a search must take one by one, in file order.
    pub(crate) fn things_set_apart(&self) -> Vec<ThingKey> {
        let mut apart = Vec::new();
        for (key, thing) in self.sheet.things.iter() {
            if self.mechanisms(*key, thing).into_iter().any(Mechanism::sets_squares_apart) {
                apart.push(*key);
            }
        }
        apart
    }

    fn mechanisms(&self, key: ThingKey, thing: &Thing) -> Vec<Mechanism> {
        let mut found = Vec::new();
        add_mechanisms_of_fields(thing, &mut found);
        self.add_mechanisms_of_kind(key, thing, &mut found);
        found
    }

    fn add_mechanisms_of_kind(&self, key: ThingKey, thing: &Thing, found: &mut Vec<Mechanism>) {
        let KindEntry {
            is_gate,
            is_barrier,
            trigger,
            // The passage function answers for these, the same way in every play.
            is_obstacle: _,
            leads_elsewhere: _,
            // No play depends on these.
            is_label: _,
            must_be_reached: _,
            is_landmark: _,
            hangs_on_walls: _,
            name: _,
            plural: _,
            meaning: _,
            also_called: _,
            fields: _,
            asks_for: _,
            glyphs: _,
            style: _,
            icon: _,
        } = *thing.kind.entry();
        if (is_gate || is_barrier) && self.circuit.gate(key).can_be_shut() {
            found.push(Mechanism::CanBeShut);
        }
        if thing.kind.is_hazard() {
            found.push(Mechanism::Hazard);
        }
        match trigger {
            Some(Trigger::Plate) => self.add_mechanisms_of_plate(key, found),
            Some(Trigger::Socket | Trigger::Logic | Trigger::Timer) => {
                found.push(Mechanism::HasState)
            }
            // A switch is pulled by a move of its own, and the others act only once.
            Some(Trigger::Switch | Trigger::OnItsSquare | Trigger::FromBeside) | None => {}
        }
    }

    fn add_mechanisms_of_plate(&self, key: ThingKey, found: &mut Vec<Mechanism>) {
        if self.holds_a_gate(key) {
            found.push(Mechanism::Holds);
        }
        if self.repeats_actions(key) {
            found.push(Mechanism::Repeats);
        }
        if self.starts_weighed_down(key) {
            found.push(Mechanism::WeighedDown);
        }
    }
}

fn add_mechanisms_of_fields(thing: &Thing, found: &mut Vec<Mechanism>) {
    let Thing {
        kind,
        wires,
        lock,
        open,
        one_way,
        secret,
        pressed_by,
        // `wants_landing` reads these.
        to: _,
        drops: _,
        // These change only what a wire or a lock does.
        once: _,
        keep: _,
        type_name: _,
        members: _,
        gives: _,
        on: _,
        // Only the kinds that have a state have these.
        takes: _,
        needs: _,
        most: _,
        count: _,
        moves: _,
        // The passage function answers for these, the same way in every play.
        floor: _,
        at: _,
        rule: _,
        across: _,
        span: _,
        side: _,
        // No play depends on these.
        own: _,
        id: _,
        name: _,
        note: _,
        allow: _,
        props: _,
        facing: _,
        formation: _,
        size: _,
        conflicts: _,
        unknown: _,
    } = thing;
    for (wire, _) in wires.iter() {
        found.push(Mechanism::Wire(wire));
    }
    if pressed_by.is_some() {
        found.push(Mechanism::Choosy);
    }
    if lock.is_some() {
        found.push(Mechanism::Lock);
    }
    if kind.is_gate() && open.is_some() {
        found.push(Mechanism::StatedStart);
    }
    if one_way.is_some() {
        found.push(Mechanism::OneWay);
    }
    if *secret {
        found.push(Mechanism::Secret);
    }
    if thing.wants_landing() {
        found.push(Mechanism::Landing);
    }
}

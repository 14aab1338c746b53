//! What follows from a sheet's wiring: who works each gate, how it starts, and where it leads.

use super::Plan;
use crate::sheet::{GateAction, Kind, Link, Name, Place, SheetFormat, Thing, ThingKey};

impl Plan {
    pub fn has_format_2(&self) -> bool {
        self.sheet.format >= SheetFormat::Two
    }

    /// The door, pit or teleporter that a link names.
    pub fn gate(&self, link: &Link) -> Option<ThingKey> {
        self.find(link.as_str()).filter(|(_, thing)| thing.kind.is_gate()).map(|(key, _)| key)
    }

    /// The plate that a link names.
    pub fn plate(&self, link: &Link) -> Option<ThingKey> {
        let found = self.find(link.as_str());
        found.filter(|(_, thing)| thing.is_plate()).map(|(key, _)| key)
    }

    /// The doors that a type of key opens.
    pub fn locks_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.locks(key_type)
    }

    pub fn keys_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.keys(key_type)
    }

    /// The types that the sheet's keys have, in no order.
    pub fn key_types(&self) -> impl Iterator<Item = &str> {
        self.links.key_types()
    }

    /// Whether a trigger does anything in this sheet.
    pub fn is_wired(&self, key: ThingKey) -> bool {
        let trigger = self.thing(key);
        let waits_on_it = |gate: &Thing| {
            gate.opened_by
                .iter()
                .chain(&gate.mechanism.held_by)
                .any(|link| self.trigger(link) == Some(key))
        };
        trigger.mechanism.has_actions()
            || trigger.key_type().is_some_and(|key_type| !self.locks_of(&key_type).is_empty())
            || self.links_to(key).any(|gate| waits_on_it(self.thing(gate)))
    }

    /// The triggers that act on a gate, each with what it does.
    pub fn actions_on(&self, gate: ThingKey) -> impl Iterator<Item = (ThingKey, GateAction)> {
        let id = self.own_id(gate).filter(|_| self.thing(gate).kind.is_gate());
        let actions = id.into_iter().flat_map(|id| self.links.actions(id.as_str()));
        actions.filter(|(trigger, _)| self.thing(*trigger).is_trigger())
    }

    /// Whether anything could open a gate that is shut: triggers that it waits for, plates, a key
    /// or an action.
    pub fn has_opener(&self, key: ThingKey) -> bool {
        let gate = self.thing(key);
        let is_wired = || {
            !gate.mechanism.held_by.is_empty()
                || gate.mechanism.lock.is_some()
                || self.actions_on(key).any(|(_, action)| action != GateAction::Shuts)
        };
        !gate.opened_by.is_empty() || (self.has_format_2() && is_wired())
    }

    /// Whether a gate or a cover is open to the party before anything has fired.
    pub fn starts_open(&self, key: ThingKey) -> bool {
        self.thing(key).open.unwrap_or_else(|| !self.has_opener(key))
    }

    /// Where a pit or a teleporter says that it puts the party. The party may be unable to stand
    /// there.
    pub fn landing(&self, gate: &Thing) -> Option<Place> {
        match gate.kind {
            Kind::Pit if gate.drops_straight_down() => {
                Some(gate.at.on(self.sheet.floor_below(gate.floor)?))
            }
            Kind::Pit | Kind::Teleporter => self.far_end(gate),
            _ => None,
        }
    }

    /// The pits that drop straight down from a square or onto it, each with its other end.
    pub fn shafts_at(&self, place: Place) -> impl Iterator<Item = (ThingKey, Place)> {
        let in_line = self
            .links
            .shafts
            .range((place.square, ThingKey::FIRST)..=(place.square, ThingKey::LAST));
        in_line.filter_map(move |&(_, key)| {
            let pit = self.thing(key);
            match (pit.place(), self.landing(pit)?) {
                (top, bottom) if top == place => Some((key, bottom)),
                (top, bottom) if bottom == place => Some((key, top)),
                _ => None,
            }
        })
    }

    /// Whether a thing is a plate that works something, and starts under a weight.
    pub fn starts_weighed_down(&self, key: ThingKey) -> bool {
        let plate = self.thing(key);
        plate.is_plate()
            && self
                .floor(plate.floor)
                .things_at(plate.at)
                .any(|(_, thing)| thing.kind == Kind::Weight)
            && self.is_wired(key)
    }

    /// Whether a play can do more here than fire triggers that open doors for good.
    pub fn has_mechanisms(&self) -> bool {
        let has_one = |thing: &Thing| {
            let mechanism = &thing.mechanism;
            mechanism.links().next().is_some()
                || mechanism.lock.is_some()
                || mechanism.one_way.is_some()
                || mechanism.secret
                || thing.wants_landing()
                || (thing.kind.is_gate() && thing.open.is_some())
        };
        self.has_format_2()
            && self
                .sheet
                .things
                .iter()
                .any(|(key, thing)| has_one(thing) || self.starts_weighed_down(*key))
    }
}

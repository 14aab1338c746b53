//! What each trigger of a sheet works, and which keys fit which locks.

use super::Plan;
use crate::sheet::{Kind, Name, ThingKey, WireEffect, WireEnd};

impl Plan {
    /// The doors that a type of key opens.
    pub fn locks_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.locks(key_type)
    }

    pub fn keys_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.keys(key_type)
    }

    /// The types that the sheet's keys have, in no order.
    pub(crate) fn key_types(&self) -> impl Iterator<Item = &str> {
        self.links.key_types()
    }

    /// Whether the designer has wired a trigger to anything in this sheet. A wire counts even if it
    /// does not work, since it then has a fault of its own.
    pub(crate) fn is_wired(&self, key: ThingKey) -> bool {
        let trigger = self.thing(key);
        if !trigger.wires.is_empty() {
            return true;
        }
        if trigger.key_type().is_some_and(|key_type| !self.locks_of(&key_type).is_empty()) {
            return true;
        }
        for other in self.links_to(key) {
            for (kind, link) in self.thing(other).wires.iter() {
                if kind.written_on() == WireEnd::Gate && self.trigger(link) == Some(key) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a trigger is meant to open, shut or toggle anything, even by a wire that does not
    /// work.
    pub(crate) fn has_actions(&self, key: ThingKey) -> bool {
        let is_action = |effect| matches!(effect, WireEffect::Acts(_));
        self.thing(key).wires.iter().any(|(kind, _)| is_action(kind.effect()))
            || self.circuit.wires_at(key).any(|wire| is_action(wire.effect()))
    }

    /// Whether a trigger has actions, and does them every time and not only the first.
    pub(crate) fn repeats_actions(&self, key: ThingKey) -> bool {
        self.thing(key).acts_again() && self.has_actions(key)
    }

    /// Whether a thing is a plate that works something, and starts under a weight.
    pub(crate) fn starts_weighed_down(&self, key: ThingKey) -> bool {
        let plate = self.thing(key);
        if !plate.is_plate() {
            return false;
        }
        let mut things_on_it = self.floor(plate.floor).things_at(plate.at);
        things_on_it.any(|(_, thing)| thing.kind == Kind::Weight) && self.is_wired(key)
    }
}

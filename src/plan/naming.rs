//! How messages name things: as a designer would, and never by an id that the editor made up.

use super::Plan;
use crate::sheet::{
    Expect, ExpectSort, FloorKey, Id, Kind, Link, Name, Thing, ThingKey, Who, words,
};

impl Plan {
    /// `the door "Closet" at 3,3`, with its floor if the sheet has several.
    pub(crate) fn located(&self, thing: &Thing) -> String {
        match self.sheet.floors.len() {
            1 => format!("{} at {}", thing.called(), thing.at),
            _ => format!(
                "{} at {} on floor {}",
                thing.called(),
                thing.at,
                self.sheet.floor_number(thing.floor)
            ),
        }
    }

    /// The same, with its floor unless that is `floor`.
    pub(crate) fn seen_from(&self, thing: &Thing, floor: FloorKey) -> String {
        format!("{} at {}", thing.called(), self.sheet.describe(thing.place(), floor))
    }

    /// The id in a link if the designer chose it or it means nothing, and otherwise the thing that
    /// it means.
    pub(crate) fn link_name(&self, link: &Link, floor: FloorKey) -> String {
        let made_up = self.find(link.as_str()).filter(|_| Id::is_made_up(link.as_str()));
        made_up.map_or_else(|| link.to_string(), |(_, thing)| self.seen_from(thing, floor))
    }

    /// The triggers that a door or a cover waits for, as a list in words. It includes those that
    /// are gone or in another sheet.
    pub(crate) fn awaited_names(&self, thing: &Thing) -> String {
        words::list(thing.wires.awaited().map(|link| self.link_name(link, thing.floor)))
    }

    /// The things that hold a gate, as a list in words.
    pub(crate) fn holder_names(&self, gate: ThingKey) -> String {
        let floor = self.thing(gate).floor;
        let holders = self.circuit().gate(gate).holders();
        let name = |holder: &Thing| match &holder.id {
            Some(id) if holder.is_plate() => self.link_name(&id.link(), floor),
            _ => self.seen_from(holder, floor),
        };
        words::list(holders.iter().map(|holder| name(self.thing(*holder))))
    }

    /// `iron key`, or just `gem` for a type that no door takes and that is no key to look at: one
    /// that goes in a socket, or is loot.
    pub(crate) fn item_name(&self, key_type: &Name) -> String {
        let takers = self.locks_of(key_type);
        let opens_a_door = takers.iter().any(|taker| self.thing(*taker).lock.is_some());
        let lies_as_a_key =
            self.keys_of(key_type).iter().all(|it| self.thing(*it).kind == Kind::Key);
        if opens_a_door || (takers.is_empty() && lies_as_a_key) {
            format!("{key_type} key")
        } else {
            key_type.to_string()
        }
    }

    /// The two things that an expectation names, if both are there.
    pub(crate) fn ends_of(&self, expect: &Expect) -> Option<[ThingKey; 2]> {
        let [one, other] = expect.ends.each_ref().map(|end| self.find(end.as_str()));
        Some([one?.0, other?.0])
    }

    /// An expectation in words: `ogre cannot get from yard to bed`.
    pub(crate) fn claim(&self, expect: &Expect) -> String {
        let [from, to] = expect.ends.each_ref().map(|link| match self.find(link.as_str()) {
            Some((_, thing)) if thing.is_expectation_marker() => {
                self.sheet.describe(thing.place(), self.sheet.floors[0].handle)
            }
            Some((_, thing)) if Id::is_made_up(link.as_str()) => {
                self.seen_from(thing, self.sheet.floors[0].handle)
            }
            Some(_) => link.to_string(),
            None => Id::what_is_gone(link.as_str()).unwrap_or_else(|| link.to_string()),
        });
        let ExpectSort::Route { who, reaches } = &expect.sort else {
            return format!("{from} comes before {to}");
        };
        match (who, reaches) {
            (Who::Monster(name), true) => format!("{name} can get from {from} to {to}"),
            (Who::Monster(name), false) => format!("{name} cannot get from {from} to {to}"),
            (Who::Class(class), true) => {
                format!("every {} monster can get from {from} to {to}", class.name())
            }
            (Who::Class(class), false) => {
                format!("no {} monster can get from {from} to {to}", class.name())
            }
        }
    }

    /// The end of a message about an id that no thing has, suggesting a near one.
    pub(crate) fn suggest_id(&self, id: &str) -> String {
        // Each id costs an edit distance, and a screen may hold many such messages.
        const MOST_IDS: usize = 2_000;
        if self.ids().len() > MOST_IDS {
            return String::new();
        }
        // Made-up ids of one kind are all near each other, and have nothing to do with each other.
        words::suggestion(
            id,
            self.ids().filter(|other| !(Id::is_made_up(id) && Id::is_made_up(other))),
        )
    }
}

//! The things that are joined into one puzzle: by wires, or by an item that a socket takes.

use std::collections::BTreeSet;

use super::Plan;
use super::circuit::Wire;
use crate::sheet::{Kind, Name, ThingKey, WireKind};

/// A puzzle is found again for each frame, and more than this could not be read anyway.
const MOST_PARTS: usize = 48;
/// Of the wires and items at one part.
const MOST_JOINS: usize = 2 * MOST_PARTS;

pub(crate) struct PuzzleGraph<'a> {
    pub plan: &'a Plan,
    /// In file order.
    pub parts: BTreeSet<ThingKey>,
    /// The wires that have a part at both ends.
    pub wires: BTreeSet<Wire>,
    /// False if it has more parts than these, which are the nearest along the wires.
    pub is_whole: bool,
}

impl Plan {
    /// The puzzle that a thing is part of. `None` if nothing is joined to it.
    pub(crate) fn puzzle(&self, key: ThingKey) -> Option<PuzzleGraph<'_>> {
        let parts = BTreeSet::from([key]);
        let mut puzzle = PuzzleGraph { plan: self, parts, wires: BTreeSet::new(), is_whole: true };
        let mut queue = vec![key];
        let mut visited = 0;
        while let Some(&part) = queue.get(visited) {
            visited += 1;
            for other in self.joined_to(part).take(MOST_JOINS) {
                if puzzle.parts.contains(&other) {
                    continue;
                }
                if puzzle.parts.len() == MOST_PARTS {
                    puzzle.is_whole = false;
                    break;
                }
                puzzle.parts.insert(other);
                queue.push(other);
            }
        }
        for part in &puzzle.parts {
            for wire in self.circuit.wires_at(*part).take(MOST_JOINS) {
                if puzzle.parts.contains(&wire.trigger) && puzzle.parts.contains(&wire.target) {
                    puzzle.wires.insert(wire);
                }
            }
        }
        if puzzle.wires.is_empty() && puzzle.parts.len() == 1 { None } else { Some(puzzle) }
    }

    /// The things at the ends of a thing's wires, the sockets that take its items, and the things
    /// that give what it takes.
    fn joined_to(&self, key: ThingKey) -> impl Iterator<Item = ThingKey> {
        let thing = self.thing(key);
        let wired = self.circuit.wires_at(key).flat_map(|wire| [wire.trigger, wire.target]);
        let sockets = thing.items().flat_map(|item| self.sockets_for(&item));
        let givers = thing.takes.iter().flat_map(|item| self.keys_of(item)).copied();
        wired.filter(move |other| *other != key).chain(sockets).chain(givers)
    }

    fn sockets_for(&self, item: &Name) -> Vec<ThingKey> {
        let takers = self.locks_of(item).iter().copied().take(MOST_JOINS);
        takers.filter(|taker| self.thing(*taker).kind == Kind::Socket).collect()
    }
}

impl PuzzleGraph<'_> {
    /// Each pair of parts that is joined, with the one that acts or gives first.
    pub(crate) fn joins(&self) -> BTreeSet<(ThingKey, ThingKey)> {
        let mut joins = BTreeSet::from_iter(self.wires.iter().map(|it| (it.trigger, it.target)));
        for &part in &self.parts {
            let Some(item) = &self.plan.thing(part).takes else { continue };
            joins.extend(self.givers_of(item).map(|giver| (giver, part)));
        }
        joins
    }

    /// The parts from which the party gets a type of item, but for sockets.
    pub(crate) fn givers_of(&self, item: &Name) -> impl Iterator<Item = ThingKey> {
        self.parts.iter().copied().filter(move |part| {
            let thing = self.plan.thing(*part);
            thing.kind != Kind::Socket && thing.items().any(|given| given == *item)
        })
    }

    /// The parts at the far ends of the wires of one kind that are written on a part, in their
    /// order.
    pub(crate) fn named_by(&self, part: ThingKey, kind: WireKind) -> Vec<ThingKey> {
        let mut named = Vec::new();
        for wire in self.plan.circuit.wires_on(part).iter().take(MOST_JOINS) {
            if wire.kind == kind && self.wires.contains(wire) {
                named.push(kind.owner_and_named(wire.trigger, wire.target).1);
            }
        }
        named
    }

    /// Whether one trigger only opens, shuts or toggles one gate, or a door only waits for one.
    pub(crate) fn is_plain(&self) -> bool {
        let is_plain_wire = |wire: &Wire| {
            let trigger = self.plan.thing(wire.trigger);
            matches!(wire.kind, WireKind::Acts(_) | WireKind::OpenedBy)
                && !self.plan.thing(wire.target).kind.is_logic()
                && !trigger.kind.is_logic()
                && trigger.kind != Kind::Socket
        };
        self.parts.len() == 2 && self.wires.len() == 1 && self.wires.iter().all(is_plain_wire)
    }
}

use std::collections::BTreeSet;
use std::collections::VecDeque;

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message};
use crate::edit::Action;
use crate::plan::door_site;
use crate::sheet::{Severity, Square, Terrain, ThingKey, words};

pub static CHECK: Check = Check {
    code: "door-by-water",
    severity: Severity::Warning,
    doc: "\
A square of a door's span is water, or has water on one of its four sides.

The fix moves the door along the passage to the nearest door site: plain floor between two walls, with open
squares before and behind it and no water beside it.",
    bad: "
        ########
        #.~~...#
        ########
        door 4,1
    ",
    good: "
        ########
        #.~~...#
        ########
        door 5,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct DoorByWater(ThingKey);

/// How many squares the fix looks through. Any further, and it would no longer be the same door.
const SEARCHED: usize = 2_000;

fn water(placed: PlacedThing<'_>) -> impl Iterator<Item = Square> {
    let near = placed
        .door()
        .into_iter()
        .flat_map(|door| door.span.squares())
        .flat_map(|square| std::iter::once(square).chain(square.sides()));
    near.filter(move |square| placed.floor.terrain(*square) == Terrain::Water)
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(water(placed).next().is_some(), DoorByWater(placed.key));
}

impl Violation for DoorByWater {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let (at, wet) = (placed.thing.place(), water(placed).collect::<BTreeSet<_>>());
        let message =
            format!("door at {} touches water at {}: a door needs dry floor round it", at.square, words::list(&wet));
        Message::new("door by water", message).relating(wet.into_iter().map(|square| square.on(at.floor)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let PlacedThing { floor, key, thing, .. } = context.thing(self.0);
        let (mut waiting, mut seen) = (VecDeque::from([thing.at]), BTreeSet::from([thing.at]));
        while let Some(square) = waiting.pop_front().filter(|_| seen.len() < SEARCHED) {
            if floor.doors_over(square).any(|(other, _)| other != key) {
                continue;
            }
            if let Some(across) = door_site(&floor, square) {
                let action =
                    Action::changing(key, thing, |door| (door.at, door.across) = (square, door.across.map(|_| across)));
                return Some(Fix {
                    title: format!("move the door at {} to {square}", thing.at),
                    actions: vec![action],
                });
            }
            waiting.extend(square.sides().into_iter().filter(|side| floor.is_open(*side) && seen.insert(*side)));
        }
        None
    }
}

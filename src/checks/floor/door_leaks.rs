use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Severity, Square, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "door-leaks",
    severity: Severity::Warning,
    doc: "\
A door's `span` leaves part of the hall uncovered, so anyone can walk round its rule and its lock.

There is no fault if other doors cover the rest. The fix removes `span`, so that the door reaches
from wall to wall.",
    bad: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1 span = 2
    ",
    good: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct DoorLeaks(ThingKey);

fn leaks(placed: PlacedThing<'_>) -> impl Iterator<Item = Square> {
    let run = placed
        .door()
        .filter(|_| placed.thing.span.is_some())
        .into_iter()
        .flat_map(|door| door.run().squares());
    run.filter(move |square| placed.floor.doors_over(*square).next().is_none())
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(leaks(placed).next().is_some(), DoorLeaks(placed.key));
}

impl Violation for DoorLeaks {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let at = placed.thing.place();
        let (covered, run) =
            placed.door().map(|door| (door.width(), door.run().size().area())).unwrap_or_default();
        let message = format!(
            "door at {} covers {covered} of {run} squares, and leaves {} open",
            at.square,
            words::list(leaks(placed))
        );
        Message::new(format!("covers {covered} of {run} squares"), message)
            .relating(leaks(placed).map(|square| square.on(at.floor)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let PlacedThing { key, thing, .. } = context.thing(self.0);
        let title = format!(
            "drop `span = {}` from the door at {}, so that it reaches both walls",
            thing.span?, thing.at
        );
        Some(Fix {
            title,
            actions: vec![Action::changing(key, thing, |door| door.span = None)],
            safety: Safety::Unsafe,
        })
    }
}

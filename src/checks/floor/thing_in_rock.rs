use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Severity, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "thing-in-rock",
    severity: Severity::Error,
    doc: "\
A thing is in rock, or beyond the edge of the floor.

Notes, rooms, counters, sequences and timers may lie in rock, but not beyond the edge. The fix moves
the thing to the nearest open square.",
    bad: "
        #######
        #.....#
        #######
        chest 3,2
    ",
    good: "
        #######
        #.....#
        #######
        chest 3,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct ThingInRock(ThingKey);

fn find(PlacedThing { floor, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let kind = thing.too_new_kind().unwrap_or(thing.kind);
    found.add_if(
        if kind.may_lie_in_rock() { !floor.contains(thing.at) } else { !floor.is_open(thing.at) },
        ThingInRock(key),
    );
}

impl Violation for ThingInRock {
    fn message(&self, context: CheckContext) -> Message {
        let PlacedThing { floor, thing, .. } = context.thing(self.0);
        let place = if floor.contains(thing.at) {
            "in rock".to_owned()
        } else {
            format!("off the {} floor", floor.size())
        };
        Message::new(
            format!("{} {place}", thing.kind_name()),
            format!("{} is {place}", thing.kind_and_square()),
        )
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let PlacedThing { floor, key, thing, .. } = context.thing(self.0);
        let square = floor.grid.nearest_open(thing.at)?;
        let title = format!("move the {} to {square}", thing.kind_and_square());
        Some(Fix {
            title,
            actions: vec![Action::changing(key, thing, |thing| thing.at = square)],
            safety: Safety::Unsafe,
        })
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Kind, Severity, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "second-start",
    severity: Severity::Error,
    doc: "The sheet has more than one start. The party comes in on the first one.",
    bad: "
        #######
        #.....#
        #######
        start 1,1
        start 5,1
    ",
    good: "
        #######
        #.....#
        #######
        start 1,1
        exit 5,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct SecondStart(ThingKey);

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    found.add_if(
        thing.kind == Kind::Start && plan.start().is_some_and(|(first, _)| first != key),
        SecondStart(key),
    );
}

impl Violation for SecondStart {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let first = placed.plan.start().map_or(placed.thing.place(), |(_, start)| start.place());
        let message = format!(
            "start at {} is a second one; the party comes in at {}",
            placed.thing.at,
            placed.describe(first)
        );
        Message::new("a second start", message).relating([first])
    }
}

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::{Kind, Severity};

pub static CHECK: Check = Check {
    code: "second-start",
    severity: Severity::Error,
    doc: "\
The sheet has more than one start. The party comes in on the first.",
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
    tell,
    fix: None,
};

fn find(Scene { plan, key, thing, .. }: Scene, found: &mut Found) {
    found.add_if(thing.kind == Kind::Start && plan.start().is_some_and(|(first, _)| first != key));
}

fn tell(case: FaultRef) -> Message {
    let first = case.plan.start().map_or(case.place(), |(_, start)| start.place());
    let message =
        format!("start at {} is a second one; the party comes in at {}", case.place().square, case.describe(first));
    Message::new("a second start", message).relating([first])
}

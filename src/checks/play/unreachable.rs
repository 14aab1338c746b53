use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Severity, ThingKey};
use crate::travel::play::Plays;

pub(crate) static CHECK: Check = Check {
    code: "unreachable",
    severity: Severity::Warning,
    doc: "\
No play fires this trigger, or stands on this exit, stairs or rest spot.

A trigger fires when the party stands on its square. A pack also fires from any of the four
squares beside it, if there is a gap between the two squares. Counters, sequences and timers need not
be reached.",
    bad: "
        #######
        #.....#
        #######
        start 1,1
        glass 3,1
        chest 5,1
    ",
    good: "
        #######
        #.....#
        #######
        start 1,1
        cover 3,1
        chest 5,1
    ",
    finders: &[Finder::Play(find)],
    has_fix: false,
};

struct Unreachable(ThingKey);

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    let has_way_out = super::no_way_out::first_of_lost_exits(plan, plays).is_none();
    for (key, thing) in plan
        .floors()
        .flat_map(|floor| floor.things().filter(move |(_, thing)| floor.is_open(thing.at)))
    {
        let matters = thing.is_fired_by_the_party()
            || thing.kind.entry().must_be_reached
            || (thing.kind == Kind::Exit && has_way_out);
        if matters && !plays.may_reach(plan, thing) {
            found.add_thing(plan, key, Unreachable(key));
        }
    }
}

impl Violation for Unreachable {
    fn lost_squares(&self, plan: &Plan) -> Vec<Place> {
        vec![plan.thing(self.0).place()]
    }
    fn message(&self, context: CheckContext) -> Message {
        Message::new(
            "no play gets here",
            format!("no play reaches the {}", context.thing(self.0).thing.kind_and_square()),
        )
    }
}

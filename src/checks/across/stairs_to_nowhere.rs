use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Severity, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "stairs-to-nowhere",
    severity: Severity::Warning,
    doc: "\
Stairs have no `to`.

Stairs lead one way, to the thing that `to` names, which may be on any floor. Two stairs that name
each other lead both ways.",
    bad: r#"
        #######
        #.....#
        #######
        stairs 1,1
        rest 5,1 id = "landing"
    "#,
    good: r#"
        #######
        #.....#
        #######
        stairs 1,1 to = "landing"
        rest 5,1 id = "landing"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct StairsToNowhere(ThingKey);

fn find(PlacedThing { key, thing, .. }: PlacedThing, found: &mut Findings) {
    found.add_if(thing.kind.leads_elsewhere() && thing.to.is_none(), StairsToNowhere(key));
}

impl Violation for StairsToNowhere {
    fn message(&self, context: CheckContext) -> Message {
        Message::new(
            "lead nowhere",
            format!("stairs at {} lead nowhere: they have no `to`", context.thing(self.0).thing.at),
        )
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Kind, Severity, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "empty-pack",
    severity: Severity::Warning,
    doc: "\
A pack has no members.

Nothing will stand there, and an empty pack is not a trigger, so a door cannot wait on it.",
    bad: "
        #######
        #.....#
        #######
        pack 3,1
    ",
    good: r#"
        #######
        #.....#
        #######
        pack 3,1 members = ["rat"]
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct EmptyPack(ThingKey);

fn find(PlacedThing { key, thing, .. }: PlacedThing, found: &mut Findings) {
    found.add_if(thing.kind == Kind::Pack && thing.members.is_empty(), EmptyPack(key));
}

impl Violation for EmptyPack {
    fn message(&self, context: CheckContext) -> Message {
        Message::new(
            "no members",
            format!("pack at {} has no members", context.thing(self.0).thing.at),
        )
    }
}

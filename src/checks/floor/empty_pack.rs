use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::{Kind, Severity};

pub static CHECK: Check = Check {
    code: "empty-pack",
    severity: Severity::Warning,
    doc: "\
A pack has no members.

Nothing will stand there, and it is no trigger: a door cannot wait on it.",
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
    tell,
    fix: None,
};

fn find(Scene { thing, .. }: Scene, found: &mut Found) {
    found.add_if(thing.kind == Kind::Pack && thing.members.is_empty());
}

fn tell(case: FaultRef) -> Message {
    Message::new("no members", format!("pack at {} has no members", case.place().square))
}

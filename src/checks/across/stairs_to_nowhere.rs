use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::Severity;

pub static CHECK: Check = Check {
    code: "stairs-to-nowhere",
    severity: Severity::Warning,
    doc: "\
Stairs have no `to`.

Stairs lead one way, to the thing that `to` names on any floor. A pair that name each other lead both ways.",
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
    tell,
    fix: None,
};

fn find(Scene { thing, .. }: Scene, found: &mut Found) {
    found.add_if(thing.kind.leads_elsewhere() && thing.to.is_none());
}

fn tell(case: FaultRef) -> Message {
    Message::new("lead nowhere", format!("stairs at {} lead nowhere: they have no `to`", case.place().square))
}

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::{Kind, Severity, Thing, words};

pub static CHECK: Check = Check {
    code: "unknown-trigger",
    severity: Severity::Error,
    doc: "\
A name in `opened_by` is no trigger of this sheet.

The triggers are switches, plates, keys, chests, and packs with members. The checks on play count such a name
as fired.",
    bad: r#"
        #######
        #.....#
        #######
        rest 1,1 id = "lever"
        door 3,1 opened_by = ["lever"]
    "#,
    good: r#"
        #######
        #.....#
        #######
        switch 1,1 id = "lever"
        door 3,1 opened_by = ["lever"]
    "#,
    finders: &[Finder::Thing(find)],
    tell,
    fix: None,
};

fn find(Scene { plan, thing, .. }: Scene, found: &mut Found) {
    let unknown = thing
        .opened_by
        .iter()
        .enumerate()
        .filter(|(_, link)| link.elsewhere().is_none() && plan.trigger(link).is_none());
    for (index, _) in unknown {
        found.add(Detail::Number(index));
    }
}

fn tell(case: FaultRef) -> Message {
    let gate = case.scene().thing;
    let id = gate.opened_by[case.number()].as_str();
    let named = case.plan.find(id).map(|(_, thing)| thing);
    let cause = match named {
        Some(thing) if thing.kind == Kind::Pack => "which is a pack with no members".to_owned(),
        Some(thing) => format!("which is the {} at {} and no trigger", thing.kind.name(), case.describe(thing.place())),
        None => format!("but no thing has that id{}", case.plan.suggest_id(id)),
    };
    let message = format!("{} waits on {}, {cause}", gate.kind_and_square(), words::quoted(id));
    Message::new(format!("no trigger {}", words::quoted(id)), message).relating(named.map(Thing::place))
}

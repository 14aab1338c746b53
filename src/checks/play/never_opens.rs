use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Plan;
use crate::sheet::{Severity, Thing, ThingKey, words};
use crate::travel::play::Plays;

pub static CHECK: Check = Check {
    code: "never-opens",
    severity: Severity::Error,
    doc: "\
No one play fires all the triggers of this locked door or cover.

A trigger may lie behind the door itself, or two may lie down different one-way drops.",
    bad: r#"
        #######
        #.....#
        #######
        start 1,1
        door 3,1 opened_by = ["brass"]
        key 5,1 id = "brass"
    "#,
    good: r#"
        #######
        #.....#
        #######
        start 1,1
        door 3,1 opened_by = ["brass"]
        key 2,1 id = "brass"
    "#,
    finders: &[Finder::Play(find)],
    tell,
    fix: None,
};

fn triggers<'a>(plan: &'a Plan, gate: &'a Thing) -> impl Iterator<Item = ThingKey> {
    gate.opened_by.iter().filter_map(|link| plan.trigger(link))
}

fn find(plan: &Plan, plays: &Plays, found: &mut Found) {
    for gate in &plays.never_opening {
        let is_lost = |key: &ThingKey| {
            !plan.thing(*key).firing_squares().any(|square| plays.may_stand(square.on(plan.thing(*key).floor)))
        };
        found.add_thing(
            plan,
            *gate,
            triggers(plan, plan.thing(*gate)).find(is_lost).map_or(Detail::None, Detail::Thing),
        );
    }
}

fn tell(case: FaultRef) -> Message {
    let (plan, gate) = (case.plan, case.scene().thing);
    let cause = match case.fault.detail {
        Detail::Thing(lost) => {
            format!("no play reaches the {} at {}", plan.thing(lost).title(), case.describe(plan.thing(lost).place()))
        }
        _ => format!("no one play fires all of {}", words::list(&gate.opened_by)),
    };
    let message = format!("{} never opens: {cause}", gate.kind_and_square());
    Message::new("never opens", message).relating(triggers(plan, gate).map(|key| plan.thing(key).place()))
}

use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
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
    has_fix: false,
};

struct NeverOpens {
    gate: ThingKey,
    /// One of its triggers that no play reaches.
    lost: Option<ThingKey>,
}

fn triggers<'a>(plan: &'a Plan, gate: &'a Thing) -> impl Iterator<Item = ThingKey> {
    gate.opened_by.iter().filter_map(|link| plan.trigger(link))
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    for gate in &plays.never_opening {
        let is_lost = |key: &ThingKey| {
            !plan.thing(*key).firing_squares().any(|square| plays.may_stand(square.on(plan.thing(*key).floor)))
        };
        found.add_thing(plan, *gate, NeverOpens { gate: *gate, lost: triggers(plan, plan.thing(*gate)).find(is_lost) });
    }
}

impl Violation for NeverOpens {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.gate);
        let (plan, gate) = (placed.plan, placed.thing);
        let cause = match self.lost {
            Some(lost) => {
                format!(
                    "no play reaches the {} at {}",
                    plan.thing(lost).title(),
                    placed.describe(plan.thing(lost).place())
                )
            }
            _ => format!("no one play fires all of {}", words::list(&gate.opened_by)),
        };
        let message = format!("{} never opens: {cause}", gate.kind_and_square());
        Message::new("never opens", message).relating(triggers(plan, gate).map(|key| plan.thing(key).place()))
    }
}

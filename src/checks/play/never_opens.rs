use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Name, Place, Severity, ThingKey, words};
use crate::travel::play::{Plays, openers};

pub(crate) static CHECK: Check = Check {
    code: "never-opens",
    severity: Severity::Error,
    doc: "\
This door or cover starts shut and has something to open it, but no play opens it.

For example, its trigger or its key may lie behind the door itself. Or it may need two triggers
that lie at the bottom of different one-way drops.",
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

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    for &gate in &plays.never_opening {
        let is_lost = |key: &ThingKey| !plays.may_reach(plan, plan.thing(*key));
        // One key out of reach is no cause while another of its type can be had.
        let lock = plan.circuit().gate(gate).lock();
        let has_key = lock.is_some_and(|lock| !plan.keys_of(lock).iter().all(is_lost));
        found.add_thing(
            plan,
            gate,
            NeverOpens { gate, lost: openers(plan, gate).find(is_lost).filter(|_| !has_key) },
        );
    }
}

impl Violation for NeverOpens {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.gate);
        let plan = placed.plan;
        let gate = placed.thing;
        let wired = plan.circuit().gate(self.gate);
        let cause = match (self.lost, wired.lock()) {
            (Some(lost), _) => {
                format!("no play reaches {}", plan.seen_from(plan.thing(lost), gate.floor))
            }
            (_, Some(lock)) if plan.keys_of(lock).is_empty() => {
                let idle = plan
                    .key_types()
                    .filter(|key_type| plan.locks_of(&Name::new(key_type)).is_empty());
                format!(
                    "the sheet has no key of type {lock}{}",
                    words::suggestion(lock.as_str(), idle)
                )
            }
            (_, Some(lock)) => format!("no play comes to it with a key of type {lock} to spend"),
            _ if wired.waits_for_triggers() => {
                format!("no one play fires all of {}", plan.awaited_names(gate))
            }
            _ if wired.can_be_held() => match wired.holders() {
                [] => "its `held_by` names no plate".to_owned(),
                [_] => format!("no play weighs down {}", plan.holder_names(self.gate)),
                _ => format!("no play weighs down {} at once", plan.holder_names(self.gate)),
            },
            _ if openers(plan, self.gate).all(|key| plan.starts_weighed_down(key)) => {
                "its plate starts under a weight, and acts only when it goes down".to_owned()
            }
            _ => "whatever opens it shuts it again".to_owned(),
        };
        let message = format!("{} never opens: {cause}", gate.kind_and_square());
        Message::new("never opens", message)
            .relating(openers(plan, self.gate).map(|key| plan.thing(key).place()))
    }

    fn lost_squares(&self, plan: &Plan) -> Vec<Place> {
        [self.gate].into_iter().chain(self.lost).map(|key| plan.thing(key).place()).collect()
    }
}

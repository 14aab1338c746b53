use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Kind, Name, Place, Severity, ThingKey, words};
use crate::travel::play::{self, Plays, openers};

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
        // One trigger out of reach is no cause while another would do.
        let has_enough = play::can_move(plan, gate, |trigger| !is_lost(&trigger));
        let lost = openers(plan, gate).find(is_lost).filter(|_| !has_enough);
        found.add_thing(plan, gate, NeverOpens { gate, lost });
    }
}

/// Why a socket, a counter, a sequence or a timer of a gate's is the cause, if it has one.
fn why_logic_fails(plan: &Plan, gate: ThingKey) -> Option<String> {
    let floor = plan.thing(gate).floor;
    let causes: Vec<_> = play::causes(plan, gate).into_iter().map(|it| plan.thing(it)).collect();
    for socket in &causes {
        if let Some(item) = socket.takes.as_ref().filter(|item| plan.keys_of(item).is_empty()) {
            return Some(format!("the sheet has no {item} for {}", plan.seen_from(socket, floor)));
        }
    }
    let first = causes.iter().find(|it| it.kind.is_logic() || it.kind == Kind::Socket)?;
    let named = plan.seen_from(first, floor);
    Some(match first.kind {
        Kind::Counter if play::may_need_weights(plan, gate) => format!(
            "no play leaves {named} at {}; a plate counts only while the party or a weight is on it",
            first.needs?
        ),
        Kind::Counter => format!("no play leaves {named} at {}", first.needs?),
        Kind::Sequence => format!("no play completes {named}"),
        Kind::Timer => format!("no play starts {named}"),
        _ => format!(
            "no play comes to {named} with {} to put in it",
            words::one(first.takes.as_ref()?.as_str())
        ),
    })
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
            _ if wired.holders().len() + wired.awaited().len() < 2
                && let Some(cause) = why_logic_fails(plan, self.gate) =>
            {
                cause
            }
            _ if wired.waits_for_triggers() => {
                format!("no one play fires all of {}", plan.awaited_names(gate))
            }
            _ if wired.can_be_held() => match wired.holders() {
                [] => "its `held_by` names nothing that can hold it".to_owned(),
                holders if !holders.iter().all(|it| plan.thing(*it).is_plate()) => {
                    let when = if holders.len() > 1 { " at once" } else { "" };
                    format!("no play has {} on{when}", plan.holder_names(self.gate))
                }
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

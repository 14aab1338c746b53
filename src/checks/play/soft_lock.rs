use std::sync::Arc;

use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message, Subject};
use crate::plan::Plan;
use crate::sheet::{Severity, words};
use crate::travel::play::Plays;

pub static CHECK: Check = Check {
    code: "soft-lock",
    severity: Severity::Error,
    doc: "\
A play makes a move before which the goal can be reached, and after which it cannot.

The goal is any exit. In a sheet with none it is the start, and this is a warning. There is one fault for each
patch of squares that such moves land on, and the editor can replay the play.

Every soft-lock reported is real. On a sheet too large to try every order of triggers, one that needs the
party to skip two separate triggers can be missed.",
    bad: r#"
        ###########
        #...==....# .11111
        ###########
        key 1,1 id = "brass"
        start 2,1
        door 8,1 opened_by = ["brass"]
        exit 9,1
    "#,
    good: r#"
        ###########
        #...==....# .11111
        ###########
        key 7,1 id = "brass"
        start 2,1
        door 8,1 opened_by = ["brass"]
        exit 9,1
    "#,
    finders: &[Finder::Play(find)],
    tell,
    fix: None,
};

fn find(_: &Plan, plays: &Plays, found: &mut Found) {
    found.severity = plays.traps.iter().any(|trap| !trap.has_exit).then_some(Severity::Warning);
    for trap in &plays.traps {
        found.add_at(Subject::Sheet, trap.leaves[0], Detail::Trap(Arc::new(trap.clone())));
    }
}

fn tell(case: FaultRef) -> Message {
    let Detail::Trap(trap) = &case.fault.detail else { unreachable!("the finder gives the trap") };
    let (plan, play) = (case.plan, &trap.witness);
    let lacking = words::list(trap.lacking.iter().map(|key| format!("the {}", plan.thing(*key).title())));
    let before = if lacking.is_empty() { lacking } else { format!(", leaving {lacking} behind,") };
    let is_drop = play.from.floor == play.to.floor && play.from.square.distance(play.to.square) == 1;
    let verb = if is_drop { "drops" } else { "takes the stairs" };
    let goal = if trap.has_exit { "reach an exit" } else { "get back to the start" };
    let message =
        format!("a party that {verb} from {} to {}{before} can never {goal}", play.from.square, case.describe(play.to));
    Message::new("traps the party", message).relating(trap.leaves[1..].iter().copied())
}

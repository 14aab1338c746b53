use std::sync::Arc;

use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Plan;
use crate::sheet::{Severity, words};
use crate::travel::play::{Plays, Question};

pub static CHECK: Check = Check {
    code: "not-proven",
    severity: Severity::Info,
    doc: "\
The search for plays ran out of budget, and says which question it left open.

The budget is counted in states and never in time, so the answer is the same on every machine. What it did
report is still true. It takes a long chain of one-way choices, each with its own triggers, to get here: give
some of them a way back.",
    // No small map can exhaust the budget.
    bad: "",
    good: "",
    finders: &[Finder::Play(find)],
    tell,
    fix: None,
};

fn find(_: &Plan, plays: &Plays, found: &mut Found) {
    found.details.extend(
        (!plays.unproven.is_empty())
            .then(|| (None, Detail::Unproven(Arc::new((plays.unproven.clone(), plays.budget))))),
    );
}

fn tell(case: FaultRef) -> Message {
    let Detail::Unproven(unproven) = &case.fault.detail else { unreachable!("the finder names the questions") };
    let (questions, budget) = &**unproven;
    let open = questions.iter().map(|question| match question {
        Question::Reach => "that everything else can be reached and every other lock can open",
        Question::Bypass => "that no other locked door can be walked round",
        Question::Traps => "that there is no other soft-lock",
    });
    let message =
        format!("the search stopped at its budget of {budget} states; it has not proven {}", words::list(open));
    Message::new("not proven", message)
}

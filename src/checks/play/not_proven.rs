use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message, OpenQuestion};
use crate::plan::Plan;
use crate::sheet::{Link, Severity, ThingKey, words};
use crate::travel::play::{PlayQuestion, Plays};

pub(crate) static CHECK: Check = Check {
    code: "not-proven",
    severity: Severity::Warning,
    doc: "\
The search for plays ran out of budget, and says which question it left open.

The budget is counted in steps and never in time, so the answer is the same on every machine. The
faults that the search did report are still true. It takes dozens of puzzles that share their
keys, or a long chain of one-way choices, to use up the budget. Give each wing its own type of
key, or split the dungeon into several sheets.

A lock that waits on another sheet has this fault too, if the search of that sheet ran out of
budget.

If you lower this check to `info` or turn it off, `check --strict` passes. The output still says
that the sheet is not proven, and never says that it has no faults.",
    // No small map can exhaust the budget.
    bad: "",
    good: "",
    finders: &[Finder::Play(find), Finder::Thing(find_in_lock)],
    has_fix: false,
};

struct NotProven {
    questions: Vec<PlayQuestion>,
    budget: usize,
}

struct UnprovenLock {
    gate: ThingKey,
    link: Link,
    question: OpenQuestion,
}

fn find(_: &Plan, plays: &Plays, found: &mut Findings) {
    found.add_if(
        !plays.unproven.is_empty(),
        NotProven { questions: plays.unproven.clone(), budget: plays.budget },
    );
}

fn find_in_lock(PlacedThing { siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    for link in thing.wires.awaited() {
        if let Some((sheet, _)) = link.elsewhere()
            && let Some(question @ OpenQuestion::SiblingOutOfBudget(_)) =
                siblings.open_question(sheet)
        {
            found.add(UnprovenLock { gate: key, link: link.clone(), question });
        }
    }
}

impl Violation for UnprovenLock {
    fn message(&self, context: CheckContext) -> Message {
        let gate = context.plan.thing(self.gate).kind_and_square();
        let link = words::quoted(self.link.as_str());
        Message::new(
            "not proven",
            format!("{gate} waits on {link}, which is not proven: {}", self.question),
        )
    }
}

impl Violation for NotProven {
    fn message(&self, _: CheckContext) -> Message {
        let Self { questions, budget } = self;
        let open = questions.iter().map(|question| match question {
            PlayQuestion::WayOut => "that an exit can be reached",
            PlayQuestion::Secret => "that an exit can be reached without a secret door",
            PlayQuestion::Reach => {
                "that everything else can be reached and every other lock can open"
            }
            PlayQuestion::Bypass => "that no other locked door can be walked round",
            PlayQuestion::Traps => "that there is no other soft-lock",
        });
        let message = format!(
            "the search stopped at its budget of {budget} steps; it has not proven {}",
            words::list(open)
        );
        Message::new("not proven", message)
    }
}

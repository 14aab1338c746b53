use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message, OpenQuestion, Subject};
use crate::plan::Plan;
use crate::sheet::{Link, Severity, ThingKey, words};
use crate::travel::play::{OtherTraps, PlayQuestion, Plays, Tangle};

pub(crate) static CHECK: Check = Check {
    code: "not-proven",
    severity: Severity::Warning,
    doc: "\
The search for plays gave up. It says which questions it left open, and what made them hard.

The fault stands where the search had most to keep track of, and marks the keys, locks, weights, timers or
wired things that have a part in that. The faults that the search did report are still true. Its
budget is counted in steps and never in time, so the answer is the same on every machine.

It takes dozens of wires that cross each other to use the budget up, or long timers with many gates
within their reach. Bring levers nearer to their gates, give a wing its own type of key, shorten a
timer, or split the dungeon into several sheets.

A lock that waits on another sheet has this fault too, if the search of that sheet ran out of
budget. So has an expectation of order that could not be settled.

If you lower this check to `info` or turn it off, `check --strict` passes. The output still says
that the sheet is not proven, and never says that it has no faults.",
    // No small map can exhaust the budget.
    bad: "",
    good: "",
    finders: &[Finder::Play(find), Finder::Order(super::out_of_order::find_unproven), Finder::Thing(find_in_lock)],
    has_fix: false,
};

/// How many wired things, and how many types of key, a message names.
const MOST_NAMED: usize = 3;
/// How many squares the fault marks.
const MOST_MARKED: usize = 200;

struct NotProven {
    questions: Vec<PlayQuestion>,
    tangle: Tangle,
}

struct UnprovenLock {
    gate: ThingKey,
    link: Link,
    question: OpenQuestion,
}

/// One soft-lock is enough to say that a sheet has some. But if each that was found is allowed, it
/// matters whether there are others.
pub(crate) fn open_questions(plan: &Plan, plays: &Plays) -> Vec<PlayQuestion> {
    let mut questions = plays.unproven.clone();
    if plays.other_traps == OtherTraps::Unknown
        && !questions.contains(&PlayQuestion::Traps)
        && super::soft_lock::are_all_allowed(plan, plays)
    {
        questions.push(PlayQuestion::Traps);
    }
    questions
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    let questions = open_questions(plan, plays);
    if questions.is_empty() {
        return;
    }
    let fault = NotProven { questions, tangle: plays.tangle.clone() };
    match plays.tangle.things(plan).first() {
        Some(thing) => found.add_at(Subject::Sheet, plan.thing(*thing).place(), fault),
        None => found.add(fault),
    }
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
    fn message(&self, CheckContext { plan, .. }: CheckContext) -> Message {
        let open = self.questions.iter().map(|question| match question {
            PlayQuestion::WayOut => "whether an exit can be reached",
            PlayQuestion::Secret => "whether an exit needs a secret door",
            PlayQuestion::Reach => "what can be reached or opened",
            PlayQuestion::Bypass => "which doors can be walked round",
            PlayQuestion::Traps => "which moves are soft-locks",
        });
        let mut message = format!("the search could not settle {}", words::list(open));
        let causes = causes(plan, &self.tangle);
        if !causes.is_empty() {
            let floors = floors(plan, &self.tangle);
            message += &format!("; it was stopped{floors} by {}", causes.join(", and by "));
            message += if !self.tangle.timers.is_empty() {
                "; give timers fewer moves, or keep other gates out of their reach"
            } else if self.tangle.wired.is_empty() {
                "; use fewer of them, or split the sheet"
            } else {
                "; bring triggers nearer to their gates, or split the sheet"
            };
        }
        let marked = self.tangle.things(plan).into_iter().skip(1).take(MOST_MARKED);
        Message::new("not proven", message).relating(marked.map(|it| plan.thing(it).place()))
    }
}

/// ` on floors 3 to 5 and 9`. It is empty for a sheet of one floor.
fn floors(plan: &Plan, tangle: &Tangle) -> String {
    let sheet = plan.sheet();
    let numbers: Vec<_> = tangle.floors.iter().map(|floor| sheet.floor_number(*floor)).collect();
    if numbers.is_empty() || sheet.floors.len() == 1 {
        return String::new();
    }
    let mut runs = Vec::new();
    for run in numbers.chunk_by(|one, next| one + 1 == *next) {
        match run {
            [first, _, .., last] => runs.push(format!("{first} to {last}")),
            _ => runs.extend(run.iter().map(usize::to_string)),
        }
    }
    let noun = if numbers.len() == 1 { "floor" } else { "floors" };
    format!(" on {noun} {}", words::list(runs))
}

fn causes(plan: &Plan, tangle: &Tangle) -> Vec<String> {
    let mut causes = Vec::new();
    if !tangle.timers.is_empty() {
        let names = tangle.timers.iter().map(|timer| plan.located(plan.thing(*timer)));
        causes.push(format!("all that can be done in the time of {}", first_few(names)));
    }
    if !tangle.wired.is_empty() {
        let names = tangle.wired.iter().map(|thing| plan.located(plan.thing(*thing)));
        causes.push(format!("the wires of {}", first_few(names)));
    }
    if !tangle.key_types.is_empty() {
        let names = tangle.key_types.iter().map(ToString::to_string);
        causes.push(format!("the keys of type {}", first_few(names)));
    }
    if tangle.has_weights {
        causes.push("the weights".to_owned());
    }
    causes
}

fn first_few(mut names: impl ExactSizeIterator<Item = String>) -> String {
    let mut named: Vec<_> = names.by_ref().take(MOST_NAMED).collect();
    if names.len() > 0 {
        named.push(format!("{} more", names.len()));
    }
    words::list(named)
}

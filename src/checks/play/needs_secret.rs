use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Severity, ThingKey, words};
use crate::travel::play::Plays;

pub(crate) static CHECK: Check = Check {
    code: "needs-secret",
    severity: Severity::Warning,
    doc: "\
The party can reach an exit, but only by going through a secret door.

A player who does not search the walls is stuck. If that is the puzzle, give the exit
`allow = [\"needs-secret\"]`.",
    bad: "
        format 2
        #######
        #.....#
        #######
        start 1,1
        door 3,1 secret = true
        exit 5,1
    ",
    good: "
        format 2
        #######
        #.....#
        #######
        start 2,1
        exit 1,1
        door 3,1 secret = true
        chest 5,1
    ",
    finders: &[Finder::Play(find)],
    has_fix: false,
};

struct NeedsSecret {
    exit: ThingKey,
    /// The doors that every play goes through. If there are none, it has a choice of doors.
    needed: Vec<ThingKey>,
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    if let Some(exit) = plays.needs_secret.then(|| super::no_way_out::first_exit(plan)).flatten() {
        found.add_thing(plan, exit, NeedsSecret { exit, needed: plays.needed_secrets.clone() });
    }
}

impl Violation for NeedsSecret {
    fn message(&self, context: CheckContext) -> Message {
        let exit = context.thing(self.exit);
        let mut doors = Vec::new();
        for (key, door) in exit.plan.sheet().things.iter() {
            if door.secret && (self.needed.is_empty() || self.needed.contains(key)) {
                doors.push(door.place());
            }
        }
        let squares = words::list(doors.iter().map(|door| exit.describe(*door)));
        let which = match doors.len() {
            1 => format!("the secret door at {squares}"),
            _ if self.needed.is_empty() => format!("one of the secret doors at {squares}"),
            _ => format!("the secret doors at {squares}"),
        };
        Message::new(
            "needs a secret door",
            format!("every play that reaches an exit goes through {which}"),
        )
        .relating(doors)
    }
}

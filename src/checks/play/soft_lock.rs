use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message, Replay, Subject};
use crate::plan::Plan;
use crate::sheet::{Place, Severity, words};
use crate::travel::play::{Plays, Trap};
use crate::travel::{Body, MoveKind};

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
    has_fix: false,
};

struct SoftLock(Trap);

fn find(_: &Plan, plays: &Plays, found: &mut Findings) {
    found.severity = plays.traps.iter().any(|trap| !trap.has_exit).then_some(Severity::Warning);
    for trap in &plays.traps {
        found.add_at(Subject::Sheet, trap.leaves[0], SoftLock(trap.clone()));
    }
}

impl Violation for SoftLock {
    fn message(&self, context: CheckContext) -> Message {
        let trap = &self.0;
        let (plan, play) = (context.plan, &trap.witness);
        let lacking = words::list(trap.lacking.iter().map(|key| format!("the {}", plan.thing(*key).title())));
        let before = if lacking.is_empty() { lacking } else { format!(", leaving {lacking} behind,") };
        let verb = match play.kind {
            MoveKind::Step(_) => "drops",
            MoveKind::Stairs => "takes the stairs",
        };
        let goal = if trap.has_exit { "reach an exit" } else { "get back to the start" };
        let message = format!(
            "a party that {verb} from {} to {}{before} can never {goal}",
            play.from.square,
            plan.sheet().describe(play.to, play.from.floor)
        );
        Message::new("traps the party", message).relating(trap.leaves[1..].iter().copied())
    }

    fn has_replay(&self) -> bool {
        true
    }

    fn replay(&self, plan: &Plan) -> Option<Replay> {
        Some(Replay { body: Body::party(plan.rules()), path: self.0.witness.path(plan)?, stop: None })
    }

    fn waypoints(&self, plan: &Plan) -> Vec<Place> {
        let (start, play) = (plan.start().map(|(_, start)| start.place()), &self.0.witness);
        let mut points: Vec<_> =
            start.into_iter().chain(play.via.iter().copied()).chain([play.from, play.to]).collect();
        points.dedup();
        points
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Id, Kind, Severity, ThingKey, words};
use crate::travel::play::Plays;
use crate::travel::{Body, Cancel, Cancelled, good_landing, try_landing};

pub(crate) static CHECK: Check = Check {
    code: "bad-landing",
    severity: Severity::Error,
    doc: "\
A teleporter, or a pit with `to` or `drops`, has no landing that the party can stand on.

The check tries the landing with every door and cover open. Until the party can stand there, the
teleporter does nothing and the pit stops the party. This check needs no start.",
    bad: "
        format 2
        #####
        #...#
        #####
        pit 3,1 drops = true
        floor
        #####
        #..##
        #####
    ",
    good: "
        format 2
        #####
        #...#
        #####
        pit 3,1 drops = true
        floor
        #####
        #...#
        #####
    ",
    finders: &[Finder::Search(find)],
    has_fix: false,
};

struct BadLanding(ThingKey);

fn find(plan: &Plan, _: Option<&Plays>, _: &Cancel, found: &mut Findings) -> Result<(), Cancelled> {
    for (key, gate) in plan.sheet().things.iter() {
        if gate.wants_landing() && good_landing(plan, gate).is_none() {
            found.add_thing(plan, *key, BadLanding(*key));
        }
    }
    Ok(())
}

impl Violation for BadLanding {
    fn message(&self, context: CheckContext) -> Message {
        let plan = context.plan;
        let gate = context.thing(self.0);
        let stop = plan.landing(gate.thing).and_then(|landing| try_landing(plan, landing).err());
        let cause = match (stop, &gate.thing.to) {
            (Some(stop), _) => {
                let reason = stop.reason.message(plan, &Body::party(plan.rules()));
                format!(
                    "lands on {}, where the party cannot stand ({reason})",
                    gate.describe(stop.at)
                )
            }
            (None, Some(to)) if let Some(gone) = Id::what_is_gone(to.as_str()) => {
                format!("lands on {gone}")
            }
            (None, Some(to)) => {
                format!("lands on {}, but no thing has that id", words::quoted(to.as_str()))
            }
            (None, None) if gate.thing.kind == Kind::Pit => {
                "drops, but there is no floor below".to_owned()
            }
            (None, None) => "sends the party nowhere: it has no `to`".to_owned(),
        };
        Message::new("no good landing", format!("{} {cause}", gate.thing.kind_and_square()))
            .relating(stop.map(|stop| stop.at))
    }
}

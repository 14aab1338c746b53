use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::Severity;
use crate::travel::Body;

pub(crate) static CHECK: Check = Check {
    code: "no-start",
    severity: Severity::Info,
    doc: "\
There is no start, or the party cannot stand on the first start, so the checks on play are
skipped.

Expectations need no start, and are still checked.",
    bad: "
        #######
        #.....#
        #######
    ",
    good: "
        #######
        #.....#
        #######
        start 1,1
    ",
    finders: &[Finder::Always(find)],
    has_fix: false,
};

struct NoStart;

fn find(plan: &Plan, found: &mut Findings) {
    found.add_if(crate::travel::play::start(plan).is_err(), NoStart);
}

impl Violation for NoStart {
    fn message(&self, context: CheckContext) -> Message {
        let stop = crate::travel::play::start(context.plan).err().flatten();
        let cause = stop.map_or("there is no start".to_owned(), |stop| {
            let reason = stop.reason.message(context.plan, &Body::party(context.plan.rules()));
            format!("the party cannot stand on the start at {} ({reason})", stop.at.square)
        });
        Message::new("no start", format!("{cause}, so the checks on play are skipped"))
            .relating(stop.map(|stop| stop.at))
    }
}

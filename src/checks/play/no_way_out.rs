use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Fix, Message};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Severity, ThingKey};
use crate::travel::play::{self, Plays, ShortTimer};

pub(crate) static CHECK: Check = Check {
    code: "no-way-out",
    severity: Severity::Error,
    doc: "\
The sheet has exits, and no play reaches any of them.

If a timer that is too short is what stops the party, the message says how many moves it needs, and
the fix gives it those.",
    bad: r#"
        format 3
        #########
        #.......#
        #########
        start 1,1
        switch 2,1 starts = ["sand"]
        timer 2,0 id = "sand"; moves = 3
        door 6,1 held_by = ["sand"]
        exit 7,1
    "#,
    good: r#"
        format 3
        #########
        #.......#
        #########
        start 1,1
        switch 2,1 starts = ["sand"]
        timer 2,0 id = "sand"; moves = 4
        door 6,1 held_by = ["sand"]
        exit 7,1
    "#,
    finders: &[Finder::Play(find)],
    has_fix: true,
};

pub(crate) struct NoWayOut {
    pub exit: ThingKey,
    pub short_timer: Option<ShortTimer>,
}

pub(crate) fn first_exit(plan: &Plan) -> Option<ThingKey> {
    let exits = plan.sheet().things.iter().filter(|(_, thing)| thing.kind == Kind::Exit);
    exits.min_by_key(|(_, exit)| plan.sheet().floor_index(exit.floor)).map(|(key, _)| *key)
}

/// The first exit, if the sheet has exits and none can be reached.
pub(crate) fn first_of_lost_exits(plan: &Plan, plays: &Plays) -> Option<ThingKey> {
    first_exit(plan).filter(|_| !play::exits(plan).any(|exit| plays.may_stand(exit)))
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    if let Some(exit) = first_of_lost_exits(plan, plays) {
        found.add_thing(plan, exit, NoWayOut { exit, short_timer: None });
    }
}

impl Violation for NoWayOut {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.exit);
        let start = placed.plan.start().map_or(placed.thing.place(), |(_, start)| start.place());
        let mut message = format!(
            "no play gets from the start at {} to the exit at {}, or to any other",
            placed.describe(start),
            placed.thing.at
        );
        if let Some(short) = self.short_timer {
            message += &format!(": {}", super::short_timer::explain(placed.plan, short));
        }
        Message::new("no play gets here", message).relating([start])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        Some(super::short_timer::fix(context.plan, self.short_timer?))
    }

    fn lost_squares(&self, plan: &Plan) -> Vec<Place> {
        let mut exits: Vec<_> = play::exits(plan).collect();
        exits.sort_by_key(|exit| {
            (
                *exit != plan.thing(self.exit).place(),
                plan.sheet().floor_number(exit.floor),
                exit.square,
            )
        });
        let (open, in_rock): (Vec<_>, _) =
            exits.into_iter().partition(|exit| plan.floor(exit.floor).is_open(exit.square));
        if open.is_empty() { in_rock } else { open }
    }
}

use std::collections::BTreeMap;

use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message, Replay, Subject};
use crate::plan::Plan;
use crate::sheet::{Expect, ExpectKey, ExpectSort, Place, Severity, Who, words};
use crate::travel::play::Plays;
use crate::travel::{BlockRouter, Blocks, Body, Cancel, Cancelled, Gates, Mover, Walk};

pub(crate) static CHECK: Check = Check {
    code: "expectation",
    severity: Severity::Error,
    doc: "\
An `[[expect]]` is false.

One about a route is judged with every door and cover open, and pits and teleporters as they start,
and needs no start. The fault shows the route that should not exist, or the thing that stops a
route that should exist. On a very large sheet, that route is short, but is not always the shortest.

One about order, with `first` and `then`, is judged over every play. The fault shows a play that
meets `then` without having met `first`.

The editor can replay whatever the fault shows.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 rule = "ground"
        start 1,1 id = "yard"
        rest 5,1 id = "bed"
        expect monster = "ogre"; from = "yard"; to = "bed"; reaches = false
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 3,1 rule = "upper"
        start 1,1 id = "yard"
        rest 5,1 id = "bed"
        expect monster = "ogre"; from = "yard"; to = "bed"; reaches = false
    "#,
    finders: &[Finder::Search(find), Finder::Order(super::out_of_order::find)],
    has_fix: false,
};

struct FalseExpectation {
    key: ExpectKey,
    goal: Place,
    replay: Replay,
}

/// A search square by square is slow, so the sheet's area is counted against this for each. Once
/// that is used up, false expectations are shown by a route from block to block.
const SQUARES_SEARCHED: usize = 1_000_000;

/// One body at a time, since what is learnt about a body serves all its expectations. Each that is
/// false is shown by the smallest body that makes it so.
fn find(
    plan: &Plan,
    _: Option<&Plays>,
    cancel: &Cancel,
    found: &mut Findings,
) -> Result<(), Cancelled> {
    if plan.sheet().expects.values().all(|expect| expect.who().is_none()) {
        return Ok(());
    }
    let blocks = Blocks::of(plan, cancel)?;
    let mut failed = BTreeMap::new();
    for body in Body::monsters(plan.rules()).into_iter().chain([Body::party(plan.rules())]) {
        let mover = Mover { plan, body: &body, gates: Gates::OPEN };
        // Blocks know nothing of the air, pits and teleporters that the party goes through.
        let is_carried = body.class.is_none() && plan.may_have_landings();
        let mut router =
            blocks.as_ref().filter(|_| !is_carried).map(|blocks| BlockRouter::new(mover, blocks));
        for (key, expect) in
            plan.sheet().expects.iter().filter(|(_, expect)| is_about(expect, &body))
        {
            cancel.check()?;
            let Some(ends) = plan.ends_of(expect).filter(|_| !failed.contains_key(key)) else {
                continue;
            };
            let [from, to] = ends.map(|end| plan.thing(end));
            let from = from.place();
            let goal = to.into();
            let has_route = match &mut router {
                Some(router) => router.has_route(from, goal),
                None => mover.route(from, goal, cancel)?.is_some(),
            };
            if has_route != expects_a_route(expect) {
                let Walk { path, stop } = match &mut router {
                    Some(router) if (failed.len() + 1) * plan.sheet().area() > SQUARES_SEARCHED => {
                        router.way(from, goal)
                    }
                    _ => mover.way(from, goal, cancel)?.walk,
                };
                failed.insert(
                    *key,
                    (
                        to.place(),
                        Replay {
                            body: body.clone(),
                            path,
                            stop,
                            play: None,
                            skipped: 0,
                            ending: None,
                        },
                    ),
                );
            }
        }
    }
    for (key, (goal, replay)) in failed {
        found.add_at(Subject::Expect(key), goal, FalseExpectation { key, goal, replay });
    }
    Ok(())
}

fn is_about(expect: &Expect, body: &Body) -> bool {
    expect.who().is_some_and(|who| match who {
        Who::Monster(name) => *name == body.name,
        Who::Class(class) => Some(*class) == body.class,
    })
}

fn expects_a_route(expect: &Expect) -> bool {
    matches!(expect.sort, ExpectSort::Route { reaches: true, .. })
}

impl Violation for FalseExpectation {
    fn message(&self, context: CheckContext) -> Message {
        let expect = &context.plan.sheet().expects[&self.key];
        let Replay { body, path, stop, .. } = &self.replay;
        let describe = |place| context.plan.sheet().describe(place, self.goal.floor);
        let (brief, evidence) = match stop {
            _ if !expects_a_route(expect) => {
                let mover = Mover { plan: context.plan, body, gates: Gates::OPEN };
                let mut stairs = Vec::new();
                let mut flights = Vec::new();
                for &[from, to] in path.array_windows() {
                    if mover.must_fly(from, to) {
                        flights.push(format!("from {} to {}", describe(from), describe(to)));
                    } else if from.floor != to.floor && mover.takes_stairs(from, to) {
                        stairs.push(describe(from));
                    }
                }
                let mut evidence =
                    format!("gets there in {}", words::count(path.len() - 1, "move"));
                if !stairs.is_empty() {
                    evidence += &format!(", by the stairs at {}", words::list(stairs));
                }
                if !flights.is_empty() {
                    evidence += &format!(", flying {}", words::list(flights));
                }
                ("gets here", evidence)
            }
            Some(stop) => (
                "cannot get here",
                format!(
                    "is stopped at {}: {}",
                    describe(stop.at),
                    stop.reason.message(context.plan, body)
                ),
            ),
            None => ("cannot get here", "has only rock in the way".to_owned()),
        };
        let related = path.first().copied().into_iter().chain(stop.map(|stop| stop.at));
        Message::new(
            format!("{} {brief}", body.name),
            format!("expected that {}, but {} {evidence}", context.plan.claim(expect), body.name),
        )
        .relating(related)
    }

    /// What stops the body, if it stops the party too.
    fn lost_squares(&self, plan: &Plan) -> Vec<Place> {
        let party = Mover { plan, body: &Body::party(plan.rules()), gates: Gates::OPEN };
        let refused = self.replay.path.last().zip(self.replay.stop);
        Vec::from_iter(
            refused
                .and_then(|(from, stop)| party.move_between(*from, stop.at).err().map(|_| stop.at)),
        )
    }

    fn has_replay(&self) -> bool {
        !self.replay.path.is_empty()
    }

    fn replay(&self, _: &Plan) -> Option<Replay> {
        self.has_replay().then(|| self.replay.clone())
    }

    fn waypoints(&self, _: &Plan) -> Vec<Place> {
        self.replay.path.clone()
    }
}

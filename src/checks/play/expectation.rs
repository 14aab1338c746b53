use std::sync::Arc;

use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Account, Case, Check, Replay, Subject};
use crate::plan::Plan;
use crate::sheet::{Severity, Who, words};
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover, Walk};

pub static CHECK: Check = Check {
    code: "expectation",
    severity: Severity::Error,
    doc: "\
An `[[expect]]` is false, with every door and cover open.

It gives the route that should not exist, or what stops the route that should. The editor can replay either.
It needs no start.",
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
    finders: &[Finder::Search(find)],
    tell,
    fix: None,
};

fn find(plan: &Plan, cancel: &Cancel, found: &mut Found) -> Result<(), Cancelled> {
    for (key, expect) in plan.sheet().expects.iter() {
        let Some(((_, from), (_, to))) = plan.find(expect.from.as_str()).zip(plan.find(expect.to.as_str())) else {
            continue;
        };
        let bodies = match &expect.who {
            Who::Monster(name) => Body::named(plan.rules(), name.as_str()).into_iter().collect(),
            Who::Class(class) => {
                Body::monsters(plan.rules()).into_iter().filter(|body| body.class == Some(*class)).collect::<Vec<_>>()
            }
        };
        for body in bodies {
            let mover = Mover { plan, body: &body, gates: Gates::OPEN };
            let Walk { path, stop } = match (mover.route(from.place(), to.into(), cancel)?, expect.reaches) {
                (Some(route), false) => Walk { path: route.path, stop: None },
                (None, true) => mover.obstacle(from.place(), to.into(), cancel)?,
                _ => continue,
            };
            found.add_at(Subject::Expect(*key), to.place(), Detail::Replay(Arc::new(Replay { body, path, stop })));
            break;
        }
    }
    Ok(())
}

fn tell(case: Case) -> Account {
    let (Detail::Replay(replay), Some((_, expect))) = (&case.fault.detail, case.expect()) else {
        unreachable!("the finder gives the expectation and what was tried")
    };
    let Replay { body, path, stop } = &**replay;
    let (brief, evidence) = match stop {
        _ if !expect.reaches => {
            let flights =
                path.windows(2).filter(|pair| pair[0].floor != pair[1].floor).map(|pair| case.describe(pair[0]));
            let by = Some(words::list(flights))
                .filter(|list| !list.is_empty())
                .map(|list| format!(", by the stairs at {list}"));
            ("gets here", format!("gets there in {}{}", words::count(path.len() - 1, "move"), by.unwrap_or_default()))
        }
        Some(stop) => (
            "cannot get here",
            format!("is stopped at {}: {}", case.describe(stop.at), stop.reason.message(case.plan, body)),
        ),
        None => ("cannot get here", "has only rock in the way".to_owned()),
    };
    let related = path.first().copied().into_iter().chain(stop.map(|stop| stop.at));
    Account::new(
        format!("{} {brief}", body.name),
        format!("expected that {}, but {} {evidence}", expect.claim(), body.name),
    )
    .relating(related)
}

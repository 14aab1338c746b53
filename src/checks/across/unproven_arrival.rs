use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{ArrivalSquare, Check, Message};
use crate::sheet::{Link, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "unproven-arrival",
    severity: Severity::Warning,
    doc: "\
An exit leads to a square that no play of the other sheet reaches, or to a sheet with no start.

The checks play a sheet only from its own start. They say nothing about a party that arrives
somewhere else, which may be unable to leave. If you mean it, add `allow` to the exit.

Only the square is tested. A party that arrives behind a locked door, without the key that every play
from the start has by then, is not reported.",
    bad: r#"
        format 3
        #######
        #...#.#
        #######
        start 1,1
        exit 3,1 to = "example/cell"
        note 5,1 id = "cell"
    "#,
    good: r#"
        format 3
        #######
        #.....#
        #######
        start 1,1
        exit 3,1 to = "example/cell"
        note 5,1 id = "cell"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct UnprovenArrival {
    exit: ThingKey,
    to: Link,
    cause: String,
}

fn find(PlacedThing { siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let Some((sheet, id)) = thing.exit_target() else { return };
    let cause = match siblings.arrival(thing) {
        Some(ArrivalSquare::Unreached) => format!("no play from the start of {sheet} gets there"),
        Some(ArrivalSquare::Unplayed) => format!("{sheet} has no start to play from"),
        Some(ArrivalSquare::Reached | ArrivalSquare::Blocked(_)) | None => return,
    };
    found.add(UnprovenArrival { exit: key, to: Link::in_sheet(sheet, id), cause });
}

impl Violation for UnprovenArrival {
    fn message(&self, context: CheckContext) -> Message {
        let exit = context.plan.thing(self.exit).kind_and_square();
        let to = words::quoted(self.to.as_str());
        let cause = &self.cause;
        let text = format!("{exit} leads to {to}, but {cause}, so the way on is not proven");
        Message::new(format!("no play gets to {to}"), text)
    }
}

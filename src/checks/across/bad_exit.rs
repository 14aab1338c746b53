use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{ArrivalSquare, Check, Message};
use crate::sheet::{Link, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "bad-exit",
    severity: Severity::Error,
    doc: "\
An exit's `to` is not of the form `sheet/id`, or the party cannot stand on the thing that it names.

`crypt/gate` is the thing with the id `gate` in `crypt.sheet.toml`, in the same folder. The check
tries its square with every door and cover open. To move the party within one sheet, use stairs or a
teleporter. A sheet or an id that is not there is `missing-content`.",
    bad: r#"
        format 3
        #######
        #.....#
        #######
        start 1,1 id = "gate"
        exit 5,1 to = "gate"
    "#,
    good: r#"
        format 3
        #######
        #.....#
        #######
        start 1,1 id = "gate"
        exit 5,1 to = "example/gate"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct Malformed {
    exit: ThingKey,
    to: Link,
}

struct Blocked {
    exit: ThingKey,
    to: Link,
    reason: String,
}

fn find(PlacedThing { siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let Some(to) = thing.exit_to() else { return };
    if thing.exit_target().is_none() {
        found.add(Malformed { exit: key, to: to.clone() });
    } else if let Some(ArrivalSquare::Blocked(reason)) = siblings.arrival(thing) {
        found.add(Blocked { exit: key, to: to.clone(), reason: reason.clone() });
    }
}

impl Violation for Malformed {
    fn message(&self, context: CheckContext) -> Message {
        let exit = context.plan.thing(self.exit).kind_and_square();
        let to = words::quoted(self.to.as_str());
        let help = match self.to.elsewhere() {
            Some(_) => "name a sheet in the same folder and an id in it, as in `crypt/gate`",
            None => "within one sheet, use stairs or a teleporter",
        };
        let text = format!("{exit} leads to {to}, which is not of the form `sheet/id`; {help}");
        Message::new("`to` is not `sheet/id`", text)
    }
}

impl Violation for Blocked {
    fn message(&self, context: CheckContext) -> Message {
        let exit = context.plan.thing(self.exit).kind_and_square();
        let to = words::quoted(self.to.as_str());
        let text = format!("{exit} leads to {to}, where the party cannot stand ({})", self.reason);
        Message::new(format!("cannot stand on {to}"), text)
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Id, Kind, Link, Severity, Thing, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "unknown-trigger",
    severity: Severity::Error,
    doc: "\
A name in `opened_by` is not a trigger of this sheet.

The triggers are switches, plates, keys, chests, and packs with members. The checks on play treat
such a name as a trigger that has already fired.",
    bad: r#"
        #######
        #.....#
        #######
        rest 1,1 id = "lever"
        door 3,1 opened_by = ["lever"]
    "#,
    good: r#"
        #######
        #.....#
        #######
        switch 1,1 id = "lever"
        door 3,1 opened_by = ["lever"]
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct UnknownTrigger {
    gate: ThingKey,
    link: Link,
}

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    for link in thing
        .wires
        .awaited()
        .filter(|link| link.elsewhere().is_none() && plan.trigger(link).is_none())
    {
        found.add(UnknownTrigger { gate: key, link: link.clone() });
    }
}

impl Violation for UnknownTrigger {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.gate);
        let gate = placed.thing;
        let id = self.link.as_str();
        if let Some(gone) = Id::what_is_gone(id).filter(|_| placed.plan.find(id).is_none()) {
            return Message::new(
                format!("waits on {gone}"),
                format!("{} still waits on {gone}", gate.kind_and_square()),
            );
        }
        let named = placed.plan.find(id).map(|(_, thing)| thing);
        let cause = match named {
            Some(thing) if thing.kind == Kind::Pack => "which is a pack with no members".to_owned(),
            Some(thing) => {
                format!(
                    "which is the {} at {} and no trigger",
                    thing.kind_name(),
                    placed.describe(thing.place())
                )
            }
            None => format!("but no thing has that id{}", placed.plan.suggest_id(id)),
        };
        let message = format!("{} waits on {}, {cause}", gate.kind_and_square(), words::quoted(id));
        Message::new(format!("no trigger {}", words::quoted(id)), message)
            .relating(named.map(Thing::place))
    }
}

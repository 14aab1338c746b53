use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Link, Severity, Thing, ThingKey, WireEnd, WireKind, words};

pub(crate) static CHECK: Check = Check {
    code: "bad-wire",
    severity: Severity::Error,
    doc: "\
`opens`, `shuts` or `toggles` names a thing that is not a gate, or `held_by` names one that is not
a plate.

A gate is a door, a pit or a teleporter. The wire does nothing in a play, and the fix removes it.",
    bad: r#"
        format 2
        #######
        #.....#
        #######
        switch 1,1 opens = ["gate", "hoard"]
        door 3,1 id = "gate"
        chest 5,1 id = "hoard"
    "#,
    good: r#"
        format 2
        #######
        #.....#
        #######
        switch 1,1 opens = ["gate"]
        door 3,1 id = "gate"
        chest 5,1 id = "hoard"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct BadWire {
    owner: ThingKey,
    kind: WireKind,
    link: Link,
}

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    for (kind, link) in thing.wires.iter() {
        // A link to nothing is left to `broken-link`, and what a door waits for to
        // `unknown-trigger`.
        let Some((_, named)) = plan.find(link.as_str()) else { continue };
        if kind != WireKind::OpenedBy && !kind.can_name(named) {
            found.add(BadWire { owner: key, kind, link: link.clone() });
        }
    }
}

impl Violation for BadWire {
    fn message(&self, context: CheckContext) -> Message {
        let owner = context.thing(self.owner);
        let name = words::quoted(self.link.as_str());
        let named = context.plan.find(self.link.as_str()).map_or(owner.thing, |(_, thing)| thing);
        let verb = self.kind.entry().verb;
        let (role, wanted) = match (self.kind.written_on(), self.kind) {
            (WireEnd::Trigger, _) => ("gate", "door, pit or teleporter"),
            (WireEnd::Target, WireKind::HeldBy) => ("plate", "plate"),
            (WireEnd::Target, _) => ("trigger", "trigger"),
        };
        let kind = named.kind_name();
        let at = owner.describe(named.place());
        let text = format!(
            "{} {verb} {name}, which is the {kind} at {at} and no {wanted}",
            owner.thing.kind_and_square()
        );
        Message::new(format!("{name} is no {role}"), text).relating([named.place()])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let unwire = |thing: &mut Thing| thing.wires.remove(self.kind, &self.link);
        let key = self.kind.name();
        Some(Fix {
            title: format!("take {} out of `{key}`", words::quoted(self.link.as_str())),
            actions: vec![Action::changing(self.owner, context.plan.thing(self.owner), unwire)],
            safety: Safety::Unsafe,
        })
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{GateAction, Link, Severity, Thing, ThingKey, words};

pub static CHECK: Check = Check {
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
    /// `None` for `held_by`.
    action: Option<GateAction>,
    link: Link,
}

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let actions = thing.mechanism.actions().filter(|(_, link)| plan.gate(link).is_none());
    let plates = thing.mechanism.held_by.iter().filter(|link| plan.plate(link).is_none());
    for (action, link) in
        actions.map(|(action, link)| (Some(action), link)).chain(plates.map(|link| (None, link)))
    {
        // A link to nothing is left to `broken-link`.
        found.add_if(
            plan.find(link.as_str()).is_some(),
            BadWire { owner: key, action, link: link.clone() },
        );
    }
}

impl Violation for BadWire {
    fn message(&self, context: CheckContext) -> Message {
        let (owner, name) = (context.thing(self.owner), words::quoted(self.link.as_str()));
        let named = context.plan.find(self.link.as_str()).map_or(owner.thing, |(_, thing)| thing);
        let (verb, wanted) = match self.action {
            Some(action) => (action.name(), "door, pit or teleporter"),
            None => ("is held by", "plate"),
        };
        let (kind, at) = (named.kind_name(), owner.describe(named.place()));
        let text = format!(
            "{} {verb} {name}, which is the {kind} at {at} and no {wanted}",
            owner.thing.kind_and_square()
        );
        Message::new(format!("{name} is no {}", self.action.map_or("plate", |_| "gate")), text)
            .relating([named.place()])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let unwire = |thing: &mut Thing| {
            let list = match self.action {
                Some(action) => thing.mechanism.targets_mut(action),
                None => &mut thing.mechanism.held_by,
            };
            list.retain(|link| *link != self.link);
        };
        let key = self.action.map_or("held_by", GateAction::name);
        Some(Fix {
            title: format!("take {} out of `{key}`", words::quoted(self.link.as_str())),
            actions: vec![Action::changing(self.owner, context.plan.thing(self.owner), unwire)],
            safety: Safety::Unsafe,
        })
    }
}

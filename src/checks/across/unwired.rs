use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Kind, Severity, ThingKey, WireAction, WireKind, words};

pub(crate) static CHECK: Check = Check {
    code: "unwired",
    severity: Severity::Info,
    doc: "\
This switch, plate, key, socket, counter, sequence or timer has no effect on anything, in this sheet
or in another sheet of its folder. Or it is a timer that nothing starts, or a sequence with no
`order`.

It has no actions, nothing waits for it or is held by it, and no lock or socket takes its key. What a
chest or a pack gives may be plain loot, and is no fault. If your game's own code uses it, write `allow = [\"unwired\"]` on it.",
    bad: r#"
        #######
        #.....#
        #######
        switch 1,1 id = "lever"
        door 3,1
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

struct Unwired(ThingKey);

/// A timer or a sequence that nothing works.
struct Unworked(ThingKey);

fn find(PlacedThing { plan, siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let is_unworked = match thing.kind {
        Kind::Timer => {
            let mut wires = plan.circuit().wires_into(key);
            !thing.on
                && !wires
                    .any(|it| it.kind.action() == Some(WireAction::Starts) && it.trigger != key)
        }
        Kind::Sequence => !thing.wires.has(WireKind::Order),
        _ => false,
    };
    if is_unworked {
        found.add(Unworked(key));
    } else if thing.kind.can_be_on() || thing.kind == Kind::Key {
        let is_awaited = plan.own_id(key).is_some_and(|id| siblings.awaited.contains(id.as_str()));
        found.add_if(!plan.is_wired(key) && !is_awaited, Unwired(key));
    }
}

impl Violation for Unwired {
    fn message(&self, context: CheckContext) -> Message {
        let trigger = context.plan.thing(self.0);
        let cause = trigger.key_type().map(|name| {
            format!(": no door or socket takes the type {}", words::quoted(name.as_str()))
        });
        Message::new(
            "works nothing",
            format!("{} works nothing{}", trigger.kind_and_square(), cause.unwrap_or_default()),
        )
    }
}

impl Violation for Unworked {
    fn message(&self, context: CheckContext) -> Message {
        let thing = context.plan.thing(self.0);
        let named = thing.kind_and_square();
        if thing.kind == Kind::Timer {
            Message::new("nothing starts it", format!("{named} never runs: nothing starts it"))
        } else {
            Message::new("has no order", format!("{named} has no `order`, so it is never on"))
        }
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Kind, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "unwired",
    severity: Severity::Info,
    doc: "\
This switch, plate or key has no effect on anything, in this sheet or in another sheet of its
folder.

It has no actions, no gate waits for it or is held by it, and no lock takes its type. If your
game's own code uses it, write `allow = [\"unwired\"]` on it.",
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

fn find(PlacedThing { plan, siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    if matches!(thing.kind, Kind::Switch | Kind::Plate | Kind::Key) {
        let is_awaited = plan.own_id(key).is_some_and(|id| siblings.awaited.contains(id.as_str()));
        found.add_if(!plan.is_wired(key) && !is_awaited, Unwired(key));
    }
}

impl Violation for Unwired {
    fn message(&self, context: CheckContext) -> Message {
        let trigger = context.plan.thing(self.0);
        let cause = trigger
            .key_type()
            .map(|name| format!(": no door has the lock {}", words::quoted(name.as_str())));
        Message::new(
            "works nothing",
            format!("{} works nothing{}", trigger.kind_and_square(), cause.unwrap_or_default()),
        )
    }
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Link, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "deadlock",
    severity: Severity::Error,
    doc: "\
Locks in two or more sheets wait on each other for ever.

This lock waits on a trigger in another sheet. No play of that sheet reaches the trigger until a
lock there opens, and that lock waits on another sheet in turn, so that the locks form a ring.
Both examples show a sheet called `example`, which waits on itself.",
    bad: r#"
        #######
        #.....#
        #######
        start 1,1
        door 3,1 opened_by = ["example/lever"]
        switch 5,1 id = "lever"
    "#,
    good: r#"
        #######
        #.....#
        #######
        start 1,1
        door 3,1 opened_by = ["example/lever"]
        switch 2,1 id = "lever"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct Deadlock {
    gate: ThingKey,
    link: Link,
}

fn find(PlacedThing { plan, siblings, key, thing, .. }: PlacedThing, found: &mut Findings) {
    for link in thing.wires.awaited() {
        if siblings.ring.deadlocks.contains_key(link) && !plan.starts_open(key) {
            found.add(Deadlock { gate: key, link: link.clone() });
        }
    }
}

impl Violation for Deadlock {
    fn message(&self, context: CheckContext) -> Message {
        let gate = context.plan.thing(self.gate);
        let deadlocks = &context.siblings.ring.deadlocks;
        let mut text = format!(
            "{} waits for ever on {}",
            gate.kind_and_square(),
            words::quoted(self.link.as_str())
        );
        let mut seen = vec![&self.link];
        while let Some(behind) =
            seen.last().and_then(|last| deadlocks.get(*last)).filter(|_| seen.len() <= 4)
        {
            if behind.is_empty() {
                text += ", which no play of its sheet fires";
                break;
            }
            let names = words::list(behind.iter().map(|link| words::quoted(link.as_str())));
            text += &format!(", which is out of reach while its sheet waits on {names}");
            match behind.as_slice() {
                [next] if !seen.contains(&next) => seen.push(next),
                _ => break,
            }
        }
        Message::new("waits for ever", text)
    }
}

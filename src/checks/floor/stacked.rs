use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Kind, Severity, Thing, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "stacked",
    severity: Severity::Warning,
    doc: "\
Two things on one square are alike in everything but their ids, so one hides the other.

That happens when a copy is pasted over its original. The fix removes the later one, if nothing
links to it. If you want such a pile, for example two keys, give one of them
`allow = [\"stacked\"]`.",
    bad: r#"
        #######
        #.....#
        #######
        chest 3,1 name = "Coffer"
        chest 3,1 name = "Coffer"
    "#,
    good: r#"
        #######
        #.....#
        #######
        chest 3,1 name = "Coffer"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

/// A thing is compared with only this many of those on its square, so that a heap of thousands
/// stays quick.
const MOST_COMPARED: usize = 16;

struct Stacked(ThingKey);

fn find(PlacedThing { floor, key, thing, .. }: PlacedThing, found: &mut Findings) {
    // These have faults of their own: `doubled-door`, `second-start` and `merge-conflict`.
    if matches!(thing.kind, Kind::Door | Kind::Start) || !thing.conflicts.is_empty() {
        return;
    }
    // Wires tell two of these apart, and where they lie means nothing.
    if thing.kind.is_logic() {
        return;
    }
    let mut earlier =
        floor.things_at(thing.at).take(MOST_COMPARED).take_while(|(other, _)| *other < key);
    found.add_if(earlier.any(|(_, other)| are_alike(thing, other)), Stacked(key));
}

fn are_alike(one: &Thing, other: &Thing) -> bool {
    one.kind == other.kind && Thing { id: other.id.clone(), ..one.clone() } == *other
}

impl Violation for Stacked {
    fn message(&self, context: CheckContext) -> Message {
        let thing = context.plan.thing(self.0);
        Message::new(
            "two alike on one square",
            format!("{} stands on another just like it", thing.kind_and_square()),
        )
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let PlacedThing { plan, siblings, key, thing, .. } = context.thing(self.0);
        if let Some(id) = plan.own_id(key) {
            let link = id.link();
            let is_expected =
                plan.sheet().expects.values().any(|expect| expect.ends.contains(&link));
            if is_expected
                || plan.links_to(key).next().is_some()
                || siblings.awaited.contains(id.as_str())
            {
                return None;
            }
        }
        let title = format!("remove the later {}", thing.kind_and_square());
        Some(Fix { title, actions: vec![Action::Remove(key)], safety: Safety::Unsafe })
    }
}

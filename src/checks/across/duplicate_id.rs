use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Id, Severity, Thing, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "duplicate-id",
    severity: Severity::Error,
    doc: "An earlier thing has the same id. Links to that id lead to the first thing that has it.",
    bad: r#"
        #######
        #.....#
        #######
        chest 2,1 id = "loot"
        chest 4,1 id = "loot"
    "#,
    good: r#"
        #######
        #.....#
        #######
        chest 2,1 id = "loot"
        chest 4,1 id = "hoard"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct DuplicateId(ThingKey);

fn first(PlacedThing { plan, key, thing, .. }: PlacedThing<'_>) -> Option<&Thing> {
    plan.find(thing.id.as_ref()?.as_str())
        .filter(|(first, _)| *first != key)
        .map(|(_, first)| first)
}

fn find(placed: PlacedThing, found: &mut Findings) {
    // The two versions of a thing that a merge has left share its id, and that is one fault.
    let are_versions =
        |first: &Thing| !first.conflicts.is_empty() && !placed.thing.conflicts.is_empty();
    found.add_if(first(placed).is_some_and(|first| !are_versions(first)), DuplicateId(placed.key));
}

impl Violation for DuplicateId {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let thing = placed.thing;
        let first = first(placed).unwrap_or(thing);
        let id = words::quoted(thing.id.as_ref().map_or("", Id::as_str));
        let message = format!(
            "{} has the id {id}, which already means the {} at {}",
            thing.kind_and_square(),
            first.kind_name(),
            placed.describe(first.place())
        );
        Message::new(format!("{id} is taken"), message).relating([first.place()])
    }
}

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::{Id, Severity, Thing, words};

pub static CHECK: Check = Check {
    code: "duplicate-id",
    severity: Severity::Error,
    doc: "\
An id is used by an earlier thing too. Links mean the first.",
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
    tell,
    fix: None,
};

fn first(Scene { plan, key, thing, .. }: Scene<'_>) -> Option<&Thing> {
    plan.find(thing.id.as_ref()?.as_str()).filter(|(first, _)| *first != key).map(|(_, first)| first)
}

fn find(scene: Scene, found: &mut Found) {
    found.add_if(first(scene).is_some());
}

fn tell(case: FaultRef) -> Message {
    let thing = case.scene().thing;
    let first = first(case.scene()).unwrap_or(thing);
    let id = words::quoted(thing.id.as_ref().map_or("", Id::as_str));
    let message = format!(
        "{} has the id {id}, which already means the {} at {}",
        thing.kind_and_square(),
        first.kind.name(),
        case.describe(first.place())
    );
    Message::new(format!("{id} is taken"), message).relating([first.place()])
}

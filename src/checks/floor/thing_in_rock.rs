use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Fix, Message};
use crate::edit::Action;
use crate::sheet::Severity;

pub static CHECK: Check = Check {
    code: "thing-in-rock",
    severity: Severity::Error,
    doc: "\
A thing is off the floor, or in rock.

Notes and rooms may lie in rock, but not off the floor. The fix moves the thing to the nearest open square.",
    bad: "
        #######
        #.....#
        #######
        chest 3,2
    ",
    good: "
        #######
        #.....#
        #######
        chest 3,1
    ",
    finders: &[Finder::Thing(find)],
    tell,
    fix: Some(fix),
};

fn find(Scene { floor, thing, .. }: Scene, found: &mut Found) {
    found.add_if(if thing.kind.is_label() { !floor.contains(thing.at) } else { !floor.is_open(thing.at) });
}

fn tell(case: FaultRef) -> Message {
    let Scene { floor, thing, .. } = case.scene();
    let place = if floor.contains(thing.at) { "in rock".to_owned() } else { format!("off the {} floor", floor.size()) };
    Message::new(format!("{} {place}", thing.kind.name()), format!("{} is {place}", thing.kind_and_square()))
}

fn fix(case: FaultRef) -> Option<Fix> {
    let Scene { floor, key, thing, .. } = case.scene();
    let square = floor.grid.nearest_open(thing.at)?;
    let title = format!("move the {} to {square}", thing.kind_and_square());
    Some(Fix { title, actions: vec![Action::changing(key, thing, |thing| thing.at = square)] })
}

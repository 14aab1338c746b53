use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Fix, Message};
use crate::edit::Action;
use crate::sheet::{Severity, Square, words};

pub static CHECK: Check = Check {
    code: "door-leaks",
    severity: Severity::Warning,
    doc: "\
A door's `span` leaves part of the hall uncovered, so its rule and its lock can be walked round.

Other doors may cover the rest. The fix drops `span`, so that the door reaches from wall to wall.",
    bad: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1 span = 2
    ",
    good: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1
    ",
    finders: &[Finder::Thing(find)],
    tell,
    fix: Some(fix),
};

fn leaks(scene: Scene<'_>) -> impl Iterator<Item = Square> {
    let run = scene.door().filter(|_| scene.thing.span.is_some()).into_iter().flat_map(|door| door.run().squares());
    run.filter(move |square| scene.floor.doors_over(*square).next().is_none())
}

fn find(scene: Scene, found: &mut Found) {
    found.add_if(leaks(scene).next().is_some());
}

fn tell(case: FaultRef) -> Message {
    let (at, scene) = (case.place(), case.scene());
    let (covered, run) = scene.door().map(|door| (door.width(), door.run().size().area())).unwrap_or_default();
    let message = format!(
        "door at {} covers {covered} of {run} squares, and leaves {} open",
        at.square,
        words::list(leaks(scene))
    );
    Message::new(format!("covers {covered} of {run} squares"), message)
        .relating(leaks(scene).map(|square| square.on(at.floor)))
}

fn fix(case: FaultRef) -> Option<Fix> {
    let Scene { key, thing, .. } = case.scene();
    let title = format!("drop `span = {}` from the door at {}, so that it reaches both walls", thing.span?, thing.at);
    Some(Fix { title, actions: vec![Action::changing(key, thing, |door| door.span = None)] })
}

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Door;
use crate::sheet::Severity;

pub static CHECK: Check = Check {
    code: "door-too-wide",
    severity: Severity::Warning,
    doc: "\
A door spans more squares than `widest_door`.

It has usually been put in a room and not in its doorway. Move it, or narrow the hall.",
    bad: "
        ########
        #......#
        #......#
        #......#
        #......#
        #......#
        ########
        door 3,3
    ",
    good: "
        ########
        #..#...#
        #..#...#
        #......#
        #..#...#
        #..#...#
        ########
        door 3,3
    ",
    finders: &[Finder::Thing(find)],
    tell,
    fix: None,
};

fn find(scene: Scene, found: &mut Found) {
    found.add_if(scene.door().is_some_and(|door| door.width() > scene.plan.rules().measures.widest_door as usize));
}

fn tell(case: FaultRef) -> Message {
    let (at, door) = (case.place(), case.scene().door());
    let brief = format!("spans {} squares", door.map_or(0, Door::width));
    let message =
        format!("door at {} {brief}; the widest door is {}", at.square, case.plan.rules().measures.widest_door);
    Message::new(brief, message)
        .relating(door.into_iter().flat_map(|door| [door.span.first, door.span.last]).map(|end| end.on(at.floor)))
}

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::plan::Door;
use crate::sheet::{Severity, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "door-too-wide",
    severity: Severity::Warning,
    doc: "\
A door spans more squares than `widest_door`.

Usually the door has been put inside a room, and not in the doorway. Move the door, or narrow the
hall.",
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
    has_fix: false,
};

struct DoorTooWide(ThingKey);

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(
        placed
            .door()
            .is_some_and(|door| door.width() > placed.plan.rules().measures.widest_door as usize),
        DoorTooWide(placed.key),
    );
}

impl Violation for DoorTooWide {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let at = placed.thing.place();
        let door = placed.door();
        let brief = format!("spans {} squares", door.map_or(0, Door::width));
        let message = format!(
            "door at {} {brief}; the widest door is {}",
            at.square,
            placed.plan.rules().measures.widest_door
        );
        Message::new(brief, message).relating(
            door.into_iter()
                .flat_map(|door| [door.span.first, door.span.last])
                .map(|end| end.on(at.floor)),
        )
    }
}

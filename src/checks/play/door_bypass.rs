use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Place, Severity, ThingKey};
use crate::travel::play::Plays;

pub(crate) static CHECK: Check = Check {
    code: "door-bypass",
    severity: Severity::Info,
    doc: "\
Even if this locked door stays shut, the party can reach both sides of it.

That is right for a shortcut that opens later, and you can give such a door
`allow = [\"door-bypass\"]`. But if the door is meant to bar the way, the party has a way round
it.",
    bad: r#"
        #######
        #.....#
        #.###.#
        #~~~~~#
        #######
        start 1,1
        plate 2,1 id = "plate"
        door 3,1 opened_by = ["plate"]
    "#,
    good: r#"
        #######
        #.....#
        #.###.#
        #~~#~~#
        #######
        start 1,1
        plate 2,1 id = "plate"
        door 3,1 opened_by = ["plate"]
    "#,
    finders: &[Finder::Play(find)],
    has_fix: false,
};

struct DoorBypass {
    door: ThingKey,
    sides: [Place; 2],
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    let mut doors = plays.bypassed.clone();
    doors.sort_unstable();
    for (door, sides) in doors {
        found.add_thing(plan, door, DoorBypass { door, sides });
    }
}

impl Violation for DoorBypass {
    fn message(&self, context: CheckContext) -> Message {
        let [near, far] = self.sides.map(|side| side.square);
        let message = format!(
            "locked door at {} can be walked round: with it shut, plays reach both {near} and {far}",
            context.thing(self.door).thing.at
        );
        Message::new("can be walked round", message).relating(self.sides)
    }
}

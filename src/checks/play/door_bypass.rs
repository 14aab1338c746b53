use std::sync::Arc;

use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Plan;
use crate::sheet::Severity;
use crate::travel::play::Plays;

pub static CHECK: Check = Check {
    code: "door-bypass",
    severity: Severity::Info,
    doc: "\
With this locked door kept shut, plays still reach both sides of it.

That is right for a shortcut that opens later, which can carry `allow = [\"door-bypass\"]`. For a door that is
meant to bar the way, it is a hole.",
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
    tell,
    fix: None,
};

fn find(plan: &Plan, plays: &Plays, found: &mut Found) {
    let mut doors = plays.bypassed.clone();
    doors.sort_unstable();
    for (door, sides) in doors {
        found.add_thing(plan, door, Detail::Places(Arc::new(sides)));
    }
}

fn tell(case: FaultRef) -> Message {
    let Detail::Places(sides) = &case.fault.detail else { unreachable!("the finder names both sides") };
    let [near, far] = sides.map(|side| side.square);
    let message = format!(
        "locked door at {} can be walked round: with it shut, plays reach both {near} and {far}",
        case.place().square
    );
    Message::new("can be walked round", message).relating(**sides)
}

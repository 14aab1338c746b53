//! How the plates, switches, sockets, counters, sequences and timers stand in a play, in words.

use super::play::{Machine, Party, Reading};
use crate::plan::Plan;
use crate::sheet::{Kind, ThingKey, words};

/// How one thing stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Readout {
    pub thing: ThingKey,
    /// Such as `4 moves left`, `1 of 2` or `holds a gem`.
    pub text: String,
}

/// Every socket, counter and sequence, and whatever else is on.
pub(crate) fn readouts(plan: &Plan, machine: &Machine, party: &Party) -> Vec<Readout> {
    let mut found = Vec::new();
    for thing in machine.things_with_readings() {
        if let Some(text) = party.reading(machine, thing).and_then(|it| in_words(plan, thing, it)) {
            found.push(Readout { thing, text });
        }
    }
    found
}

/// `None` for a plate, a switch or a timer that is off.
fn in_words(plan: &Plan, key: ThingKey, Reading { is_on, number }: Reading) -> Option<String> {
    let thing = plan.thing(key);
    Some(match thing.kind {
        Kind::Counter if is_on => format!("{number} of {number}, on"),
        Kind::Counter => format!("{number} of {}", thing.needs?),
        Kind::Sequence if is_on => "complete".to_owned(),
        Kind::Sequence => format!("{number} of {} in order", plan.circuit().order_of(key).len()),
        Kind::Socket if is_on => {
            format!("holds {}", words::one(&plan.item_name(thing.takes.as_ref()?)))
        }
        Kind::Socket => "empty".to_owned(),
        _ if !is_on => return None,
        Kind::Timer => format!("{} left", words::count(number, "move")),
        Kind::Plate => "pressed".to_owned(),
        _ => "pulled over".to_owned(),
    })
}

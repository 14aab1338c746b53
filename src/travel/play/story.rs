//! Puts what happens in a play into words. Each phrase follows "the party".

use super::rules::{Happening, Machine, Party};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Thing, ThingKey, words};
use crate::travel::falls::Carrier;

/// The most gates that one phrase names.
const MOST_GATES: usize = 4;

/// A phrase for each thing that happens in one move. The last one says which gates the move has
/// opened and shut.
pub(crate) fn narrate(
    machine: &Machine,
    plan: &Plan,
    before: &Party,
    after: &Party,
    happenings: &[Happening],
) -> Vec<String> {
    let narrator = Narrator { machine, plan, before };
    let mut phrases: Vec<_> =
        happenings.iter().map(|happening| narrator.phrase(*happening)).collect();
    if phrases.is_empty() && !machine.holds_a_gate(before.at) && !machine.holds_a_gate(after.at) {
        return phrases;
    }
    let unlike = after.gates_unlike(before, machine);
    let moved = [("opens", true), ("shuts", false)].into_iter().filter_map(|(verb, is_open)| {
        let has_moved = |gate: &ThingKey| {
            after.finds_open(machine, *gate) == is_open
                && !happenings.contains(&Happening::Unlocked(*gate))
        };
        let gates: Vec<_> = unlike.iter().copied().filter(has_moved).collect();
        let more = gates.len().checked_sub(MOST_GATES + 1).map(|rest| format!("{} more", rest + 1));
        let named = gates.iter().take(MOST_GATES).map(|gate| plan.thing(*gate));
        let named = named.map(|gate| plan.seen_from(gate, after.at.floor));
        (!gates.is_empty()).then(|| format!("{verb} {}", words::list(named.chain(more))))
    });
    let moved = moved.collect::<Vec<_>>().join(", and ");
    if !moved.is_empty() {
        let (way, plate) =
            if machine.holds_a_gate(after.at) { ("onto", after.at) } else { ("off", before.at) };
        let cause = phrases
            .pop()
            .unwrap_or_else(|| format!("steps {way} the plate at {}", narrator.place(plate)));
        phrases.push(format!("{cause}, which {moved}"));
    }
    phrases
}

struct Narrator<'a> {
    machine: &'a Machine,
    plan: &'a Plan,
    before: &'a Party,
}

impl Narrator<'_> {
    fn phrase(&self, happening: Happening) -> String {
        match happening {
            Happening::Fired(key) => self.firing(self.plan.thing(key)),
            Happening::Unlocked(key) => self.unlocking(self.plan.thing(key)),
            Happening::Carried(Carrier { gate, from, landing }) => {
                let how = match gate.map(|key| self.plan.thing(key)) {
                    Some(pit) if pit.kind == Kind::Pit => {
                        format!("falls through {}", self.thing(pit))
                    }
                    Some(teleporter) => format!("is sent by {}", self.thing(teleporter)),
                    None => format!("falls through the air at {}", self.place(from)),
                };
                format!("{how} to {}", self.place(landing))
            }
            Happening::TookWeight(place) => format!("takes the weight from {}", self.place(place)),
            Happening::PutWeight(place) => {
                format!("puts a weight on the plate at {}", self.place(place))
            }
        }
    }

    fn firing(&self, trigger: &Thing) -> String {
        let verb = match (trigger.kind, trigger.key_type()) {
            (_, Some(key_type)) => {
                return format!("picks up the {key_type} key at {}", self.place(trigger.place()));
            }
            (Kind::Key, _) => "picks up",
            (Kind::Switch, _) => "pulls",
            (Kind::Plate, _) => "steps on",
            (Kind::Chest, _) => "opens",
            (Kind::Pack, _) => "fights",
            _ => "fires",
        };
        format!("{verb} {}", self.thing(trigger))
    }

    fn unlocking(&self, door: &Thing) -> String {
        let (named, Some(lock)) = (self.thing(door), &door.lock) else {
            return String::new();
        };
        let carried = self.before.keys(self.machine, lock);
        match carried.spare {
            _ if carried.has_kept => format!("unlocks {named} with the {lock} key"),
            _ if self.plan.keys_of(lock).len() == 1 => {
                format!("spends the only {lock} key on {named}")
            }
            1 => format!("spends its one {lock} key on {named}"),
            held => format!("spends one of its {held} {lock} keys on {named}"),
        }
    }

    fn thing(&self, thing: &Thing) -> String {
        self.plan.located(thing)
    }

    /// A play goes from floor to floor, so where there are several it always says which.
    fn place(&self, place: Place) -> String {
        let sheet = self.plan.sheet();
        match sheet.floors.len() {
            1 => place.square.to_string(),
            _ => format!("{} on floor {}", place.square, sheet.floor_number(place.floor)),
        }
    }
}

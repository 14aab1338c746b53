//! Puts what happens in a play into words. Each phrase follows "the party".

use super::Fights;
use super::rules::{Happening, Machine, Party};
use crate::plan::Plan;
use crate::sheet::{Kind, Name, Place, Presser, Thing, ThingKey, words};
use crate::travel::falls::Carrier;

/// The most gates that one phrase names.
const MOST_GATES: usize = 4;
/// A timer that never stops is told of only while the party is this near to a gate that it moves.
const EARSHOT: i32 = 3;

/// A phrase for each thing that happens in one move. The last deed says what all that has done to
/// counters, sequences, timers and gates.
pub(crate) fn narrate(
    machine: &Machine,
    plan: &Plan,
    before: &Party,
    after: &Party,
    happenings: &[Happening],
) -> Vec<String> {
    tell(Narrator { machine, plan, before, after, happenings, fights: None })
}

pub(super) fn tell(narrator: Narrator) -> Vec<String> {
    let Narrator { machine, before, after, happenings, .. } = narrator;
    let mut phrases = Vec::new();
    // Being carried moves nothing, unless it is onto a plate or off one.
    let mut last_deed = None;
    for &happening in happenings {
        if let Some(phrase) = narrator.phrase(happening) {
            if !matches!(happening, Happening::Carried(_)) {
                last_deed = Some(phrases.len());
            }
            phrases.push(phrase);
        }
    }
    if phrases.is_empty() && !machine.holds_a_gate(before.at) && !machine.holds_a_gate(after.at) {
        return phrases;
    }
    let mut effects: Vec<_> =
        machine.things_with_registers().filter_map(|it| narrator.change_to(it)).collect();
    effects.extend(narrator.gates_moved());
    if !effects.is_empty() {
        let (way, plate) =
            if machine.holds_a_gate(after.at) { ("onto", after.at) } else { ("off", before.at) };
        if phrases.is_empty() {
            phrases.push(format!("steps {way} the plate at {}", narrator.place(plate)));
        }
        let index = last_deed.unwrap_or(phrases.len() - 1);
        let cause = &mut phrases[index];
        let has_a_list = effects.iter().any(|effect| effect.contains(" and "));
        let effects = if has_a_list { effects.join(", and ") } else { words::list(effects) };
        let joint = if cause.contains(", which ") { " and" } else { ", which" };
        *cause += &format!("{joint} {effects}");
    }
    phrases
}

/// What the party does to fire a thing, where a plain verb says it.
pub(crate) fn deed_of(trigger: &Thing) -> Option<&'static str> {
    match trigger.kind {
        Kind::Key => Some("picks up"),
        Kind::Switch => Some("pulls"),
        Kind::Plate if trigger.is_pressed_by(Presser::Party) => Some("steps on"),
        Kind::Chest => Some("opens"),
        Kind::Pack => Some("fights"),
        _ => None,
    }
}

pub(super) struct Narrator<'a> {
    pub machine: &'a Machine,
    pub plan: &'a Plan,
    pub before: &'a Party,
    pub after: &'a Party,
    pub happenings: &'a [Happening],
    /// With these, it says of each fight whether it is forced.
    pub fights: Option<&'a Fights>,
}

impl Narrator<'_> {
    /// `None` for what another phrase tells, or is not worth telling.
    fn phrase(&self, happening: Happening) -> Option<String> {
        Some(match happening {
            Happening::Fired(key) => self.firing(key)?,
            Happening::WentOff(key) => self.going_off(self.plan.thing(key))?,
            Happening::Stuck(key) => {
                let thing = self.plan.thing(key);
                match &thing.takes {
                    Some(item) => format!(
                        "cannot get the {} out of {}",
                        self.plan.item_name(item),
                        self.thing(thing)
                    ),
                    None => format!("cannot pull back {}", self.thing(thing)),
                }
            }
            Happening::Unlocked(key) => self.unlocking(self.plan.thing(key))?,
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
        })
    }

    fn firing(&self, key: ThingKey) -> Option<String> {
        let trigger = self.plan.thing(key);
        let mut named = self.thing(trigger);
        if let Some(necessity) = self.fights.and_then(|fights| fights.necessity(key)) {
            named += &format!(" ({})", necessity.name());
        }
        if let Some(key_type) = trigger.key_type() {
            return Some(format!(
                "picks up the {} at {}",
                self.plan.item_name(&key_type),
                self.place(trigger.place())
            ));
        }
        let verb = match trigger.kind {
            Kind::Counter | Kind::Sequence => return None,
            Kind::Plate if trigger.pressed_by == Some(Presser::Weight) => return None,
            Kind::Timer if self.ticks_unheard(key) => return None,
            Kind::Timer => return Some(format!("lets {named} run out")),
            Kind::Socket => return self.filling(trigger),
            _ => deed_of(trigger).unwrap_or("fires"),
        };
        if trigger.gives.is_empty() {
            return Some(format!("{verb} {named}"));
        }
        let gifts = trigger.gives.iter().map(|gift| words::one(&self.plan.item_name(gift)));
        Some(format!("{verb} {named} and gets {}", words::list(gifts)))
    }

    fn going_off(&self, trigger: &Thing) -> Option<String> {
        let named = self.thing(trigger);
        match trigger.kind {
            Kind::Switch => Some(format!("pulls back {named}")),
            Kind::Socket => Some(format!(
                "takes the {} from {named}",
                self.plan.item_name(trigger.takes.as_ref()?)
            )),
            Kind::Plate if trigger.is_pressed_by(Presser::Party) => {
                Some(format!("steps off {named}"))
            }
            _ => None,
        }
    }

    fn filling(&self, socket: &Thing) -> Option<String> {
        let item = self.one_of(socket.takes.as_ref()?);
        let named = self.thing(socket);
        Some(if socket.once {
            format!("leaves {item} in {named}, which keeps it")
        } else {
            format!("puts {item} in {named}")
        })
    }

    fn unlocking(&self, door: &Thing) -> Option<String> {
        let named = self.thing(door);
        let lock = door.lock.as_ref()?;
        if self.before.keys(self.machine, lock).has_kept {
            return Some(format!("unlocks {named} with the {lock} key"));
        }
        Some(format!("spends {} on {named}", self.one_of(lock)))
    }

    /// The key that the party parts with: `the only iron key`, or `one of its 2 gems`.
    fn one_of(&self, key_type: &Name) -> String {
        let item = self.plan.item_name(key_type);
        match self.before.keys(self.machine, key_type).spare {
            _ if self.plan.key_count(key_type) == 1 => format!("the only {item}"),
            1 => format!("its one {item}"),
            held => format!("one of its {}", words::count(held, &item)),
        }
    }

    /// What the move has done to a counter, a sequence or a timer, beyond counting it down.
    fn change_to(&self, key: ThingKey) -> Option<String> {
        let thing = self.plan.thing(key);
        let before = self.before.reading(self.machine, key)?.number;
        let after = self.after.reading(self.machine, key)?.number;
        let has_fired = self.happenings.contains(&Happening::Fired(key));
        let is_its_turn = |turn: &ThingKey| self.happenings.contains(&Happening::Fired(*turn));
        let order = self.plan.circuit().order_of(key);
        let is_moved = before < order.len() && order.iter().any(is_its_turn);
        if before == after && !has_fired && !is_moved {
            return None;
        }
        let named = self.thing(thing);
        match thing.kind {
            Kind::Counter if has_fired => Some(format!("brings {named} to {}", thing.needs?)),
            Kind::Counter => Some(format!("brings {named} to {after}")),
            Kind::Sequence if has_fired => Some(format!("completes {named}")),
            Kind::Sequence if after > before => Some(format!("is right for {named}")),
            Kind::Sequence if is_moved => Some(format!("is out of turn for {named}")),
            Kind::Sequence => Some(format!("resets {named}")),
            Kind::Timer if has_fired || self.ticks_unheard(key) => None,
            Kind::Timer if after > before => Some(format!("starts {named}")),
            Kind::Timer if after == 0 => Some(format!("stops {named}")),
            _ => None,
        }
    }

    /// `opens the door at 3,3`, and the same for those that it shuts.
    fn gates_moved(&self) -> Vec<String> {
        let mut moved = self.after.gates_unlike(self.before, self.machine);
        moved.retain(|gate| !self.happenings.contains(&Happening::Unlocked(*gate)));
        moved.retain(|gate| !self.machine.is_restless(*gate) || self.is_in_earshot(*gate));
        let mut clauses = Vec::new();
        for (verb, is_open) in [("opens", true), ("shuts", false)] {
            let gates =
                moved.iter().filter(|it| self.after.finds_open(self.machine, **it) == is_open);
            let mut names: Vec<_> = gates
                .map(|gate| self.plan.seen_from(self.plan.thing(*gate), self.after.at.floor))
                .collect();
            if names.len() > MOST_GATES {
                let more = names.drain(MOST_GATES..).count();
                names.push(format!("{more} more"));
            }
            if !names.is_empty() {
                clauses.push(format!("{verb} {}", words::list(names)));
            }
        }
        clauses
    }

    /// Whether a timer may never stop, and moves no gate that is near.
    fn ticks_unheard(&self, timer: ThingKey) -> bool {
        self.machine.is_restless(timer)
            && !self.plan.gates_moved_by(timer).into_iter().any(|gate| self.is_in_earshot(gate))
    }

    fn is_in_earshot(&self, gate: ThingKey) -> bool {
        let gate = self.plan.thing(gate);
        let is_near = |party: &Party| {
            party.at.floor == gate.floor && party.at.square.distance(gate.at) <= EARSHOT
        };
        is_near(self.before) || is_near(self.after)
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

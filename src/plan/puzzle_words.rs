//! Says a [`PuzzleGraph`] in one sentence: what the party works, then the counters, sequences and
//! timers, and then the gates.

use std::collections::BTreeSet;

use super::{Plan, PuzzleGraph};
use crate::sheet::{FloorKey, Id, Kind, Presser, Thing, ThingKey, WireAction, WireKind, words};

/// The words for a trigger's states. Each follows the trigger's name.
pub(crate) struct StateWords {
    /// As in "when it *is filled*".
    pub acts: String,
    /// As in "while it *holds a gem*".
    pub is_on: String,
    /// As in "when it *is emptied*".
    pub goes_off: String,
}

impl Plan {
    pub(crate) fn state_words(&self, trigger: &Thing) -> StateWords {
        let said = |acts: &str, is_on: &str, goes_off: &str| StateWords {
            acts: acts.to_owned(),
            is_on: is_on.to_owned(),
            goes_off: goes_off.to_owned(),
        };
        match trigger.kind {
            Kind::Plate => match trigger.pressed_by {
                None => said("is pressed", "is pressed", "rises"),
                Some(Presser::Party) => said("is stepped on", "is under the party", "rises"),
                Some(Presser::Weight) => said("gets a weight", "is under a weight", "rises"),
            },
            Kind::Switch => said("is pulled", "is pulled over", "is pulled back"),
            Kind::Socket if let Some(item) = &trigger.takes => {
                let item = words::one(&self.item_name(item));
                said(&format!("gets {item}"), &format!("holds {item}"), "is emptied")
            }
            Kind::Socket => said("is filled", "is full", "is emptied"),
            Kind::Counter if let Some(needs) = trigger.needs => said(
                &format!("reaches {needs}"),
                &format!("is at {needs}"),
                &format!("leaves {needs}"),
            ),
            Kind::Sequence => said("is complete", "is complete", "is reset"),
            Kind::Timer if let Some(moves) = trigger.moves => {
                let moves = words::count(moves.into(), "move");
                said(&format!("has run {moves}"), &format!("runs its {moves}"), "stops")
            }
            Kind::Timer => said("runs out", "runs", "stops"),
            Kind::Key => said("is picked up", "is on", "goes off"),
            Kind::Chest => said("is opened", "is on", "goes off"),
            Kind::Pack => said("is beaten", "is on", "goes off"),
            _ => said("acts", "is on", "goes off"),
        }
    }
}

impl PuzzleGraph<'_> {
    /// A square has its floor named unless that is `floor`.
    pub(crate) fn sentence(&self, floor: FloorKey) -> String {
        let mut sentence = self.clauses(floor).join("; ");
        if let Some(first) = sentence.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        sentence + "."
    }

    pub(crate) fn clauses(&self, floor: FloorKey) -> Vec<String> {
        let mut teller = Teller { puzzle: self, plan: self.plan, floor, clauses: Vec::new() };
        teller.tell_items();
        teller.tell_bodily_triggers();
        teller.tell_single_uses();
        for kind in [Kind::Socket, Kind::Counter, Kind::Sequence, Kind::Timer] {
            for part in teller.parts_where(|thing| thing.kind == kind) {
                teller.tell_start(part);
                teller.tell_state_changes(part);
            }
        }
        for gate in teller.parts_where(|thing| !thing.is_trigger()) {
            teller.tell_conditions(gate);
        }
        if !self.is_whole {
            teller.clauses.push("and more is wired to these".to_owned());
        }
        teller.clauses
    }
}

struct Teller<'a> {
    puzzle: &'a PuzzleGraph<'a>,
    plan: &'a Plan,
    floor: FloorKey,
    clauses: Vec<String>,
}

impl Teller<'_> {
    fn parts_where(&self, is_wanted: impl Fn(&Thing) -> bool) -> Vec<ThingKey> {
        self.puzzle.parts.iter().copied().filter(|key| is_wanted(self.plan.thing(*key))).collect()
    }

    /// Where the items for the sockets are.
    fn tell_items(&mut self) {
        let parts = self.puzzle.parts.iter().map(|part| self.plan.thing(*part));
        for item in BTreeSet::from_iter(parts.filter_map(|part| part.takes.as_ref())) {
            let name = self.plan.item_name(item);
            let givers: Vec<_> = self.puzzle.givers_of(item).collect();
            if let [key] = givers[..]
                && self.plan.thing(key).kind == Kind::Key
            {
                self.clauses.push(format!("{} lies {}", words::one(&name), self.position(key)));
            } else if !givers.is_empty() {
                let each = if givers.len() > 1 { "each of " } else { "" };
                let givers = self.names(&givers);
                self.clauses.push(format!("{} comes from {each}{givers}", words::one(&name)));
            }
        }
    }

    /// The switches, plates, keys, chests and packs. Those that do the same share a clause.
    fn tell_bodily_triggers(&mut self) {
        let is_bodily = |thing: &Thing| {
            thing.is_trigger() && !thing.kind.is_logic() && thing.kind != Kind::Socket
        };
        let mut groups: Vec<(String, Vec<ThingKey>)> = Vec::new();
        for part in self.parts_where(is_bodily) {
            self.tell_start(part);
            let Some(deeds) = self.deeds_of(part) else { continue };
            match groups.iter_mut().find(|(other, _)| *other == deeds) {
                Some((_, alike)) => alike.push(part),
                None => groups.push((deeds, vec![part])),
            }
        }
        for (deeds, triggers) in groups {
            let each = if triggers.len() > 1 { "each of " } else { "" };
            self.clauses.push(format!("{each}{} {deeds}", self.names(&triggers)));
        }
    }

    /// The switches and plates with `once` that have no action of their own to say it of.
    fn tell_single_uses(&mut self) {
        let has_actions =
            |thing: &Thing| WireAction::ALL.iter().any(|it| thing.wires.has(it.wire()));
        let triggers = self
            .parts_where(|thing| thing.once && thing.kind != Kind::Socket && !has_actions(thing));
        if !triggers.is_empty() {
            let each = if triggers.len() > 1 { "each of " } else { "" };
            self.clauses.push(format!("{each}{} acts only once", self.names(&triggers)));
        }
    }

    /// `opens the door, and shuts it when it is pulled back`.
    fn deeds_of(&self, part: ThingKey) -> Option<String> {
        let trigger = self.plan.thing(part);
        let mut last_named = Vec::new();
        let mut deeds = Vec::new();
        if let Some(actions) = self.actions(part, WireKind::Acts, &mut last_named) {
            deeds.push(if trigger.once { format!("{actions} once") } else { actions });
        }
        if let Some(actions) = self.actions(part, WireKind::Releases, &mut last_named) {
            deeds.push(format!("{actions} when it {}", self.plan.state_words(trigger).goes_off));
        }
        if deeds.is_empty() { None } else { Some(deeds.join(", and ")) }
    }

    fn tell_start(&mut self, part: ThingKey) {
        let thing = self.plan.thing(part);
        let how = match thing.kind {
            Kind::Counter if thing.first_count() > 0 => format!("at {}", thing.first_count()),
            Kind::Switch if thing.on => "pulled over".to_owned(),
            Kind::Socket if thing.on => "full".to_owned(),
            Kind::Timer if thing.on => "running".to_owned(),
            _ => return,
        };
        self.clauses.push(format!("{} is {how} at first", self.name(part)));
    }

    /// What a socket, a counter, a sequence or a timer does on going on and on going off.
    fn tell_state_changes(&mut self, part: ThingKey) {
        let name = self.name(part);
        let states = self.plan.state_words(self.plan.thing(part));
        let order = self.puzzle.named_by(part, WireKind::Order);
        let mut halves = Vec::new();
        match self.actions(part, WireKind::Acts, &mut Vec::new()) {
            Some(actions) if order.is_empty() => {
                halves.push(format!("when {name} {}, it {actions}", states.acts));
            }
            Some(actions) => {
                let order = self.names(&order);
                halves.push(format!("after {order}, in that order, {name} {actions}"));
            }
            None if order.is_empty() => {}
            None => halves.push(format!("{name} wants {}, in that order", self.names(&order))),
        }
        if let Some(actions) = self.actions(part, WireKind::Releases, &mut Vec::new()) {
            let subject = if halves.is_empty() { name.as_str() } else { "it" };
            halves.push(format!("when {subject} {}, it {actions}", states.goes_off));
        }
        if self.plan.thing(part).once {
            let subject = if halves.is_empty() { name.as_str() } else { "it" };
            halves.push(format!("{subject} never gives its item back"));
        }
        if !halves.is_empty() {
            self.clauses.push(halves.join(", and "));
        }
    }

    /// A part's actions of one sort. Targets that are the `last_named` are called `it` or `them`.
    fn actions(
        &self,
        part: ThingKey,
        sort: fn(WireAction) -> WireKind,
        last_named: &mut Vec<ThingKey>,
    ) -> Option<String> {
        let mut phrases = Vec::new();
        for action in WireAction::ALL {
            let targets = self.puzzle.named_by(part, sort(action));
            let names = match targets.len() {
                0 => continue,
                1 if targets == *last_named => "it".to_owned(),
                _ if targets == *last_named => "them".to_owned(),
                _ if targets == [part] => "itself".to_owned(),
                _ => self.names(&targets),
            };
            phrases.push(format!("{} {names}", action.verb()));
            *last_named = targets;
        }
        if phrases.is_empty() { None } else { Some(words::list_in_full(&phrases)) }
    }

    /// What holds a gate, what it waits for, and its lock.
    fn tell_conditions(&mut self, gate: ThingKey) {
        let name = self.name(gate);
        let holders = self.puzzle.named_by(gate, WireKind::HeldBy);
        if !holders.is_empty() {
            let state = if self.plan.starts_open(gate) { "shut" } else { "open" };
            self.clauses.push(format!("{name} is {state} while {}", self.all_on(&holders)));
        }
        let awaited = self.puzzle.named_by(gate, WireKind::OpenedBy);
        if let [only] = awaited[..] {
            let acts = self.plan.state_words(self.plan.thing(only)).acts;
            self.clauses.push(format!("{name} opens once {} {acts}", self.name(only)));
        } else if !awaited.is_empty() {
            self.clauses.push(format!("{name} opens once {} have all acted", self.names(&awaited)));
        }
        if let Some(lock) = &self.plan.thing(gate).lock {
            self.clauses.push(format!("{} key unlocks {name}", words::one(lock.as_str())));
        }
    }

    /// `the plate at 2,1 is pressed and the timer runs its 6 moves`.
    fn all_on(&self, holders: &[ThingKey]) -> String {
        let states: Vec<_> =
            holders.iter().map(|key| self.plan.state_words(self.plan.thing(*key)).is_on).collect();
        if holders.len() > 1 && states.iter().all(|state| *state == states[0]) {
            return format!("each of {} {}", self.names(holders), states[0]);
        }
        let each = holders.iter().zip(states);
        words::list(each.map(|(holder, state)| format!("{} {state}", self.name(*holder))))
    }

    /// ``the switch `sun` `` or `the switch at 2,1`. The puzzle's only timer is just `the timer`.
    fn name(&self, key: ThingKey) -> String {
        let thing = self.plan.thing(key);
        let is_alone = self.parts_where(|other| other.kind_name() == thing.kind_name()).len() == 1;
        if label(thing).is_some() || (thing.kind.is_logic() && is_alone) {
            thing.called()
        } else {
            self.plan.seen_from(thing, self.floor)
        }
    }

    /// Several of one kind have it said once: ``the switches `sun` and `moon` ``.
    fn names(&self, keys: &[ThingKey]) -> String {
        let kind = self.plan.thing(keys[0]).kind_name();
        if keys.len() == 1 || keys.iter().any(|key| self.plan.thing(*key).kind_name() != kind) {
            return words::list_in_full(&Vec::from_iter(keys.iter().map(|key| self.name(*key))));
        }
        let short = |key: &ThingKey| label(self.plan.thing(*key)).unwrap_or(self.position(*key));
        let each = words::list_in_full(&Vec::from_iter(keys.iter().map(short)));
        format!("the {} {each}", words::plural(kind))
    }

    fn position(&self, key: ThingKey) -> String {
        format!("at {}", self.plan.sheet().describe(self.plan.thing(key).place(), self.floor))
    }
}

/// The name or the id that the designer gave a thing.
fn label(thing: &Thing) -> Option<String> {
    match (&thing.name, &thing.id) {
        (Some(name), _) => Some(format!("\"{name}\"")),
        (None, Some(id)) if !Id::is_made_up(id.as_str()) => Some(words::quoted(id.as_str())),
        _ => None,
    }
}

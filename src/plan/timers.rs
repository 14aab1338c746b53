//! What each timer can set going, and for how long.

use std::collections::{BTreeMap, BTreeSet};

use super::Plan;
use crate::sheet::{Kind, ThingKey, WireAction};

impl Plan {
    /// For each timer, the most moves that can pass from its start until it has run out, with every
    /// timer that it starts in turn. Those that may never stop are left out.
    pub(crate) fn longest_runs(&self) -> BTreeMap<ThingKey, usize> {
        let mut waiting: Vec<_> = self.timers().map(|it| (it, self.started_by(it))).collect();
        let mut runs = BTreeMap::new();
        loop {
            let count = waiting.len();
            waiting.retain(|(timer, started)| {
                let later: Option<Vec<usize>> =
                    started.iter().map(|it| runs.get(it).copied()).collect();
                let Some(later) = later else { return true };
                let own = self.thing(*timer).moves.map_or(0, usize::from);
                runs.insert(*timer, own + later.into_iter().max().unwrap_or(0));
                false
            });
            if waiting.len() == count {
                return runs;
            }
        }
    }

    /// A timer, and every timer that may run because it has.
    pub(crate) fn timers_from(&self, first: ThingKey) -> BTreeSet<ThingKey> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![first];
        while let Some(timer) = waiting.pop() {
            if found.insert(timer) {
                waiting.extend(self.started_by(timer));
            }
        }
        found
    }

    /// The timers that may run again and again for ever, and the gates that they move.
    pub(crate) fn restless_things(&self) -> BTreeSet<ThingKey> {
        let runs = self.longest_runs();
        let mut things = BTreeSet::new();
        for endless in self.timers().filter(|timer| !runs.contains_key(timer)) {
            for timer in self.timers_from(endless) {
                things.insert(timer);
                things.extend(self.gates_moved_by(timer));
            }
        }
        things
    }

    /// The gates and covers that any timer works.
    pub(crate) fn timed_gates(&self) -> BTreeSet<ThingKey> {
        self.timers().flat_map(|timer| self.gates_moved_by(timer)).collect()
    }

    /// The gates and covers that a trigger works, by itself or through counters and sequences.
    pub(crate) fn gates_moved_by(&self, trigger: ThingKey) -> BTreeSet<ThingKey> {
        let mut gates = BTreeSet::new();
        for source in self.set_off_by(trigger) {
            let targets = self.circuit.wires_from(source).map(|wire| wire.target);
            gates.extend(targets.filter(|target| !self.thing(*target).kind.is_logic()));
        }
        gates
    }

    /// The timers that a trigger may start at the moment when it acts or goes off.
    fn started_by(&self, trigger: ThingKey) -> BTreeSet<ThingKey> {
        let mut timers = BTreeSet::new();
        for source in self.set_off_by(trigger) {
            for wire in self.circuit.wires_from(source) {
                if wire.kind.action() == Some(WireAction::Starts) {
                    timers.insert(wire.target);
                }
            }
        }
        timers
    }

    fn timers(&self) -> impl Iterator<Item = ThingKey> {
        self.sheet.things.iter().filter(|(_, it)| it.kind == Kind::Timer).map(|(key, _)| *key)
    }

    /// A trigger, and the counters and sequences that it may turn on or off at once.
    fn set_off_by(&self, trigger: ThingKey) -> BTreeSet<ThingKey> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![trigger];
        while let Some(source) = waiting.pop() {
            if found.insert(source) {
                let targets = self.circuit.wires_from(source).map(|wire| wire.target);
                waiting.extend(
                    targets.filter(|it| {
                        matches!(self.thing(*it).kind, Kind::Counter | Kind::Sequence)
                    }),
                );
            }
        }
        found
    }
}

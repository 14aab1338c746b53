//! Turns one object's references to another into wires and landings. One that is not understood is
//! kept in `props`.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::link_names::{self, LinkMeaning};
use super::{Fate, KnownKinds, LinkLegend, PendingThing, Reference, Report};
use crate::edit::SeededRng;
use crate::sheet::{Id, Kind, Link, WireAction, WireKind};

/// What a trigger does to a gate. Each is an index among the pending things.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ImportedWire {
    gate: usize,
    action: WireAction,
    trigger: usize,
}

/// A wire, with the link that states it.
struct StatedWire {
    wire: ImportedWire,
    /// The gate or the trigger.
    stated_on: usize,
    field: String,
}

/// All that is wired to one gate.
#[derive(Default)]
struct GateWiring {
    openers: FxHashSet<usize>,
    /// The openers that the gate itself lists.
    awaited: FxHashSet<usize>,
    can_be_shut: bool,
}

struct Linker<'a> {
    things: &'a mut [PendingThing],
    kinds: &'a KnownKinds,
    report: &'a mut Report,
    /// For an object that became a thing on each of its squares, the things after the first.
    copies: FxHashMap<usize, Vec<usize>>,
    rng: SeededRng,
    taken: FxHashSet<Id>,
    wires: Vec<StatedWire>,
    /// The names of the links between a trigger and a gate that do not say what they do.
    unclear: BTreeSet<String>,
    /// The names that only point from a trigger to a door or back, which are taken to open it.
    guessed: BTreeSet<String>,
}

pub(crate) fn resolve_references(
    things: &mut [PendingThing],
    kinds: &KnownKinds,
    legend: &LinkLegend,
    report: &mut Report,
) {
    let mut by_foreign_id = FxHashMap::default();
    let mut copies: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (index, pending) in things.iter_mut().enumerate() {
        let Some(foreign_id) = pending.foreign_id.take() else { continue };
        match by_foreign_id.get(&foreign_id) {
            Some(first) if !pending.source.is_object => {
                copies.entry(*first).or_default().push(index)
            }
            _ => _ = by_foreign_id.insert(foreign_id, index),
        }
    }
    let mut linker = Linker {
        things,
        kinds,
        report,
        copies,
        // A fixed seed, so that one map always gives one sheet.
        rng: SeededRng::new(0),
        taken: FxHashSet::default(),
        wires: Vec::new(),
        unclear: BTreeSet::new(),
        guessed: BTreeSet::new(),
    };
    for from in 0..linker.things.len() {
        let mut references = std::mem::take(&mut linker.things[from].references);
        for reference in &mut references {
            reference.meaning = legend.lookup(&reference.field).or(reference.meaning);
        }
        // A thing leads to one place, so the link that says most plainly that it is that goes
        // first.
        references.sort_by_cached_key(|link| {
            (link.meaning != Some(LinkMeaning::Leads), !link_names::is_destination(&link.field))
        });
        for reference in references {
            match by_foreign_id.get(&reference.target) {
                Some(&to) => linker.resolve(from, to, reference),
                None => linker.settle(from, &reference.field, Fate::Dangling),
            }
        }
    }
    linker.lay_wires();
    linker.report.note_names(linker.guessed.iter().map(String::as_str), |names| {
        format!(
            "Guessed that a link called {names} opens its door; --legend NAME=shuts or \
             NAME=toggles overrides."
        )
    });
    linker.report.note_names(linker.unclear.iter().map(String::as_str), |names| {
        format!(
            "Did not wire {names}, since the name does not say what it does to the gate; --legend \
             NAME=opens, NAME=shuts or NAME=toggles wires it."
        )
    });
}

impl Linker<'_> {
    fn resolve(&mut self, from: usize, to: usize, reference: Reference) {
        let Reference { field, meaning, .. } = reference;
        if meaning.is_none() && self.things[from].has_own_field(&field, self.kinds) {
            return self.keep_in_props(from, to, field, Fate::Kept);
        }
        let ends = [(from, to), (to, from)]
            .into_iter()
            .find(|(gate, trigger)| self.can_wire(*gate, *trigger));
        let mut action = match meaning {
            Some(LinkMeaning::Acts(action)) => Some(action),
            Some(LinkMeaning::Leads) => None,
            None => link_names::action(&field),
        };
        let is_to_a_door = ends.is_some_and(|(gate, _)| self.things[gate].thing.kind.is_barrier());
        if meaning.is_none() && is_to_a_door && link_names::only_points(&field) {
            action = Some(WireAction::Opens);
            self.guessed.insert(field.clone());
        }
        if let (Some(action), Some((gate, trigger))) = (action, ends) {
            // A cover is no gate: it can only wait to be opened.
            if action == WireAction::Opens || self.things[gate].thing.kind.is_gate() {
                self.wires.push(StatedWire {
                    wire: ImportedWire { gate, action, trigger },
                    stated_on: from,
                    field,
                });
                return;
            }
        }
        if self.leads_to(from, to, &field, meaning) {
            let link = self.link_to(to);
            for index in self.with_copies(from) {
                self.things[index].thing.to = Some(link.clone());
            }
            return self.settle(from, &field, Fate::Wired(LinkMeaning::Leads.key()));
        }
        if ends.is_some() && action.is_none() {
            self.unclear.insert(field.clone());
        }
        self.keep_in_props(from, to, field, Fate::NotWired);
    }

    fn can_wire(&self, gate: usize, trigger: usize) -> bool {
        let kind = self.things[gate].thing.kind;
        (kind.is_gate() || kind.is_barrier()) && self.things[trigger].thing.is_trigger()
    }

    fn leads_to(&self, from: usize, to: usize, field: &str, meaning: Option<LinkMeaning>) -> bool {
        let thing = &self.things[from].thing;
        let is_a_way = thing.kind.leads_elsewhere() || thing.kind == Kind::Teleporter;
        if thing.to.is_some() || !(is_a_way || thing.kind == Kind::Pit) {
            return false;
        }
        match meaning {
            Some(meaning) => meaning == LinkMeaning::Leads,
            None if link_names::is_destination(field) => true,
            None => {
                is_a_way
                    && !link_names::is_no_destination(field)
                    && !self.things[to].thing.is_trigger()
            }
        }
    }

    fn keep_in_props(&mut self, from: usize, to: usize, field: String, fate: Fate) {
        let link = self.link_to(to);
        let props = &mut self.things[from].thing.props;
        if let toml::Value::Array(ids) =
            props.entry(&field).or_insert(toml::Value::Array(Vec::new()))
        {
            ids.push(link.as_str().into());
            self.settle(from, &field, fate);
        }
    }

    fn lay_wires(&mut self) {
        let wires = std::mem::take(&mut self.wires);
        let mut gates: FxHashMap<usize, GateWiring> = FxHashMap::default();
        for StatedWire { wire, stated_on, .. } in &wires {
            let wiring = gates.entry(wire.gate).or_default();
            if wire.action != WireAction::Opens {
                wiring.can_be_shut = true;
                continue;
            }
            wiring.openers.insert(wire.trigger);
            if *stated_on == wire.gate {
                wiring.awaited.insert(wire.trigger);
            }
        }
        let mut laid = BTreeSet::new();
        for StatedWire { wire, stated_on, field } in wires {
            let is_awaited = self.is_awaited(wire, &gates[&wire.gate]);
            self.settle(
                stated_on,
                &field,
                Fate::Wired(if is_awaited {
                    WireKind::OpenedBy.name()
                } else {
                    wire.action.name()
                }),
            );
            if !laid.insert(wire) {
                continue;
            }
            for gate in self.with_copies(wire.gate) {
                if is_awaited {
                    let link = self.link_to(wire.trigger);
                    self.things[gate].thing.wires.push(WireKind::OpenedBy, link);
                } else {
                    let link = self.link_to(gate);
                    self.things[wire.trigger].thing.wires.push(wire.action.wire(), link);
                }
            }
        }
    }

    /// Whether a wire belongs in its gate's `opened_by`. That waits for all of its triggers and
    /// opens only once, so it does not suit triggers that each say that they open the gate, or a
    /// gate that can be shut again.
    fn is_awaited(&self, wire: ImportedWire, wiring: &GateWiring) -> bool {
        let kind = self.things[wire.gate].thing.kind;
        if wire.action != WireAction::Opens || !kind.is_barrier() {
            return false;
        }
        if !kind.is_gate() {
            return true;
        }
        if wiring.openers.len() == 1 {
            !wiring.can_be_shut
        } else {
            wiring.awaited.contains(&wire.trigger)
        }
    }

    fn with_copies(&self, index: usize) -> Vec<usize> {
        let mut all = vec![index];
        all.extend(self.copies.get(&index).into_iter().flatten());
        all
    }

    /// Gives the thing an id if it has none.
    fn link_to(&mut self, index: usize) -> Link {
        let thing = &mut self.things[index].thing;
        let id =
            thing.id.get_or_insert_with(|| self.rng.id(thing.kind, |id| self.taken.contains(id)));
        self.taken.insert(id.clone());
        id.link()
    }

    fn settle(&mut self, from: usize, field: &str, fate: Fate) {
        self.report.ledger.settle_link(&self.things[from].source, field, fate);
    }
}

//! What it takes to move a gate, judged hopefully: no key is ever spent, and nothing is undone.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::plan::{Condition, Plan};
use crate::sheet::{Kind, ThingKey, WireAction};

/// The triggers that one condition of a gate asks for.
enum Needs<'a> {
    AllOf(&'a [ThingKey]),
    AnyOf(&'a [ThingKey]),
}

/// Everything that the party must come to which has a part in moving a gate from how it starts. That
/// includes what works the counters, sequences and timers between, and what fills the sockets.
pub(crate) fn openers(plan: &Plan, gate: ThingKey) -> impl Iterator<Item = ThingKey> {
    causes(plan, gate).into_iter().filter(|cause| !plan.thing(*cause).kind.is_logic())
}

/// The openers of a gate, and the counters, sequences and timers between, the nearest first.
pub(crate) fn causes(plan: &Plan, gate: ThingKey) -> IndexSet<ThingKey, FxBuildHasher> {
    let direct =
        needs(plan, gate).flat_map(|(Needs::AllOf(triggers) | Needs::AnyOf(triggers))| triggers);
    let mut found: IndexSet<_, _> = direct.copied().collect();
    let mut done = 0;
    while let Some(&cause) = found.get_index(done) {
        found.extend(sources(plan, cause));
        done += 1;
    }
    found
}

/// Whether a party that can get to the things which `has` picks could move the gate.
pub(crate) fn can_move(plan: &Plan, gate: ThingKey, has: impl Fn(ThingKey) -> bool) -> bool {
    let mut waiting = Vec::from_iter(causes(plan, gate));
    let mut working = FxHashSet::default();
    loop {
        let count = waiting.len();
        waiting.retain(|cause| !(can_work(plan, *cause, &has, &working) && working.insert(*cause)));
        if waiting.len() == count {
            break;
        }
    }
    needs(plan, gate).any(|needs| match needs {
        Needs::AllOf(triggers) => triggers.iter().all(|it| working.contains(it)),
        Needs::AnyOf(triggers) => triggers.iter().any(|it| working.contains(it)),
    })
}

/// Whether a plate that has a part in moving a gate may have to stay down.
pub(crate) fn may_need_weights(plan: &Plan, gate: ThingKey) -> bool {
    openers(plan, gate).any(|key| {
        let plate = plan.thing(key);
        plan.takes_a_weight(key)
            && (plan.holds_a_gate(key) || plate.wires.has_release() || plate.pressed_by.is_some())
    })
}

fn needs(plan: &Plan, key: ThingKey) -> impl Iterator<Item = Needs<'_>> {
    let gate = plan.circuit().gate(key);
    let moves_it = |condition: &&Condition| gate.starts_open || condition.can_open();
    gate.conditions.iter().filter(moves_it).map(|condition| match condition {
        Condition::AllFired(triggers) | Condition::AllOn(triggers) => Needs::AllOf(triggers),
        Condition::Acts(trigger, _) | Condition::Releases(trigger, _) => {
            Needs::AllOf(std::slice::from_ref(trigger))
        }
        Condition::KeySpent(key_type) => Needs::AnyOf(plan.keys_of(key_type)),
    })
}

/// The things that may turn a trigger on, besides the party's hand.
fn sources(plan: &Plan, trigger: ThingKey) -> Vec<ThingKey> {
    let thing = plan.thing(trigger);
    if let Some(item) = thing.takes.as_ref().filter(|_| !thing.on) {
        return plan.keys_of(item).to_vec();
    }
    let mut sources = Vec::new();
    for wire in plan.circuit().wires_into(trigger) {
        let only_undoes = match wire.kind.action() {
            Some(WireAction::Stops) => true,
            Some(WireAction::Resets | WireAction::Subtracts) => {
                Some(thing.first_count()) < thing.needs || thing.kind == Kind::Sequence
            }
            _ => false,
        };
        if !only_undoes {
            sources.push(wire.trigger);
        }
    }
    sources
}

/// Whether a trigger could be set off, if those in `working` can.
fn can_work(
    plan: &Plan,
    trigger: ThingKey,
    has: &impl Fn(ThingKey) -> bool,
    working: &FxHashSet<ThingKey>,
) -> bool {
    let thing = plan.thing(trigger);
    let works = |source: ThingKey| working.contains(&source);
    let has_a_source = || thing.on || sources(plan, trigger).into_iter().any(works);
    match thing.kind {
        Kind::Counter => {
            thing.needs.is_some_and(|needs| plan.highest_count(trigger, works) >= needs)
        }
        Kind::Sequence => sources(plan, trigger).into_iter().all(works),
        Kind::Timer => has_a_source(),
        Kind::Socket => has(trigger) && has_a_source(),
        _ => has(trigger),
    }
}

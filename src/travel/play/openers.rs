//! What it takes to move a gate, judged hopefully: no key is ever spent, and nothing is undone.

use crate::plan::{Condition, Plan};
use crate::sheet::ThingKey;

/// The triggers that one condition of a gate asks for.
enum Needs<'a> {
    AllOf(&'a [ThingKey]),
    AnyOf(&'a [ThingKey]),
}

/// Every trigger that has a part in moving a gate from how it starts.
pub(crate) fn openers(plan: &Plan, gate: ThingKey) -> impl Iterator<Item = ThingKey> {
    needs(plan, gate)
        .flat_map(|(Needs::AllOf(triggers) | Needs::AnyOf(triggers))| triggers)
        .copied()
}

/// Whether a party that can get to the triggers which `has` picks could move the gate.
pub(crate) fn can_move(plan: &Plan, gate: ThingKey, has: impl Fn(ThingKey) -> bool) -> bool {
    needs(plan, gate).any(|needs| match needs {
        Needs::AllOf(triggers) => triggers.iter().copied().all(&has),
        Needs::AnyOf(triggers) => triggers.iter().copied().any(&has),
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

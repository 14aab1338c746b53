//! What it takes to move a gate, judged hopefully: no key is ever spent, and nothing is undone.

use crate::plan::Plan;
use crate::sheet::{GateAction, Link, ThingKey};

/// Every trigger that has a part in moving a gate from how it starts.
pub fn openers(plan: &Plan, key: ThingKey) -> impl Iterator<Item = ThingKey> {
    let gate = plan.thing(key);
    let needed =
        gate.opened_by.iter().chain(&gate.mechanism.held_by).filter_map(|link| plan.trigger(link));
    needed.chain(sole_openers(plan, key))
}

/// Whether a party that can get to the triggers which `has` picks could move the gate.
pub fn can_move(plan: &Plan, key: ThingKey, has: impl Fn(ThingKey) -> bool) -> bool {
    let gate = plan.thing(key);
    let has_all = |links: &[Link]| {
        !links.is_empty() && links.iter().filter_map(|link| plan.trigger(link)).all(&has)
    };
    has_all(&gate.opened_by)
        || has_all(&gate.mechanism.held_by)
        || sole_openers(plan, key).any(&has)
}

/// The triggers that can each move a gate alone: those that act on it, and the keys of its lock.
fn sole_openers(plan: &Plan, key: ThingKey) -> impl Iterator<Item = ThingKey> {
    let starts_open = plan.starts_open(key);
    let acting =
        plan.actions_on(key).filter(move |(_, action)| starts_open || *action != GateAction::Shuts);
    let keys = plan.thing(key).mechanism.lock.iter().flat_map(|lock| plan.keys_of(lock)).copied();
    acting.map(|(trigger, _)| trigger).chain(keys)
}

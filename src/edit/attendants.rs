//! The counters, sequences and timers that belong to a block, though they lie outside it.
//!
//! Such a thing is an **attendant** of the block if its wires lead only to the block's things and
//! to other attendants. A copy without it would be wired into the original's puzzle.

use std::collections::BTreeSet;

use crate::plan::Plan;
use crate::sheet::ThingKey;

/// The attendants of a block that has these things, in file order.
pub(super) fn attendants(plan: &Plan, block: &BTreeSet<ThingKey>) -> BTreeSet<ThingKey> {
    let mut found = BTreeSet::new();
    let mut seen = BTreeSet::new();
    for first in block.iter().flat_map(|key| wired_to(plan, *key)) {
        if block.contains(&first) || !plan.thing(first).kind.is_logic() || !seen.insert(first) {
            continue;
        }
        // Those that are wired to each other come along together, or not at all.
        let mut group = vec![first];
        let mut leads_out = false;
        let mut visited = 0;
        while let Some(&member) = group.get(visited) {
            visited += 1;
            for other in wired_to(plan, member).filter(|other| !block.contains(other)) {
                if !plan.thing(other).kind.is_logic() {
                    leads_out = true;
                } else if seen.insert(other) {
                    group.push(other);
                }
            }
        }
        if !leads_out {
            found.extend(group);
        }
    }
    found
}

fn wired_to(plan: &Plan, key: ThingKey) -> impl Iterator<Item = ThingKey> {
    plan.circuit().wires_at(key).flat_map(|wire| [wire.trigger, wire.target])
}

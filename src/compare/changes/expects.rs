//! The expectations that were changed, deleted or added.

use rustc_hash::FxHashSet;

use super::{Difference, Topic};
use crate::compare::Pairing;
use crate::plan::Plan;

pub(crate) fn differences(old_plan: &Plan, new_plan: &Plan, pairing: &Pairing) -> Vec<Difference> {
    let mut texts = Vec::new();
    for (key, old) in pairing.old.expects.iter() {
        let Some(twin) = pairing.expects.get(key) else {
            texts.push(format!("no longer expects that {}", old_plan.claim(old)));
            continue;
        };
        let new = &pairing.new.expects[twin];
        if *new != pairing.expect_in_new_terms(old) {
            let new_claim = new_plan.claim(new);
            let old_claim = old_plan.claim(old);
            texts.push(format!("now expects that {new_claim}, not that {old_claim}"));
        }
    }
    let twins: FxHashSet<_> = pairing.expects.values().collect();
    for (key, new) in pairing.new.expects.iter() {
        if !twins.contains(key) {
            texts.push(format!("now expects that {}", new_plan.claim(new)));
        }
    }
    texts.into_iter().map(|text| Difference::unplaced(Topic::Expect, text)).collect()
}

//! The packs that have become forced, or optional.

use std::collections::BTreeMap;

use crate::compare::Pairing;
use crate::plan::Plan;
use crate::sheet::{ThingKey, words};
use crate::travel::Cancel;
use crate::travel::play::{Fights, Necessity};

pub(crate) struct ChangedFight {
    /// In the new version.
    pub pack: ThingKey,
    /// `None` for a pack that is new.
    pub was: Option<Necessity>,
    pub is: Necessity,
}

/// A new pack is listed only if it is forced. Where either version has no way out, its faults say
/// so, and no fight is listed.
pub(super) fn changes(old_plan: &Plan, new_plan: &Plan, pairing: &Pairing) -> Vec<ChangedFight> {
    let mut found = Vec::new();
    let packs = new_plan.packs();
    if packs.is_empty() {
        return found;
    }
    let [old, new] = [old_plan, new_plan].map(|plan| Cancel::never(|it| Fights::find(plan, it)));
    if [&old, &new].iter().any(|fights| fights.solution.is_found() == Some(false)) {
        return found;
    }
    let mut before = BTreeMap::new();
    for pack in old_plan.packs() {
        before.extend(pairing.twin(pack).map(|twin| twin.key).zip(old.necessity(pack)));
    }
    for pack in packs {
        let was = before.get(&pack).copied();
        if let Some(is) = new.necessity(pack)
            && is != was.unwrap_or(Necessity::Optional)
        {
            found.push(ChangedFight { pack, was, is });
        }
    }
    found
}

impl ChangedFight {
    /// `the pack "Watch" at 3,3 is now optional, and was forced`.
    pub(crate) fn in_words(&self, new_plan: &Plan) -> String {
        let pack = new_plan.located(new_plan.thing(self.pack));
        let pack = words::printable(&pack);
        match self.was {
            Some(was) => format!("{pack} is now {}, and was {}", self.is.name(), was.name()),
            None => format!("{pack} is new, and is {}", self.is.name()),
        }
    }
}

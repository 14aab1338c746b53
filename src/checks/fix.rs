//! A fix, and whether it may be applied with nobody looking.

use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Conflict, FloorKey, Rect, Thing, ThingKey};
use crate::text::Baseline;

/// An edit that leaves a fault gone.
#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    /// What it will do, and anything that the user typed which it drops.
    pub title: String,
    pub actions: Vec<Action>,
    pub safety: Safety,
}

/// It has no default, so that each fix must say which it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    /// It cannot change what the designer meant. `--fix` and `fix-all` apply it.
    Safe,
    /// It is a guess. Someone must read it and ask for it, one fault at a time.
    Unsafe,
}

impl Fix {
    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Safe
    }

    /// Whether it deletes a thing that has a comment in the file.
    pub(super) fn deletes_a_comment(&self, baseline: &Baseline) -> bool {
        self.actions
            .iter()
            .any(|action| matches!(action, Action::Remove(key) if baseline.has_comment(*key)))
    }

    /// Whether it changes anything that a merge has left undecided, or anything next to that.
    pub(super) fn touches_a_conflict(&self, plan: &Plan) -> bool {
        for action in &self.actions {
            let (floor, area) = match action {
                Action::Ground(place, _) => (place.floor, Rect::of(place.square)),
                Action::RemoveWall(floor, side) => (*floor, Rect::of(side.square)),
                Action::Thing(key, _) | Action::Remove(key) => {
                    (plan.thing(*key).floor, covered_by(plan, *key))
                }
                Action::Add(thing) => (thing.floor, thing.rect()),
                Action::Expect(..) | Action::Relink(..) | Action::AdoptFormat(_) => {
                    return plan.conflicted().next().is_some();
                }
            };
            for (key, holder) in plan.conflicted() {
                let covered = covered_by(plan, key);
                let bears_on_it =
                    |conflict| bears_on(conflict, holder, covered, floor, area.widened(1));
                if holder.conflicts.iter().any(bears_on_it) {
                    return true;
                }
            }
        }
        false
    }
}

/// A door's span, or any other thing's square.
fn covered_by(plan: &Plan, key: ThingKey) -> Rect {
    let thing = plan.thing(key);
    plan.floor(thing.floor).door(key).map_or(Rect::of(thing.at), |door| door.span)
}

/// Whether resolving a conflict could change `area`. `covered` is the squares of the thing that
/// holds the conflict.
fn bears_on(
    conflict: &Conflict,
    holder: &Thing,
    covered: Rect,
    floor: FloorKey,
    area: Rect,
) -> bool {
    if conflict.is_about_its_thing() {
        return holder.floor == floor && covered.overlaps(area);
    }
    if matches!(conflict, Conflict::Squares { .. }) {
        return holder.floor == floor
            && conflict.clashes(holder.at).any(|clash| area.contains(clash.square));
    }
    // The rest are about whole floors or the rules, which any fault may depend on.
    true
}

//! Turns one object's references to another into locks and stairs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{PendingThing, Report};
use crate::edit::SeededRng;
use crate::sheet::{Id, Thing};

/// A reference between a trigger and a door or cover, either way round, is a lock. The first from stairs or a
/// teleporter is where it leads. Any other is kept in `props` as the id of its target.
pub fn resolve_references(pending_things: &mut [PendingThing], report: &mut Report) {
    let foreign_ids =
        pending_things.iter_mut().enumerate().filter_map(|(index, pending)| Some((pending.foreign_id.take()?, index)));
    let by_foreign_id: FxHashMap<_, _> = foreign_ids.collect();
    // A fixed seed, so that one map always gives one sheet.
    let (mut rng, mut taken) = (SeededRng::new(0), FxHashSet::<Id>::default());
    let mut link_to = |thing: &mut Thing| {
        let id = thing.id.get_or_insert_with(|| rng.id(thing.kind, |id| taken.contains(id)));
        taken.insert(id.clone());
        id.link()
    };

    let mut locks = FxHashSet::default();
    for from in 0..pending_things.len() {
        for (field, foreign_id) in std::mem::take(&mut pending_things[from].references) {
            let Some(&to) = by_foreign_id.get(&foreign_id) else {
                report.leave_out(1, "dangling reference");
                continue;
            };
            let mut orders = [(from, to), (to, from)].into_iter();
            let lock = orders.find(|(gate, trigger)| {
                pending_things[*gate].thing.kind.is_barrier() && pending_things[*trigger].thing.is_trigger()
            });
            if let Some((gate, trigger)) = lock {
                let link = link_to(&mut pending_things[trigger].thing);
                pending_things[gate].thing.opened_by.extend(locks.insert((gate, trigger)).then_some(link));
                continue;
            }
            let link = link_to(&mut pending_things[to].thing);
            let thing = &mut pending_things[from].thing;
            if (thing.kind.leads_elsewhere() || thing.wants_landing()) && thing.to.is_none() {
                thing.to = Some(link);
            } else if let toml::Value::Array(ids) = thing.props.entry(field).or_insert(toml::Value::Array(Vec::new())) {
                ids.push(link.as_str().into());
            }
        }
    }
}

//! A sheet's own proof takes every trigger of another sheet to have fired. In a game, a door has to
//! wait for it. So each such trigger gets a stand-in, which the game fires when the real one does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::checks::waiting::links_elsewhere;
use crate::plan::Plan;
use crate::sheet::{Id, Kind, Link, Square, Thing, ThingKey, WireKind, limits};

/// The plan with a stand-in for each `sheet/id`, and the stand-ins. Every thing keeps its key.
pub(super) fn with_stand_ins(plan: &Plan) -> (Plan, BTreeMap<Link, ThingKey>) {
    let mut sheet = plan.sheet().clone();
    let far_off = Square::new(-limits::SIDE, -limits::SIDE).on(sheet.floors[0].handle);
    let ids = (0..).filter_map(|number| format!("elsewhere-{number}").parse::<Id>().ok());
    // A broken link must not come to name one.
    let mentioned: BTreeSet<_> =
        plan.sheet().things.values().flat_map(|it| it.mentions()).collect();
    let is_free = |id: &Id| plan.find(id.as_str()).is_none() && !mentioned.contains(id.as_str());
    let mut stand_ins = BTreeMap::new();
    for (link, id) in links_elsewhere(plan.sheet()).into_iter().zip(ids.filter(is_free)) {
        for (key, gate) in plan.sheet().things.iter() {
            if gate.wires.awaited().any(|awaited| *awaited == link) {
                let gate = Arc::make_mut(&mut sheet.things).get_mut(key).expect("it is a copy");
                Arc::make_mut(gate).wires.push(WireKind::OpenedBy, id.link());
            }
        }
        let stand_in = Thing { id: Some(id), ..Thing::new(Kind::Chest, far_off) };
        stand_ins.insert(link, sheet.push_thing(stand_in));
    }
    (Plan::new(sheet, Arc::clone(plan.rules())), stand_ins)
}

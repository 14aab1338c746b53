//! Which members of each pack now have a route to the start, and which no longer do. Every door and
//! cover counts as open.

use std::collections::{BTreeMap, BTreeSet};

use super::{ChangedBodies, Passing};
use crate::compare::Pairing;
use crate::plan::Plan;
use crate::sheet::{Name, Place, ThingKey};
use crate::travel::{BlockRouter, Blocks, Body, Cancel, Gates, Mover};

/// For each sort of monster in one pack, whether it has a route to the start.
type MemberRoutes = BTreeMap<Name, bool>;

pub(crate) fn changes(old_plan: &Plan, new_plan: &Plan, pairing: &Pairing) -> Vec<Passing> {
    let old_packs = routes_to_start(old_plan);
    let new_packs = routes_to_start(new_plan);
    let mut found = Vec::new();
    for (key, old_routes) in &old_packs {
        let Some(twin) = pairing.sure_twin(*key) else { continue };
        let Some(new_routes) = new_packs.get(&twin) else { continue };
        let pack = new_plan.thing(twin);
        let changed = changed_members(old_routes, new_routes);
        found.extend(changed.into_entries(&pack.called(), Some(twin), pack.place()));
    }
    found
}

fn changed_members(old: &MemberRoutes, new: &MemberRoutes) -> ChangedBodies {
    let any_had_route = old.values().any(|&has_route| has_route);
    let any_has_route = new.values().any(|&has_route| has_route);
    let mut changed = ChangedBodies::default();
    for (name, &has_route) in new {
        if let Some(&had_route) = old.get(name) {
            changed.compare(name, had_route, has_route);
        } else if any_had_route != any_has_route {
            // A new member is worth reporting only if the answer for the whole pack has changed.
            changed.compare(name, any_had_route, has_route);
        }
    }
    changed
}

/// The routes of each pack's members. It is empty if the sheet has no start.
fn routes_to_start(plan: &Plan) -> BTreeMap<ThingKey, MemberRoutes> {
    let mut packs: BTreeMap<ThingKey, MemberRoutes> = BTreeMap::new();
    let Some((_, start)) = plan.start() else { return packs };
    let things = &plan.sheet().things;
    let names: BTreeSet<&Name> = things.values().flat_map(|thing| &thing.members).collect();
    if names.is_empty() {
        return packs;
    }
    let blocks = Cancel::never(|cancel| Blocks::of(plan, cancel));
    for name in names {
        let Some(body) = Body::monster(plan.rules(), name) else { continue };
        let mover = Mover { plan, body: &body, gates: Gates::OPEN };
        let has_route_from = route_test(mover, blocks.as_ref(), start.place());
        for (key, pack) in things.iter() {
            if pack.members.contains(&body.name) {
                let has_route = has_route_from(pack.place());
                packs.entry(*key).or_default().insert(body.name.clone(), has_route);
            }
        }
    }
    packs
}

/// A function that says whether `mover` has a route from a place to `goal`. With `blocks`, one
/// search answers for every place. Without them, each call is a search of its own.
fn route_test<'a>(
    mover: Mover<'a>,
    blocks: Option<&'a Blocks>,
    goal: Place,
) -> Box<dyn Fn(Place) -> bool + 'a> {
    match blocks {
        Some(blocks) => Box::new(BlockRouter::new(mover, blocks).routes_to(goal)),
        None => Box::new(move |from| {
            Cancel::never(|cancel| mover.route(from, goal.into(), cancel)).is_some()
        }),
    }
}

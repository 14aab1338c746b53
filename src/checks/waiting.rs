//! Plays sheets that wait on each other together, to find the triggers that are never fired.
//!
//! A sheet's own checks count every `other/id` as fired. Here none is at first. Each sheet is searched with the locks that
//! are still waiting kept shut, the triggers that it reaches are fired, and so on until nothing more is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::edit::Snapshot;
use crate::plan::Plan;
use crate::sheet::{Id, Kind, Link, Sheet, Square, Thing, limits};
use crate::travel::Cancel;
use crate::travel::play::Plays;

/// Each `sheet/id` that is never fired, with those that its own sheet is still waiting on.
pub type Deadlocks = BTreeMap<Link, Vec<Link>>;

/// The `sheet/id` links of a sheet's locks.
pub fn links_elsewhere(sheet: &Sheet) -> BTreeSet<Link> {
    let links = sheet.things.values().flat_map(|thing| &thing.opened_by);
    links.filter(|link| link.elsewhere().is_some()).cloned().collect()
}

/// A link to any sheet but these counts as fired. So does one that has a fault of its own: it names no trigger, or one
/// that its sheet never reaches in any case.
pub fn deadlocks(sheets: &BTreeMap<String, Snapshot>) -> Deadlocks {
    let waits: BTreeMap<&str, _> =
        sheets.iter().map(|(name, it)| (name.as_str(), links_elsewhere(&it.sheet))).collect();
    let mut unfired: BTreeSet<&Link> = waits.values().flatten().collect();
    let of_sheet = |link: &Link, name: &str| link.elsewhere().is_some_and(|(sheet, _)| sheet == name);
    let id = |link: &Link| link.elsewhere().map_or(String::new(), |(_, id)| id.to_owned());
    unfired.retain(|link| sheets.keys().any(|name| of_sheet(link, name)));
    for (name, snapshot) in sheets {
        let reaches = reached_triggers(snapshot, &BTreeSet::new());
        unfired.retain(|link| !of_sheet(link, name) || reaches(&id(link)));
    }
    let mut to_search: BTreeSet<&str> = waits.keys().copied().collect();
    while let Some(name) = to_search.pop_first() {
        let shut = waits[name].iter().filter(|link| unfired.contains(link)).collect();
        let reaches = reached_triggers(&sheets[name], &shut);
        for fired in unfired.extract_if(.., |link| of_sheet(link, name) && reaches(&id(link))) {
            to_search.extend(waits.iter().filter(|(_, links)| links.contains(fired)).map(|(name, _)| *name));
        }
    }
    let behind = |link: &Link| {
        let (name, _) = link.elsewhere()?;
        Some((link.clone(), waits.get(name)?.iter().filter(|link| unfired.contains(link)).cloned().collect()))
    };
    unfired.iter().filter_map(|link| behind(link)).collect()
}

/// Says of an id whether it is a trigger that some play may reach, while the locks that wait on `shut` stay shut.
fn reached_triggers(snapshot: &Snapshot, shut: &BTreeSet<&Link>) -> impl Fn(&str) -> bool + use<> {
    let mut sheet = snapshot.sheet.clone();
    if !shut.is_empty() {
        // Those locks are made to wait on a switch that lies far off the floor.
        let is_free = |id: &Id| sheet.things.values().all(|thing| thing.id.as_ref() != Some(id));
        let never =
            (0..).filter_map(|number| format!("never-{number}").parse().ok()).find(is_free).expect("ids are endless");
        let waiting =
            snapshot.sheet.things.iter().filter(|(_, it)| it.opened_by.iter().any(|link| shut.contains(link)));
        for (key, gate) in waiting {
            let mut gate = Thing::clone(gate);
            gate.opened_by.push(never.link());
            Arc::make_mut(&mut sheet.things).insert(*key, Arc::new(gate));
        }
        let far_off = Square::new(-limits::SIDE, -limits::SIDE).on(sheet.floors[0].handle);
        sheet.push_thing(Thing { id: Some(never), ..Thing::new(Kind::Switch, far_off) });
    }
    let plan = Plan::new(sheet, Arc::clone(&snapshot.rules));
    let plays = Cancel::never(|cancel| Plays::search(&plan, cancel));
    move |id| {
        let trigger = plan.find(id).map(|(_, thing)| thing).filter(|thing| thing.is_trigger());
        trigger.is_some_and(|trigger| plays.as_ref().is_none_or(|plays| plays.may_reach(&plan, trigger)))
    }
}

//! Plays sheets that wait on each other together, to find the triggers that are never fired.
//!
//! A sheet's own checks count every `other/id` as fired. Here none is at first. Each sheet is
//! searched with the locks that are still waiting kept shut, the triggers that it reaches are
//! fired, and so on until nothing more is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::OpenQuestion;
use crate::edit::Snapshot;
use crate::plan::Plan;
use crate::sheet::{Id, Kind, Link, Sheet, Square, Thing, ThingKey, WireKind, limits};
use crate::travel::Cancel;
use crate::travel::play::{PlayQuestion, Plays};

/// What comes of playing some sheets together.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Ring {
    pub sheets: BTreeSet<String>,
    /// Each `sheet/id` that is never fired, with those that its own sheet is still waiting on.
    pub deadlocks: BTreeMap<Link, Vec<Link>>,
    /// Set if a trigger was counted as fired without a play that shows it, so that there may be
    /// more deadlocks.
    pub open_question: Option<OpenQuestion>,
}

/// One search of one sheet.
struct SheetSearch {
    plan: Plan,
    /// `None` if the sheet has no start.
    plays: Option<Plays>,
    /// For each id that another sheet waits on, a door far off the floor that waits for it.
    telltales: BTreeMap<String, ThingKey>,
}

/// The `sheet/id` links of a sheet's locks.
pub(crate) fn links_elsewhere(sheet: &Sheet) -> BTreeSet<Link> {
    let links = sheet.things.values().flat_map(|thing| thing.wires.awaited());
    links.filter(|link| link.elsewhere().is_some()).cloned().collect()
}

/// A link to any sheet but these counts as fired. So does one that has a fault of its own: it names
/// no trigger, or one that its sheet never reaches in any case.
pub(crate) fn play_together(sheets: &BTreeMap<String, Snapshot>) -> Ring {
    let waits: BTreeMap<&str, _> =
        sheets.iter().map(|(name, it)| (name.as_str(), links_elsewhere(&it.sheet))).collect();
    let mut unfired: BTreeSet<&Link> = waits.values().flatten().collect();
    let of_sheet =
        |link: &Link, name: &str| link.elsewhere().is_some_and(|(sheet, _)| sheet == name);
    let id = |link: &Link| link.elsewhere().map_or(String::new(), |(_, id)| id.to_owned());
    unfired.retain(|link| sheets.keys().any(|name| of_sheet(link, name)));
    for (name, snapshot) in sheets {
        let search = SheetSearch::new(snapshot, &BTreeSet::new(), &[]);
        unfired.retain(|link| !of_sheet(link, name) || search.may_reach(&id(link)));
    }
    let mut to_search: BTreeSet<&str> = waits.keys().copied().collect();
    let mut open_question = None;
    while let Some(name) = to_search.pop_first() {
        let shut = waits[name].iter().filter(|link| unfired.contains(link)).collect();
        let own = unfired.iter().filter(|link| of_sheet(link, name));
        let awaited: Vec<_> = own.filter_map(|link| Some(link.elsewhere()?.1)).collect();
        let search = SheetSearch::new(&sheets[name], &shut, &awaited);
        for fired in
            unfired.extract_if(.., |link| of_sheet(link, name) && search.may_fire(&id(link)))
        {
            to_search.extend(
                waits.iter().filter(|(_, links)| links.contains(fired)).map(|(name, _)| *name),
            );
            if search
                .plays
                .as_ref()
                .is_some_and(|plays| plays.unproven.contains(&PlayQuestion::Reach))
            {
                open_question = Some(OpenQuestion::SiblingOutOfBudget(name.to_owned()));
            } else if search.plays.is_none() && open_question.is_none() {
                open_question = Some(OpenQuestion::SiblingHasNoStart(name.to_owned()));
            }
        }
    }
    let behind = |link: &Link| {
        let (name, _) = link.elsewhere()?;
        Some((
            link.clone(),
            waits.get(name)?.iter().filter(|link| unfired.contains(link)).cloned().collect(),
        ))
    };
    let deadlocks = unfired.iter().filter_map(|link| behind(link)).collect();
    Ring { sheets: sheets.keys().cloned().collect(), deadlocks, open_question }
}

impl SheetSearch {
    /// Searches a sheet while the locks that wait on `shut` stay shut.
    fn new(snapshot: &Snapshot, shut: &BTreeSet<&Link>, awaited: &[&str]) -> Self {
        let mut sheet = snapshot.sheet.clone();
        let far_off = Square::new(-limits::SIDE, -limits::SIDE).on(sheet.floors[0].handle);
        if !shut.is_empty() {
            // Those locks are made to wait on a switch that lies far off the floor.
            let is_free =
                |id: &Id| sheet.things.values().all(|thing| thing.id.as_ref() != Some(id));
            let never = (0..)
                .filter_map(|number| format!("never-{number}").parse().ok())
                .find(is_free)
                .expect("ids are endless");
            let waiting = snapshot
                .sheet
                .things
                .iter()
                .filter(|(_, it)| it.wires.awaited().any(|link| shut.contains(link)));
            for (key, gate) in waiting {
                let mut gate = Thing::clone(gate);
                gate.wires.push(WireKind::OpenedBy, never.link());
                Arc::make_mut(&mut sheet.things).insert(*key, Arc::new(gate));
            }
            sheet.push_thing(Thing { id: Some(never), ..Thing::new(Kind::Switch, far_off) });
        }
        // Coming to a trigger does not show that it fires, but a door that waits for it does.
        let mut telltales = BTreeMap::new();
        for id in awaited {
            let mut door = Thing::new(Kind::Door, far_off);
            door.wires.push(WireKind::OpenedBy, Link::new(id));
            telltales.insert((*id).to_owned(), sheet.push_thing(door));
        }
        let plan = Plan::new(sheet, Arc::clone(&snapshot.rules));
        let plays = Cancel::never(|cancel| Plays::search(&plan, cancel));
        Self { plan, plays, telltales }
    }

    /// False only if `id` is no trigger, or it is proven that no play comes to it.
    fn may_reach(&self, id: &str) -> bool {
        let Some((_, thing)) = self.plan.find(id) else { return false };
        let is_reached =
            |plays: &Plays| thing.kind.is_logic() || plays.may_reach(&self.plan, thing);
        thing.is_trigger() && self.plays.as_ref().is_none_or(is_reached)
    }

    /// False only if it is proven that no play fires one of the triggers that are awaited.
    fn may_fire(&self, id: &str) -> bool {
        self.plays.as_ref().is_none_or(|plays| !plays.never_opening.contains(&self.telltales[id]))
    }
}

//! Who now fits through each opening, and who no longer does.
//!
//! An **opening** is a door, a crawl, a narrow run, or stairs under a door rule. Each new opening
//! is compared with the old opening that it was. If only one version has an opening, the other
//! version is asked who can stand on its square.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ChangedBodies, Passing};
use crate::compare::{OldAndNew, Pairing};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::fit::{self, Opening};
use crate::travel::{Body, Gates, Mover};

pub(crate) fn changes(old_plan: &Plan, new_plan: &Plan, pairing: &Pairing) -> Vec<Passing> {
    let OldAndNew { old, new } = testers(old_plan, new_plan);
    let old_openings = fit::openings(old_plan);
    let index = OldOpeningIndex::new(&old_openings, pairing);
    let mut found = Vec::new();

    let mut still_there = FxHashSet::default();
    for opening in fit::openings(new_plan) {
        let passed = if let Some(old_index) = index.find(&opening) {
            still_there.insert(old_index);
            old.who_passes(&old_openings[old_index])
        } else if let Some(place) = pairing.place_in_old_terms(opening.at)
            && let Some(stood) = old.who_stands_on(place)
        {
            stood
        } else {
            continue;
        };
        let changed = new.changed_bodies(&passed, &new.who_passes(&opening));
        found.extend(changed.into_entries(&new.title(&opening), opening.thing(), opening.at));
    }

    for (old_index, opening) in old_openings.iter().enumerate() {
        if !still_there.contains(&old_index)
            && let Some(place) = pairing.place_in_new_terms(opening.at)
            && let Some(stands) = new.who_stands_on(place)
        {
            let changed = new.changed_bodies(&old.who_passes(opening), &stands);
            let what = format!("what was {}", old.title(opening));
            found.extend(changed.into_entries(&what, None, place));
        }
    }
    found
}

/// Tries bodies on one version. Each of its answers has one `bool` for each body.
struct OpeningTester<'a> {
    plan: &'a Plan,
    bodies: Vec<Body>,
}

/// A tester for each version. Both have the bodies that both versions' rules
/// know, in the same order, and each has them at the sizes that its own rules give.
fn testers<'a>(old_plan: &'a Plan, new_plan: &'a Plan) -> OldAndNew<OpeningTester<'a>> {
    let mut old = OpeningTester { plan: old_plan, bodies: Vec::new() };
    let mut new = OpeningTester { plan: new_plan, bodies: Vec::new() };
    let party = Body::party(new_plan.rules());
    for Body { name, .. } in [party].into_iter().chain(Body::monsters(new_plan.rules())) {
        if let Ok(old_body) = Body::named(old_plan.rules(), name.as_str())
            && let Ok(new_body) = Body::named(new_plan.rules(), name.as_str())
        {
            old.bodies.push(old_body);
            new.bodies.push(new_body);
        }
    }
    OldAndNew { old, new }
}

impl OpeningTester<'_> {
    fn who_passes(&self, opening: &Opening) -> Vec<bool> {
        let fit = opening.fit(self.plan, &self.bodies);
        fit.verdicts.iter().map(|(_, verdict)| verdict.is_ok()).collect()
    }

    /// `None` for rock, since an opening that was dug or filled in is no news about who fits.
    fn who_stands_on(&self, place: Place) -> Option<Vec<bool>> {
        if !self.plan.floor(place.floor).is_open(place.square) {
            return None;
        }
        let mover = |body| Mover { plan: self.plan, body, gates: Gates::OPEN };
        Some(self.bodies.iter().map(|body| mover(body).stand_at(place).is_ok()).collect())
    }

    fn changed_bodies(&self, passed: &[bool], passes: &[bool]) -> ChangedBodies {
        let mut changed = ChangedBodies::default();
        for ((body, &passed), &passes) in self.bodies.iter().zip(passed).zip(passes) {
            changed.compare(&body.name, passed, passes);
        }
        changed
    }

    fn title(&self, opening: &Opening) -> String {
        match opening.thing() {
            Some(key) => self.plan.thing(key).called(),
            None => format!("the {}", opening.kind().replace("narrow", "narrow passage")),
        }
    }
}

/// Finds the old opening that a new one was. Its keys are in new terms, and its values are indices
/// into the old openings.
#[derive(Default)]
struct OldOpeningIndex {
    by_thing: FxHashMap<ThingKey, usize>,
    by_kind_and_place: FxHashMap<(&'static str, Place), usize>,
}

impl OldOpeningIndex {
    fn new(old_openings: &[Opening], pairing: &Pairing) -> Self {
        let mut index = Self::default();
        for (old_index, opening) in old_openings.iter().enumerate() {
            if let Some(key) = opening.thing()
                && let Some(twin) = pairing.sure_twin(key)
            {
                index.by_thing.insert(twin, old_index);
            }
            for old_place in places(opening) {
                if let Some(place) = pairing.place_in_new_terms(old_place) {
                    index.by_kind_and_place.insert((opening.kind(), place), old_index);
                }
            }
        }
        index
    }

    /// The old opening that is the same thing, or else one of the same kind on any of its squares.
    fn find(&self, new: &Opening) -> Option<usize> {
        if let Some(key) = new.thing()
            && let Some(old_index) = self.by_thing.get(&key)
        {
            return Some(*old_index);
        }
        places(new).find_map(|place| self.by_kind_and_place.get(&(new.kind(), place)).copied())
    }
}

fn places(opening: &Opening) -> impl Iterator<Item = Place> {
    opening.squares.iter().map(|square| square.on(opening.at.floor))
}

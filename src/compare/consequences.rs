//! What follows from a change: the faults that came and went, who fits where, and which packs can
//! get to the start.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pairing;
use crate::checks::{CheckedDocument, FaultRef, Subject};
use crate::plan::Plan;
use crate::sheet::{Name, Place, ThingKey};
use crate::travel::fit::{self, Opening};
use crate::travel::{BlockRouter, Blocks, Body, Cancel, Gates, Mover};

pub struct Consequences<'a> {
    pub new_faults: Vec<FaultRef<'a>>,
    pub gone_faults: Vec<FaultRef<'a>>,
    /// The doors, crawls, narrow runs and stairs that now stop or pass someone.
    pub openings: Vec<Passing>,
    /// The packs whose members now can or cannot get to the start, with every door and cover open.
    pub packs: Vec<Passing>,
}

/// Some bodies that get through now and did not, or the other way round.
pub struct Passing {
    /// Such as ``the door `gate` ``.
    pub what: String,
    pub thing: Option<ThingKey>,
    pub at: Place,
    pub monsters: Vec<Name>,
    pub gets_through: bool,
}

/// What makes a fault the same one in another version, besides its code.
#[derive(PartialEq, Eq, Hash)]
enum FaultIdentity {
    Of(Subject),
    At(Place),
    Saying(String),
    /// What it was about is gone.
    Gone,
}

impl<'a> Consequences<'a> {
    /// Both sheets have had every check run.
    pub fn of(old: &'a CheckedDocument, new: &'a CheckedDocument, pairing: &Pairing) -> Self {
        let [gone_faults, new_faults] = faults_only_in(old, new, pairing);
        let (old, new) = (old.plan(), new.plan());
        Self {
            new_faults,
            gone_faults,
            openings: openings(old, new, pairing),
            packs: packs(old, new, pairing),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.new_faults.is_empty()
            && self.gone_faults.is_empty()
            && self.openings.is_empty()
            && self.packs.is_empty()
    }
}

/// The faults that only the old sheet has, and those that only the new one has.
pub fn faults_only_in<'a>(
    old: &'a CheckedDocument,
    new: &'a CheckedDocument,
    pairing: &Pairing,
) -> [Vec<FaultRef<'a>>; 2] {
    let identity = |found: FaultRef, is_old: bool| {
        let identity = match (found.fault.subject, found.fault.at) {
            (subject @ (Subject::Thing(_) | Subject::Expect(_)), _) if !is_old => {
                Some(FaultIdentity::Of(subject))
            }
            (Subject::Thing(key), _) => {
                pairing.twin(key).map(|twin| FaultIdentity::Of(Subject::Thing(twin.key)))
            }
            (Subject::Expect(key), _) => {
                pairing.expects.get(&key).map(|twin| FaultIdentity::Of(Subject::Expect(*twin)))
            }
            (_, Some(place)) => {
                if is_old { pairing.carry(place) } else { Some(place) }.map(FaultIdentity::At)
            }
            (_, None) => Some(FaultIdentity::Saying(found.message().brief)),
        };
        (found.fault.check.code, identity.unwrap_or(FaultIdentity::Gone))
    };
    let unmatched = |these: &'a CheckedDocument, others: &CheckedDocument, are_old: bool| {
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        for other in others.faults() {
            *counts.entry(identity(other, !are_old)).or_default() += 1;
        }
        let is_alone = |found: &FaultRef| {
            counts
                .get_mut(&identity(*found, are_old))
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_none()
        };
        these.faults().filter(is_alone).collect()
    };
    [unmatched(old, new, true), unmatched(new, old, false)]
}

/// The two entries for one opening or pack: those who now get through, and those who no longer do.
fn changes(
    what: String,
    thing: Option<ThingKey>,
    at: Place,
    changed: &[(Name, bool)],
) -> impl Iterator<Item = Passing> + use<> {
    let entry = |gets_through: bool| {
        let monsters: Vec<_> = changed
            .iter()
            .filter(|(_, now)| *now == gets_through)
            .map(|(name, _)| name.clone())
            .collect();
        (!monsters.is_empty()).then(|| Passing {
            what: what.clone(),
            thing,
            at,
            monsters,
            gets_through,
        })
    };
    [entry(false), entry(true)].into_iter().flatten()
}

fn openings(old: &Plan, new: &Plan, pairing: &Pairing) -> Vec<Passing> {
    let names: Vec<_> = [Body::party(new.rules())]
        .into_iter()
        .chain(Body::monsters(new.rules()))
        .map(|body| body.name)
        .collect();
    let in_both = |name: &&Name| Body::named(old.rules(), name.as_str()).is_ok();
    let [bodies_before, bodies_after] = [old, new].map(|plan| {
        names
            .iter()
            .filter(in_both)
            .filter_map(|name| Body::named(plan.rules(), name.as_str()).ok())
            .collect::<Vec<_>>()
    });
    let passes = |plan: &Plan, opening: &Opening, bodies: &[Body]| -> Vec<bool> {
        opening.fit(plan, bodies).verdicts.into_iter().map(|(_, verdict)| verdict.is_ok()).collect()
    };
    // Where there is no opening, a body passes if it can stand there. Rock has no answer.
    let stands = |plan: &Plan, place: Place, bodies: &[Body]| {
        let stands = |body| Mover { plan, body, gates: Gates::OPEN }.stand_at(place).is_ok();
        plan.floor(place.floor)
            .is_open(place.square)
            .then(|| bodies.iter().map(stands).collect::<Vec<_>>())
    };
    let (before, mut found) = (fit::openings(old), Vec::new());
    let mut report = |what, thing, at, was: Vec<bool>, now: Vec<bool>| {
        let verdicts =
            bodies_after.iter().zip(was.into_iter().zip(now)).filter(|(_, (was, now))| was != now);
        let changed: Vec<_> = verdicts.map(|(body, (_, now))| (body.name.clone(), now)).collect();
        found.extend(changes(what, thing, at, &changed));
    };
    let (mut by_thing, mut by_square) = (FxHashMap::default(), FxHashMap::default());
    for (index, opening) in before.iter().enumerate() {
        by_thing.extend(
            opening.thing().and_then(|key| pairing.sure_twin(key)).map(|twin| (twin, index)),
        );
        let places =
            opening.squares.iter().filter_map(|square| pairing.carry(square.on(opening.at.floor)));
        by_square.extend(places.map(|place| ((opening.kind(), place), index)));
    }
    let title = |plan: &Plan, opening: &Opening| {
        opening.thing().map_or_else(
            || format!("the {}", opening.kind().replace("narrow", "narrow passage")),
            |key| plan.thing(key).called(),
        )
    };
    let mut kept = FxHashSet::default();
    for opening in fit::openings(new) {
        let on_its_squares = || {
            opening
                .squares
                .iter()
                .find_map(|it| by_square.get(&(opening.kind(), it.on(opening.at.floor))))
        };
        let twin =
            opening.thing().and_then(|key| by_thing.get(&key)).or_else(on_its_squares).copied();
        kept.extend(twin);
        let floor = pairing.floors.iter().find(|pair| pair.new == opening.at.floor);
        let was = match twin {
            Some(twin) => Some(passes(old, &before[twin], &bodies_before)),
            None => floor.and_then(|pair| {
                stands(old, (opening.at.square + -pair.shift).on(pair.old), &bodies_before)
            }),
        };
        if let Some(was) = was {
            report(
                title(new, &opening),
                opening.thing(),
                opening.at,
                was,
                passes(new, &opening, &bodies_after),
            );
        }
    }
    for (_, opening) in before.iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
        if let Some((at, now)) =
            pairing.carry(opening.at).and_then(|at| Some((at, stands(new, at, &bodies_after)?)))
        {
            report(
                format!("what was {}", title(old, opening)),
                None,
                at,
                passes(old, opening, &bodies_before),
                now,
            );
        }
    }
    found
}

fn packs(old: &Plan, new: &Plan, pairing: &Pairing) -> Vec<Passing> {
    let (before, after, mut found) = (reaching_the_start(old), reaching_the_start(new), Vec::new());
    for (key, was) in &before {
        let Some((twin, now)) = pairing.sure_twin(*key).and_then(|twin| after.get_key_value(&twin))
        else {
            continue;
        };
        // A new member is news if the pack as a whole could not get there and now can, or the other
        // way round.
        let [could, can] = [was, now].map(|members| members.values().any(|reaches| *reaches));
        let is_changed = |(name, reaches): &(&Name, &bool)| {
            **reaches
                != was.get(*name).copied().unwrap_or(if could == can { **reaches } else { could })
        };
        let changed: Vec<_> =
            now.iter().filter(is_changed).map(|(name, reaches)| (name.clone(), *reaches)).collect();
        let pack = new.thing(*twin);
        found.extend(changes(pack.called(), Some(*twin), pack.place(), &changed));
    }
    found
}

/// For each pack, whether each sort of monster in it has a route to the start.
fn reaching_the_start(plan: &Plan) -> BTreeMap<ThingKey, BTreeMap<Name, bool>> {
    let mut packs: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    let Some((_, start)) = plan.start() else { return packs };
    let names: BTreeSet<_> =
        plan.sheet().things.values().flat_map(|thing| &thing.members).collect();
    let blocks =
        (!names.is_empty()).then(|| Cancel::never(|cancel| Blocks::of(plan, cancel))).flatten();
    for body in names.into_iter().filter_map(|name| Body::monster(plan.rules(), name)) {
        let mover = Mover { plan, body: &body, gates: Gates::OPEN };
        let leads_there =
            blocks.as_ref().map(|blocks| BlockRouter::new(mover, blocks).routes_to(start.place()));
        for (key, pack) in
            plan.sheet().things.iter().filter(|(_, thing)| thing.members.contains(&body.name))
        {
            let reaches = match &leads_there {
                Some(has_route) => has_route(pack.place()),
                None => {
                    Cancel::never(|cancel| mover.route(pack.place(), start.place().into(), cancel))
                        .is_some()
                }
            };
            packs.entry(*key).or_default().insert(body.name.clone(), reaches);
        }
    }
    packs
}

//! Puts each question on play to the symbolic search, and falls back on the bound for those that it
//! cannot settle.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::bound::Bound;
use super::fixpoint::Reachable;
use super::greedy::{self, Strategy};
use super::model::{Model, Sites, TransitionId};
use super::sets::Sets;
use super::traps::FoundTraps;
use super::{BUDGET, Prepared, blunder, traps, win, with_reachable};
use crate::plan::Plan;
use crate::sheet::{Axis, Place, ThingKey};
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Cond, Happening, Machine, Party};
use crate::travel::play::{self, PlayQuestion, Plays};
use crate::travel::{Cancel, Cancelled};

/// The budget that is kept for the questions about secret doors and about doors that can be walked
/// round.
const SIDE_BUDGET: usize = BUDGET / 2;

/// What some play does, or at least may do.
struct Extent {
    regions: FixedBitSet,
    passed: BTreeSet<Place>,
    never_opening: Vec<ThingKey>,
}

pub(crate) fn search(plan: &Plan, start: Place, cancel: &Cancel) -> Result<Plays, Cancelled> {
    let (machine, budget) = (&Machine::of(plan), &Budget::new(BUDGET, cancel));
    let (regions, sites) = Sites::scan(plan, machine, cancel)?;
    let prepared = Model::new(plan, &regions, &sites, start, budget)
        .and_then(|model| Ok((Bound::from(&model, &model.start, budget)?, model)));
    let mut everywhere = FixedBitSet::with_capacity(regions.count());
    everywhere.insert_range(..);
    let mut extent =
        Extent { regions: everywhere, passed: BTreeSet::new(), never_opening: Vec::new() };
    let (mut traps, mut bypassed, mut needs_secret) = (FoundTraps::default(), Vec::new(), false);
    let mut unproven = vec![PlayQuestion::WayOut, PlayQuestion::Reach, PlayQuestion::Traps];
    let side_budget = &Budget::new(SIDE_BUDGET, cancel);

    if let Some((bound, model)) = &within_budget(prepared)? {
        let sheet = &Prepared { plan, machine, regions: &regions, model, start, cancel };
        extent = bounded(sheet, bound);
        within_budget(with_reachable(
            model,
            bound,
            &FixedBitSet::new(),
            budget,
            |sets, reachable| {
                extent = exact(sheet, sets, reachable)?;
                unproven = vec![PlayQuestion::Traps];
                traps::find(sheet, sets, reachable, &mut traps)?;
                unproven.clear();
                Ok(())
            },
        ))?;
        if unproven.contains(&PlayQuestion::WayOut) {
            let quick = &Budget::new(2 * win::QUICK, cancel);
            let is_cut_off = extent.regions.is_disjoint(&model.goals);
            let answer = if is_cut_off {
                Some(None)
            } else {
                within_budget(greedy::find_win(
                    model,
                    &model.start,
                    Strategy::MostPromising,
                    quick,
                ))?
            };
            if let Some(win) = answer {
                unproven.retain(|it| {
                    *it == PlayQuestion::Reach || (*it == PlayQuestion::Traps && win.is_some())
                });
                if win.is_none() {
                    extent.regions.difference_with(&model.goals);
                }
            }
        }
        if unproven.contains(&PlayQuestion::Traps) && traps.listed.is_empty() {
            traps.listed.extend(within_budget(blunder::find_trap(sheet))?.flatten());
        }
        let may_win =
            play::exits(plan).next().is_some() && !extent.regions.is_disjoint(&model.goals);
        if may_win && plan.sheet().things.values().any(|thing| thing.secret) {
            let without = model.keeping_shut(plan, |door| plan.thing(door).secret);
            match within_budget(win::find(&without, side_budget, cancel))? {
                Some(None) if !unproven.contains(&PlayQuestion::WayOut) => needs_secret = true,
                Some(Some(_)) => {}
                _ => unproven.push(PlayQuestion::Secret),
            }
        }
        let is_proven = within_budget(find_bypasses(sheet, side_budget, &mut bypassed))?.is_some();
        unproven.extend((!is_proven).then_some(PlayQuestion::Bypass));
    }
    let (Extent { regions: reached, passed, never_opening }, steps) =
        (extent, budget.spent() + side_budget.spent());
    Ok(Plays {
        regions: regions.into(),
        reached,
        passed,
        never_opening,
        bypassed,
        needs_secret,
        traps: traps.listed,
        has_more_traps: traps.has_more,
        unproven,
        steps,
        budget: BUDGET,
    })
}

/// The doors and covers that start shut and have something to open them.
fn meant_to_open(sheet: &Prepared) -> impl Iterator<Item = ThingKey> {
    let plan = sheet.plan;
    let barriers = sheet.machine.moving_gates().filter(|key| plan.thing(*key).kind.is_barrier());
    barriers.filter(|key| !plan.starts_open(*key) && plan.circuit().gate(*key).has_opener())
}

/// When a gate is open: with the party off its plates, and then on each of them.
fn ways_to_be_open(sheet: &Prepared, gate: ThingKey) -> Vec<(Option<Region>, Cond)> {
    let (plan, machine) = (sheet.plan, sheet.machine);
    let on_plates =
        plan.circuit().gate(gate).plates().iter().map(|plate| plan.thing(*plate).place());
    let on_plates = on_plates.filter_map(|plate| {
        Some((Some(sheet.regions.of(plate)?), machine.is_open(gate, Some(plate))))
    });
    std::iter::once((None, machine.is_open(gate, None))).chain(on_plates).collect()
}

/// The squares of the pits and teleporters that carry the party as it starts, or in a transition
/// that `is_made` picks.
fn passed(
    sheet: &Prepared,
    mut is_made: impl FnMut(TransitionId) -> Result<bool, Stopped>,
) -> Result<BTreeSet<Place>, Stopped> {
    let place = |gate: &ThingKey| sheet.plan.thing(*gate).place();
    let mut passed = BTreeSet::new();
    for happening in Party::begin(sheet.machine, sheet.plan, sheet.start).1 {
        if let Happening::Carried(gate) = happening {
            passed.insert(place(&gate));
        }
    }
    for (id, transition) in sheet.model.transitions.iter().enumerate() {
        if transition.carriers.iter().any(|gate| !passed.contains(&place(gate))) && is_made(id)? {
            passed.extend(transition.carriers.iter().map(place));
        }
    }
    Ok(passed)
}

fn bounded(sheet: &Prepared, bound: &Bound) -> Extent {
    let may_open = |(region, cond): &(Option<Region>, Cond)| {
        region.is_none_or(|region| bound.regions[region.index()]) && bound.may_hold(cond)
    };
    Extent {
        regions: bound.regions.clone(),
        passed: passed(sheet, |id| Ok(bound.transitions[id])).unwrap_or_default(),
        never_opening: meant_to_open(sheet)
            .filter(|gate| !ways_to_be_open(sheet, *gate).iter().any(may_open))
            .collect(),
    }
}

fn exact(sheet: &Prepared, sets: &Sets, reachable: &Reachable) -> Result<Extent, Stopped> {
    let (model, regions) = (sheet.model, reachable.regions());
    let is_made = |id: TransitionId| {
        let transition = &model.transitions[id];
        Ok(!sets.image(reachable.at(transition.from), &transition.ops)?.is_false())
    };
    // A door that the party steps onto is open, if only for that moment.
    let mut shut: BTreeSet<_> = meant_to_open(sheet).collect();
    for (id, place) in
        model.transitions.iter().enumerate().filter_map(|(id, it)| Some((id, it.enters?)))
    {
        let doors: Vec<_> =
            sheet.plan.floor(place.floor).barriers_at(place.square).map(|(key, _)| key).collect();
        if doors.iter().any(|door| shut.contains(door)) && is_made(id)? {
            shut.retain(|door| !doors.contains(door));
        }
    }
    let (mut anywhere, mut never_opening) = (sets.empty(), Vec::new());
    for region in regions.ones().filter(|_| !shut.is_empty()) {
        anywhere = sets.union(&anywhere, reachable.at(Region(region as u32)))?;
    }
    for gate in shut {
        let mut opens = false;
        for (region, cond) in ways_to_be_open(sheet, gate) {
            opens |= !sets
                .such_that(region.map_or(&anywhere, |region| reachable.at(region)), &cond)?
                .is_false();
        }
        never_opening.extend((!opens).then_some(gate));
    }
    Ok(Extent { passed: passed(sheet, is_made)?, regions, never_opening })
}

/// Finds the doors that wait for triggers and, kept shut, are still reached from both sides.
fn find_bypasses(
    sheet: &Prepared,
    budget: &Budget,
    found: &mut Vec<(ThingKey, [Place; 2])>,
) -> Result<(), Stopped> {
    let plan = sheet.plan;
    for (key, _) in plan.circuit().gates().filter(|(_, gate)| gate.waits_for_triggers()) {
        let thing = plan.thing(key);
        let floor = plan.floor(thing.floor);
        let Some(door) = floor.door(key).filter(|_| floor.is_open(thing.at)) else { continue };
        budget.spend(16 * sheet.model.transitions.len())?;
        let mut model = sheet.model.keeping_shut(plan, |door| door == key);
        let bound = Bound::from(&model, &model.start, budget)?;
        let pairs =
            door.span.squares().flat_map(|square| Axis::ALL.map(|axis| axis.either_side(square)));
        for pair in pairs.map(|pair| pair.map(|side| side.on(thing.floor))) {
            let may_reach =
                |place| sheet.regions.of(place).filter(|region| bound.regions[region.index()]);
            let [Some(near), Some(far)] = pair.map(may_reach) else { continue };
            let mut reaches = |region: Region| -> Result<bool, Stopped> {
                model.goals.clear();
                model.goals.insert(region.index());
                budget.spend(win::QUICK / 64)?;
                Ok(win::find(&model, budget, sheet.cancel)?.is_some())
            };
            if reaches(near)? && reaches(far)? {
                found.push((key, pair));
                break;
            }
        }
    }
    Ok(())
}

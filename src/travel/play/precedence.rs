//! What the party can do before it has met a thing.
//!
//! A [watching](Machine::watching) machine has a bit for that meeting. Every move that would set
//! the bit is taken out of the model, and the ordinary search for a win does the rest.

use super::budget::{Budget, within_budget};
use super::model::{
    Bound, Known, MODEL_BUDGET, Model, Prepared, Transition, legs, simplified_given,
};
use super::regions::Region;
use super::rules::{Bit, Cond, Machine, Op, Watch};
use super::{Method, Solution, Witness, exits, solve, start, verdict};
use crate::plan::Plan;
use crate::sheet::ThingKey;
use crate::travel::{Cancel, Cancelled};

/// Looks for a play that meets `then` without having met `first` by the end of that move.
pub fn out_of_order(
    plan: &Plan,
    [first, then]: [ThingKey; 2],
    method: Method,
    cancel: &Cancel,
) -> Result<Solution, Cancelled> {
    search(plan, &Machine::watching(plan, first, Some(then)), method, cancel)
}

/// Looks for a play that ends on an exit, and never meets a thing.
pub fn way_round(
    plan: &Plan,
    thing: ThingKey,
    method: Method,
    cancel: &Cancel,
) -> Result<Solution, Cancelled> {
    if exits(plan).next().is_none() {
        return Ok(Solution::Impossible);
    }
    search(plan, &Machine::watching(plan, thing, None), method, cancel)
}

fn search(
    plan: &Plan,
    machine: &Machine,
    method: Method,
    cancel: &Cancel,
) -> Result<Solution, Cancelled> {
    let Ok(start) = start(plan) else { return Ok(Solution::Impossible) };
    let watch = machine.watch().expect("it was made to watch");
    let work = |sheet: &Prepared| search_model(sheet, watch, method);
    let (_, solution) = verdict::with_prepared(plan, machine, &[], start, cancel, work)?;
    Ok(solution.unwrap_or(Solution::NotProven))
}

fn search_model(sheet: &Prepared, watch: Watch, method: Method) -> Result<Solution, Cancelled> {
    let at_the_start = &sheet.model.start.settings;
    if at_the_start.get(watch.has_met_first) {
        return Ok(Solution::Impossible);
    }
    let is_early = watch.then.map(|(_, is_early)| is_early);
    if is_early.is_some_and(|bit| at_the_start.get(bit)) {
        return Ok(Solution::Found(Witness::default()));
    }

    let finish = sheet.regions.finish.expect("a watching machine has one");
    let model = &before_the_meeting(sheet.model, watch.has_met_first, is_early, finish);
    let budget = &Budget::new(MODEL_BUDGET, sheet.cancel);
    let Some(bound) = &within_budget(Bound::from(model, &model.start, budget))? else {
        return Ok(Solution::NotProven);
    };
    let sheet = &Prepared { model, bound, ..*sheet };
    let mut outcome = solve::short_win(sheet, method)?;
    if matches!(outcome, Err(Solution::NotProven)) && method == Method::Best {
        outcome = solve::short_win_by_luck(sheet)?;
    }
    let win = match outcome {
        Ok(win) => win,
        Err(no_play) => return Ok(no_play),
    };
    let witness = match win.play.split_last() {
        Some((last, before)) if win.goal == finish => {
            legs::told(sheet, before, Some(*last)).witness
        }
        _ => win.witness(sheet),
    };
    // Only this machine's walks keep clear of what it watches.
    Ok(Solution::Found(witness.move_by_move(sheet.machine, sheet.plan)))
}

/// The model without the moves that set `has_met`. If there is a bit `is_early`, the moves that set
/// it lead to the `finish`, which is then the only goal.
fn before_the_meeting(model: &Model, has_met: Bit, is_early: Option<Bit>, finish: Region) -> Model {
    let known = Known::from_iter(is_early.into_iter().chain([has_met]).map(|bit| (bit, false)));
    let ending_with = |transition: &Transition, early: Cond| {
        let after = [Op::Require(has_met.is_clear()), Op::Require(early)];
        let mut kept = transition.clone();
        kept.ops = simplified_given(&[&transition.ops[..], &after].concat(), &mut known.clone())?;
        Some(kept)
    };
    let Some(is_early) = is_early else {
        return model.rewritten(|it| ending_with(it, Cond::Always(true)));
    };
    let rewritten = model.rewritten(|transition| {
        let mut ways = Vec::from_iter(ending_with(transition, is_early.is_clear()));
        if let Some(mut last) = ending_with(transition, is_early.is_set()) {
            last.to = finish;
            ways.push(last);
        }
        ways
    });
    rewritten.heading_for([finish.index()])
}

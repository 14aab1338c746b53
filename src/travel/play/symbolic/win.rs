//! Whether a model can be won, by the cheapest means that answers.

use super::bound::Bound;
use super::greedy::{self, Strategy, Win};
use super::legs;
use super::model::{Model, Sites};
use super::shorten::{self, Ending};
use super::{BUDGET, Prepared, with_reachable};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::play::budget::{Budget, Stopped, within_budget};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::Machine;
use crate::travel::play::witness::Leg;
use crate::travel::play::{self, Solution};
use crate::travel::{Cancel, Cancelled};

/// The budget of a first try, which is enough for most sheets.
pub(crate) const QUICK: usize = 4_000_000;
/// The budget of the last, when somebody has asked for a solution and is waiting for nothing else.
const PATIENT: usize = 600_000_000;

pub(crate) fn solve(plan: &Plan, start: Place, cancel: &Cancel) -> Result<Solution, Cancelled> {
    let machine = &Machine::of(plan);
    let (regions, sites) = Sites::scan(plan, machine, cancel)?;
    let Some(model) =
        &within_budget(Model::new(plan, &regions, &sites, start, &Budget::new(BUDGET, cancel)))?
    else {
        return Ok(Solution::NotProven);
    };
    let greedily = |strategy, limit| {
        within_budget(greedy::find_win(model, &model.start, strategy, &Budget::new(limit, cancel)))
    };
    let mut answer = greedily(Strategy::FewestDeeds, QUICK)?;
    if answer.is_none() {
        answer = within_budget(find(model, &Budget::new(BUDGET, cancel), cancel))?;
    }
    if answer.is_none() && plan.has_mechanisms() {
        answer = greedily(Strategy::MostPromising, PATIENT)?;
    }
    let Some(Some((deeds, goal))) = answer else {
        return Ok(if answer.is_some() { Solution::Impossible } else { Solution::NotProven });
    };
    let play =
        shorten::shortened(model, &deeds, &Ending { region: goal, holds: &|_| true }, cancel)?;
    let legs::ToldPlay { mut witness, after, .. } = legs::told(
        &Prepared { plan, machine, regions: &regions, model, start, cancel },
        &play,
        None,
    );
    let exits = play::exits(plan).filter(|exit| regions.of(*exit) == Some(goal));
    let nearest = exits
        .min_by_key(|exit| (exit.floor != after.at.floor, exit.square.distance(after.at.square)));
    witness.0.extend(nearest.map(|to| Leg { to, then: None }));
    Ok(Solution::Found(witness))
}

/// `None` if no play wins.
pub(crate) fn find(
    model: &Model,
    budget: &Budget,
    cancel: &Cancel,
) -> Result<Option<Win>, Stopped> {
    let bound = Bound::from(model, &model.start, budget)?;
    if bound.regions.is_disjoint(&model.goals) {
        return Ok(None);
    }
    match greedy::find_win(
        model,
        &model.start,
        Strategy::MostPromising,
        &Budget::new(QUICK, cancel),
    ) {
        Err(Stopped::OverBudget) => {}
        answer => return answer,
    }
    with_reachable(model, &bound, &model.goals, budget, |_, reachable| {
        let mut goals = model.goals.ones().map(|goal| Region(goal as u32));
        let Some(goal) = goals.find(|goal| !reachable.at(*goal).is_false()) else {
            return Ok(None);
        };
        Ok(reachable.play_to(goal, reachable.at(goal))?.map(|play| (play, goal)))
    })
}
